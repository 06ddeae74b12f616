#include "isa/vector/decode_cache.h"

#include "isa/vector/lane_loop.h"
#include "isa/vector/spans.h"
#include "numerics/elements.h"

namespace ascsim::isa {
namespace {

void Move(Access& access, uintptr_t distance) {
  access.region.address += distance;
  access.extent = {access.extent.begin + distance, access.extent.end + distance};
}

// Whether its overlap is harmless rests on its scalar.
bool CopiesOntoItself(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  return plan.definition->traits.one_copies && num::ToDouble(vector.dst.type, vector.scalar) == 1 &&
         Overlap(ExtentOf(plan, vector.dst), ExtentOf(plan, vector.src0));
}

}  // namespace

void CachedCall::Decode(const VectorInstruction& vector, Plan& plan) const {
  plan.Begin(vector, plan_.definition);
  plan.pipe = Pipe::kVector;
  plan.behaviour = plan_.behaviour;
  plan.scalar = {plan_.scalar.type, has_calls_scalar_ ? vector.scalar : plan_.scalar.bits};
  Update(plan.registers);
  plan.accesses = plan_.accesses;
  if (!plan_.transfers.empty()) plan.transfers = plan_.transfers;
  for (Access& access : plan.accesses) {
    size_t index = 0;
    while (access.operand != &NthOperand(instruction_, index)) ++index;
    access.operand = &NthOperand(vector, index);
    Move(access, access.operand->address - first_addresses_[index]);
  }
}

bool CachedCall::RunOnKeptPlan(const VectorInstruction& vector) const {
  instruction_.dst.address = vector.dst.address;
  instruction_.src0.address = vector.src0.address;
  instruction_.src1.address = vector.src1.address;
  instruction_.src2.address = vector.src2.address;
  instruction_.scalar = vector.scalar;
  return plan_.definition->run_fast != nullptr && plan_.definition->run_fast(plan_);
}

// Null if the plan is not one to keep.
std::unique_ptr<CachedCall> DecodeCache::Keep(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const ByteRange written = ExtentOf(plan, vector.dst);
  if (written.size() == 0 || CopiesOntoItself(plan)) return nullptr;
  auto call = std::make_unique<CachedCall>();
  if (plan.definition->prepare != nullptr) {
    call->prepared_ = plan.definition->prepare(plan);
  } else if (plan.definition->cached_loop != nullptr && plan.transfers.empty()) {
    call->prepared_ = PrepareLanewise(plan, plan.definition->cached_loop(plan));
  }
  for (size_t index = 0; index < kOperandsOfCall; ++index) {
    const Operand& operand = NthOperand(vector, index);
    const ByteRange extent = ExtentOf(plan, operand);
    const uint64_t end = plan.bases[static_cast<size_t>(operand.space)] + plan.soc->Capacity(operand.space);
    if (extent.size() > 0 && extent.end + call->prepared_.slack[index] > end) call->prepared_ = {};
  }
  call->instruction_ = vector;
  call->plan_ = plan;
  call->plan_.instruction = &call->instruction_;
  for (uint32_t index = 0; index < kOperandsOfCall; ++index) {
    const Operand* operand = &NthOperand(vector, index);
    const ByteRange extent = ExtentOf(plan, *operand);
    if (extent.size() == 0) continue;
    OperandFootprint& known = call->operands_[index];
    call->first_addresses_[index] = operand->address;
    for (Access& access : call->plan_.accesses) {
      if (access.operand != operand) continue;
      access.operand = &NthOperand(call->instruction_, index);
      Move(known.parts.emplace_back(access), -operand->address);
    }
    known.space = operand->space;
    known.kind = known.parts[0].kind;
    known.alignment = known.parts[0].alignment;
    known.offset = static_cast<int64_t>(extent.begin - operand->address);
    known.bytes = extent.size();
    known.distance = Overlap(extent, written) ? static_cast<int64_t>(operand->address - vector.dst.address)
                                              : OperandFootprint::kApart;
    known.lowest_address = plan.bases[static_cast<size_t>(known.space)];
    if (known.offset < 0 || operand->address < known.lowest_address) return nullptr;
    known.addresses = plan.soc->Capacity(known.space) - (known.offset + known.bytes + call->prepared_.slack[index]) + 1;
  }
  call->scalar_steers_ = plan.definition->decoding == Decoding::kByShapeAndScalar;
  call->steering_scalar_ = vector.scalar;
  call->has_calls_scalar_ = plan.scalar.type != DType::kOpaque && plan.scalar.bits == vector.scalar;
  return call;
}

const CachedCall* DecodeCache::Search(const VectorInstruction& vector, const Registers& registers) {
  const CachedCall::Shape shape = ShapeOf(vector, registers);
  for (CachedCall* call : std::span(slots_).subspan(SlotOf(shape), kProbes)) {
    if (call == nullptr) break;
    if (!call->Serves(shape, vector)) continue;
    if (last_ != nullptr) last_->next_ = call;
    return last_ = call;
  }
  return nullptr;
}

void DecodeCache::Learn(const Plan& plan, const Registers& before) {
  const CachedCall::Shape shape = ShapeOf(plan.As<VectorInstruction>(), before);
  if (!seen_[SlotOf(shape)]) return static_cast<void>(seen_.set(SlotOf(shape)));
  const std::span probed = std::span(slots_).subspan(SlotOf(shape), kProbes);
  const auto slot = std::ranges::find(probed, nullptr);
  if (slot == probed.end()) return;
  std::unique_ptr<CachedCall> call = Keep(plan);
  if (call == nullptr) return;
  call->shape_ = shape;
  *slot = calls_.emplace_back(std::move(call)).get();
}

void DecodeCache::Clear() {
  std::ranges::fill(slots_, nullptr);
  last_ = nullptr;
  seen_.reset();
  calls_.clear();
}

}  // namespace ascsim::isa
