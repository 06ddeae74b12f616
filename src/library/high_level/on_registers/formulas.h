// The element-wise functions that differ on a chip with vector registers. As in ../formulas.h, the constants and the
// order of operations decide the bits, and a formula takes and returns float unless it says otherwise.
#pragma once

#include "library/high_level/formulas.h"
#include "library/high_level/on_registers/lanes.h"

namespace ascsim::library::on_registers {

// trigonometry.cpp
struct SineAndCosine {
  Value sine;
  Value cosine;
};
SineAndCosine SinCosByReduction(const Value& x);  // Takes half too.
Value AtanByTaylor(const Value& x);
Value AtanByPolynomial(const Value& x);

// exponentials.cpp
Value CompensatedTanh(const Value& x);
Value ExpOfParts(const Value& x, uint32_t terms);
Value PowerByLn(const Value& base, const Value& exponent);
Value PowerByPairs(const Value& base, const Value& exponent);
Value WrappingPower(const Value& base, const Value& exponent);  // In any integer type of up to 32 bits.

// arithmetic.cpp
Value FusedFmod(const Value& x, const Value& y);
Value IteratedFmod(const Value& x, const Value& y, uint32_t iterations);
Value ScaledHypot(const Value& x, const Value& y);  // Of finite numbers.

// special_functions.cpp
Value ErfInTwoPieces(const Value& x);
Value LgammaInPieces(const Value& x);

}  // namespace ascsim::library::on_registers
