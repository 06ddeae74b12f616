#include "isa/vector/decode_cache.h"

namespace ascsim::isa {

[[gnu::flatten]] void CachedCall::Decode(const VectorInstruction& vector, Plan& plan) const {
  plan.Begin(vector, definition_);
  plan.pipe = Pipe::kVector;
  plan.behaviour = behaviour_;
  if (scalar_type_ != DType::kOpaque) plan.scalar = {scalar_type_, ScalarOf(vector)};
  ResetMask(plan.registers);
  const uint64_t source_bytes = vector.lanes.low * loop_.source_bytes;
  if (sources_ > 0) plan.AddInUb(AccessKind::kRead, vector.src0, source_bytes);
  if (sources_ > 1) plan.AddInUb(AccessKind::kRead, vector.src1, source_bytes);
  if (sources_ > 2) plan.AddInUb(AccessKind::kRead, vector.src2, source_bytes);
  plan.AddInUb(AccessKind::kWrite, vector.dst, vector.lanes.low * loop_.dst_bytes);
}

void DecodeCache::LearnLoop(const Plan& plan) {
  if (plan.accesses.empty() || !plan.warnings.empty()) return;
  const num::WholeLoop loop = plan.definition->cached_loop(plan);
  if (!loop) return;
  for (const Access& access : plan.accesses) {
    const auto space = static_cast<size_t>(access.space);
    bases_[space] = plan.bases[space];
    capacities_[space] = plan.soc->Capacity(access.space);
  }
  KnownAs(plan.instruction->opcode) = Known::kLoop;
  const uint32_t kind = KindOf(plan.As<VectorInstruction>());
  CachedCall& known = known_[SlotOf(kind)];
  known.kind_ = kind;
  known.sources_ = plan.accesses.size() - 1;
  known.takes_scalar_ = plan.definition->shape.scalar;
  known.scalar_type_ = plan.scalar.type;
  known.ctrl_ = plan.registers.ctrl;
  known.deq_scale_ = plan.registers.deq_scale;
  known.loop_ = loop;
  known.definition_ = plan.definition;
  known.behaviour_ = plan.behaviour;
}

}  // namespace ascsim::isa
