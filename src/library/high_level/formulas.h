// The element-wise functions. Constants and the order of operations are the vendor's, and decide the bits: do not
// simplify them. A formula takes and returns float unless it says otherwise.
#pragma once

#include <numbers>

#include "library/high_level/value.h"

namespace ascsim::library {

inline constexpr double kPi = std::numbers::pi;

// 1 for an odd whole number, and 0 for an even one.
inline Value Parity(const Value& n) { return n - Floor(n * 0.5) * 2; }

// The sign by division, in half or float. It falls short of 1 for the tiniest arguments.
Value SignByDivision(const Value& x);

// trigonometry.cpp
Value Sin(const Value& x, Rounding to_half_turns = Rounding::kNearestAway);
Value Cos(const Value& x);
Value Tan(const Value& x);
// Takes half too. The part of that formula which works in float has coefficients of the given type.
Value Asin(const Value& x, DType coefficients = DType::kFloat32);
Value Atan(const Value& x);
Value Atan(const Value& x, Value (*series)(const Value&), Value (*long_series)(const Value&));

// exponentials.cpp
inline Value HalfOfExp(const Value& x) { return Exp(x - std::numbers::ln2); }
Value Sinh(const Value& x);
Value Cosh(const Value& x);
Value Tanh(const Value& x);
Value Asinh(const Value& x);
Value Acosh(const Value& x);
Value Atanh(const Value& x);
// With `divides`, the device's Div gives each 1 / i.
Value ExpByTaylor(const Value& x, int terms, bool divides = false);
Value Power(const Value& base, const Value& exponent);
Value IntegerPower(const Value& base, const Value& exponent);  // In int32.

// special_functions.cpp. Lgamma and Digamma take half too, for which they have other formulas.
Value Erf(const Value& x);
struct ErfcTerms {
  Value sign;
  Value gaussian;
  Value numerator;
  Value denominator;
};
ErfcTerms TermsOfErfc(const Value& x);
Value Erfc(const Value& x);
Value Lgamma(const Value& x);
Value Digamma(const Value& x);

// activations.cpp. These work in the type of their argument. With `estimate`, they multiply by the 8-bit reciprocal in
// place of dividing.
Value Swish(const Value& x, double beta, bool estimate = false);
Value Gelu(const Value& x, bool estimate);
Value FasterGeluV2(const Value& x, bool estimate);
Value GeGluGate(const Value& x);

}  // namespace ascsim::library
