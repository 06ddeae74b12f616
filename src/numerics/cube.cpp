#include "numerics/cube.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numerics/elements.h"
#include "numerics/listener.h"
#include "numerics/quantiser.h"

namespace ascsim::num {
namespace {

constexpr Accumulation kNarrowAccumulation = {kScaledGroup};

uint64_t IntegerDotProduct(DType factor, uint64_t initial, std::span<const uint64_t> x, std::span<const uint64_t> y) {
  const size_t fractal = 256 / BitWidth(factor);
  uint64_t accumulator = initial;
  for (size_t first = 0; first < x.size(); first += fractal) {
    Int128 sum = IntegerValue(DType::kInt32, accumulator);
    for (size_t i = first; i < std::min(first + fractal, x.size()); ++i) {
      sum += IntegerValue(factor, x[i]) * IntegerValue(factor, y[i]);
    }
    accumulator = IntegerBits(DType::kInt32, sum, true);
  }
  return accumulator;
}

// The sum of term(0) to term(count - 1).
template <typename Term>
double BlockSum(size_t count, uint32_t sum_bits, const Term& term) {
  double sum = -0.0;
  double largest = 0;
  for (size_t i = 0; i < count; ++i) {
    const double value = term(i);
    sum += value;
    largest = std::max(largest, std::abs(value));
  }
  if (sum_bits == 0 || !std::isfinite(sum) || largest == 0) return sum;
  const double unit = std::ldexp(1.0, std::ilogb(largest) + 1 - static_cast<int>(sum_bits));
  sum = -0.0;
  for (size_t i = 0; i < count; ++i) sum += std::trunc(term(i) / unit) * unit;
  return sum;
}

// Unlike the vector unit, the Cube saturates float too.
uint64_t RoundAccumulator(double sum, Rounding rounding, const Rules& rules) {
  const uint64_t bits = FloatResult(DType::kFloat32, FromDouble(DType::kFloat32, sum, rounding), rules);
  if (!rules.saturate_floats || kFloatFormat.Magnitude(bits) < kFloatFormat.infinity()) return bits;
  return kFloatFormat.IsNan(bits) ? 0 : (bits & kFloatFormat.sign()) | kFloatFormat.largest();
}

double CubeOperand(DType type, uint64_t bits, const Rules& rules) {
  return ToDouble(type, FloatOperand(type, bits, rules));
}

// Each product is exact in binary64.
template <typename Product>
uint64_t SumInBlocks(const Accumulation& how, uint64_t initial, size_t depth, const Product& product_at,
                     const Rules& rules) {
  uint64_t accumulator = initial;
  for (size_t first = 0; first < depth; first += how.block) {
    const size_t count = std::min<size_t>(how.block, depth - first);
    const double before = CubeOperand(DType::kFloat32, accumulator, rules);
    const auto product = [&](size_t i) { return product_at(first + i); };
    double sum = 0;
    if (how.accumulator_joins_last) {
      const uint64_t products = RoundAccumulator(BlockSum(count, how.sum_bits, product), how.rounding, rules);
      sum = before + ToDouble(DType::kFloat32, products);
    } else {
      sum = BlockSum(count + 1, how.sum_bits, [&](size_t i) { return i == 0 ? before : product(i - 1); });
    }
    const uint64_t after = RoundAccumulator(sum, how.rounding, rules);
    if (rules.listener != nullptr) {
      const auto products = std::bit_cast<uint64_t>(BlockSum(count, 0, product));
      rules.listener->See({Operation::Kind::kAccumulate,
                           {DType::kFloat32, after},
                           {{{DType::kFloat32, accumulator}, {DType::kFloat64, products}}}});
    }
    accumulator = after;
  }
  return accumulator;
}

}  // namespace

const std::array<float, 256>& NarrowValues(DType narrow) {
  static const auto kTables = [] {
    std::array<std::array<float, 256>, kDTypeCount> tables{};
    for (size_t index = 0; index < kDTypeCount; ++index) {
      const auto type = static_cast<DType>(index);
      for (uint32_t bits = 0; IsNarrowFloat(type) && bits < 1U << BitWidth(type); ++bits)
        tables[index][bits] = static_cast<float>(ToDouble(type, bits));
    }
    return tables;
  }();
  return kTables[static_cast<size_t>(narrow)];
}

const Accumulation& AccumulationOf(DType factor, Hf32 hf32, const NumericModel& model) {
  if (IsNarrowFloat(factor)) return kNarrowAccumulation;
  if (factor == DType::kFloat16) return model.half_mmad;
  if (factor == DType::kBfloat16) return model.bfloat16_mmad;
  return hf32 == Hf32::kOff ? model.float_mmad : model.hf32_mmad;
}

uint32_t RoundToHf32(uint32_t bits, Hf32 hf32, const NumericModel& model) {
  if (hf32 == Hf32::kOff || kFloatFormat.Magnitude(bits) >= kFloatFormat.infinity()) return bits;
  const int dropped = kFloatFormat.fraction_bits - static_cast<int>(model.hf32_fraction_bits);
  const uint64_t sign = bits & kFloatFormat.sign();
  const Rounding rounding = hf32 == Hf32::kNearestEven ? Rounding::kNearestEven : model.hf32_other_rounding;
  return sign | RoundShifted(sign != 0, kFloatFormat.Magnitude(bits), dropped, rounding) << dropped;
}

uint64_t DotProduct(DType factor, Hf32 hf32, uint64_t initial, std::span<const uint64_t> x, std::span<const uint64_t> y,
                    const Rules& rules) {
  if (!IsFloat(factor)) return IntegerDotProduct(factor, initial, x, y);
  const Accumulation& how = AccumulationOf(factor, hf32, *rules.model);
  const auto value = [&](uint64_t bits) {
    return CubeOperand(factor, factor == DType::kFloat32 ? RoundToHf32(bits, hf32, *rules.model) : bits, rules);
  };
  return SumInBlocks(
      how, initial, x.size(), [&](size_t i) { return value(x[i]) * value(y[i]); }, rules);
}

uint64_t NarrowDotProduct(uint64_t initial, const NarrowLine& x, const NarrowLine& y, const Rules& rules) {
  const auto value = [](const NarrowLine& line, size_t i) {
    const double scale = line.scales.empty() ? 1 : ToDouble(DType::kFloat8E8m0, line.scales[i / kScaledGroup]);
    return ToDouble(line.type, line.values[i]) * scale;
  };
  return SumInBlocks(
      kNarrowAccumulation, initial, x.values.size(), [&](size_t i) { return value(x, i) * value(y, i); }, rules);
}

uint64_t Narrow(Narrowing narrowing, uint64_t x, uint64_t word, const Rules& rules) {
  const DType from = narrowing.from;
  const DType to = narrowing.to;
  if (narrowing.relu) x = Apply(UnaryOp::kRelu, from, x, rules);
  if (!narrowing.scaled()) return from == to ? x : Convert({from, to, Rounding::kNearestEven}, x, rules);

  const QuantisationWord fields = {word};
  auto value = std::bit_cast<float>(static_cast<uint32_t>(x));
  if (from == DType::kInt32) {
    const auto whole = static_cast<int32_t>(x);
    value = static_cast<float>(fields.shifts() ? std::clamp(whole >> fields.shift(), INT16_MIN, INT16_MAX) : whole);
  }
  const uint64_t leant = Leant(DType::kFloat32, std::bit_cast<uint32_t>(value), int64_t{kLeanOfScaled} * rules.lean);
  value = std::bit_cast<float>(static_cast<uint32_t>(leant)) * fields.scale();
  if (to == DType::kFloat32) return RoundAccumulator(value, Rounding::kNearestEven, rules);
  if (IsFloat(to)) return Convert({DType::kFloat32, to, narrowing.rounding}, std::bit_cast<uint32_t>(value), rules);
  const int rounded = std::isnan(value) ? 0 : static_cast<int>(std::nearbyint(std::clamp(value, -256.0F, 255.0F)));
  return IntegerBits(fields.is_signed() ? DType::kInt8 : DType::kUint8, rounded + fields.offset(), true);
}

}  // namespace ascsim::num
