// The scalar definition of a function from its table.
#include "numerics/interpolation.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "ascsim/kernel/rounding.h"

namespace ascsim::num {
namespace {

// No width of a sum's term is above this, so products with a float's significand fit 64 bits.
constexpr uint32_t kSumPoint = 34;

constexpr WidthField kWidthFields[] = {{"segment_bits", &TableWidths::segment, 5, 8},
                                       {"c0_bits", &TableWidths::c0, 23, kSumPoint},
                                       {"c1_bits", &TableWidths::c1, 15, 26},
                                       {"c2_bits", &TableWidths::c2, 8, 20},
                                       {"distance_bits", &TableWidths::distance, 15, 30},
                                       {"square_bits", &TableWidths::square, 20, 36},
                                       {"product_bits", &TableWidths::product, 23, kSumPoint},
                                       {"constant_bits", &TableWidths::constant, 23, kSumPoint},
                                       {"argument_bits", &TableWidths::argument, 23, 30}};

// value / 2^point
struct Fixed {
  int64_t value;
  int point;

  Fixed operator*(Fixed other) const { return {value * other.value, point + other.point}; }

  Fixed Cut(uint32_t bits) const {
    const int dropped = std::max(point - static_cast<int>(bits), 0);
    const int64_t magnitude = std::abs(value) >> std::min(dropped, 63);
    return {value < 0 ? -magnitude : magnitude, point - dropped};
  }

  // With this many bits after the point, which are no fewer than it has.
  int64_t At(uint32_t bits) const { return value * (int64_t{1} << (static_cast<int>(bits) - point)); }
};

Fixed WithBits(int64_t value, uint32_t bits) { return {value, static_cast<int>(bits)}; }

// A finite float that is not zero, as significand * 2^(power - 23) with a significand in [2^23, 2^24).
struct SplitFloat {
  explicit SplitFloat(uint32_t bits) {
    const Unpacked x = Unpack(kFloatFormat, bits);
    const int shift = std::countl_zero(x.significand) - 40;
    significand = static_cast<int64_t>(x.significand << shift) * (x.negative ? -1 : 1);
    power = x.exponent - shift + 23;
  }

  int64_t significand;  // With the sign.
  int power;
};

// The operand as a place in the table and a power of two.
struct TablePlace {
  int64_t position;  // With TableWidths::argument bits after the point.
  int power;
};

TablePlace PlaceInTable(const Interpolation& table, SplitFloat x) {
  const TableWidths& widths = table.widths;
  if (table.curve == Curve::kPowerOfTwo) {
    const Fixed product = Fixed{x.significand, 23 - x.power} * WithBits(ConstantOf(table), widths.constant);
    const int64_t y = product.Cut(widths.argument).At(widths.argument);
    return {y & ((int64_t{1} << widths.argument) - 1), static_cast<int>(y >> widths.argument)};
  }
  const int64_t fraction = std::abs(x.significand) - (1 << 23);
  if (table.curve == Curve::kRoot) return {fraction + ((x.power & 1) << 23), x.power >> 1};
  return {fraction, x.power};
}

Fixed QuadraticAt(const Interpolation& table, int64_t position) {
  const TableWidths& widths = table.widths;
  const uint32_t distance_bits = widths.argument - widths.segment;
  const auto& [c0, c1, c2] = table.rows[position >> distance_bits];
  const Fixed d = WithBits(position & ((int64_t{1} << distance_bits) - 1), widths.argument);
  const Fixed square = (d.Cut(widths.distance) * d.Cut(widths.distance)).Cut(widths.square);
  return WithBits(WithBits(c0, widths.c0).At(kSumPoint) +
                      (WithBits(c1, widths.c1) * d).Cut(widths.product).At(kSumPoint) +
                      (WithBits(c2, widths.c2) * square).Cut(widths.product).At(kSumPoint),
                  kSumPoint);
}

bool TakesOperand(const Interpolation& table, uint32_t bits) {
  const uint64_t least = table.covers_subnormals ? 1 : kFloatFormat.smallest_normal();
  return kFloatFormat.Magnitude(bits) >= least && kFloatFormat.IsFinite(bits);
}

bool IsInDomain(const Interpolation& table, uint32_t x, uint32_t y) {
  const auto value = std::bit_cast<float>(x);
  if (!TakesOperand(table, x)) return false;
  switch (table.curve) {
    case Curve::kReciprocal: return TakesOperand(table, y);
    case Curve::kPowerOfTwo: return std::abs(value) < 128;
    case Curve::kLogarithm: return value > 0 && value != 1;
    default: return value > 0;
  }
}

Fixed UnroundedResult(const Interpolation& table, uint32_t x, uint32_t y) {
  const auto [position, power] = PlaceInTable(table, SplitFloat(table.curve == Curve::kReciprocal ? y : x));
  const Fixed p = QuadraticAt(table, position);
  if (table.curve == Curve::kReciprocal) {
    const SplitFloat dividend(x);
    const bool flips = (y & kFloatFormat.sign()) != 0;
    return p * Fixed{flips ? -dividend.significand : dividend.significand, 23 - dividend.power + power};
  }
  if (table.curve == Curve::kLogarithm) {
    return {p.value + power * WithBits(ConstantOf(table), table.widths.constant).At(kSumPoint), p.point};
  }
  return {p.value, p.point - power};
}

}  // namespace

std::span<const WidthField> WidthsOf(Curve curve) {
  const size_t unused = curve == Curve::kPowerOfTwo ? 0 : curve == Curve::kLogarithm ? 1 : 2;
  return {kWidthFields, std::size(kWidthFields) - unused};
}

int64_t ConstantOf(const Interpolation& table) {
  constexpr uint64_t kLog2OfE = 0xB8AA3B295C17F0BB;  // Both have 63 bits after the point.
  constexpr uint64_t kLnOfTwo = 0x58B90BFBE8E7BCD5;
  const uint64_t exact = table.curve == Curve::kPowerOfTwo ? kLog2OfE : kLnOfTwo;
  return static_cast<int64_t>((exact >> (62 - table.widths.constant)) + 1) / 2;
}

size_t RowOf(const Interpolation& table, uint32_t operand) {
  return PlaceInTable(table, SplitFloat(operand)).position >> (table.widths.argument - table.widths.segment);
}

std::optional<uint32_t> Interpolate(const Interpolation& table, uint32_t x, uint32_t y) {
  if (!IsInDomain(table, x, y)) return std::nullopt;
  const auto [value, point] = UnroundedResult(table, x, y);
  const auto magnitude = static_cast<uint64_t>(std::abs(value));
  const int leading = 63 - std::countl_zero(magnitude) - point;
  if (leading > kFloatFormat.bias || (leading <= -kFloatFormat.bias && !table.covers_subnormals)) return std::nullopt;
  return Pack(kFloatFormat, {Unpacked::kFinite, value < 0, -point, magnitude}, table.rounding);
}

}  // namespace ascsim::num
