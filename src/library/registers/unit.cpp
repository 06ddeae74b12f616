#include "library/registers/unit.h"

#include <algorithm>
#include <utility>

#include "library/registers/timed.h"
#include "machine/findings.h"

namespace ascsim::reg {
namespace {

// The registers' bytes of a slot. A spare one is read only as far as it was written.
uint32_t UsedBytes(Slot slot) { return slot < kSpareEnd ? kSlotBytes : kBytes; }

bool Shifts(const isa::Definition& definition) { return definition.function != nullptr && definition.function->shifts; }

}  // namespace

__attribute__((tls_model("initial-exec"))) constinit thread_local Unit* Unit::current_ = nullptr;
__attribute__((tls_model("initial-exec"))) constinit thread_local Unit* Unit::running_ = nullptr;

Unit::Unit()
    : core_(Core::Current()),
      file_(reinterpret_cast<uint8_t*>(core_.Base(Space::kRegisters))),
      states_(core_.plan().soc->Capacity(Space::kRegisters) / kSlotBytes),
      traffic_(core_),
      free_(states_.size()) {
  SetPattern(kNoSlot, 1, kBytes);
  states_[kNoSlot].flags = kWritten | kDefined;
  plan_.soc = core_.plan().soc;
  current_ = this;
}

Unit::~Unit() { current_ = running_ = nullptr; }

// A fault in the constructor would leak the unit.
Unit& Unit::Create() {
  Core& core = Core::Current();
  if (core.plan().soc->Capacity(Space::kRegisters) > 0) return core.State<Unit>();
  core.Fault(Code::kBadArgument, core.last().site,
             [&](Diagnostic& found) { found.text = fmt::format("{} has no vector registers", core.plan().soc->name); });
}

Slot Unit::AllocateMore(uint32_t step, uint32_t bits) {
  Unit& unit = Current();
  if (unit.used_slots_ == unit.states_.size()) {
    unit.core_.Fault(Code::kOutOfMemory, unit.core_.last().site, [&](Diagnostic& found) {
      found.text = fmt::format("more than {} registers and masks exist at once", unit.used_slots_ - kSpareEnd);
    });
  }
  unit.free_.Push(unit.used_slots_++);
  return unit.TakeFreeSlot(step, bits);
}

[[gnu::always_inline]] inline Slot Unit::AllocateForLoop(uint32_t step, uint32_t bits) {
  Unit* const unit = current_;
  if (unit == nullptr || unit->free_.empty()) [[unlikely]] {
    return AllocateMoreForLoop(step, bits);
  }
  unit->traffic_.SetLoopShare(bits);
  return unit->TakeFreeSlot(step, bits);
}

Slot Unit::AllocateMoreForLoop(uint32_t step, uint32_t bits) {
  Current().traffic_.SetLoopShare(bits);
  return AllocateMore(step, bits);
}

[[gnu::always_inline]] inline void Unit::Free(Slot slot) {
  if (holds_ == depth_) return;  // A kernel has copied the bytes of a register, and now both copies end.
  free_.Push(slot);
  // A function that the kernel calls directly has no other mark of its end.
  if (--holds_ == 0) EndFunction();
}

void Unit::FreeCarry(Slot slot) {
  if (auto carry = carries_.extract(slot)) ReportLostStores(carry.mapped());
  Free(slot);
}

[[gnu::always_inline]] inline void Unit::Release(Slot slot) {
  if (Unit* const unit = current_) unit->carries_.empty() ? unit->Free(slot) : unit->FreeCarry(slot);
}

void Unit::Leave() {
  --holds_;
  if (--depth_ == 0) EndFunction();
}

void Unit::EndFunction() {
  Settle();
  TimeDrain();
  traffic_.EndFunction();
  for (auto& [slot, carry] : carries_) ReportLostStores(carry);
  carries_.clear();
}

void Unit::ReportLostStores(Carry& carry) {
  const uint64_t bytes = std::exchange(carry.held, {}).size();
  if (bytes == 0) return;
  core_.Report({Code::kLeftoverState, Severity::kError, carry.stored_at}, [&](Diagnostic& found) {
    found.text =
        fmt::format("the last {} bytes of this StoreUnAlign stay in its UnalignReg, and never reach UB", bytes);
    found.help = "call StoreUnAlignPost after the last StoreUnAlign";
  });
}

Unit& Unit::Activated() {
  Unit& unit = Current();
  if (!unit.is_active_) unit.Activate();
  return unit;
}

void Unit::Activate() {
  core_.pointers().Settle();
  core_.CloseUncheckedRanges();
  isa::Registers& registers = core_.registers();
  defined_ = nullptr;
  bool is_direct = core_.run_options().fast_paths;
  for (const auto& observer : core_.observers()) {
    if (observer->IgnoresRegisters()) continue;
    DefinedBytes* defined = observer->SkipsDefinedRegisters();
    if (defined != nullptr) defined_ = defined;
    is_direct &= defined != nullptr;
  }
  if (std::exchange(is_direct_, is_direct) != is_direct || registers.ctrl != plan_.registers.ctrl) known_.fill({});
  outer_registers_ = registers;
  registers.counter_mode = false;
  plan_.registers = registers;
  traffic_.Begin(defined_);
  is_active_ = true;
  if (is_direct && timing::Recorder::Current() == nullptr) running_ = this;
  core_.pointers().Defer(this);
}

// The kernel goes on with an instruction of another kind.
void Unit::Settle() {
  if (!is_active_) return;
  is_active_ = false;
  running_ = nullptr;
  core_.pointers().Defer(nullptr);
  traffic_.IssueAll();
  core_.registers().mask = outer_registers_.mask;
  core_.registers().counter_mode = outer_registers_.counter_mode;
}

bool Unit::TryWritePattern(Slot mask) {
  State& state = states_[mask];
  if (!is_direct_ || state.flags != 0 || !std::has_single_bit(state.step) || state.step > 8) return false;
  loops_.For(state.step).fill(BytesOf(mask), 1);
  std::memset(BytesOf(mask) + state.bits, 0, kBytes - state.bits);
  state.flags = kWritten | kDefined | kUnreported;
  return true;
}

void Unit::WritePattern(Slot mask, Site site) {
  if (TryWritePattern(mask)) return;
  const State pattern = states_[mask];
  const uint32_t lanes = DivideUp(pattern.bits, pattern.step);
  Clear(mask, 0, kBytes, site);
  if (lanes > 0) {
    Compute(
        {{Opcode::kDuplicate, site}, Lanes::Count(1), At(kOne, DType::kUint8), At(kNoSlot, DType::kUint8), {}, {}, 1});
    Move(
        {{Opcode::kMoveLanes, site}, At(mask, DType::kUint8), At(kOne, DType::kUint8), lanes, 8, 0, {8 * pattern.step}},
        true);
  }
  states_[mask] = {states_[mask].flags, pattern.whole_widths, pattern.step, pattern.bits};
}

// Whether they are all defined, once the masks among them are written.
bool Unit::AreReady(std::initializer_list<const Operand*> sources, Site site) {
  bool are_defined = true;
  for (const Operand* source : sources) {
    const Slot slot = SlotOf(*source);
    if (states_[slot].flags == 0 && states_[slot].step != 0) WritePattern(slot, site);
    are_defined &= IsDefined(slot);
  }
  return are_defined;
}

// Brings the checks up to date with a register that an instruction is about to read.
void Unit::Prepare(Slot slot, Site site) {
  if (states_[slot].flags == 0) Forget(slot, 0, UsedBytes(slot), site);
  if ((states_[slot].flags & kUnreported) == 0 || defined_ == nullptr) return;
  states_[slot].flags &= ~kUnreported;
  const auto begin = reinterpret_cast<uintptr_t>(BytesOf(slot));
  defined_->Define(Space::kRegisters, {begin, begin + UsedBytes(slot)});
}

void Unit::Issue(const Instruction& instruction, std::initializer_list<const Operand*> sources, const Operand& dst,
                 bool updates) {
  const Slot written = SlotOf(dst);
  AreReady(sources, instruction.site);
  for (const Operand* source : sources) Prepare(SlotOf(*source), instruction.site);
  if (updates) Prepare(written, instruction.site);
  core_.pointers().WhileDeferring([&] { core_.IssueWithPlan(instruction); });
  if (written == kNoSlot) return;
  const auto begin = reinterpret_cast<uintptr_t>(BytesOf(written));
  uintptr_t end = begin + kBytes;
  if (written < kSpareEnd && !updates) {
    end = begin;
    for (const isa::Access& access : core_.plan().accesses) {
      if (access.kind == isa::AccessKind::kWrite && access.space == Space::kRegisters)
        end = std::max(end, access.extent.end);
    }
  } else if (written < kSpareEnd) {
    end = begin + kSlotBytes;
  }
  const bool is_defined = defined_ == nullptr || defined_->DefinedFrom(Space::kRegisters, begin, end).end == end;
  // Of a spare slot, what was not written now is never read, so it may count as defined.
  states_[written] = {static_cast<uint8_t>(!is_defined ? kWritten : kWritten | kDefined | kUnreported)};
}

void Unit::Spoil(Slot slot, uint32_t from) {
  if (defined_ == nullptr) return;
  const auto begin = reinterpret_cast<uintptr_t>(BytesOf(slot));
  defined_->Spoil(core_.plan(), {{begin + from, begin + UsedBytes(slot)}});
  states_[slot] = {kWritten};
}

void Unit::Forget(Slot slot, uint32_t from, uint32_t to, Site site) {
  const VectorInstruction forget = {
      {Opcode::kNewRegister, site}, Lanes::Count(to - from), At(slot, DType::kUint8, from)};
  Issue(forget, {}, forget.dst, from > 0);
}

void Unit::Move(const isa::LaneMove& move, bool updates) {
  const Slot written = SlotOf(move.dst);
  const Operand kept = updates ? move.dst : Operand();
  const bool is_ready = AreReady({&move.src, &move.mask, &move.index, &kept}, move.site) && is_direct_;
  const bool is_in_ub = move.loads() || move.stores();
  if (is_ready && (!is_in_ub || traffic_.Admits(move, accessed))) {
    isa::RunLaneMove(move);
    if (written != kNoSlot) MarkDefined(written);
    return;
  }
  if (!is_in_ub) return Issue(move, {&move.src, &move.mask, &move.index}, move.dst, updates);
  traffic_.IssueAll();
  isa::LaneMove placed = move;
  const uintptr_t unsound = traffic_.Place(placed);
  Issue(placed, {&placed.src, &placed.mask, &placed.index}, placed.dst, updates);
  const uintptr_t limit = std::min(unsound, traffic_.Follow(core_.plan(), accessed));
  if (!move.loads() || move.is_steered()) return;
  uint32_t lane = 0;
  while (lane < move.lanes && move.src.address + DivideUp(move.from.At(lane) + move.bits, 8) <= limit) ++lane;
  if (lane < move.lanes) Spoil(written, move.dst.address % kSlotBytes + move.to.At(lane) / 8);
}

void Unit::Clear(Slot slot, uint32_t from, uint32_t to, Site site) {
  if (from == to) return;
  if (!is_direct_ || (from > 0 && !IsDefined(slot)))
    return Move({{Opcode::kMoveLanes, site}, At(slot, DType::kUint8, from), {}, to - from, 8, 0, {8}}, from > 0);
  std::memset(BytesOf(slot) + from, 0, to - from);
  MarkDefined(slot);
}

void Unit::Copy(Slot dst, Slot src, Site site) {
  if (dst == src) return;
  if (states_[src].step != 0 || states_[src].flags == 0) return SetPattern(dst, states_[src].step, states_[src].bits);
  Move({{Opcode::kMoveLanes, site}, At(dst, DType::kUint8), At(src, DType::kUint8), kBytes, 8, 0, {8}, {8}});
}

bool Unit::RunDirectly(const VectorInstruction& call) {
  const Known* known = Find(call.opcode, call.dst.type, call.src0.type, call.mode);
  // Whether a shift is legal depends on its scalar.
  if (known == nullptr || (Shifts(*known->definition) && known->scalar != call.scalar)) return false;
  if (known->loop) {
    const auto bytes = [](const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); };
    // A loop of three sources takes the third in place of a scalar.
    known->loop.Run(bytes(call.dst), bytes(call.src0), bytes(call.src1),
                    call.src2.address != 0 ? call.src2.address : call.scalar, call.lanes.low);
    return true;
  }
  plan_.Begin(call, known->definition);
  return known->definition->run_fast(plan_);
}

void Unit::Learn(const VectorInstruction& call) {
  const isa::Plan& plan = core_.plan();
  const isa::Definition& definition = *plan.definition;
  if (definition.run_fast == nullptr || !plan.warnings.empty()) return;
  const uint64_t kind = KindOf({call.opcode, kNoSlot, call.mode}, call.dst.type, call.src0.type);
  const num::WholeLoop loop = definition.cached_loop != nullptr ? definition.cached_loop(plan) : num::WholeLoop();
  const uint32_t dst_bits = BitWidth(call.dst.type);
  const uint32_t src_bits = call.src0.address != 0 ? BitWidth(call.src0.type) : dst_bits;
  const bool is_plain = loop && call.src2.address == 0 && call.opcode != Opcode::kAxpy &&
                        call.opcode != Opcode::kComplexAbs && !Shifts(definition);
  const uint32_t lane_bits = std::max(dst_bits, src_bits);
  Known& known = known_[PlaceOf(kind)];
  known = {.kind = kind,
           .lanes = static_cast<uint16_t>(8 * kBytes / lane_bits),
           .loop = loop,
           .definition = &definition,
           .scalar = call.scalar};
  if (call.src0.type == DType::kFloat16 || call.src0.type == DType::kFloat32) {
    known.has_default_floats =
        static_cast<bool>(num::WholeLoopOf(num::FunctionOf(num::BinaryOp::kAdd), call.src0.type, plan.rules()));
  }
  if (!is_plain || std::min(dst_bits, src_bits) < 8) return;
  known.narrow = loops_.Resize(lane_bits / 8, src_bits / 8);
  known.widen = loops_.Resize(dst_bits / 8, lane_bits / 8);
  known.is_whole = dst_bits == src_bits;
  known.lane_bytes = lane_bits / 8;
  known.in_lanes = known.is_whole ? loop.kernel.run : loops_.CastInLanes(loop.kernel);
  if (const isa::CallLoops::Arithmetic* own = call_loops_.InPlaceOf(loop.kernel))
    std::tie(known.in_lanes, known.under_mask) = std::pair(own->all_lanes, own->masked);
  known.is_plain = known.is_whole || known.narrow != nullptr || known.widen != nullptr;
}

void Unit::Compute(const VectorInstruction& call) {
  const bool is_ready = AreReady({&call.src0, &call.src1, &call.src2}, call.site);
  if (is_ready && RunDirectly(call)) return MarkDefined(SlotOf(call.dst));
  Issue(call, {&call.src0, &call.src1, &call.src2}, call.dst, false);
  if (is_direct_) Learn(call);
}

Slot Allocate() { return Unit::Allocate(0, 0); }

Slot NewMask(uint32_t step, uint32_t bits) { return Unit::Allocate(step, bits); }

Slot NewLoopMask(uint32_t step, uint32_t bits) { return Unit::AllocateForLoop(step, bits); }

void Release(Slot slot) { Unit::Release(slot); }

void Copy(Slot dst, Slot src, Site site) { Unit::Active().Copy(dst, src, site); }

void Assign(Slot dst, Slot src) { Copy(dst, src, Core::Current().last().site); }

bool EnterFunction() {
  if (ThisCore().kind == CoreKind::kCube) return false;
  Unit::Current().Enter();
  return true;
}

void LeaveFunction() { Unit::Current().Leave(); }

}  // namespace ascsim::reg
