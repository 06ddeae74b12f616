#include "isa/scalar_atomic.h"

#include "isa/instruction_set.h"

namespace ascsim::isa {

void ScalarAtomic::Decode(Plan& plan) {
  const auto& atomic = plan.As<ScalarAtomicInstruction>();
  const DType type = atomic.memory.type;
  RequireType(plan, type);
  if (atomic.op == AtomicOp::kNone && type != DType::kUint32 && type != DType::kUint64)
    Refuse(Code::kBadArgument, "AtomicCas and AtomicExch take only uint32_t and uint64_t");
  plan.RequireSpace(atomic.memory, Space::kGm);
  plan.registers.atomic_op = atomic.op;
  plan.registers.atomic_type = type;
  if (atomic.op != AtomicOp::kNone) plan.behaviour = AtomicEvidence(plan);
  plan.Add(AccessKind::kWrite, atomic.old, 0, ByteSize(type, 1));
  plan.Add(AccessKind::kAtomic, atomic.memory, 0, ByteSize(type, 1));
  plan.scalar = {type, atomic.value};
}

void ScalarAtomic::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& atomic = plan.As<ScalarAtomicInstruction>();
  const Elements element = Elements::At(atomic.memory, 0);
  visitor.Visit({Elements::At(atomic.old, 0), std::span(&element, 1), 0, 0});
  visitor.Visit({element, std::span(&element, atomic.compares ? 1 : 0), 0, 1});
}

uint64_t ScalarAtomic::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const auto& atomic = plan.As<ScalarAtomicInstruction>();
  return lane.index == 0 || (atomic.compares && values[0] != atomic.expected) ? values[0] : atomic.value;
}

}  // namespace ascsim::isa
