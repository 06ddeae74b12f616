#include "numerics/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "numerics/elements.h"

namespace ascsim {

std::string FormatValue(DType type, uint64_t bits) {
  if (IsComplex(type)) {
    const DType part = PartOf(type);
    const std::string imaginary = FormatValue(part, bits >> BitWidth(part));
    return fmt::format("{}{}{}j", FormatValue(part, bits & num::AllBits(part)), imaginary.starts_with('-') ? "" : "+",
                       imaginary);
  }
  if (!IsFloat(type)) return fmt::format("{}", num::IntegerValue(type, bits));
  const double value = num::ToDouble(type, bits);
  if (type == DType::kFloat64 || !std::isfinite(value)) return fmt::format("{}", value);
  // The fewest digits that give such a coarse type's value back can be far from it.
  if (num::IsTinyFloat(type)) return fmt::format("{}", static_cast<float>(value));
  // Starts with the digits before the point, so that 65504 does not become 6.55e+04.
  for (int digits = std::abs(value) < 1e6 ? static_cast<int>(std::log10(std::max(std::abs(value), 1.0))) + 1 : 1;;
       ++digits) {
    std::string text = fmt::format("{:.{}g}", value, digits);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    if (num::FromDouble(type, read) == bits) return text;
  }
}

std::string FormatBits(DType type, uint64_t bits) { return fmt::format("0x{:0{}X}", bits, BitWidth(type) / 4); }

double UlpAt(DType type, double value) {
  if (!IsFloat(type)) return 1;
  const num::FloatFormat format = FloatFormatOf(type);
  const int exponent = static_cast<int>(num::kDoubleFormat.Magnitude(std::bit_cast<uint64_t>(value)) >>
                                        num::kDoubleFormat.fraction_bits) -
                       num::kDoubleFormat.bias;
  const int fraction_bits = format.is_tapered() ? num::TaperedFractionBits(exponent) : format.fraction_bits;
  return std::ldexp(1.0, std::max(exponent - fraction_bits, format.lowest_exponent()));
}

}  // namespace ascsim
