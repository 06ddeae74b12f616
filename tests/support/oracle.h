// Expected results from MPFR and from Arm's definition of its estimates. No code is shared with the product.
#pragma once

#include "numerics/ops.h"

namespace ascsim::oracle {

// Without a deq scale.
uint64_t Convert(num::Conversion conversion, uint64_t x);

// Floating-point types only.
uint64_t Apply(num::UnaryOp op, DType type, uint64_t x);
uint64_t Apply(num::BinaryOp op, DType type, uint64_t x, uint64_t y);
uint64_t FusedMultiplyAdd(DType source, DType result, uint64_t x, uint64_t y, uint64_t z);

// How far a normal float result is from the true value, in ULP of that value.
double ExpError(uint64_t x, uint64_t result);
double DivError(uint64_t x, uint64_t y, uint64_t result);

}  // namespace ascsim::oracle
