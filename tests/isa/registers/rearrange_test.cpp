// Moves between registers, and the making of masks.
#include "isa/registers/testing.h"

namespace ascsim::test {
namespace {

using Reg::HighLowPart;
using Reg::MaskPattern;

template <typename T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void ExpectInterleaving(bool weaves) {
  constexpr size_t kCount = kTrait.REG_NUM * kLanes<T>;
  const Memory start = Dice(30).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 2 * kCount; ++i) {
    const size_t apart = i % 2 * kCount + i / 2;
    expected.Set(4 * kLanes<T> + (weaves ? i : apart), start.Get<T>(weaves ? apart : i));
  }
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    auto x = Loaded<T, kTrait>(ub, 0);
    auto y = Loaded<T, kTrait>(ub, kTrait.REG_NUM);
    weaves ? Reg::Interleave(x, y, x, y) : Reg::DeInterleave(x, y, x, y);
    StoreRow(ub, 4, x);
    StoreRow(ub, 4 + kTrait.REG_NUM, y);
  });
}

TEST(RegisterMove, InterleavesInPlace) {
  for (const bool weaves : {true, false}) {
    ExpectInterleaving<uint8_t>(weaves);
    ExpectInterleaving<uint16_t>(weaves);
    ExpectInterleaving<uint32_t>(weaves);
    ExpectInterleaving<int64_t, Reg::RegTraitNumTwo>(weaves);
  }
}

TEST(RegisterMove, PacksIntoOneHalfAndUnpacksWithTheSign) {
  const Memory start = Dice(31).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 128; ++i) {
    expected.Set<uint16_t>(128 + i, i < 64 ? start.Get<uint32_t>(i) : 0);
    expected.Set<uint16_t>(256 + i, i < 64 ? 0 : start.Get<uint32_t>(i - 64));
    expected.Set<int16_t>(384 + i, start.Get<int8_t>(128 + i));
    expected.Set<uint16_t>(512 + i, start.Get<uint8_t>(i));
    if (i < 64) expected.Set<int64_t>(5 * 32 + i, start.Get<int32_t>(i));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    Reg::RegTensor<uint16_t> x;
    Reg::RegTensor<int16_t> with_sign;
    Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> pair;
    Reg::Pack(x, Loaded<uint32_t>(ub, 0));
    StoreRow(ub, 1, x);
    Reg::Pack<uint16_t, uint32_t, HighLowPart::HIGHEST>(x, Loaded<uint32_t>(ub, 0));
    StoreRow(ub, 2, x);
    Reg::UnPack<int16_t, int8_t, HighLowPart::HIGHEST>(with_sign, Loaded<int8_t>(ub, 0));
    StoreRow(ub, 3, with_sign);
    x = Loaded<uint16_t>(ub, 0);
    Reg::UnPack(x, reinterpret_cast<Reg::RegTensor<uint8_t>&>(x));
    StoreRow(ub, 4, x);
    Reg::UnPack(pair, Loaded<int32_t>(ub, 0));
    StoreRow(ub, 5, pair);
  });
}

TEST(RegisterMove, GathersSqueezesBroadcastsAndCopies) {
  const Memory start = Dice(32).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 128; ++i) expected.Set<uint16_t>(3 * 128 + i, 0);
  for (size_t i = 0, kept = 0; i < 128; ++i) {
    expected.Set(2 * 128 + i, start.Get<uint16_t>(start.Get<uint16_t>(128 + i) % 128));
    if (MaskBit(start, 2 * i)) expected.Set(3 * 128 + kept++, start.Get<uint16_t>(i));
    expected.Set<uint16_t>(4 * 128 + i, MaskBit(start, 2 * i) ? start.Get<uint16_t>(0) : 0);
    expected.Set(5 * 128 + i, start.Get<uint16_t>(i));
    expected.Set<uint16_t>(6 * 128 + i, 9);
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    const auto x = Loaded<uint16_t>(ub, 0);
    Reg::RegTensor<uint16_t> y = x;
    Reg::Gather(y, y, Loaded<uint16_t>(ub, 1));
    StoreRow(ub, 2, y);
    Reg::GatherMask(y, x, LoadedMask(ub));
    StoreRow(ub, 3, y);
    Reg::Duplicate(y, x, LoadedMask(ub));
    StoreRow(ub, 4, y);
    Reg::Copy(y, x);
    StoreRow(ub, 5, y);
    Reg::Duplicate(y, 9);
    StoreRow(ub, 6, y);
  });
}

// `is_on(bit, a, b, c)` may read the three masks of the last row.
using MaskBits = std::function<bool(size_t)>;
void ExpectMask(
    const std::function<void(Reg::MaskReg&, const Reg::MaskReg&, const Reg::MaskReg&, const Reg::MaskReg&)>& make,
    const std::function<bool(size_t, const MaskBits&, const MaskBits&, const MaskBits&)>& is_on) {
  const Memory start = Dice(33).Bytes(kPieceBytes);
  const auto bits = [&](size_t number) { return [&start, number](size_t bit) { return MaskBit(start, bit, number); }; };
  Memory expected = start;
  for (size_t bit = 0; bit < 256; ++bit) expected.SetBit(bit, is_on(bit, bits(0), bits(1), bits(2)));
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    Reg::MaskReg mask;
    make(mask, LoadedMask(ub, 0), LoadedMask(ub, 1), LoadedMask(ub, 2));
    Reg::StoreAlign(ub, mask);
  });
}

#define EXPECT_MASK(call, ...)                                                                                     \
  do {                                                                                                             \
    SCOPED_TRACE(#call);                                                                                           \
    using Mask = const Reg::MaskReg&;                                                                              \
    using Bits = const MaskBits&;                                                                                  \
    ExpectMask(                                                                                                    \
        [](Reg::MaskReg& d, [[maybe_unused]] Mask a, [[maybe_unused]] Mask b, [[maybe_unused]] Mask c) { call; },  \
        []([[maybe_unused]] size_t i, [[maybe_unused]] Bits a, [[maybe_unused]] Bits b, [[maybe_unused]] Bits c) { \
          return __VA_ARGS__;                                                                                      \
        });                                                                                                        \
  } while (false)

TEST(RegisterMask, HasABitForEachByte) {
  EXPECT_MASK(d = Reg::CreateMask<uint8_t>(), true);
  EXPECT_MASK(d = Reg::CreateMask<float>(), i % 4 == 0);
  EXPECT_MASK((d = Reg::CreateMask<half, MaskPattern::VL3>()), i % 2 == 0 && i < 6);
  EXPECT_MASK((d = Reg::CreateMask<float, MaskPattern::VL128>()), i % 4 == 0);
  EXPECT_MASK((d = Reg::CreateMask<half, MaskPattern::M3>()), i % 6 == 0);
  EXPECT_MASK((d = Reg::CreateMask<float, MaskPattern::M4>()), i % 16 == 0);
  EXPECT_MASK((d = Reg::CreateMask<int64_t, MaskPattern::H>()), i % 8 == 0 && i < 128);
  EXPECT_MASK((d = Reg::CreateMask<int64_t, MaskPattern::Q, Reg::RegTraitNumTwo>()), i % 4 == 0 && i < 64);
  EXPECT_MASK((d = Reg::CreateMask<float, MaskPattern::ALLF>()), false);
  EXPECT_MASK(uint32_t count = 70; for (int turn = 0; turn < 2; ++turn) d = Reg::UpdateMask<float>(count);
              EXPECT_EQ(count, 0U), i % 4 == 0 && i < 24);
}

TEST(RegisterMask, HasLogicAndMoves) {
  EXPECT_MASK(Reg::And(d, a, b, c), a(i) && b(i) && c(i));
  EXPECT_MASK(Reg::Or(d, a, b, c), (a(i) || b(i)) && c(i));
  EXPECT_MASK(Reg::MaskXor(d, a, b, c), a(i) != b(i) && c(i));
  EXPECT_MASK(Reg::MaskNot(d, a, Reg::CreateMask<half>()), !a(i) && i % 2 == 0);
  EXPECT_MASK(Reg::MaskMov(d, a, c), a(i) && c(i));
  EXPECT_MASK(Reg::MaskSel(d, a, b, c), c(i) ? a(i) : b(i));
  EXPECT_MASK(Reg::Pack(d, a), i < 128 && a(2 * i));
  EXPECT_MASK(Reg::MaskPack<HighLowPart::HIGHEST>(d, a), i >= 128 && a(2 * i - 256));
  EXPECT_MASK(d = a; Reg::MaskUnPack<HighLowPart::HIGHEST>(d, d), i % 2 == 0 && a(128 + i / 2));
  EXPECT_MASK(Reg::MaskReg e; Reg::Interleave<float>(e, d, a, b), (i / 4 % 2 == 0 ? a : b)(128 + i / 8 * 4 + i % 4));
  EXPECT_MASK(Reg::MaskReg e; Reg::MaskDeInterleave<half>(d, e, a, b), (i < 128 ? a : b)(i % 128 / 2 * 4 + i % 2));
  EXPECT_MASK(Reg::RegTensor<uint32_t> x; Reg::Arange(reinterpret_cast<Reg::RegTensor<int32_t>&>(x), 0x10F1);
              (Reg::MaskGenWithRegTensor<uint32_t, 3>(d, x)), ((0x10F7 + i / 128) >> i / 4 % 32 & 1) != 0);
}

TEST(RegisterMask, ComesFromTheTensorCallsAndLeavesTheirsAlone) {
  const Gm<uint8_t> y(64);
  const LaunchResult result = Launch(On950(), [&] {
    const AscendC::LocalTensor<uint8_t> local = Ub<uint8_t>(64);
    AscendC::SetVectorMask<half>(1, 0x81);
    for (size_t turn = 0; turn < 2; ++turn) {
      __VEC_SCOPE__ {
        Reg::StoreAlign(reinterpret_cast<uint8_t*>(local.GetPhyAddr()) + 32 * turn, Reg::MoveMask<half>());
      }
    }
    Store(y, local);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  std::vector<uint8_t> expected(64);
  expected[0] = expected[32] = expected[16] = expected[48] = 0x03;
  expected[1] = expected[33] = 0xC0;
  EXPECT_EQ(y.values(), expected);
}

}  // namespace
}  // namespace ascsim::test
