// Instructions of several arithmetic steps. Multiply-adds compute src0 * src1 + src2, or src0 * scalar + src1; one of
// those operands is the destination again.
#pragma once

#include "isa/plan.h"

namespace ascsim::isa {

// The steps of AddRelu and its kin: `op` in the source type, then Relu and a cast, where they apply.
struct Compound {
  enum class Relu : uint8_t { kNone, kBeforeCast, kAfterCast };

  num::BinaryOp op;
  Relu relu;
  num::Conversion cast;
  num::Rules rules;

  bool Casts() const { return cast.from != cast.to; }
  bool ZeroesNan() const { return cast.from == DType::kFloat32 && cast.to == DType::kFloat16; }
};

Compound CompoundOf(const Plan& plan);

}  // namespace ascsim::isa
