// Each computing call picks the right instruction, operands and lanes. The instructions' own bits are tested with the
// tensor calls, so the values here are ones whose results the host's arithmetic gives exactly.
#include <cfloat>
#include <cmath>

#include "isa/registers/testing.h"

namespace ascsim::test {
namespace {

using Reg::MaskMergeMode;
using Reg::RegLayout;

// Multiples of 1/8 below 16 for floats, and any bits for integers. Row 1 has no zero.
template <typename T>
Memory Operands() {
  Dice dice(20);
  Memory start = dice.Bytes(kPieceBytes);
  for (size_t i = 0; i < 6 * kLanes<T> && !std::is_integral_v<T>; ++i)
    start.Set(i, static_cast<T>(static_cast<float>(dice.Below(120) + 1) / (dice.Below(2) == 0 ? 8.0F : -8.0F)));
  return start;
}

// `call(dst, x, y, mask)` gets rows 2, 0 and 1, under a mask of all lanes, of the first five, and of random ones.
template <typename T, bool kMerges = false, typename Call, typename Expect>
void ExpectLanes(const Memory& start, Call call, Expect expect) {
  Memory expected = start;
  for (size_t lane = 0; lane < kLanes<T>; ++lane) {
    const T old = start.Get<T>(2 * kLanes<T> + lane);
    const auto value = static_cast<T>(expect(start.Get<T>(lane), start.Get<T>(kLanes<T> + lane), old));
    const bool is_on[] = {true, lane < 5, MaskBit(start, lane * sizeof(T))};
    for (size_t i = 0; i < 3; ++i) expected.Set((3 + i) * kLanes<T> + lane, is_on[i] ? value : kMerges ? old : T{});
  }
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    uint32_t five = 5;
    const Reg::MaskReg masks[] = {Reg::CreateMask<T>(), Reg::UpdateMask<T>(five), LoadedMask(ub)};
    for (size_t i = 0; i < 3; ++i) {
      Reg::RegTensor<T> dst = Loaded<T>(ub, 2);
      call(dst, Loaded<T>(ub, 0), Loaded<T>(ub, 1), masks[i]);
      StoreRow(ub, 3 + i, dst);
    }
  });
}

// The lambdas have one type for each element type, which keeps this file quick to compile.
template <typename T>
using Vector = Reg::RegTensor<T>;
template <typename T>
using RegisterCall = void (*)(Vector<T>&, const Vector<T>&, const Vector<T>&, const Reg::MaskReg&);

#define EXPECT_LANES_OF(start, T, merges, call, value)                                                           \
  do {                                                                                                           \
    SCOPED_TRACE(#call);                                                                                         \
    ExpectLanes<T, merges, RegisterCall<T>, T (*)(T, T, T)>(                                                     \
        start,                                                                                                   \
        [](Vector<T>& d, [[maybe_unused]] const Vector<T>& x, [[maybe_unused]] const Vector<T>& y,               \
           const Reg::MaskReg& m) { call; },                                                                     \
        []([[maybe_unused]] T x, [[maybe_unused]] T y, [[maybe_unused]] T d) { return static_cast<T>(value); }); \
  } while (false)
#define EXPECT_LANES(T, call, value) EXPECT_LANES_OF(Operands<T>(), T, false, call, value)

TEST(RegisterArithmetic, OnFloats) {
  EXPECT_LANES(float, Reg::Add(d, x, y, m), x + y);
  EXPECT_LANES(half, Reg::Add(d, x, y, m), x + y);
  EXPECT_LANES(float, Reg::Sub(d, x, y, m), x - y);
  EXPECT_LANES(float, Reg::Mul(d, x, y, m), x* y);
  EXPECT_LANES(float, Reg::Max(d, x, y, m), std::max(x, y));
  EXPECT_LANES(float, Reg::Min(d, x, y, m), std::min(x, y));
  EXPECT_LANES(float, Reg::Prelu(d, x, y, m), x > 0 ? x : x * y);
  EXPECT_LANES(float, Reg::AbsSub(d, x, y, m), std::abs(x - y));
  EXPECT_LANES(float, Reg::Abs(d, x, m), std::abs(x));
  EXPECT_LANES(float, Reg::Neg(d, x, m), -x);
  EXPECT_LANES(float, Reg::Relu(d, x, m), x > 0 ? x : 0);
  EXPECT_LANES(float, Reg::Adds(d, x, 3, m), x + 3);
  EXPECT_LANES(float, Reg::Muls(d, x, 1.5, m), x * 1.5F);
  EXPECT_LANES(float, Reg::Maxs(d, x, 2.0F, m), std::max(x, 2.0F));
  EXPECT_LANES(float, Reg::Mins(d, x, 2.0F, m), std::min(x, 2.0F));
  EXPECT_LANES(float, Reg::LeakyRelu(d, x, 0.25F, m), x > 0 ? x : x / 4);
  EXPECT_LANES(float, Reg::Axpy(d, x, 3.0F, m), d + 3 * x);
  EXPECT_LANES(float, Reg::MulAddDst(d, x, y, m), d + x * y);
  EXPECT_LANES(float, Reg::MulDstAdd(d, x, y, m), d* x + y);
  EXPECT_LANES(float, (Reg::Truncate<float, AscendC::RoundMode::CAST_FLOOR>(d, x, m)), std::floor(x));
  EXPECT_LANES(float, Reg::Duplicate(d, 7, m), 7);
}

// A new distance is issued again, and the core's own cache may serve that.
TEST(RegisterArithmetic, ShiftsByChangingDistancesBetweenOtherCalls) {
  const auto mix = [](Vector<uint32_t>& d, const Vector<uint32_t>& x, const Vector<uint32_t>& y,
                      const Reg::MaskReg& m) {
    Reg::ShiftRights(d, y, 1, m);
    Reg::Not(d, x, m);
    Reg::ShiftRights(d, y, 2, m);
    Reg::ShiftRights(d, y, 2, m);
  };
  ExpectLanes<uint32_t>(Operands<uint32_t>(), mix, [](uint32_t, uint32_t y, uint32_t) { return y >> 2; });
}

constexpr Reg::DivSpecificMode kExactDiv = {MaskMergeMode::ZEROING, true};
constexpr Reg::SqrtSpecificMode kExactSqrt = {MaskMergeMode::ZEROING, false,
                                              AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr Reg::SqrtSpecificMode kUnflaggedSqrt = {MaskMergeMode::ZEROING, false, AscendC::SqrtAlgo::FAST_INVERSE};
constexpr Reg::ExpSpecificMode kExpWithSubnormals = {MaskMergeMode::ZEROING,
                                                     AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

Memory Filled(float first_row) {
  Memory start = Operands<float>();
  for (size_t i = 0; i < 64; ++i) start.Set(i, first_row);
  return start;
}

TEST(RegisterArithmetic, TakesItsPrecisionFromItsMode) {
  EXPECT_LANES(float, (Reg::Div<float, &kExactDiv>(d, x, y, m)), x / y);
  EXPECT_LANES_OF(Filled(0x1p-140F), float, false, (Reg::Sqrt<float, &kExactSqrt>(d, x, m)), 0x1p-70F);
  EXPECT_LANES_OF(Filled(0x1p-140F), float, false, Reg::Sqrt(d, x, m), 0);
  EXPECT_LANES_OF(Filled(0x1p-140F), float, false, (Reg::Sqrt<float, &kUnflaggedSqrt>(d, x, m)), 0);
  // e^-103 is 1.3 of the smallest subnormal.
  EXPECT_LANES_OF(Filled(-103), float, false, (Reg::Exp<float, &kExpWithSubnormals>(d, x, m)), 0x1p-149F);
  EXPECT_LANES_OF(Filled(-103), float, false, Reg::Exp(d, x, m), 0);
  EXPECT_LANES_OF(Filled(2), float, false, Reg::Ln(d, x, m), 0.6931471805599453);
  EXPECT_LANES_OF(Filled(2), float, false, Reg::Log(d, x, m), 0.6931471805599453);
  EXPECT_LANES_OF(Filled(2), float, false, Reg::Log2(d, x, m), 1);
  EXPECT_LANES_OF(Filled(10), float, false, Reg::Log10(d, x, m), 1);
  EXPECT_LANES(float, Reg::ExpSub(d, x, x, m), 1);
}

TEST(RegisterArithmetic, OnIntegersOfEachWidth) {
  EXPECT_LANES(uint8_t, Reg::Add(d, x, y, m), x + y);
  EXPECT_LANES(uint16_t, Reg::Xor(d, x, y, m), x ^ y);
  EXPECT_LANES(uint32_t, Reg::And(d, x, y, m), x & y);
  EXPECT_LANES(uint32_t, Reg::Or(d, x, y, m), x | y);
  EXPECT_LANES(uint32_t, Reg::Not(d, x, m), ~x);
  EXPECT_LANES(uint32_t, Reg::Div(d, x, y, m), x / y);
  EXPECT_LANES(uint32_t, Reg::ShiftLefts(d, x, int16_t{3}, m), x << 3);
  EXPECT_LANES(int32_t, Reg::ShiftRights(d, x, int16_t{5}, m), x >> 5);
  EXPECT_LANES(uint32_t,
               (Reg::ShiftRights(d, y, int16_t{27}, m), Reg::ShiftLeft(d, x, reinterpret_cast<Vector<int32_t>&>(d), m)),
               x << (y >> 27));
  EXPECT_LANES(
      uint32_t,
      (Reg::ShiftRights(d, y, int16_t{27}, m), Reg::ShiftRight(d, x, reinterpret_cast<Vector<int32_t>&>(d), m)),
      x >> (y >> 27));
  EXPECT_LANES(uint64_t, Reg::Mul(d, x, y, m), x * y);
  EXPECT_LANES(uint32_t, Vector<uint32_t> high; Reg::Mull(d, high, x, y, m), x * y);
  EXPECT_LANES(int32_t, Vector<int32_t> low = x; Reg::Mull(low, d, low, y, m), int64_t{x} * y >> 32);
}

TEST(RegisterArithmetic, MergingKeepsTheLanesThatAreOff) {
  constexpr auto kMerging = MaskMergeMode::MERGING;
  EXPECT_LANES_OF(Operands<float>(), float, true, (Reg::Add<float, kMerging>(d, x, y, m)), x + y);
  EXPECT_LANES_OF(Operands<float>(), float, true, (Reg::Duplicate<float, kMerging>(d, 2.5F, m)), 2.5F);
  EXPECT_LANES_OF(Operands<float>(), float, true, Reg::Move(d, x, m), x);
  EXPECT_LANES_OF(Operands<uint64_t>(), uint64_t, true, Reg::Select(d, y, d, m), y);
}

TEST(RegisterArithmetic, OnPairsOfRegisters) {
  const Memory start = Operands<uint64_t>();
  Memory expected = start;
  for (size_t i = 0; i < 64; ++i) {
    const uint64_t sum = start.Get<uint64_t>(i) + start.Get<uint64_t>(64 + i);
    expected.Set(128 + i, MaskBit(start, 4 * i) ? sum : 0);
    for (size_t bit = 0; bit < 4; ++bit)
      expected.SetBit(6 * 2048 + 4 * i + bit, bit == 0 && start.Get<uint64_t>(i) < start.Get<uint64_t>(64 + i));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    auto x = Loaded<uint64_t, Reg::RegTraitNumTwo>(ub, 0);
    const auto y = Loaded<uint64_t, Reg::RegTraitNumTwo>(ub, 2);
    Reg::MaskReg less;
    Reg::Compare<uint64_t, AscendC::CMPMODE::LT>(less, x, y, Reg::CreateMask<uint32_t>());
    Reg::StoreAlign(Row<uint8_t>(ub, 6), less);
    Reg::Add(x, x, y, LoadedMask(ub));
    StoreRow(ub, 4, x);
  });
}

TEST(RegisterArithmetic, OnComplexNumbers) {
  Memory start = Operands<float>();
  for (size_t i = 0; i < 64; ++i) {
    start.Set(2 * i, 3.0F * static_cast<float>(i));
    start.Set(2 * i + 1, -4.0F * static_cast<float>(i));
  }
  Memory expected = start;
  for (size_t i = 0; i < 64; ++i) {
    expected.Set(2 * 64 + i, 5.0F * static_cast<float>(i));
    expected.Set(3 * 64 + i, i < 32 ? 5.0F * static_cast<float>(i) : 0);
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    Vector<float> moduli;
    Reg::Abs(moduli, Loaded<complex64, Reg::RegTraitNumTwo>(ub, 0), Reg::CreateMask<float>());
    StoreRow(ub, 2, moduli);
    Reg::Abs(moduli, Loaded<complex64>(ub, 0), Reg::CreateMask<complex64>());
    StoreRow(ub, 3, moduli);
  });
}

TEST(RegisterArithmetic, CarriesChainIntoWiderSums) {
  Memory start = Operands<uint32_t>();
  for (size_t i = 0; i < 8; ++i) start.Set(64 + i, i % 2 == 0 ? ~start.Get<uint32_t>(i) : start.Get<uint32_t>(i));
  Memory expected = start;
  for (size_t i = 0; i < 64; ++i) {
    const uint64_t x = start.Get<uint32_t>(i);
    const uint64_t y = start.Get<uint32_t>(64 + i);
    const uint64_t in = MaskBit(start, 4 * i) ? 1 : 0;
    const uint64_t sums[] = {x + y, x + y + in, x + (y ^ 0xFFFFFFFF) + 1, x + (y ^ 0xFFFFFFFF) + in};
    for (size_t call = 0; call < 4; ++call) {
      expected.Set((2 + call) * 64 + i, static_cast<uint32_t>(sums[call]));
      for (size_t bit = 0; bit < 4; ++bit)
        expected.SetBit(6 * 2048 + 256 * call + 4 * i + bit, bit == 0 && sums[call] >> 32 != 0);
    }
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    const auto x = Loaded<uint32_t>(ub, 0);
    const auto y = Loaded<uint32_t>(ub, 1);
    const Reg::MaskReg all = Reg::CreateMask<uint32_t>();
    Vector<uint32_t> sums[4];
    Reg::MaskReg carries[4];
    Reg::Add(carries[0], sums[0], x, y, all);
    Reg::AddC(carries[1], sums[1], x, y, LoadedMask(ub), all);
    Reg::Sub(carries[2], sums[2], x, y, all);
    Reg::SubC(carries[3], sums[3], x, y, LoadedMask(ub), all);
    for (size_t call = 0; call < 4; ++call) {
      StoreRow(ub, 2 + call, sums[call]);
      Reg::StoreAlign(Row<uint8_t>(ub, 6) + 32 * call, carries[call]);
    }
  });
}

template <RegLayout kLayout>
constexpr Reg::CastTrait kPlacing = {kLayout, Reg::SatMode::NO_SAT, MaskMergeMode::ZEROING,
                                     AscendC::RoundMode::UNKNOWN};
template <RegLayout kLayout>
constexpr Reg::CastTrait kFlooring = {kLayout, Reg::SatMode::NO_SAT, MaskMergeMode::ZEROING,
                                      AscendC::RoundMode::CAST_FLOOR};

// The values are whole numbers below 100, which both types hold.
template <typename To, typename From, const Reg::CastTrait& kTrait>
void ExpectCast() {
  constexpr size_t kCount = std::min(kLanes<To>, kLanes<From>);
  constexpr auto kLayout = static_cast<size_t>(kTrait.layoutMode);
  Memory start = Dice(21).Bytes(kPieceBytes);
  for (size_t i = 0; i < kLanes<From>; ++i) start.Set(i, static_cast<From>(i * 7 % 100));
  Memory expected = start;
  for (size_t i = 0; i < kLanes<To>; ++i) expected.Set(kLanes<To> + i, To{});
  for (size_t lane = 0; lane < kCount; ++lane) {
    const size_t from = kLanes<From> == kCount ? lane : lane * (kLanes<From> / kCount) + kLayout;
    const size_t to = kLanes<To> == kCount ? lane : lane * (kLanes<To> / kCount) + kLayout;
    if (MaskBit(start, from * sizeof(From))) expected.Set(kLanes<To> + to, static_cast<To>(from * 7 % 100));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    // In place, as kernels often do it.
    Vector<From> x = Loaded<From>(ub, 0);
    Reg::Cast<To, From, kTrait>(reinterpret_cast<Vector<To>&>(x), x, LoadedMask(ub));
    StoreRow(ub, 1, reinterpret_cast<Vector<To>&>(x));
  });
}

TEST(RegisterCast, TheLayoutPicksTheNarrowElementAndTheMaskIsTheSources) {
  ExpectCast<float, half, kPlacing<RegLayout::ZERO>>();
  ExpectCast<float, half, kPlacing<RegLayout::ONE>>();
  ExpectCast<half, float, kFlooring<RegLayout::ZERO>>();
  ExpectCast<half, float, kFlooring<RegLayout::ONE>>();
  ExpectCast<int32_t, int8_t, kPlacing<RegLayout::THREE>>();
  ExpectCast<uint8_t, int32_t, kPlacing<RegLayout::TWO>>();
  ExpectCast<int64_t, int32_t, kPlacing<RegLayout::ONE>>();
  ExpectCast<int32_t, float, kFlooring<RegLayout::UNKNOWN>>();
}

TEST(RegisterCast, FourBitValuesGoInPairs) {
  const Memory start = Dice(22).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t pair = 0; pair < 64; ++pair) {
    const uint8_t both = start.Get<uint8_t>(4 * pair + 1);
    for (size_t i = 0; i < 2; ++i) expected.Set(128 + 2 * pair + i, half(((both >> 4 * i & 15) ^ 8) - 8));
    expected.Set<uint32_t>(128 + pair, both << 24);
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    auto packed = Loaded<int4x2_t>(ub, 0);
    Vector<half> wide;
    Reg::Cast<half, int4x2_t, kPlacing<RegLayout::ONE>>(wide, packed, Reg::CreateMask<uint8_t>());
    StoreRow(ub, 1, wide);
    Reg::Cast<int4x2_t, half, kFlooring<RegLayout::THREE>>(packed, wide, Reg::CreateMask<half>());
    StoreRow(ub, 2, packed);
  });
}

TEST(RegisterCast, FillsAPairFromOneRegisterAndFusedCallsHaveLayoutsToo) {
  const Memory start = Operands<float>();
  Memory expected = start;
  for (size_t i = 0; i < 64; ++i) {
    expected.Set(32 + i, static_cast<int64_t>(std::floor(start.Get<float>(i))));
    expected.Set<uint32_t>(3 * 64 + i, half(start.Get<float>(i) * 2).bits() << 16);
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> pair;
    Reg::Cast<int64_t, float, kFlooring<RegLayout::UNKNOWN>>(pair, Loaded<float>(ub, 0), Reg::CreateMask<float>());
    StoreRow(ub, 1, pair);
    Vector<half> narrow;
    Reg::MulsCast<half, float, float, RegLayout::ONE>(narrow, Loaded<float>(ub, 0), 2.0F, Reg::CreateMask<float>());
    StoreRow(ub, 3, narrow);
  });
}

template <AscendC::CMPMODE kMode>
void ExpectComparison(bool (*holds)(float, float)) {
  Memory start = Operands<float>();
  for (size_t i = 0; i < 64; i += 3) start.Set(64 + i, i % 2 == 0 ? start.Get<float>(i) : std::nanf(""));
  start.Set(5, std::nanf(""));
  start.Set(7, 2.0F);
  Memory expected = start;
  for (size_t bit = 0; bit < 256; ++bit) {
    const auto x = start.Get<float>(bit / 4);
    expected.SetBit(4096 + bit, bit % 4 == 0 && MaskBit(start, bit) && holds(x, start.Get<float>(64 + bit / 4)));
    expected.SetBit(4096 + 256 + bit, bit % 4 == 0 && bit < 4 * 11 && holds(x, 2));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    uint32_t count = 11;
    Reg::MaskReg mask = LoadedMask(ub);
    Reg::Compare<float, kMode>(mask, Loaded<float>(ub, 0), Loaded<float>(ub, 1), mask);
    Reg::StoreAlign(Row<uint8_t>(ub, 2), mask);
    Reg::CompareScalar<float, kMode>(mask, Loaded<float>(ub, 0), 2, Reg::UpdateMask<float>(count));
    Reg::StoreAlign(Row<uint8_t>(ub, 2) + 32, mask);
  });
}

TEST(RegisterCompare, FollowsIeee754) {
  using enum AscendC::CMPMODE;
  ExpectComparison<LT>([](float x, float y) { return x < y; });
  ExpectComparison<GT>([](float x, float y) { return x > y; });
  ExpectComparison<EQ>([](float x, float y) { return x == y; });
  ExpectComparison<LE>([](float x, float y) { return x <= y; });
  ExpectComparison<GE>([](float x, float y) { return x >= y; });
  ExpectComparison<NE>([](float x, float y) { return x != y; });
}

template <typename T>
T TreeSum(std::vector<T> terms) {
  for (size_t count = terms.size() / 2; count > 0; count /= 2) {
    for (size_t i = 0; i < count; ++i) terms[i] = static_cast<T>(terms[2 * i] + terms[2 * i + 1]);
  }
  return terms[0];
}

template <typename T, typename Sum, typename Index>
void ExpectReductions(const Memory& start) {
  using enum AscendC::ReduceType;
  constexpr size_t kBlock = kLanes<T> / 8;
  Memory expected = start;
  for (size_t i = reg::kBytes; i < 5 * reg::kBytes; ++i) expected.Set<uint8_t>(i, 0);
  std::vector<Sum> terms(kLanes<T>);
  std::vector<T> rivals(kLanes<T>, std::is_integral_v<T> ? std::numeric_limits<T>::lowest() : T(-__builtin_inff()));
  for (size_t i = 0; i < kLanes<T>; ++i) {
    if (MaskBit(start, i * sizeof(T))) terms[i] = rivals[i] = start.Get<T>(i);
  }
  expected.Set(kLanes<Sum>, TreeSum(terms));
  const auto largest = std::ranges::max_element(rivals);
  expected.Set(2 * kLanes<T>, *largest);
  expected.Set(2 * kLanes<T> + 1, static_cast<Index>(largest - rivals.begin()));
  for (size_t block = 0; block < 8; ++block) {
    expected.Set(3 * kLanes<Sum> + block,
                 TreeSum(std::vector(&terms[block * kBlock], &terms[block * kBlock] + kBlock)));
    expected.Set(4 * kLanes<T> + block, *std::max_element(&rivals[block * kBlock], &rivals[block * kBlock] + kBlock));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    Vector<T> x = Loaded<T>(ub, 0);
    Vector<Sum> sums;
    Vector<T> extremes;
    Reg::Reduce<SUM>(sums, x, LoadedMask(ub));
    StoreRow(ub, 1, sums);
    Reg::ReduceMax(extremes, x, LoadedMask(ub));
    StoreRow(ub, 2, extremes);
    Reg::ReduceDataBlock<SUM>(sums, x, LoadedMask(ub));
    StoreRow(ub, 3, sums);
    Reg::ReduceMaxWithDataBlock(x, x, LoadedMask(ub));
    StoreRow(ub, 4, x);
  });
}

TEST(RegisterReduce, SumsATreeAndFindsTheFirstExtreme) {
  Memory floats = Dice(23).Numbers(DType::kFloat32, kPieceBytes / 4, false);
  floats.Set<uint32_t>(kMaskRow * 64 + 1, 0);  // A whole block is off.
  ExpectReductions<float, float, uint32_t>(floats);
  ExpectReductions<int16_t, int32_t, uint16_t>(Dice(24).Bytes(kPieceBytes));
  ExpectReductions<uint32_t, uint32_t, uint32_t>(Dice(25).Bytes(kPieceBytes));
}

TEST(RegisterReduce, OfNeighboursAndOfPairsOfRegisters) {
  const Memory start = Operands<float>();
  Memory expected = start;
  for (size_t i = 2 * reg::kBytes; i < 7 * reg::kBytes; ++i) expected.Set<uint8_t>(i, 0);
  uint64_t sum = 0;
  uint64_t least = UINT64_MAX;
  for (size_t i = 0; i < 64; ++i) {
    if (i < 32) expected.Set(2 * 64 + i, start.Get<float>(2 * i) + start.Get<float>(2 * i + 1));
    if (MaskBit(start, 4 * i)) sum += start.Get<uint64_t>(i);
    if (MaskBit(start, 4 * i)) least = std::min(least, start.Get<uint64_t>(i));
  }
  expected.Set(3 * 32, sum);
  expected.Set(5 * 32, least);
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    Vector<float> x = Loaded<float>(ub, 0);
    Reg::PairReduceElem(x, x, Reg::CreateMask<float>());
    StoreRow(ub, 2, x);
    Reg::RegTensor<uint64_t, Reg::RegTraitNumTwo> pair;
    Reg::ReduceSum(pair, Loaded<uint64_t, Reg::RegTraitNumTwo>(ub, 0), LoadedMask(ub));
    StoreRow(ub, 3, pair);
    Reg::Reduce<Reg::ReduceType::MIN>(pair, Loaded<uint64_t, Reg::RegTraitNumTwo>(ub, 0), LoadedMask(ub));
    StoreRow(ub, 5, pair);
  });
}

// `expect(lane)` is from the vendor's table of boundary values.
template <typename T, typename Expect>
void ExpectArange(T first, bool saturates, Expect expect) {
  const Memory start = Dice(27).Bytes(kPieceBytes);
  Memory expected = start;
  for (uint32_t lane = 0; lane < kLanes<T>; ++lane) expected.Set(lane, static_cast<T>(expect(lane)));
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    AscendC::SetCtrlSpr<48, 48>(saturates ? 0 : 1);
    AscendC::SetCtrlSpr<53, 53>(saturates ? 1 : 0);
    Vector<T> numbers;
    Reg::Arange(numbers, first);
    StoreRow(ub, 0, numbers);
    AscendC::SetCtrlSpr<53, 53>(0);
  });
}

TEST(RegisterCount, AtTheEndsOfATypeFloatsMaySaturateAndIntegersWrap) {
  for (const bool saturates : {false, true}) {
    const float top = saturates ? 65504 : INFINITY;
    ExpectArange(half(INFINITY), saturates, [&](uint32_t) { return top; });
    ExpectArange(half(-INFINITY), saturates, [&](uint32_t) { return -top; });
    ExpectArange(half(-0.0F), saturates, [](uint32_t lane) { return static_cast<float>(lane); });
    ExpectArange(half(65504), saturates, [&](uint32_t lane) { return lane < 16 ? 65504 : top; });
    for (const float end : {INFINITY, -INFINITY, FLT_MAX, -FLT_MAX})
      ExpectArange(end, saturates, [&](uint32_t) { return end; });
    ExpectArange(-0.0F, saturates, [](uint32_t lane) { return lane; });
    for (const uint32_t step : {0U, 1U}) {
      ExpectArange(static_cast<int8_t>(INT8_MAX + step), saturates,
                   [&](uint32_t lane) { return INT8_MAX + step + lane; });
      ExpectArange(static_cast<int16_t>(INT16_MAX + step), saturates,
                   [&](uint32_t lane) { return INT16_MAX + step + lane; });
      ExpectArange(static_cast<int32_t>(INT32_MAX + step), saturates,
                   [&](uint32_t lane) { return INT32_MAX + step + lane; });
    }
  }
  ExpectArange(half(NAN), true, [](uint32_t) { return 0.0F; });
}

TEST(RegisterCount, NumbersLanesAndCountsBytes) {
  const Memory start = Dice(26).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 256; ++i) expected.Set(256 + i, static_cast<int8_t>(100 + i));
  uint32_t on = 0;
  for (size_t i = 0; i < 64; on += MaskBit(start, 4 * i++) ? 1 : 0) {
    expected.Set(2 * 64 + i, 0.5F + static_cast<float>(63 - i));
    expected.Set(3 * 64 + i, on);
  }
  for (size_t i = 0; i < 256; ++i) {
    const size_t value = start.Get<uint8_t>(i);
    const auto count = [&](size_t at) { expected.Set<uint16_t>(at, expected.Get<uint16_t>(at) + 1); };
    if (MaskBit(start, i) && value < 128) count(4 * 128 + value);
    for (size_t bin = 128; bin < 256 && MaskBit(start, i); ++bin) {
      if (value <= bin) count(5 * 128 + bin - 128);
    }
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    using enum Reg::HistogramsBinType;
    using enum Reg::HistogramsType;
    Vector<int8_t> bytes;
    Vector<float> floats;
    Vector<uint32_t> words;
    Reg::Arange(bytes, 100);
    Reg::Arange<float, Reg::IndexOrder::DECREASE_ORDER>(floats, 0.5F);
    Reg::Unsqueeze(words, LoadedMask(ub));
    StoreRow(ub, 1, bytes);
    StoreRow(ub, 2, floats);
    StoreRow(ub, 3, words);
    Vector<uint16_t> low = Loaded<uint16_t>(ub, 4);
    Vector<uint16_t> high = Loaded<uint16_t>(ub, 5);
    Reg::Histograms<uint8_t, uint16_t, BIN0, FREQUENCY>(low, Loaded<uint8_t>(ub, 0), LoadedMask(ub));
    Reg::Histograms<uint8_t, uint16_t, BIN1, ACCUMULATE>(high, Loaded<uint8_t>(ub, 0), LoadedMask(ub));
    StoreRow(ub, 4, low);
    StoreRow(ub, 5, high);
  });
}

}  // namespace
}  // namespace ascsim::test
