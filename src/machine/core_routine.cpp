// How a core issues routine work with no plan. Whatever is not routine goes on to the full path, in core.cpp.
#include <cstring>

#include "isa/execute.h"
#include "machine/core_steps.h"

namespace ascsim {
namespace {

bool WritesNoGm(Pipe pipe) { return pipe != Pipe::kMte3 && pipe != Pipe::kFixpipe && pipe != Pipe::kAll; }

// Then it is aligned for any type that it can hold.
bool IsPowerOfTwoAt(uintptr_t address, uint32_t bytes) { return ((address | bytes) & (bytes - 1)) == 0; }

[[gnu::always_inline]] inline isa::Access ScalarAccessOf(const Operand& memory, uint32_t bytes, bool stores,
                                                         GmAllocation* allocation) {
  isa::Access access;
  access.region.address = memory.address;
  access.region.bytes = bytes;
  access.region.rank = 0;
  access.extent = {memory.address, memory.address + bytes};
  access.operand = &memory;
  access.space = allocation != nullptr ? Space::kGm : Space::kUb;
  access.kind = stores ? isa::AccessKind::kWrite : isa::AccessKind::kRead;
  access.allocation = allocation;
  return access;
}

// A size that the compiler knows needs no call.
void CopyScalar(void* to, const void* from, uint32_t bytes) {
  bytes == 4 ? std::memcpy(to, from, 4) : bytes == 2 ? std::memcpy(to, from, 2) : std::memcpy(to, from, bytes);
}

}  // namespace

[[gnu::noinline]] void Core::IssueEvent(const ControlInstruction& event) {
  const Pipe other = event.opcode == Opcode::kPipeBarrier ? event.from : event.to;
  const auto is_followed = [&] {
    return pipe_order_ != nullptr && KindThatHas(event.from, other).value_or(kind_) == kind_ &&
           pipe_order_->FollowRoutine(event, instructions() + 1);
  };
  if (!MayBeRoutine() || !(observers_.empty() || is_followed())) return static_cast<void>(IssueInFull(event));
  const bool is_wait = event.opcode == Opcode::kWaitFlag || event.opcode == Opcode::kPipeBarrier;
  if (event.opcode != Opcode::kSetFlag && !(is_wait && WritesNoGm(event.from))) FinishWrites();
  CloseUncheckedRanges();
  Count(event);
}

[[gnu::noinline]] void Core::IssueMask(const ControlInstruction& mask) {
  if (!MayBeRoutine() || (pipe_order_ != nullptr && pipe_order_->has_reference()))
    return static_cast<void>(IssueInFull(mask));
  Count(mask);
  plan_.registers.mask = isa::SetMask::MaskOf(mask);
}

// Nothing that the cache accepts can go wrong, so a plan is made only for whoever reads it.
[[gnu::noinline]] void Core::IssueCall(const VectorInstruction& vector) {
  const isa::CachedCall* call = decode_cache_.FindCall(vector, plan_.registers);
  if (call == nullptr) return IssueAndLearn(vector);
  CloseUncheckedRanges();
  prefetcher_.BeforeWork(call->bytes());
  bool is_routine = MayBeRoutine();
  for (const auto& observer : observers_) is_routine = is_routine && observer->IsRoutine(*call, vector);
  if (!is_routine || (pipe_order_ != nullptr && !pipe_order_->FollowRoutine(*call, vector, instructions() + 1)))
    return IssueFromCache(vector, *call);
  Count(vector);
  in_instruction_ = true;
  call->Update(plan_.registers);
  if (!call->Run(vector)) {
    call->Decode(vector, plan_);
    isa::Execute(plan_, true);
  }
  in_instruction_ = false;
}

void Core::Issue(const Instruction& instruction) {
  pointers_.Settle();
  // What the cache holds depends on the host's threads, and the point at which a core gives way must not.
  if (repeated_gm_reads_ >= kReadsThatMakeAPoll) return static_cast<void>(IssueInFull(instruction));
  if (decode_cache_.MayHaveCall(instruction)) return IssueCall(static_cast<const VectorInstruction&>(instruction));
  if (decode_cache_.HasEvent(instruction)) return IssueEvent(static_cast<const ControlInstruction&>(instruction));
  if (instruction.opcode == Opcode::kSetMask) return IssueMask(static_cast<const ControlInstruction&>(instruction));
  IssueInFull(instruction);
}

// Returns whether the window holds the access.
[[gnu::noinline]] bool Core::OpenWindow(size_t slot, const Operand& memory, uint32_t bytes, bool stores) {
  isa::Access access =
      ScalarAccessOf(memory, bytes, stores, memory.space == Space::kGm ? AllocationOf(memory) : nullptr);
  ScalarWindow window = {memory.owner, {}, access.allocation, nullptr};
  if (access.allocation != nullptr) {
    window.range = access.allocation->range();
  } else if (memory.space == Space::kUb && kind_ == CoreKind::kVector && !observers_.empty()) {
    // With no observer, the full path opens an unchecked range instead.
    window.range = {Base(Space::kUb), Base(Space::kUb) + plan_.soc->Capacity(Space::kUb)};
  }
  if (bytes == 0 || access.extent.end < bytes || !isa::Contains(window.range, access.extent)) return false;
  for (const auto& observer : observers_)
    window.range = isa::Intersection(window.range, observer->RoutineBytes(access));
  if (pipe_order_ != nullptr) {
    const auto [range, track] = pipe_order_->RoutineBytes(access);
    window.range = isa::Intersection(window.range, range);
    window.track = track;
  }
  if (!isa::Contains(window.range, access.extent)) return false;
  windows_[slot] = window;
  open_windows_ |= 1U << slot;
  return true;
}

void* Core::IssueScalar(Opcode opcode, const Operand& memory, uint32_t bytes, Site site, const void* store) {
  pointers_.Settle();
  const bool stores = store != nullptr;
  const size_t slot = 2 * ((memory.owner * 0x9E3779B97F4A7C15) >> 60) + (stores ? 1 : 0);
  const ScalarWindow& window = windows_[slot];
  const ByteRange extent = {memory.address, memory.address + bytes};
  const auto is_in_window = [&] {
    return (open_windows_ >> slot & 1) != 0 && window.owner == memory.owner && extent.begin < extent.end &&
           isa::Contains(window.range, extent);
  };
  if (!MayBeRoutine() || !IsLoadOrStore(opcode) || !IsPowerOfTwoAt(memory.address, bytes) ||
      repeated_gm_reads_ + 1 >= kReadsThatMakeAPoll || !(is_in_window() || OpenWindow(slot, memory, bytes, stores))) {
    return IssueScalar({{opcode, site}, memory, bytes}, store);
  }
  const bool follows_one = IsLoadOrStore(progress_.last.opcode);
  const isa::Access access = ScalarAccessOf(memory, bytes, stores, window.allocation);
  Count({opcode, site});
  if (window.allocation == nullptr && !stores) {
    if (follows_one) OpenUncheckedRange(access);
    return reinterpret_cast<void*>(memory.address);
  }
  const Stamp stamp = {instructions(), site, opcode};
  in_instruction_ = true;
  plan_.pipe = Pipe::kScalar;  // For the context of a finding.
  for (const auto& observer : observers_) observer->OnRoutine(access, stamp, store);
  if (window.allocation != nullptr) NotePoll(memory.address, !stores);
  if (window.track != nullptr) pipe_order_->FollowRoutine(*window.track, extent, stamp);
  if (stores) CopyScalar(reinterpret_cast<void*>(memory.address), store, bytes);
  in_instruction_ = false;
  return reinterpret_cast<void*>(memory.address);
}

}  // namespace ascsim
