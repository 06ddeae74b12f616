// `dst = a + b` and `bits = a < b`, over whole tensors.
#pragma once

#include "basic/elementwise.h"

namespace ascsim::facade {

// An operator can have no defaulted argument, so the conversion of its operand records the caller's line.
struct WholeTensor {
  template <typename T>
  WholeTensor(const AscendC::LocalTensor<T>& tensor, ASCSIM_SITE)
      : operand(tensor.operand()), count(tensor.GetSize()), where(site) {}

  Operand operand;
  uint32_t count;
  Site where;
};

struct TensorExpression {
  WholeTensor left;
  WholeTensor right;
  Opcode opcode;
  Comparison comparison = {};

  void WriteTo(const Operand& dst, uint32_t count) const {
    if (opcode == Opcode::kAnd || opcode == Opcode::kOr) {
      return IssueLogic(opcode, left.where, static_cast<int32_t>(count), dst, left.operand, right.operand);
    }
    const bool compares = opcode == Opcode::kCompare;
    if (!compares && dst.type != left.operand.type)
      FailBadArgument("the tensors of an expression differ in type", left.where);
    IssueBinary(opcode, left.where, Lanes::Count(compares ? left.count : count), compares ? dst.As(DType::kUint8) : dst,
                left.operand, right.operand.As(left.operand.type), {}, static_cast<uint8_t>(comparison));
  }
};

}  // namespace ascsim::facade

namespace AscendC {

#define ASCSIM_TENSOR_OPERATOR(symbol, ...)                                                           \
  inline ascsim::facade::TensorExpression operator symbol(const ascsim::facade::WholeTensor& left,    \
                                                          const ascsim::facade::WholeTensor& right) { \
    return {left, right, ascsim::Opcode::__VA_ARGS__};                                                \
  }
ASCSIM_TENSOR_OPERATOR(+, kAdd)
ASCSIM_TENSOR_OPERATOR(-, kSub)
ASCSIM_TENSOR_OPERATOR(*, kMul)
ASCSIM_TENSOR_OPERATOR(/, kDiv)
ASCSIM_TENSOR_OPERATOR(&, kAnd)
ASCSIM_TENSOR_OPERATOR(|, kOr)
ASCSIM_TENSOR_OPERATOR(<, kCompare, ascsim::Comparison::kLess)
ASCSIM_TENSOR_OPERATOR(>, kCompare, ascsim::Comparison::kGreater)
ASCSIM_TENSOR_OPERATOR(==, kCompare, ascsim::Comparison::kEqual)
ASCSIM_TENSOR_OPERATOR(<=, kCompare, ascsim::Comparison::kLessEqual)
ASCSIM_TENSOR_OPERATOR(>=, kCompare, ascsim::Comparison::kGreaterEqual)
ASCSIM_TENSOR_OPERATOR(!=, kCompare, ascsim::Comparison::kNotEqual)
#undef ASCSIM_TENSOR_OPERATOR

}  // namespace AscendC
