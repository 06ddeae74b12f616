// Numbers as users write them, and as the bits of an element.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ascsim/kernel/numbers.h"

namespace ascsim {

__extension__ using WideInt = __int128;

// The range of an integer type, or of bool.
WideInt LowestOf(DType dtype);
WideInt HighestOf(DType dtype);

// To nearest even, or for hifloat8 away from zero.
inline uint64_t RoundTo(const num::FloatFormat& format, double value) {
  // Generators spend their time here. A normal result needs only a new bias, and a carry runs into the exponent.
  const int shift = num::kDoubleFormat.fraction_bits - format.fraction_bits;
  const uint64_t rebias = static_cast<uint64_t>(num::kDoubleFormat.bias - format.bias)
                          << num::kDoubleFormat.fraction_bits;
  const uint64_t magnitude = num::kDoubleFormat.Magnitude(BitsOf(value)) - rebias;
  if (shift > 0 && format.specials == num::Specials::kInfinityAndNan &&
      magnitude >> shift >= format.smallest_normal() && magnitude >> shift <= format.largest()) {
    return (BitsOf(value) >> 63) * format.sign() | num::RoundShifted(false, magnitude, shift, Rounding::kNearestEven);
  }
  return num::Pack(format, num::Unpack(num::kDoubleFormat, BitsOf(value)), Rounding::kNearestEven);
}

// All of these throw Error for text that is no such number.
double ParseReal(std::string_view text);
WideInt ParseWhole(std::string_view text, DType dtype);

// A float is read as a double and then rounded, as a C++ literal is. A value that the type cannot hold is refused.
// A complex number is written as Python does: 1.5, 2j or 1.5-2j.
uint64_t ParseElement(std::string_view text, DType dtype);

// Text that ParseElement turns back into the same bits.
std::string FormatElement(uint64_t bits, DType dtype);

// Such as "4096", "512M" or "16GiB".
uint64_t ParseByteCount(std::string_view text);

}  // namespace ascsim
