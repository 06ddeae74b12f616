// Lets a caller of an instruction's `evaluate` see the arithmetic inside it, one rounding at a time.
#pragma once

#include <array>

#include "numerics/function.h"

namespace ascsim::num {

struct Operation {
  enum class Kind : uint8_t {
    kFunction,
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
  const Function* function = nullptr;  // For kFunction.
  Rounding rounding = Rounding::kNone;

  std::string_view name() const {
    if (function != nullptr) return function->name;
    return kind == Kind::kConvert ? "Cast" : kind == Kind::kMultiplyAdd ? "MultiplyAdd" : "Accumulate";
  }
};

class RoundingListener {
 public:
  virtual void See(const Operation& operation) = 0;

 protected:
  ~RoundingListener() = default;
};

}  // namespace ascsim::num
