// Each call that has a loop of its own gives the bytes of its definition, under any mask and on every vector target.
#include "ascsim/simd.h"
#include "isa/registers/testing.h"
#include "machine/core.h"
#include "observers/trace/writers.h"

namespace ascsim::test {
namespace {

using MaskedCall = std::function<void(uint8_t* ub, Reg::MaskReg& mask)>;

// Those of the second turn, in which the fast paths know each call.
std::vector<uint8_t> BytesAfter(const LaunchConfig& config, const Memory& start, const VectorFunction& function) {
  const Gm<uint8_t> x(start.bytes());
  const Gm<uint8_t> y[] = {Gm<uint8_t>(x.size()), Gm<uint8_t>(x.size())};
  const LaunchResult result = Launch(config, [&] {
    for (const Gm<uint8_t>& output : y) {
      const AscendC::LocalTensor<uint8_t> local = Load(x);
      __VEC_SCOPE__ { function(reinterpret_cast<uint8_t*>(local.GetPhyAddr())); }
      Store(output, local);
    }
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_THAT(UndefinedIn(y[1]), testing::IsEmpty());
  return y[1].values();
}

template <typename T>
Reg::MaskReg MaskOfKind(int kind, uint8_t* ub) {
  uint32_t count = kind == 0 ? kLanes<T> : kind == 1 ? kLanes<T> - 5 : 0;
  if (kind < 3) return Reg::UpdateMask<T>(count);
  return kind == 3 ? Reg::CreateMask<T, Reg::MaskPattern::M4>() : LoadedMask(ub, kind - 4);
}

template <typename T>
void ExpectAsDefined(const MaskedCall& call) {
  const std::string usual = SimdTarget();
  Dice dice(sizeof(T));
  for (int kind = 0; kind < 7; ++kind) {
    for (const bool is_special : {false, true}) {
      Memory start = dice.Bytes(kPieceBytes);
      if constexpr (!std::is_integral_v<T>) {
        const Memory numbers = dice.Numbers(kDTypeOf<T>, 2 * kLanes<T>, is_special);
        for (size_t i = 0; i < 2 * kLanes<T>; ++i) start.Set(i, numbers.Get<T>(i));
      }
      const VectorFunction function = [&](uint8_t* ub) {
        Reg::MaskReg mask = MaskOfKind<T>(kind, ub);
        call(ub, mask);
      };
      const std::vector<uint8_t> defined = BytesAfter(On950(false), start, function);
      ASSERT_NE(defined, start.bytes());
      for (const std::string& target : SimdTargets()) {
        SetSimdTarget(target);
        EXPECT_TRUE(BytesAfter(On950(true, is_special), start, function) == defined) << target << ", mask " << kind;
      }
    }
  }
  SetSimdTarget(usual);
}

template <typename T>
void ExpectChoices() {
  ExpectAsDefined<T>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<T> x = Loaded<T>(ub, 0), y = Loaded<T>(ub, 1), z;
    Reg::MaskReg chosen;
    Reg::Compare<T, AscendC::CMPMODE::GT>(chosen, x, y, mask);
    Reg::Select(z, x, y, chosen);
    StoreRow(ub, 2, z);
    Reg::Add<T, Reg::MaskMergeMode::MERGING>(z, z, y, mask);
    StoreRow(ub, 3, z);
    Reg::Duplicate<T, Reg::HighLowPart::HIGHEST>(z, x, mask);
    StoreRow(ub, 4, z);
    Reg::Compares<T, AscendC::CMPMODE::NE>(mask, x, static_cast<T>(1), mask);
    Reg::StoreAlign(Row<uint8_t>(ub, 5), mask);
    Reg::Add(x, x, y, mask);
    StoreRow(ub, 6, x);
  });
}

TEST(RegisterShortcuts, CompareSelectAndApplyMasks) {
  ExpectChoices<int8_t>();
  ExpectChoices<half>();
  ExpectChoices<float>();
  ExpectChoices<int64_t>();
}

template <AscendC::CMPMODE... kModes>
void ExpectComparisonsOfIntegers() {
  ExpectAsDefined<int32_t>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<int32_t> x = Loaded<int32_t>(ub, 0), y;
    Reg::Max(y, x, Loaded<int32_t>(ub, 1), mask);
    Reg::MaskReg chosen;
    uint8_t* place = Row<uint8_t>(ub, 2);
    ((Reg::Compare<int32_t, kModes>(chosen, x, y, mask), Reg::StoreAlign(place += kBlockBytes, chosen),
      Reg::Compares<int32_t, kModes>(chosen, y, -7, mask), Reg::StoreAlign(place += kBlockBytes, chosen)),
     ...);
  });
}

TEST(RegisterShortcuts, CompareAndComputeInOnePass) {
  using enum AscendC::CMPMODE;
  ExpectComparisonsOfIntegers<LT, GT, EQ, LE, GE>();
  ExpectAsDefined<float>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<float> x = Loaded<float>(ub, 0), y = Loaded<float>(ub, 1), z;
    Reg::Sub(z, x, y, mask);
    StoreRow(ub, 2, z);
    Reg::Mul(z, z, y, mask);
    StoreRow(ub, 3, z);
    Reg::Adds(z, x, -0.0F, mask);
    StoreRow(ub, 4, z);
    Reg::Muls(x, x, 3.0F, mask);
    StoreRow(ub, 5, x);
  });
}

template <typename T>
void ExpectReductions() {
  ExpectAsDefined<T>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<T> x = Loaded<T>(ub, 0), y;
    Reg::ReduceMax(y, x, mask);
    StoreRow(ub, 2, y);
    Reg::ReduceMin(y, x, mask);
    StoreRow(ub, 3, y);
    Reg::ReduceSum(x, x, mask);
    StoreRow(ub, 4, x);
    Reg::LoadAlign<T, sizeof(T) == 2 ? Reg::LoadDist::DIST_BRC_B16 : Reg::LoadDist::DIST_BRC_B32>(y, Row<T>(ub, 1) + 3);
    StoreRow(ub, 5, y);
  });
}

TEST(RegisterShortcuts, ReduceAndRepeatAnElement) {
  ExpectReductions<half>();
  ExpectReductions<float>();
}

template <typename T>
void ExpectGathers() {
  ExpectAsDefined<T>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<std::make_signed_t<T>> numbers;
    Reg::Arange(numbers, -3);
    StoreRow(ub, 3, numbers);
    Reg::RegTensor<T> indices;
    Reg::Duplicate(indices, 2 * kLanes<T> - 1);
    Reg::And(indices, indices, Loaded<T>(ub, 2), Reg::CreateMask<T>());
    Reg::Gather(indices, Row<T>(ub, 0) + 1, indices, mask);
    StoreRow(ub, 4, indices);
  });
}

TEST(RegisterShortcuts, CountAndGather) {
  ExpectGathers<uint16_t>();
  ExpectGathers<uint32_t>();
}

TEST(RegisterShortcuts, GatherNeighbours) {
  ExpectAsDefined<int32_t>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<int32_t> indices, found;
    const auto gather = [&](size_t row) {
      Reg::Gather(found, Row<int32_t>(ub, 0) + 1, reinterpret_cast<Reg::RegTensor<uint32_t>&>(indices), mask);
      StoreRow(ub, row, found);
    };
    Reg::Arange<int32_t, Reg::IndexOrder::DECREASE_ORDER>(indices, 3);
    gather(3);
    Reg::ShiftRights(indices, indices, int16_t{1}, Reg::CreateMask<int32_t>());
    gather(4);
    Reg::Muls(indices, indices, 3, Reg::CreateMask<int32_t>());  // Just too far apart.
    gather(5);
  });
}

constexpr Reg::CastTrait kCast = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                  AscendC::RoundMode::CAST_RINT};

constexpr Reg::CastTrait kCastOdd = {Reg::RegLayout::ONE, kCast.satMode, kCast.mrgMode, kCast.roundMode};

template <typename Narrow, typename Wide, Reg::LoadDist kLoad, Reg::StoreDist kStore>
void ExpectCasts() {
  ExpectAsDefined<Wide>([](uint8_t* ub, Reg::MaskReg& mask) {
    Reg::RegTensor<Narrow> narrow;
    Reg::RegTensor<Wide> wide;
    Reg::LoadAlign<Narrow, kLoad>(narrow, Row<Narrow>(ub, 2));
    Reg::Cast<Wide, Narrow, kCast>(wide, narrow, mask);
    StoreRow(ub, 3, wide);
    Reg::Cast<Narrow, Wide, kCast>(narrow, Loaded<Wide>(ub, 0), mask);
    StoreRow(ub, 4, narrow);
    Reg::StoreAlign<Narrow, kStore>(Row<Narrow>(ub, 5), narrow, mask);
    Reg::Cast<Narrow, Wide, kCastOdd>(narrow, wide, mask);
    StoreRow(ub, 6, narrow);
    Reg::Cast<Narrow, Wide, kCast>(narrow, Loaded<Wide>(ub, kMaskRow), mask);  // Any bits.
    StoreRow(ub, kMaskRow, narrow);
    Reg::Cast<Wide, Narrow, kCastOdd>(wide, Loaded<Narrow>(ub, 2), mask);
    StoreRow(ub, 1, wide);
    Reg::Cast<Wide, Narrow, kCastOdd>(wide, Loaded<Narrow>(ub, 2), Reg::CreateMask<Narrow>());
    StoreRow(ub, 0, wide);
  });
}

TEST(RegisterShortcuts, ChangeTheWidthOfLanes) {
  using Reg::LoadDist, Reg::StoreDist;
  ExpectCasts<half, float, LoadDist::DIST_UNPACK_B16, StoreDist::DIST_PACK_B32>();
  ExpectCasts<bfloat16_t, float, LoadDist::DIST_UNPACK_B16, StoreDist::DIST_PACK_B32>();
  ExpectCasts<int8_t, half, LoadDist::DIST_UNPACK_B8, StoreDist::DIST_PACK_B16>();
  ExpectCasts<uint8_t, uint32_t, LoadDist::DIST_UNPACK4_B8, StoreDist::DIST_PACK4_B32>();
  ExpectCasts<int32_t, int64_t, LoadDist::DIST_UNPACK_B32, StoreDist::DIST_PACK_B64>();
}

// Every case has that observer.
TEST(RegisterShortcuts, StayOpenWhileTheWritersOfGmAreRecorded) {
  const Gm<float> x(Iota<float>(64));
  LaunchConfig config = On950();
  config.run.observers = {std::make_shared<trace::LastWriters>(std::vector<const GmAllocation*>())};
  uint64_t instructions = 0;
  Launch(config, [&] {
    auto* ub = reinterpret_cast<uint8_t*>(Load(x).GetPhyAddr());
    __VEC_SCOPE__ {
      Reg::RegTensor<float> sums = Loaded<float>(ub, 0);
      for (int i = 0; i < 1000; ++i) Reg::Add(sums, sums, sums, Reg::CreateMask<float>());
    }
    instructions = Core::Current().instructions();
  });
  EXPECT_THAT(instructions, testing::AllOf(testing::Gt(0), testing::Lt(100)));
}

}  // namespace
}  // namespace ascsim::test
