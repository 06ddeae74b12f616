#include "numerics/matrix.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "ascsim/dtype.h"
#include "ascsim/simd.h"
#include "numerics/elements.h"
#include "numerics/matrix_moves.h"
#include "numerics/quantiser.h"
#include "support/samples.h"

namespace ascsim::num {
namespace {

// The depth spans several slabs of each integer arithmetic, and ends inside a group of four.
TEST(IntegerMatrices, EqualAPlainLoopOnEveryTargetAndInEveryLayout) {
  constexpr uint32_t kM = 8;
  constexpr uint32_t kN = 37;
  constexpr uint32_t kK = 2123;
  std::mt19937 random(1);
  std::vector<int8_t> a(size_t{kM} * kK);
  std::vector<int8_t> b(size_t{kN} * kK);
  for (auto* factor : {&a, &b}) std::ranges::generate(*factor, [&] { return static_cast<int8_t>(random()); });
  const auto layout = [](bool transposed, int64_t lines) {
    return transposed ? MatrixLayout{{1}, {lines}} : MatrixLayout{{kK}, {1}};
  };
  const auto bytes = [](auto& values) { return reinterpret_cast<uint8_t*>(values.data()); };

  const std::string original = SimdTarget();
  for (int transposes = 0; transposes < 4; ++transposes) {
    const Factor left = {DType::kInt8, bytes(a), layout((transposes & 1) != 0, kM)};
    const Factor right = {DType::kInt8, bytes(b), layout((transposes & 2) != 0, kN)};
    std::vector<int32_t> expected(size_t{kM} * kN);
    for (uint32_t i = 0; i < expected.size(); ++i) {
      for (uint32_t k = 0; k < kK; ++k)
        expected[i] += a[left.layout.Offset(i / kN, k)] * b[right.layout.Offset(i % kN, k)];
    }
    for (const std::string& target : SimdTargets()) {
      SetSimdTarget(target);
      std::vector<int32_t> strips(size_t{3} * kM * kStripColumns);
      const MatrixProduct product = {Hf32::kOff, kM, kN, kK, left, right, bytes(strips), kM, false, nullptr};
      ASSERT_EQ(MultiplyMatrices(product, DefaultRules()), target != "scalar");
      if (target == "scalar") continue;
      std::vector<int32_t> actual(expected.size());
      for (uint32_t i = 0; i < actual.size(); ++i) {
        actual[i] = strips[(i % kN / kStripColumns * kM + i / kN) * kStripColumns + i % kN % kStripColumns];
      }
      EXPECT_EQ(actual, expected) << target << ", transposes " << transposes;
    }
  }
  SetSimdTarget(original);
}

// Calls `check` on each vector target.
template <typename Check>
void OnVectorTargets(const Check& check) {
  const std::string original = SimdTarget();
  for (const std::string& target : SimdTargets()) {
    SetSimdTarget(target);
    SCOPED_TRACE(target);
    if (target != "scalar") check();
  }
  SetSimdTarget(original);
}

class RandomMatrices : public testing::Test {
 protected:
  struct Stored {
    MatrixLayout layout;
    std::vector<uint8_t> bytes;
    std::vector<std::vector<uint64_t>> lines;
  };

  uint32_t Below(uint32_t limit) { return random_() % limit; }
  uint32_t Pick(std::initializer_list<uint32_t> values) { return values.begin()[Below(values.size())]; }

  // Plain rows, strips or fractals, maybe transposed, and maybe a part of a larger matrix.
  MatrixLayout Layout(uint32_t bits, uint32_t lines, uint32_t depth) {
    const bool transposed = Below(2) == 0;
    if (transposed) std::swap(lines, depth);
    const uint32_t width = 256 / bits;
    const int64_t rows = (lines + 31) / 16 * 16;
    const int64_t columns = (depth + 15 + width) / width * width;
    const MatrixLayout kinds[] = {{{columns + Below(3)}, {1}},
                                  {{width}, {1, width, rows * width}},
                                  {{width, 16, 16 * columns}, {1, width, int64_t{16} * width}}};
    const MatrixLayout layout = kinds[Below(3)].From(Pick({0, 0, 5}), Pick({0, 0, 3, 16}));
    return transposed ? Transposed(layout) : layout;
  }

  template <typename Value>
  Stored Store(DType type, uint32_t lines, uint32_t depth, const Value& value) {
    Stored stored = {Layout(BitWidth(type), lines, depth), {}, std::vector<std::vector<uint64_t>>(lines)};
    stored.bytes.resize(ByteSize(type, stored.layout.Offset(lines - 1, depth - 1) + 1), 0xA5);
    for (uint32_t line = 0; line < lines; ++line) {
      for (uint32_t k = 0; k < depth; ++k) {
        stored.lines[line].push_back(value(line, k) & AllBits(type));
        StoreElement(type, stored.bytes.data(), stored.layout.Offset(line, k), stored.lines[line].back());
      }
    }
    return stored;
  }

  // Kinds: 0 has few bits, so that sums tie; 1 has all bits; 2 is tiny; 3 is any code; 4 is huge.
  uint64_t Value(DType type, uint32_t kind) {
    if (!IsFloat(type) || (kind == 3 && Below(20) == 0)) return random_();
    const double limit = type == DType::kFloat16 ? 14 : IsNarrowFloat(type) ? 3 : 64;
    const double size = kind == 2 ? std::exp2(-limit - 3) : kind == 4 ? std::exp2(limit - 1) : 1;
    const double fraction = kind == 0 ? 1 + Below(2) * 0x1p-6 : 1 + Below(1 << 23) * 0x1p-23;
    return FromDouble(
        type, std::ldexp(Below(2) == 0 ? fraction : -fraction, 1 - static_cast<int>(Below(kind == 0 ? 14 : 4))) * size);
  }

  void ExpectTheDefinition(DType type, const Rules& rules, Hf32 hf32) {
    const uint32_t m = Pick({1, 3, 9, 9, 50});
    const uint32_t n = m == 1 ? Pick({1, 270}) : m == 50 ? 3 : Pick({7, 19, 33, 64});
    const uint32_t k = m * n > 100 ? Pick({1, 18, 32, 45}) : Pick({64, 131, 290});
    const uint32_t kind = Pick({0, 0, 1, 1, 2, 3, 4});
    const uint32_t banded = Below(4);  // 0 is A and 1 is B.
    const uint32_t slope = Pick({1, 2, 8});
    const auto factor = [&](uint32_t side, uint32_t lines) {
      return Store(type, lines, k, [&](uint32_t line, uint32_t at) {
        return side == banded && at - line * slope / 2 > 3 ? 0 : Value(type, kind);
      });
    };
    const Stored a = factor(0, m);
    const Stored b = factor(1, n);
    const bool scaled = IsNarrowFloat(type) && Below(3) != 0;
    const auto scale = [&](uint32_t, uint32_t) {
      return kind >= 2 ? 255 - Below(kind == 3 ? 9 : 256) : 120 + Below(14);
    };
    const Stored a_scales = Store(DType::kUint8, m, (k + 31) / 32, scale);
    const Stored b_scales = Store(DType::kUint8, n, (k + 31) / 32, scale);
    const uint32_t start = Below(3);  // Zero, a bias, or the accumulators.
    std::vector<uint32_t> initial(size_t{m} * (n + 15) / 16 * 16 + size_t{m} * 16);
    for (uint32_t& x : initial) {
      x = IsFloat(type)
              ? (Below(4) == 0 ? 1U << 31 : Value(DType::kFloat32, kind == 2 ? 1 : kind) >> (kind == 2 ? 8 : 0))
          : kind >= 3 ? INT32_MAX - 900 + Below(1800)
                      : Below(1000);
    }
    const auto place = [&](uint32_t i) { return (i % n / 16 * m + i / n) * 16 + i % n % 16; };
    std::vector<uint32_t> expected(size_t{m} * n);
    for (uint32_t i = 0; i < expected.size(); ++i) {
      const uint32_t before = start == 0 ? 0 : initial[start == 1 ? i % n : place(i)];
      const auto line = [&](const Stored& values, const Stored& scales, uint32_t index) {
        return NarrowLine{type, values.lines[index], std::span(scales.lines[index]).first(scaled ? (k + 31) / 32 : 0)};
      };
      expected[i] = IsNarrowFloat(type)
                        ? NarrowDotProduct(before, line(a, a_scales, i / n), line(b, b_scales, i % n), rules)
                        : DotProduct(type, hf32, before, a.lines[i / n], b.lines[i % n], rules);
    }
    const auto of = [&](const Stored& values, const Stored& scales) {
      return Factor{type, values.bytes.data(), values.layout, scaled ? scales.bytes.data() : nullptr, scales.layout};
    };
    OnVectorTargets([&] {
      std::vector<uint32_t> c = initial;
      ASSERT_TRUE(
          MultiplyMatrices({hf32, m, n, k, of(a, a_scales), of(b, b_scales), reinterpret_cast<uint8_t*>(c.data()), m,
                            start == 2, start == 1 ? initial.data() : nullptr},
                           rules));
      for (uint32_t i = 0; i < expected.size(); ++i)
        ASSERT_EQ(c[place(i)], expected[i])
            << Name(type) << " of kind " << kind << ", " << m << " x " << n << " x " << k << ", result " << i;
    });
  }

  std::mt19937_64 random_{1};
};

TEST_F(RandomMatrices, OfEveryTypeAndLayoutMultiplyAsDefined) {
  using enum DType;
  for (int trial = 0; trial < 40 && !HasFailure(); ++trial) {
    Rules rules = DefaultRules();
    rules.saturate_floats = trial % 4 == 0;
    for (const DType type :
         {kInt4, kInt8, kFloat16, kFloat16, kBfloat16, kFloat32, kFloat8E4m3, kFloat8E5m2, kHifloat8, kFloat4E2m1})
      ExpectTheDefinition(type, rules, static_cast<Hf32>(trial % 3));
  }
}

// Each sum of the first block lies at or beside a tie, a power of two or a limit of float. The second block shows it.
TEST(FloatMatrices, RoundEachBlockAtTheEdges) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const std::vector<float> starts = {1,         1 + 0x1p-23F, 2 - 0x1p-23F, -1,      -0.0F,
                                     0x1p-126F, 0x1p-149F,    kLargest,     INFINITY};
  const auto bits = [](const std::vector<float>& values) {
    std::vector<uint64_t> all(values.size());
    std::ranges::transform(values, all.begin(), [](float value) { return std::bit_cast<uint32_t>(value); });
    return all;
  };
  const auto factor = [](const std::vector<float>& values) {
    return Factor{DType::kFloat32, reinterpret_cast<const uint8_t*>(values.data()), {{5}, {1}}};
  };
  for (const float start : starts) {
    for (const float first : {-0.0F, 0x1p-24F, 0x1p-23F, -0x1p-25F, 0x1p-30F, 0x1p-126F, 0x1p103F}) {
      for (const float crumb : {-0.0F, 0x1p-52F, -0x1p-52F, -0x1p-51F}) {
        for (const float last : {-0.0F, -1.0F, -0x1p103F}) {
          const std::vector<float> a = {first, crumb, -0.0F, -0.0F, last};
          const std::vector<float> b(5, first == 0x1p-126F ? 0x1.8p-24F : 1);
          const uint64_t expected =
              DotProduct(DType::kFloat32, Hf32::kOff, std::bit_cast<uint32_t>(start), bits(a), bits(b), DefaultRules());
          OnVectorTargets([&] {
            std::vector<float> c(kStripColumns);
            MultiplyMatrices(
                {Hf32::kOff, 1, 1, 5, factor(a), factor(b), reinterpret_cast<uint8_t*>(c.data()), 1, false, &start},
                DefaultRules());
            EXPECT_EQ(bits(c)[0], expected) << start << " + " << first << " + " << crumb << " + " << last;
          });
        }
      }
    }
  }
}

TEST_F(RandomMatrices, MultiplyAsDefinedUnderAnyProfile) {
  using enum Rounding;
  constexpr Rounding kRoundings[] = {kNearestEven, kNearestAway, kTrunc, kFloor, kCeil, kOdd};
  for (int trial = 0; trial < 100 && !HasFailure(); ++trial) {
    NumericModel model = {
        .float_nan = 0xFFC00000, .flush_half_subnormals = Below(3) == 0, .flush_float_subnormals = Below(3) == 0};
    model.half_mmad = {Pick({1, 4, 7, 16, 64}), Pick({0, 0, 1, 24, 26, 47}), kRoundings[Below(6)], Below(2) == 0};
    model.bfloat16_mmad = model.float_mmad = model.hf32_mmad = model.half_mmad;
    model.hf32_fraction_bits = Pick({1, 10, 22});
    model.hf32_other_rounding = kRoundings[Below(6)];
    for (const DType type : {DType::kFloat16, DType::kBfloat16, DType::kFloat32})
      ExpectTheDefinition(type, {&model, trial % 4 == 0}, static_cast<Hf32>(trial % 3));
  }
}

TEST_F(RandomMatrices, GoToRowsAndBackElementByElement) {
  for (int trial = 0; trial < 60; ++trial) {
    const DType type = std::array{DType::kInt4, DType::kUint8, DType::kUint16, DType::kUint32}[trial % 4];
    const DType plain = trial % 4 == 0 ? DType::kUint8 : type;
    const uint32_t lines = Pick({1, 16, 23, 70});
    const uint32_t depth = Pick({3, 32, 67, 130});
    const Stored stored = Store(type, lines, depth, [&](uint32_t, uint32_t) { return random_(); });
    std::vector<uint8_t> expected;
    for (const auto& line : stored.lines) std::ranges::copy(Packed(plain, line), std::back_inserter(expected));
    OnVectorTargets([&] {
      std::vector<uint8_t> bytes(expected.size());
      const PlainRows rows = {bytes.data(), static_cast<int64_t>(ByteSize(plain, depth)), lines, depth};
      GatherRows(rows, stored.bytes.data(), stored.layout, BitWidth(type));
      EXPECT_TRUE(bytes == expected) << "trial " << trial;
      if (type != plain) return;
      std::vector<uint8_t> back(stored.bytes.size(), 0xA5);
      ScatterRows(back.data(), stored.layout, rows, BitWidth(type));
      EXPECT_TRUE(back == stored.bytes) << "trial " << trial;
    });
  }
}

TEST_F(RandomMatrices, AreQuantisedAsDefinedInEveryMode) {
  using enum DType;
  const Conversion modes[] = {
      {kInt32, kFloat16, Rounding::kNearestEven},    {kInt32, kBfloat16, Rounding::kNearestEven},
      {kInt32, kInt8, Rounding::kNearestEven},       {kFloat32, kUint8, Rounding::kNearestEven},
      {kFloat32, kFloat32, Rounding::kNearestEven},  {kFloat32, kFloat8E4m3, Rounding::kNearestEven},
      {kFloat32, kHifloat8, Rounding::kNearestAway}, {kFloat32, kHifloat8, Rounding::kHybrid}};
  for (int trial = 0; trial < 160; ++trial) {
    const Conversion mode = modes[trial % 8];
    const NumericModel model = {.float_nan = Pick({0x7FFFFFFF, 0xFFC00000}), .flush_float_subnormals = Below(3) == 0};
    const Rules rules = {.model = &model,
                         .saturate_floats = Below(2) == 0,
                         .lean = static_cast<int8_t>(Below(3) - 1),
                         .keep_nan_in_bytes = Below(2) == 0};
    const uint32_t rows = Pick({1, 5});
    std::vector<uint64_t> words(Pick({1, 19, 64}));
    for (uint64_t& word : words)
      word = Below(8) == 0 ? random_() : (random_() & ~0x7F800000ULL) | (112 + Below(20)) << 23;
    std::vector<uint64_t> x(rows * words.size());
    std::vector<uint64_t> expected;
    for (size_t i = 0; i < x.size(); ++i) {
      x[i] = mode.from == kInt32 ? static_cast<uint32_t>(static_cast<int32_t>(random_()) >> Below(32))
             : Below(4) == 0     ? Pick({0x7F800000, 0xFFC00001, 0x80000000, 0x00400000, 0x80800001, 0x7F7FFFFF})
                                 : Value(kFloat32, Below(2));
      expected.push_back(
          Narrow({mode.from, mode.to, false, true, mode.rounding}, x[i], words[i % words.size()], rules));
    }
    OnVectorTargets([&] {
      std::vector<uint8_t> values = Packed(mode.from, x);
      Quantiser(words, words.size()).RunRows(mode, values.data(), values.data(), rows, rules);
      values.resize(ByteSize(mode.to, x.size()));
      EXPECT_EQ(values, Packed(mode.to, expected)) << "trial " << trial;
    });
  }
}

}  // namespace
}  // namespace ascsim::num
