#include "machine/pipe_order.h"

#include <algorithm>
#include <utility>

#include "isa/control.h"
#include "machine/core.h"
#include "machine/pointer_owner.h"

namespace ascsim {
namespace {

using isa::AccessKind;

// Bytes that belong to no buffer are watched in pieces of this size.
constexpr uint64_t kOwnerlessZoneBytes = 4096;

constexpr size_t kUsualTracks = 3;

// With more new records than this, merging them saves work for whoever compares them between cores.
constexpr size_t kRecordsWorthMerging = 8;

bool Conflicts(AccessKind one, AccessKind other) { return one != other || one == AccessKind::kWrite; }

bool IsWatched(const isa::Access& access) {
  if (access.space != Space::kGm) return !IsPrivate(access.space);
  return access.allocation != nullptr && isa::Contains(access.reachable, access.extent);
}

}  // namespace

PipeOrder::PipeOrder(Core& core, CoreOrder& cores)
    : core_(core),
      auto_sync_(core.machine().config().auto_sync && core.identity().kind == CoreKind::kVector),
      vector_pipe_keeps_order_(isa::InstructionsOf(*core.plan().soc).vector_pipe_keeps_order),
      clocks_(core.machine().config().auto_sync),
      cores_(cores) {
  recent_zones_.fill(&nowhere_);
}

PipeOrder::Zone& PipeOrder::ZoneAt(uint64_t address, uint64_t owner, GmAllocation* allocation) {
  const auto next = zones_.upper_bound(address);
  if (next != zones_.end() && next->second.range.begin <= address) return next->second;
  ByteRange range;
  if (allocation != nullptr) {
    range = allocation->with_slack();
  } else {
    const Buffer* buffer = core_.buffers().Find(owner);
    const uint64_t piece = address / kOwnerlessZoneBytes * kOwnerlessZoneBytes;
    range = buffer != nullptr && isa::Contains(buffer->range, {address, address + 1})
                ? buffer->range
                : ByteRange{piece, piece + kOwnerlessZoneBytes};
  }
  if (next != zones_.end()) range.end = std::min(range.end, next->second.range.begin);
  if (next != zones_.begin()) range.begin = std::max(range.begin, std::prev(next)->first);
  Zone& zone = zones_.emplace_hint(next, range.end, Zone{range, allocation, {}})->second;
  zone.tracks.reserve(kUsualTracks);
  if (allocation != nullptr) gm_zones_.push_back(&zone);
  return zone;
}

inline size_t PipeOrder::RecentIndex(const isa::Access& access) {
  const uint64_t key = access.operand->owner + (reinterpret_cast<uintptr_t>(access.allocation) >> 6);
  return key % std::tuple_size_v<decltype(recent_zones_)>;
}

template <typename Visit>
inline void PipeOrder::ForEachZone(const isa::Access& access, Visit&& visit) {
  Zone*& recent = recent_zones_[RecentIndex(access)];
  if (isa::Contains(recent->range, access.extent)) [[likely]] {
    return visit(*recent);
  }
  if (!IsWatched(access)) return;
  for (uint64_t address = access.extent.begin; address < access.extent.end; address = recent->range.end) {
    recent = &ZoneAt(address, access.operand->owner, access.allocation);
    visit(*recent);
  }
}

// The pipe's own, if that keeps its work in order.
inline size_t PipeOrder::HarmlessSlot(const isa::Access& access, Pipe pipe) const {
  const bool by_pointer = access.operand->owner == kBehindPointer;
  const bool pipe_orders_itself =
      pipe == Pipe::kScalar || (pipe == Pipe::kVector && (vector_pipe_keeps_order_ || (auto_sync_ && !by_pointer)));
  return pipe_orders_itself ? SlotOf(pipe) : kIssueSlot;
}

inline void PipeOrder::Compare(const isa::Access& access, Pipe pipe) {
  if (access.operand->owner == kBehindPointer && auto_sync_) [[unlikely]] {
    clocks_.HeedVectorBarriers(core_.instructions());
  }
  const Clock& known = clocks_.KnownTo(pipe);
  const size_t harmless_slot = HarmlessSlot(access, pipe);
  ForEachZone(access, [&](const Zone& zone) {
    for (const Track& track : zone.tracks) {
      if (!track.log.MayHave(access.extent, known[track.slot]) || track.slot == harmless_slot) continue;
      if (Conflicts(track.kind, access.kind)) Search(access, track, known[track.slot]);
    }
  });
}

inline void PipeOrder::Remember(const isa::Access& access, const Stamp& stamp, Pipe pipe) {
  const bool is_load = pipe == Pipe::kScalar && access.kind == AccessKind::kRead;
  if (is_load && access.space != Space::kGm) return;  // Only another core can race with a later write to it.
  const auto slot = static_cast<uint8_t>(is_load ? kIssueSlot : SlotOf(pipe));
  ForEachZone(access, [&](Zone& zone) {
    auto track = zone.tracks.begin();
    while (track != zone.tracks.end() && (track->slot != slot || track->kind != access.kind)) ++track;
    if (track == zone.tracks.end()) [[unlikely]] {
      track = zone.tracks.insert(track, {slot, access.kind, {}});
    }
    if (track->log.Add(access, stamp, clocks_.Epoch(slot))) Compact(*track);
  });
}

// Null if the access reaches into another, or is the first that makes the kernel's own vector barriers count.
[[gnu::always_inline]] inline PipeOrder::Zone* PipeOrder::OnlyZoneOf(const isa::Access& access) {
  if (access.operand->owner == kBehindPointer && auto_sync_ && !clocks_.heeds_vector_barriers()) return nullptr;
  Zone*& zone = recent_zones_[RecentIndex(access)];
  if (isa::Contains(zone->range, access.extent)) [[likely]] {
    return zone;
  }
  zone = &ZoneAt(access.extent.begin, access.operand->owner, access.allocation);
  return isa::Contains(zone->range, access.extent) ? zone : nullptr;
}

// Whether the access can meet nothing that the pipe has not waited for. `own` becomes its track in the slot, if it has
// one.
[[gnu::always_inline]] inline bool PipeOrder::IsClear(Zone& zone, const isa::Access& access, Pipe pipe, size_t slot,
                                                      Track*& own) const {
  const Clock& known = clocks_.KnownTo(pipe);
  const size_t harmless_slot = HarmlessSlot(access, pipe);
  for (Track& track : zone.tracks) {
    if (track.slot == slot && track.kind == access.kind) own = &track;
    if (track.slot != harmless_slot && track.log.latest() > known[track.slot] && Conflicts(track.kind, access.kind) &&
        track.log.MayHave(access.extent, known[track.slot])) {
      return false;
    }
  }
  return true;
}

bool PipeOrder::FollowRoutine(const isa::CachedCall& call, const VectorInstruction& vector, Time now) {
  constexpr size_t kSlot = SlotOf(Pipe::kVector);
  std::array<Track*, isa::kOperandsOfCall> own{};
  const auto is_clear = [&](size_t i, const isa::OperandFootprint&, const isa::Access& hull)
      __attribute__((always_inline)) {
    if (IsPrivate(hull.space)) return true;
    Zone* zone = OnlyZoneOf(hull);
    return zone != nullptr && IsClear(*zone, hull, Pipe::kVector, kSlot, own[i]) && own[i] != nullptr;
  };
  if (reference_ || !call.AllOperands(vector, is_clear)) return false;
  const Stamp stamp = {now, Site(vector.site.file(), vector.site.line()), vector.opcode};
  const Time epoch = clocks_.Epoch(kSlot);
  last_vector_work_ = now;
  return call.AllOperands(
      vector, [&](size_t i, const isa::OperandFootprint& footprint, const isa::Access& hull)
                  __attribute__((always_inline)) {
                    if (own[i] != nullptr && own[i]->log.AddOperand(footprint, hull, stamp, epoch)) Compact(*own[i]);
                    return true;
                  });
}

// A load from local memory needs no track.
std::pair<ByteRange, PipeOrder::Track*> PipeOrder::RoutineBytes(const isa::Access& scalar) {
  const bool is_load = scalar.kind == AccessKind::kRead;
  const size_t slot = is_load ? kIssueSlot : SlotOf(Pipe::kScalar);
  Zone* zone = reference_ ? nullptr : OnlyZoneOf(scalar);
  if (zone == nullptr) return {};
  isa::Access widest = scalar;
  widest.extent = zone->range;
  Track* own = nullptr;
  if (!IsClear(*zone, widest, Pipe::kScalar, slot, own)) {
    widest.extent = scalar.extent;
    if (!IsClear(*zone, widest, Pipe::kScalar, slot, own)) return {};
  }
  return {own != nullptr || (is_load && scalar.space != Space::kGm) ? widest.extent : ByteRange{}, own};
}

bool PipeOrder::FollowRoutine(const ControlInstruction& event, Time now) {
  if (reference_) return false;
  switch (event.opcode) {
    case Opcode::kSetFlag: return clocks_.SetIfDown(event, now);
    case Opcode::kWaitFlag: return clocks_.WaitIfUp(event);
    case Opcode::kPipeBarrier: clocks_.OnBarrier(event.from, now); return true;
    default: return false;
  }
}

void PipeOrder::ForgetCalls() {
  for (auto& [end, zone] : zones_) {
    for (Track& track : zone.tracks) {
      if (track.slot == SlotOf(Pipe::kVector)) track.log.ForgetCalls();
    }
  }
}

[[gnu::noinline]] void PipeOrder::FollowInFull(std::span<const isa::Access> accesses, const Stamp& stamp, Pipe pipe) {
  for (const isa::Access& access : accesses) {
    if (!access.may_be_unused) Compare(access, pipe);
  }
  if (!candidates_.empty()) Resolve(stamp, pipe);
  for (const isa::Access& access : accesses) {
    if (!access.may_be_unused) Remember(access, stamp, pipe);
  }
}

inline void PipeOrder::FollowControl(const isa::Plan& plan, Time now) {
  std::optional<Site> unpaired;
  switch (plan.instruction->opcode) {
    case Opcode::kSetFlag: unpaired = clocks_.OnSetFlag(plan.As<ControlInstruction>(), now); break;
    case Opcode::kWaitFlag: unpaired = clocks_.OnWaitFlag(plan.As<ControlInstruction>(), now); break;
    case Opcode::kPipeBarrier: clocks_.OnBarrier(plan.pipe, now); break;
    case Opcode::kDataBarrier:
      if (isa::DataBarrier::WaitsForUb(plan)) clocks_.Order(Pipe::kScalar, Pipe::kAll, now);
      break;
    case Opcode::kLock: clocks_.OnLock(plan.As<ControlInstruction>()); break;
    case Opcode::kUnlock: clocks_.OnUnlock(plan.As<ControlInstruction>(), now); break;
    default: break;
  }
  if (unpaired) NewOutcome().unpaired_flag = unpaired;
}

void PipeOrder::Follow(const isa::Plan& plan, Time now) {
  if (has_outcome_ || reference_) [[unlikely]] {
    BeginAnew();
  }
  if (plan.accesses.empty()) return FollowControl(plan, now);
  const Stamp stamp = {now, plan.instruction->site, plan.instruction->opcode};
  FollowInFull(plan.accesses, stamp, plan.pipe);
  if (plan.pipe == Pipe::kVector) last_vector_work_ = now;
}

void PipeOrder::OpenReference(const isa::Plan& plan) {
  if (plan.stray || plan.accesses.empty()) return;
  const isa::Access& access = plan.accesses[0];
  const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
  reference_ = {*access.operand, access, stamp, BitsAt(access.extent), true};
}

void PipeOrder::CloseReference() {
  if (!reference_ || !std::exchange(reference_->is_open, false)) return;
  if (BitsAt(reference_->access.extent) != reference_->old_bits) reference_->access.kind = AccessKind::kWrite;
}

// Forgets the last outcome, and makes up for a write through operator().
[[gnu::noinline]] void PipeOrder::BeginAnew() {
  has_outcome_ = false;
  outcome_.events.clear();
  outcome_.hazards.clear();
  outcome_.unpaired_flag.reset();
  outcome_.reference.reset();
  if (!reference_) return;
  CloseReference();
  Reference& reference = NewOutcome().reference.emplace(*reference_);
  reference_.reset();
  reference.access.operand = &reference.operand;
  if (reference.access.kind == AccessKind::kWrite) FollowInFull({&reference.access, 1}, reference.stamp, Pipe::kScalar);
}

ByteRange PipeOrder::SettledForScalar(const isa::Access& load) const {
  const Zone& zone = *recent_zones_[RecentIndex(load)];
  const Clock& known = clocks_.KnownTo(Pipe::kScalar);
  const bool settled = std::ranges::all_of(zone.tracks, [&](const Track& track) {
    return track.kind == AccessKind::kRead || track.slot == SlotOf(Pipe::kScalar) ||
           track.log.latest() <= known[track.slot];
  });
  return settled ? zone.range : ByteRange{};
}

void PipeOrder::Search(const isa::Access& access, const Track& track, Time known) {
  // The vector pipe keeps its own registers in order.
  if (access.space == Space::kResults && track.slot == SlotOf(core_.plan().pipe)) return;
  if (const auto conflict = track.log.Find(StridedSet(access), known))
    candidates_.push_back({&access, &track, *conflict});
}

// The newest comes first, since the event that orders it often orders the older ones too.
void PipeOrder::Resolve(const Stamp& stamp, Pipe pipe) {
  const auto rank = [](const Candidate& candidate) {
    return std::pair(candidate.conflict.record->stamp.time, candidate.track->kind != AccessKind::kRead);
  };
  std::optional<Time> last_time;
  while (!candidates_.empty()) {
    const auto newest = std::ranges::max_element(candidates_, {}, rank);
    const Time time = rank(*newest).first;
    if (time != last_time && time > clocks_.KnownTo(pipe)[newest->track->slot]) Decide(stamp, pipe, *newest);
    last_time = time;
    candidates_.erase(newest);
  }
}

void PipeOrder::Decide(const Stamp& stamp, Pipe pipe, const Candidate& candidate) {
  const auto earlier_pipe = static_cast<Pipe>(candidate.track->slot);
  const Stamp& earlier = candidate.conflict.record->stamp;
  if (auto_sync_ && candidate.access->operand->owner != kBehindPointer && CompilerOrders(earlier_pipe, pipe)) {
    NewOutcome().events.push_back({earlier_pipe, pipe, stamp.time});
  } else {
    NewOutcome().hazards.push_back({candidate.access, stamp, pipe, candidate.track->kind, earlier, earlier_pipe,
                                    candidate.conflict.bytes, earlier.time == last_vector_work_});
  }
  if (pipe != Pipe::kVector || earlier_pipe != Pipe::kVector) clocks_.Order(earlier_pipe, pipe, stamp.time);
}

void PipeOrder::CutGmLogs() {
  const Time now = core_.instructions();
  if (core_.machine().cores().size() == 1 || gm_cut_ == now) return;
  for (Zone* zone : gm_zones_) {
    for (Track& track : zone->tracks) {
      const size_t fresh = track.log.latest() > gm_cut_ ? track.log.Since(gm_cut_).size() : 0;
      if (fresh > kRecordsWorthMerging && 2 * fresh > track.log.size()) Compact(track);
    }
  }
  gm_cut_ = now;
  clocks_.CutAll(now);
}

void PipeOrder::OnSignal(Pipe pipe, const Signal& signal, SyncToken token) {
  CutGmLogs();
  const Clock clock = clocks_.Release(pipe, core_.instructions());
  if (isa::InstructionsOf(*core_.plan().soc).cores_write_each_other) clocks_.HoldSignalled(clock);
  signalled_ = cores_.OnSignal(core_.index(), signal, token, clock, known_);
}

void PipeOrder::OnWaited(SyncToken token) { Learn(cores_.OnWaited(token, known_)); }

void PipeOrder::Learn(SharedKnowledge known) {
  CutGmLogs();
  known_ = std::move(known);
  if (const Clock* own = known_ != nullptr ? known_->Of(core_.index()) : nullptr) clocks_.Acquire(Pipe::kAll, *own);
}

void PipeOrder::OnReturn() {
  BeginAnew();
  CutGmLogs();
  if (isa::InstructionsOf(*core_.plan().soc).cores_write_each_other) ForgetCalls();  // Then the logs outlive the core.
}

// The pipe's own earlier work is not part of it, unless a barrier or an event has waited for that.
PipeOrder::Release PipeOrder::ReleaseBefore(Pipe pipe) {
  CutGmLogs();
  Clock clock = clocks_.KnownTo(pipe);
  clock[kIssueSlot] = core_.instructions();
  Knowledge own;
  own.Join(core_.index(), clock);
  return {known_, cores_.Share(std::move(own))};
}

void PipeOrder::Acquire(std::span<const Release> releases) {
  Knowledge joined = known_ != nullptr ? *known_ : Knowledge();
  for (const Release& release : releases) {
    for (const SharedKnowledge& part : release) {
      if (part != nullptr) joined.Join(*part);
    }
  }
  Learn(cores_.Share(std::move(joined)));
}

}  // namespace ascsim
