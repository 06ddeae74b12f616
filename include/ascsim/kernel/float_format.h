// How a binary floating-point type lays out its bits.
#pragma once

#include <cstdint>

namespace ascsim::num {

// Which values a format has besides the finite ones.
enum class Specials : uint8_t {
  kInfinityAndNan,  // As in IEEE 754, they take the highest exponent.
  kNan,             // It is the one magnitude whose bits are all set.
  kNone,
  kTapered,  // Those of hifloat8: infinity follows the largest number, and NaN has the bits of -0.
};

struct FloatLayout {
  int exponent_bits;
  int fraction_bits;
  int bias;
  Specials specials;
  bool has_sign = true;
  bool has_zero = true;  // And subnormals. Without them, the lowest exponent is a normal one.

  // Of a tapered format, the widths are the most that each field takes, and the bits of magnitudes are not in order.
  constexpr bool is_tapered() const { return specials == Specials::kTapered; }
  constexpr bool has_infinity() const { return specials == Specials::kInfinityAndNan || is_tapered(); }
  constexpr bool has_nan() const { return specials != Specials::kNone; }
};

// Throws Error.
[[noreturn]] void FailWithoutSpecial(FloatLayout layout, const char* special);

// A layout, with the bit patterns that follow from it. They are worked out once, as each rounding needs them.
class FloatFormat : public FloatLayout {
 public:
  constexpr FloatFormat(FloatLayout layout)
      : FloatLayout(layout),
        lowest_exponent_(is_tapered() ? -22 : int{has_zero} - bias - fraction_bits),
        magnitude_mask_((uint64_t{1} << (exponent_bits + fraction_bits)) - 1),
        sign_(has_sign ? magnitude_mask_ + 1 : 0),
        largest_(is_tapered() ? 0x6E : magnitude_mask_ - (has_infinity() ? hidden_bit() : has_nan())) {}

  static constexpr FloatFormat Ieee(int exponent_bits, int fraction_bits) {
    return FloatLayout{exponent_bits, fraction_bits, (1 << (exponent_bits - 1)) - 1, Specials::kInfinityAndNan};
  }

  constexpr int lowest_exponent() const { return lowest_exponent_; }  // Of the smallest number's last bit.
  constexpr uint64_t magnitude_mask() const { return magnitude_mask_; }
  constexpr uint64_t sign() const { return sign_; }
  constexpr uint64_t hidden_bit() const { return uint64_t{1} << fraction_bits; }
  constexpr uint64_t smallest_normal() const { return is_tapered() ? 0x7E : has_zero ? hidden_bit() : 0; }
  constexpr uint64_t largest() const { return largest_; }
  constexpr uint64_t infinity() const {
    if (!has_infinity()) FailWithoutSpecial(*this, "infinity");
    return largest_ + 1;
  }
  constexpr uint64_t nan() const {
    if (!has_nan()) FailWithoutSpecial(*this, "NaN");
    return is_tapered() ? sign_ : magnitude_mask_;
  }

  constexpr uint64_t Magnitude(uint64_t bits) const { return bits & magnitude_mask_; }
  constexpr bool IsFinite(uint64_t bits) const {
    return is_tapered() ? !IsNan(bits) && Magnitude(bits) != largest_ + 1 : Magnitude(bits) <= largest_;
  }
  constexpr bool IsNan(uint64_t bits) const {
    return is_tapered() ? (bits & 0xFF) == sign_ : Magnitude(bits) > largest_ + has_infinity();
  }

 private:
  int lowest_exponent_;
  uint64_t magnitude_mask_;
  uint64_t sign_;
  uint64_t largest_;
};

inline constexpr FloatFormat kHalfFormat = FloatFormat::Ieee(5, 10);
inline constexpr FloatFormat kBfloat16Format = FloatFormat::Ieee(8, 7);
inline constexpr FloatFormat kFloatFormat = FloatFormat::Ieee(8, 23);
inline constexpr FloatFormat kDoubleFormat = FloatFormat::Ieee(11, 52);
inline constexpr FloatFormat kE4m3Format = FloatLayout{4, 3, 7, Specials::kNan};
inline constexpr FloatFormat kE5m2Format = FloatFormat::Ieee(5, 2);
inline constexpr FloatFormat kHifloat8Format = FloatLayout{4, 3, 15, Specials::kTapered};
inline constexpr FloatFormat kE8m0Format = FloatLayout{8, 0, 127, Specials::kNan, false, false};
inline constexpr FloatFormat kE2m1Format = FloatLayout{2, 1, 1, Specials::kNone};
inline constexpr FloatFormat kE1m2Format = FloatLayout{1, 2, 1, Specials::kNone};

}  // namespace ascsim::num
