// The library's side of the Ascend950's own calls.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/vector_forms.h"

namespace ascsim::facade {

// The scalar is the first element of a tensor, or else `bits`.
struct TensorAndScalar {
  Operand tensor;
  Operand element;
  uint64_t bits = 0;
  bool scalar_is_first = false;
};

// `opcode` is that of the call on two tensors.
void IssueWithScalar(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const TensorAndScalar& sources,
                     const AscendC::UnaryRepeatParams& strides = {}, uint8_t mode = 0);
void SelectWithScalar(Site site, const Lanes& lanes, const Operand& dst, const Operand& bits,
                      const TensorAndScalar& sources, SelectBits mode, const AscendC::BinaryRepeatParams& strides = {});
void MultiplyAndCast(Site site, const Lanes& lanes, const Operand& dst, const TensorAndScalar& sources);

void MultiplyInFull(Site site, const Lanes& lanes, const Operand& low, const Operand& high, const Operand& src0,
                    const Operand& src1);
void DuplicateElement(Site site, int32_t count, const Operand& dst, const Operand& element);

// Returns the old bits. Without an operation, `value` replaces them, unless they differ from what is expected.
uint64_t UpdateAtomically(Site site, const void* address, DType type, AtomicOp op, uint64_t value,
                          const uint64_t* expected = nullptr);

}  // namespace ascsim::facade
