#include "units/vector/precedents.h"

#include "isa/vector/cast.h"

namespace ascsim::units {
namespace {

num::WholeLoop WholeLoopOf(const isa::Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const DType type = vector.dst.type;
  const uint8_t op = plan.definition->variant;
  if (vector.opcode <= Opcode::kNot) return num::WholeLoopOf(static_cast<num::UnaryOp>(op), type, plan.rules());
  // Shifts are left out: whether they are legal depends on the scalar.
  if (vector.opcode <= Opcode::kLeakyRelu) return num::WholeLoopOf(static_cast<num::BinaryOp>(op), type, plan.rules());
  if (vector.opcode == Opcode::kDuplicate) return num::WholeLoopOfFill(type);
  if (vector.opcode == Opcode::kCast) return num::WholeLoopOf(isa::ConversionOf(vector), plan.rules());
  return {};
}

}  // namespace

[[gnu::flatten]] void Precedent::Decode(const VectorInstruction& vector, isa::Plan& plan) const {
  plan.Begin(vector, definition_);
  plan.pipe = Pipe::kVector;
  plan.behaviour = behaviour_;
  if (scalar_type_ != DType::kOpaque) plan.scalar = {scalar_type_, ScalarOf(vector)};
  isa::ResetMask(plan.registers);
  const uint64_t source_bytes = vector.lanes.low * loop_.source_bytes;
  if (sources_ > 0) plan.AddInUb(isa::AccessKind::kRead, vector.src0, source_bytes);
  if (sources_ > 1) plan.AddInUb(isa::AccessKind::kRead, vector.src1, source_bytes);
  plan.AddInUb(isa::AccessKind::kWrite, vector.dst, vector.lanes.low * loop_.dst_bytes);
}

void Precedents::Learn(const isa::Plan& plan) {
  if (plan.accesses.empty() || !plan.remarks.empty()) return;
  const num::WholeLoop loop = WholeLoopOf(plan);
  if (!loop) return;
  for (const isa::Access& access : plan.accesses) {
    const uintptr_t base = plan.bases[static_cast<size_t>(access.space)];
    memories_[static_cast<size_t>(access.space)] = {base, base + plan.soc->Capacity(access.space)};
  }
  const uint32_t kind = KindOf(plan.As<VectorInstruction>());
  Precedent& known = known_[SlotOf(kind)];
  known.kind_ = kind;
  known.sources_ = plan.accesses.size() - 1;
  known.scalar_type_ = plan.scalar.type;
  known.ctrl_ = plan.registers.ctrl;
  known.deq_scale_ = plan.registers.deq_scale;
  known.loop_ = loop;
  known.definition_ = plan.definition;
  known.behaviour_ = plan.behaviour;
}

}  // namespace ascsim::units
