// Lets a caller of an instruction's `evaluate` see the arithmetic inside it, one rounding at a time.
#pragma once

#include <array>

#include "numerics/ops.h"

namespace ascsim::num {

struct Operation {
  enum class Kind : uint8_t {
    kUnary,
    kBinary,
    kConvert,      // The first operand, times the second if it has a type.
    kMultiplyAdd,  // Rounded once.
    kAccumulate,   // An accumulator plus a sum of products, which comes as a double.
  };

  // An unused one is kOpaque.
  struct Value {
    DType type = DType::kOpaque;
    uint64_t bits = 0;
  };

  Kind kind;
  Value result;
  std::array<Value, 3> operands;
  uint8_t op = 0;  // A UnaryOp or a BinaryOp.
  Rounding rounding = Rounding::kNone;
};

class Witness {
 public:
  virtual void See(const Operation& operation) = 0;

 protected:
  ~Witness() = default;
};

}  // namespace ascsim::num
