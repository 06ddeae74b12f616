#include <random>

#include "support/both_paths.h"

namespace ascsim::test {
namespace {

using AscendC::RoundMode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct RandomAdd {
  uint64_t mask[2];
  uint8_t repeats;
  AscendC::BinaryRepeatParams strides;
  uint32_t dst, src0, src1;  // Elements into one buffer, so that operands often overlap.
};

// The manual's description, written out: each repeat reads all its lanes, and then writes them.
std::vector<int16_t> AddByHand(std::vector<int16_t> memory, const RandomAdd& add) {
  const AscendC::BinaryRepeatParams& s = add.strides;
  for (int repeat = 0; repeat < add.repeats; ++repeat) {
    const std::vector<int16_t> before = memory;
    for (int lane = 0; lane < 128; ++lane) {
      if (((add.mask[lane / 64] >> (lane % 64)) & 1) == 0) continue;
      const auto at = [&](uint32_t base, int block, int step) {
        return base + (repeat * step + lane / 16 * block) * 16 + lane % 16;
      };
      memory[at(add.dst, s.dstBlkStride, s.dstRepStride)] =
          static_cast<int16_t>(before[at(add.src0, s.src0BlkStride, s.src0RepStride)] +
                               before[at(add.src1, s.src1BlkStride, s.src1RepStride)]);
    }
  }
  return memory;
}

TEST(VectorForms, MasksStridesAndOverlapsFollowTheManualOnBothPaths) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto pick = [&](std::initializer_list<int> values) {
      return static_cast<uint8_t>(values.begin()[random() % values.size()]);
    };
    const auto word = [&] { return random() % 2 == 0 ? random() : ~uint64_t{0} >> pick({0, 0, 0, 13, 48}); };
    const bool plain = trial % 2 == 0;
    const auto block = [&] { return plain ? uint8_t{1} : pick({0, 1, 1, 2}); };
    const auto step = [&] { return pick({8, 8, 8, 0, 4, 16}); };
    const auto base = [&] { return uint32_t{16} * pick({0, 0, 1, 8, 80}); };
    RandomAdd add = {{word(), word()},
                     pick({0, 1, 2, 4}),
                     {block(), block(), block(), step(), step(), step()},
                     base(),
                     base(),
                     base()};
    if (trial % 4 == 0) add.mask[0] = add.mask[1] = ~uint64_t{0};
    const std::vector<int16_t> start = Iota<int16_t>(2560, 30000);
    for (const bool fast_paths : {true, false}) {
      const Gm<int16_t> memory(start);
      LaunchConfig config = Unchecked();
      config.run.fast_paths = fast_paths;
      const LaunchResult result = Launch(config, [&] {
        const auto all = Load(memory);
        AscendC::Add(all[add.dst], all[add.src0], all[add.src1], add.mask, add.repeats, add.strides);
        Store(memory, all);
      });
      ASSERT_THAT(result.diagnostics, IsEmpty());
      ASSERT_EQ(memory.values(), AddByHand(start, add)) << "trial " << trial << ", fast paths " << fast_paths;
    }
  }
}

TEST(VectorForms, CounterModeCountsElementsAcrossRepeats) {
  const Gm<float> x(Iota<float>(256));
  const LaunchResult result = RunKernel([&] {
    const auto values = Load(x);
    AscendC::SetMaskCount();
    AscendC::SetVectorMask<float, AscendC::MaskMode::COUNTER>(70);
    AscendC::Adds<float, false>(values, values, 1000, AscendC::MASK_PLACEHOLDER, 1, {1, 1, 16, 16});
    AscendC::SetMaskNorm();
    AscendC::ResetMask();
    Store(x, values);
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  std::vector<float> expected = Iota<float>(256);
  for (int i = 0; i < 70; ++i) expected[i < 64 ? i : i + 64] += 1000;
  EXPECT_EQ(x.values(), expected);
}

TEST(VectorForms, ACountLeavesLaterElementsAlone) {
  const Gm<half> x(Iota<half>(144));
  RunKernel([&] {
    const auto values = Load(x);
    AscendC::Muls(values, values, 2, 131);
    Store(x, values);
  });
  for (int i = 0; i < 144; ++i) EXPECT_EQ(static_cast<float>(x.values()[i]), i < 131 ? 2 * i : i);
}

TEST(Cast, NarrowsInPlaceAndPacksInt4LowNibbleFirst) {
  const Gm<half> x(std::vector<half>{1, -2, 7.5, -100});
  const Gm<uint8_t> y(2);
  const LaunchResult result = RunKernel([&] {
    const auto values = Load(x);
    AscendC::Cast(values.ReinterpretCast<AscendC::int4b_t>(), values, RoundMode::CAST_RINT, 4);
    Store(y, values.ReinterpretCast<uint8_t>());
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_THAT(y.values(), ElementsAre(0xE1, 0x87));
}

TEST(Cast, SaturationModeKeepsHalfFinite) {
  for (const bool saturate : {false, true}) {
    const Gm<float> x(std::vector<float>{1e6F, -1e6F});
    const Gm<half> y(2);
    RunKernel([&] {
      const auto narrow = Ub<half>(2);
      AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(saturate);
      AscendC::Cast(narrow, Load(x), RoundMode::CAST_NONE, 2);
      Store(y, narrow);
    });
    EXPECT_THAT(Bits(y.values()), saturate ? ElementsAre(0x7BFF, 0xFBFF) : ElementsAre(0x7C00, 0xFC00));
  }
}

TEST(Cast, RefusesPairsAndModesThatTheDeviceLacks) {
  EXPECT_THAT(RunKernel([] { AscendC::Cast(Ub<int8_t>(8), Ub<float>(8), RoundMode::CAST_RINT, 8); }).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "Cast from float to int8_t does not exist")));
  EXPECT_THAT(RunKernel([] { AscendC::Cast(Ub<int32_t>(8), Ub<float>(8), RoundMode::CAST_NONE, 8); }).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "does not take CAST_NONE")));
  EXPECT_THAT(
      RunKernel([] { AscendC::Cast(Ub<AscendC::int4b_t>(8), Ub<half>(8), RoundMode::CAST_NONE, 7); }).diagnostics,
      ElementsAre(IsFatal(Code::kBadArgument, "whole bytes")));
}

template <typename T>
void ExpectPlainLeftShifts() {
  using Unsigned = std::make_unsigned_t<T>;
  constexpr uint32_t kCount = kRepeatBytes / sizeof(T);
  const Memory start = Dice(7).Bytes(size_t{3} * kRepeatBytes);
  for (uint32_t distance = 0; distance <= 8 * sizeof(T); ++distance) {
    Memory expected = start;
    for (uint32_t i = 0; i < 3 * kCount - 5; ++i)
      expected.Set(i, static_cast<Unsigned>(uint64_t{start.Get<Unsigned>(i)} << distance));
    ExpectOnBothPaths(start, expected, [&](const AscendC::LocalTensor<uint8_t>& bytes) {
      const auto x = bytes.ReinterpretCast<T>();
      auto* const pointer = reinterpret_cast<T*>(x[kCount].GetPhyAddr());
      AscendC::ShiftLeft(x, x, static_cast<T>(distance), uint64_t{kCount}, 1, {});
      vshl(pointer, pointer, distance, 1, 1, 1, 8, 8);
      AscendC::ShiftLeft(x[2 * kCount], x[2 * kCount], static_cast<T>(distance), kCount - 5);
    });
  }
}

TEST(Elementwise, ShiftLeftMovesTheSignBitLikeAnyOther) {
  ExpectPlainLeftShifts<int16_t>();
  ExpectPlainLeftShifts<uint16_t>();
  ExpectPlainLeftShifts<int32_t>();
  ExpectPlainLeftShifts<uint32_t>();
}

TEST(Elementwise, RefusesATypeThatTheDeviceLacks) {
  EXPECT_THAT(RunKernel([] { AscendC::Exp(Ub<int32_t>(8), Ub<int32_t>(8), 8); }).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "Exp of int32_t does not exist")));
}

TEST(Elementwise, RecordsTheAssumedBehavioursThatItUsed) {
  const Gm<float> x(Iota<float>(8, 1));
  const auto assumes = [&](bool exponential) {
    const LaunchResult result = RunKernel([&] {
      const auto values = Load(x);
      exponential ? AscendC::Exp(values, values, 8) : AscendC::Div(values, values, values, 8);
    });
    return std::ranges::any_of(result.evidence, [](const auto& entry) { return entry.second == Evidence::kAssumed; });
  };
  EXPECT_TRUE(assumes(true));
  EXPECT_FALSE(assumes(false));
}

}  // namespace
}  // namespace ascsim::test
