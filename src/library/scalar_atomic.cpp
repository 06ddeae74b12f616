#include "isa/scalar_atomic.h"

#include <cstring>

#include "a950/operands.h"
#include "library/steps.h"
#include "machine/core.h"

namespace ascsim::facade {

uint64_t UpdateAtomically(Site site, const void* address, DType type, AtomicOp op, uint64_t value,
                          const uint64_t* expected) {
  const isa::Registers& registers = Core::Current().plan().registers;
  const AtomicOp op_of_copies = registers.atomic_op;
  const DType type_of_copies = registers.atomic_type;
  const Operand old = OperandOf(ResultRegister::kKept, type);
  Issue(isa::ScalarAtomicInstruction{{Opcode::kScalarAtomic, site},
                                     OperandAt(reinterpret_cast<uintptr_t>(address), type, Space::kGm),
                                     old,
                                     op,
                                     value,
                                     expected != nullptr,
                                     expected != nullptr ? *expected : 0});
  if (op != op_of_copies) IssueControl(Opcode::kSetAtomicOp, site, static_cast<uint64_t>(op_of_copies));
  if (type != type_of_copies) IssueControl(Opcode::kSetAtomicType, site, static_cast<uint64_t>(type_of_copies));
  // What the element held counts as read only if the kernel goes on to use it, which no check can see.
  uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(old.address), ByteSize(type, 1));
  return bits;
}

}  // namespace ascsim::facade
