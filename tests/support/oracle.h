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

}  // namespace ascsim::oracle
