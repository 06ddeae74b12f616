// Comparisons, selection, reductions and compound arithmetic, against the manual's descriptions written out.
#include <cmath>
#include <optional>

#include "ascsim/simd.h"
#include "support/both_paths.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using Bytes = LocalTensor<uint8_t>;

template <typename T>
constexpr uint32_t kLanes = kRepeatBytes / sizeof(T);

// Elements from one operand to the next.
constexpr uint32_t kApart = 1536;

bool Holds(CMPMODE mode, float x, float y) {
  const bool by_mode[] = {x<y, x> y, x == y, x <= y, x >= y, x < y || x > y};
  return by_mode[static_cast<int>(mode)];
}

template <typename T>
void CheckCompareAndSelect(uint64_t seed) {
  Dice dice(seed);
  const Memory start = dice.Numbers(kDTypeOf<T>, size_t{4} * kApart, true);
  for (int trial = 0; trial < 24; ++trial) {
    SCOPED_TRACE(trial);
    const auto mode = static_cast<CMPMODE>(trial % 6);
    const bool counted = trial % 4 < 2;
    const bool with_scalar = trial % 2 == 0;
    const uint8_t repeats = dice.Pick({1, 2, 3});
    const uint8_t block = counted ? 1 : dice.Pick({0, 1, 2});
    const uint8_t step = counted ? 8 : dice.Pick({8, 16});
    const std::array<uint64_t, 2> mask = dice.Mask(kLanes<T>);
    const uint32_t count = repeats * kLanes<T> - dice.Below(40);
    const auto select = with_scalar  ? SELMODE::VSEL_TENSOR_SCALAR_MODE
                        : trial < 12 ? SELMODE::VSEL_CMPMASK_SPR
                                     : SELMODE::VSEL_TENSOR_TENSOR_MODE;
    constexpr size_t kFirstBit = size_t{3} * kApart * sizeof(T) * 8;

    Memory expected = start;
    for (uint32_t i = 0; i < repeats * kLanes<T>; ++i) {
      const size_t at = LaneAt<T>(i / kLanes<T>, i % kLanes<T>, block, step);
      const T y = with_scalar ? T(8) : start.Get<T>(kApart + i);
      expected.SetBit(kFirstBit + i, Holds(mode, start.Get<T>(at), y));
      if (counted ? i >= count : !Active(mask, i % kLanes<T>)) continue;
      const bool first = expected.Bit(kFirstBit + (select == SELMODE::VSEL_CMPMASK_SPR ? i % kLanes<T> : i));
      expected.Set<T>(2 * kApart + i, first ? start.Get<T>(at) : y);
    }
    ExpectOnBothPaths(start, expected, [&](const Bytes& all) {
      const auto x = all.ReinterpretCast<T>();
      const auto y = x[kApart];
      const auto z = x[2 * kApart];
      const auto bits = all[kFirstBit / 8];
      const BinaryRepeatParams strides(1, block, 1, 8, step, 8);
      if (counted && with_scalar) {
        Compares(bits, x, 8, mode, repeats * kLanes<T>);
        Select(z, bits, x, T(8), select, count);
      } else if (counted) {
        Compare(bits, x, y, mode, repeats * kLanes<T>);
        Select(z, bits, x, y, select, count);
      } else if (with_scalar) {
        CompareScalar(bits, x, 8, mode, mask.data(), repeats, {1, block, 8, step});
        Select(z, bits, x, T(8), select, mask.data(), repeats, strides);
      } else {
        Compare(bits, x, y, mode, mask.data(), repeats, strides);
        Select(z, bits, x, y, select, mask.data(), repeats, strides);
      }
    });
  }
}

TEST(CompareAndSelect, FollowTheManualInEveryFormAndMode) {
  CheckCompareAndSelect<half>(1);
  CheckCompareAndSelect<float>(2);
}

TEST(CompareAndSelect, TheRegisterCarriesBitsAScalarOrAnAddress) {
  const Memory start = Dice(3).Numbers(DType::kFloat32, 512, false);
  Memory expected = start;
  expected.Set<uint64_t>(225, 0);
  for (uint32_t i = 0; i < 64; ++i) {
    const float x = start.Get<float>(i);
    const float y = start.Get<float>(64 + i);
    expected.SetBit(448 * 32 + i, x < y);
    for (const uint32_t copy : {128, 192}) expected.Set(copy + i, std::min(x, y));
    expected.Set(256 + i, x < y ? x : start.Get<float>(320));
  }
  expected.Set<uint32_t>(456, 448 * 4);
  ExpectOnBothPaths(start, expected, [](const Bytes& all) {
    const auto x = all.ReinterpretCast<float>();
    Compare(x, x[64], CMPMODE::LT, 64, {});
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(x[128], x, x[64], 1, {});
    GetCmpMask(x[448]);
    x.ReinterpretCast<uint32_t>().SetValue(456, x[448].GetPhyAddr());
    SetCmpMask(x[456]);
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(x[192], x, x[64], 1, {});
    SetCmpMask(x[320]);
    Select(x[256], all[448 * 4], x, 1, {});
  });
}

TEST(CompareAndSelect, ACountThatIsNoWholeRepeatIsReported) {
  const Gm<float> x(Iota<float>(128));
  const LaunchResult result = RunKernel([&] { CompareScalar(Ub<uint8_t>(32), Load(x), 1, CMPMODE::LT, 100); });
  EXPECT_THAT(result.diagnostics, ElementsAre(HasCode(Code::kMisaligned)));
}

TEST(TensorOperators, ComputeOverTheWholeDestination) {
  const Memory start = Dice(4).Numbers(DType::kFloat32, 320, false);
  Memory expected = start;
  for (uint32_t i = 0; i < 64; ++i) {
    expected.Set(128 + i, start.Get<float>(i) * start.Get<float>(64 + i));
    expected.SetBit(192 * 32 + i, start.Get<float>(i) >= start.Get<float>(64 + i));
  }
  ExpectOnBothPaths(start, expected, [](const Bytes& all) {
    auto x = all.ReinterpretCast<float>();
    auto product = x[128];
    x.SetSize(64);
    product.SetSize(64);
    product = x * x[64];
    all[192 * 4] = x >= x[64];
  });
}

template <typename T>
T PairTree(std::vector<T> values) {
  for (size_t size = values.size() / 2; size > 0; size /= 2) {
    for (size_t i = 0; i < size; ++i) values[i] = Rounded<T>(values[2 * i] + values[2 * i + 1]);
  }
  return values[0];
}

// The first NaN, or else the first extreme.
template <typename T>
struct Extreme {
  ReduceType type;
  std::optional<T> value = std::nullopt;
  uint32_t index = 0;

  void See(T x, uint32_t at) {
    const float sign = type == ReduceType::MAX ? 1 : -1;
    const auto key = [&](float v) {
      return std::tuple(std::isnan(v), std::isnan(v) ? 0 : sign * v, !std::isnan(v) && !std::signbit(sign * v));
    };
    if (value && key(x) <= key(*value)) return;
    value = Rounded<T>(x);
    index = at;
  }
};

template <typename T>
void CheckPartialReductions(uint64_t seed) {
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  Dice dice(seed);
  for (int trial = 0; trial < 70; ++trial) {
    SCOPED_TRACE(trial);
    const Memory start = dice.Numbers(kDTypeOf<T>, size_t{2} * kApart, trial % 2 == 0);
    const int kind = trial % 7;  // Pairs, then blocks and repeats with each operation.
    const auto type = static_cast<ReduceType>(kind == 0 ? 0 : (kind - 1) % 3);
    const uint32_t leaves = kind == 0 ? 2 : kind < 4 ? kLanes<T> / 8 : kLanes<T>;
    const auto order = kind > 4 ? static_cast<ReduceOrder>(dice.Below(4)) : ReduceOrder::ORDER_ONLY_VALUE;
    const std::array<uint64_t, 2> mask = dice.Mask(kLanes<T>);
    const int repeats = dice.Pick({1, 2, 4});
    const int block = dice.Pick({1, 1, 2});
    const int step = dice.Pick({8, 8, 16, 3});
    const int gap = dice.Pick({1, 1, 2});

    Memory expected = start;
    Extreme<T> overall = {type};
    for (int repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t first = 0; first < kLanes<T>; first += leaves) {
        std::vector<T> addends(leaves, 0);
        Extreme<T> extreme = {type};
        for (uint32_t lane = first; lane < first + leaves; ++lane) {
          if (!Active(mask, lane)) continue;
          addends[lane - first] = start.Get<T>(LaneAt<T>(repeat, lane, block, step));
          extreme.See(addends[lane - first], lane);
          overall.See(addends[lane - first], repeat * kLanes<T> + lane);
        }
        if (!extreme.value) continue;
        const size_t slot = (repeat * gap * kLanes<T> + first) / leaves;
        if (order == ReduceOrder::ORDER_ONLY_VALUE) {
          expected.Set<T>(kApart + slot, type == ReduceType::SUM ? PairTree(addends) : *extreme.value);
        } else if (order == ReduceOrder::ORDER_ONLY_INDEX) {
          expected.Set<uint32_t>(kApart * sizeof(T) / 4 + slot, extreme.index);
        } else {
          const size_t value_side = order == ReduceOrder::ORDER_VALUE_INDEX ? 0 : 1;
          expected.Set<T>(kApart + 2 * slot + value_side, *extreme.value);
          expected.Set<Index>(kApart + 2 * slot + 1 - value_side, extreme.index);
        }
      }
    }
    ExpectOnBothPaths(start, expected, [&](const Bytes& all) {
      const auto x = all.ReinterpretCast<T>();
      const auto y = x[kApart];
      if (kind == 0) PairReduceSum(y, x, repeats, mask.data(), gap, block, step);
      if (kind == 1) BlockReduceSum(y, x, repeats, mask.data(), gap, block, step);
      if (kind == 2) BlockReduceMax(y, x, repeats, mask.data(), gap, block, step);
      if (kind == 3) BlockReduceMin(y, x, repeats, mask.data(), gap, block, step);
      if (kind == 4) WholeReduceSum(y, x, mask.data(), repeats, gap, block, step);
      if (kind == 5) WholeReduceMax(y, x, mask.data(), repeats, gap, block, step, order);
      if (kind == 6) WholeReduceMin(y, x, mask.data(), repeats, gap, block, step, order);
      if (kind < 5) return;
      T value;
      T index;
      GetReduceMaxMinCount(value, index);
      EXPECT_EQ(BitsOf(value), BitsOf(*overall.value));
      EXPECT_EQ(BitsOf(index), overall.index);
    });
  }
}

TEST(Reductions, OfPairsBlocksAndRepeatsFollowTheManualOnEveryTarget) {
  const std::string usual = SimdTarget();
  for (const std::string& target : SimdTargets()) {
    SCOPED_TRACE(target);
    SetSimdTarget(target);
    CheckPartialReductions<half>(5);
    CheckPartialReductions<float>(6);
  }
  SetSimdTarget(usual);
}

// Results land in the first elements, which no reduction reads. The scratch is a buffer of the documented size.
template <typename T>
void CheckWholeReductions(uint64_t seed) {
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  constexpr uint32_t kFirst = 16;
  const Memory start = Dice(seed).Numbers(kDTypeOf<T>, kFirst + 70 * kLanes<T>, false);
  for (const uint32_t count : {5U, kLanes<T>, kLanes<T> + 1, 8 * kLanes<T> + 7, 33 * kLanes<T>, 70 * kLanes<T>}) {
    SCOPED_TRACE(count);
    Memory tailed = start;
    tailed.Set<T>(kFirst + count - 1, count % 2 == 1 ? 20 : 1);
    tailed.Set<T>(kFirst + count * 3 / 4, -20);
    Extreme<T> largest = {ReduceType::MAX};
    Extreme<T> smallest = {ReduceType::MIN};
    std::vector<T> sums;
    for (uint32_t first = 0; first < count; first += kLanes<T>) {
      std::vector<T> addends(kLanes<T>, 0);
      for (uint32_t i = first; i < std::min(count, first + kLanes<T>); ++i) {
        addends[i - first] = tailed.Get<T>(kFirst + i);
        largest.See(addends[i - first], i);
        smallest.See(addends[i - first], i);
      }
      sums.push_back(PairTree(addends));
    }
    T in_order = 0;
    for (const T sum : sums) in_order = Rounded<T>(in_order + sum);
    sums.resize(128, 0);

    const bool whole = count % kLanes<T> == 0;
    Memory expected = tailed;
    expected.Set<T>(0, *largest.value);
    expected.Set<Index>(1, largest.index);
    expected.Set<T>(2, *smallest.value);
    expected.Set<Index>(3, smallest.index);
    expected.Set<T>(4, *largest.value);
    expected.Set<T>(5, in_order);
    if (whole) expected.Set<T>(6, PairTree(sums));
    ExpectOnBothPaths(tailed, expected, [&](const Bytes& all) {
      const auto y = all.ReinterpretCast<T>();
      const auto x = y[kFirst];
      const uint32_t repeats = std::max(count / kLanes<T>, 1U);
      const uint32_t first_round = AlignUp(2 * repeats, kBlockBytes / sizeof(T));
      const auto rounds = Ub<T>(first_round + 2 * kBlockBytes / sizeof(T));
      ReduceMax(y, x, rounds, count, true);
      whole ? ReduceMin(y[2], x, rounds, kLanes<T>, repeats, 8, true) : ReduceMin(y[2], x, rounds, count, true);
      ReduceMax(y[4], x, Ub<T>(first_round), count);
      ReduceSum(y[5], x, rounds, count);
      EXPECT_EQ(BitsOf(GetAccVal<T>()), BitsOf(in_order));
      if (whole) ReduceSum(y[6], x, Ub<T>(repeats), kLanes<T>, repeats, 8);
    });
  }
}

TEST(Reductions, OfWholeTensorsFollowTheManual) {
  CheckWholeReductions<half>(7);
  CheckWholeReductions<float>(8);
}

TEST(Reductions, OfWholeTensorsBringTheirOwnEvents) {
  const Gm<float> x(Iota<float>(200));
  LaunchConfig config = Blocks(1);
  config.auto_sync = false;
  const LaunchResult result = Launch(config, [&] {
    const auto values = Load(x);
    const auto y = Ub<float>(8);
    ReduceSum(y, values, values, 200);
    EXPECT_EQ(y.GetValue(0), 19900);
    ReduceMax(values, values, values, 200);
    EXPECT_EQ(values.GetValue(0), 199);
  });
  EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
}

TEST(Reductions, InCounterModeEndWithAPartialRepeat) {
  Memory start(1024);
  for (uint32_t i = 0; i < 192; ++i) start.Set<float>(i, 1);
  Memory expected = start;
  expected.Set<float>(0, 64);
  expected.Set<float>(1, 64);
  expected.Set<float>(2, 2);
  ExpectOnBothPaths(start, expected, [](const Bytes& all) {
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(130);
    RepeatReduceSum<float, false>(all.ReinterpretCast<float>(), all.ReinterpretCast<float>(), 1, MASK_PLACEHOLDER, 0, 1,
                                  1, 8);
  });
}

// One call of each form over x, y and z. `model` gives z from them.
template <typename To, typename From, typename Model, typename Use>
void CheckCompound(const char* name, Model&& model, Use&& use) {
  SCOPED_TRACE(name);
  constexpr uint32_t kWidth = std::min(kLanes<To>, kLanes<From>);
  constexpr uint32_t kFirstResult = 512 * sizeof(From) / sizeof(To);
  Dice dice(9);
  Memory start = dice.Numbers(sizeof(From) == 2 ? DType::kFloat16 : DType::kFloat32, 1024, true);
  const Memory results = dice.Numbers(sizeof(To) == 2 ? DType::kFloat16 : DType::kFloat32, 256, true);
  for (uint32_t i = 0; i < 256; ++i) start.Set(kFirstResult + i, results.Get<To>(i));
  for (const bool counted : {true, false}) {
    const std::array<uint64_t, 2> mask = dice.Mask(kWidth);
    Memory expected = start;
    for (uint32_t i = 0; i < 2 * kWidth; ++i) {
      if (counted ? i >= 2 * kWidth - 3 : !Active(mask, i % kWidth)) continue;
      expected.Set<To>(kFirstResult + i, model(start.Get<From>(i), start.Get<From>(256 + i), results.Get<To>(i)));
    }
    ExpectOnBothPaths(start, expected, [&](const Bytes& all) {
      const auto x = all.ReinterpretCast<From>();
      const auto z = all.ReinterpretCast<To>()[kFirstResult];
      constexpr uint8_t kStep = kWidth * sizeof(From) / kBlockBytes;
      if (counted) return use(z, x, x[256], 2 * kWidth - 3);
      use(z, x, x[256], mask.data(), 2, BinaryRepeatParams(1, 1, 1, kWidth * sizeof(To) / kBlockBytes, kStep, kStep));
    });
  }
}

#define CHECK_COMPOUND(Name, To, From, result)                             \
  CheckCompound<To, From>(                                                 \
      #Name, [](From x, From y, [[maybe_unused]] To z) { return result; }, \
      [](const auto&... operands) { Name(operands...); })

float Rectified(float x) { return std::isnan(x) || x > 0 ? x : 0; }

template <typename T>
T Clamped(float x) {
  return std::isnan(x) ? 0
                       : static_cast<T>(std::clamp<float>(std::nearbyint(x), std::numeric_limits<T>::min(),
                                                          std::numeric_limits<T>::max()));
}

TEST(CompoundArithmetic, RoundsAfterEachStep) {
  CHECK_COMPOUND(FusedMulAdd, half, half, Rounded<half>(half(x * z) + y));
  CHECK_COMPOUND(FusedMulAddRelu, float, float, Rounded<float>(Rectified(x * z + y)));
  CHECK_COMPOUND(MulAddDst, half, half, Rounded<half>(half(x * y) + z));
  CHECK_COMPOUND(MulAddDst, float, half, Rounded<float>(x * y + z));
  CHECK_COMPOUND(AddRelu, half, half, Rounded<half>(Rectified(x + y)));
  CHECK_COMPOUND(SubRelu, int16_t, int16_t, std::max<int16_t>(static_cast<int16_t>(x - y), 0));
  CHECK_COMPOUND(MulCast, uint8_t, half, Clamped<uint8_t>(half(x * y)));
  CHECK_COMPOUND(AddReluCast, int8_t, int16_t, static_cast<int8_t>(std::clamp(x + y, 0, 127)));
  CHECK_COMPOUND(SubReluCast, int8_t, half, Clamped<int8_t>(Rectified(half(x - y))));
  CHECK_COMPOUND(AddReluCast, half, float, half(x + y > 0 ? x + y : 0));
}

TEST(CompoundArithmetic, AxpyAndAddDeqReluScale) {
  Memory start = Dice(10).Numbers(DType::kFloat32, 512, false);
  for (int i = 0; i < 128; ++i) start.Set<int32_t>(256 + i, 37 * i - 2400);
  Memory expected = start;
  for (uint32_t i = 0; i < 100; ++i) expected.Set(128 + i, start.Get<float>(i) * 0.3F + start.Get<float>(128 + i));
  for (uint32_t i = 0; i < 64; ++i) {
    const float scaled = static_cast<float>(start.Get<int32_t>(256 + i) + start.Get<int32_t>(320 + i)) * -0.25F;
    expected.Set<half>(768 + i, Rectified(scaled));
    // The device works in both sources.
    expected.Set(256 + i, scaled);
    expected.Set(640 + i, half(scaled));
  }
  ExpectOnBothPaths(start, expected, [](const Bytes& all) {
    const auto x = all.ReinterpretCast<float>();
    Axpy(x[128], x, 0.3F, 100);
    SetDeqScale(half{-0.25F});
    AddDeqRelu(all.ReinterpretCast<half>()[768], x[256].ReinterpretCast<int32_t>(), x[320].ReinterpretCast<int32_t>(),
               64);
  });
}

TEST(CompoundArithmetic, CastDequantFillsOneHalfOfEachBlock) {
  Memory start(1024);
  for (int i = 0; i < 160; ++i) start.Set<int16_t>(i, static_cast<int16_t>(9 * i - 700));
  Memory expected = start;
  VdeqInfo info;
  for (int lane = 0; lane < 16; ++lane) {
    info.vdeqScale[lane] = static_cast<float>(lane) / 16;
    info.vdeqOffset[lane] = static_cast<int16_t>(100 + lane);
  }
  const auto product = [&](int i, float scale) {
    return std::clamp(std::nearbyint(static_cast<float>(9 * i - 700) * scale), -256.0F, 255.0F);
  };
  for (int i = 0; i < 150; ++i) {
    expected.Set(512 + i / 16 * 32 + i % 16, Clamped<int8_t>(product(i, 0.5) - 200));
    expected.Set(528 + i / 16 * 32 + i % 16,
                 Clamped<uint8_t>(product(i, info.vdeqScale[i % 16]) + static_cast<float>(100 + i % 16)));
  }
  ExpectOnBothPaths(start, expected, [&](const Bytes& all) {
    SetDeqScale(0.5F + 0x1p-13F, -200, true);  // The device drops the low bits of the scale.
    CastDeq<int8_t, int16_t, false, false>(all[512].ReinterpretCast<int8_t>(), all.ReinterpretCast<int16_t>(), 150);
    SetDeqScale(Ub<uint64_t>(16), info);
    CastDequant(all[512], all.ReinterpretCast<int16_t>(), 150);
  });
}

TEST(VectorArithmetic, RefusesWhatTheDeviceLacks) {
  const auto ints = [](const Bytes& all) { return all.ReinterpretCast<int32_t>(); };
  const auto floats = [](const Bytes& all) { return all.ReinterpretCast<float>(); };
  ExpectRefusal("only CMPMODE::EQ", [&](const Bytes& x) { Compare(x, ints(x), ints(x), CMPMODE::LT, 64); });
  ExpectRefusal("VSEL_TENSOR_SCALAR_MODE",
                [&](const Bytes& x) { Select(floats(x), x, floats(x), 1.0F, SELMODE::VSEL_CMPMASK_SPR, 8); });
  ExpectRefusal("ReduceSum of int32_t", [&](const Bytes& x) { ReduceSum(ints(x), ints(x), ints(x), 8); });
  ExpectRefusal("repeat count is 256", [&](const Bytes& x) { WholeReduceSum(floats(x), floats(x), 64, 256, 1, 1, 0); });
  ExpectRefusal("MulAddDst from float to int32_t",
                [&](const Bytes& x) { MulAddDst(ints(x), floats(x), floats(x), 8); });
}

}  // namespace
}  // namespace ascsim::test
