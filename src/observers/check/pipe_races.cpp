#include "observers/check/pipe_races.h"

#include <algorithm>

#include "base/names.h"
#include "machine/core.h"
#include "machine/pointer_owner.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

using isa::AccessKind;

// Bytes that belong to no buffer are watched in pieces of this size.
constexpr uint64_t kOwnerlessZoneBytes = 4096;

bool IsWatched(const isa::Access& access) {
  if (access.space != Space::kGm) return access.space != Space::kScratch;
  return access.allocation != nullptr && isa::Contains(access.reachable, access.extent);
}

// On a vector core, the vendor's compiler adds the events to and from the scalar pipe.
bool CompilerOrders(Pipe from, Pipe to) { return from == Pipe::kScalar || to == Pipe::kScalar; }

std::string RaceFix(Pipe from, Pipe to) {
  if (from == to) return fmt::format("put PipeBarrier<PIPE_{}>() between them", Name(to));
  return fmt::format("set and wait for HardEvent::{}_{} between them", Name(from), Name(to));
}

}  // namespace

PipeRaces::PipeRaces(Core& core, PipeOrder& order, Overwrites& overwrites)
    : core_(core),
      order_(order),
      overwrites_(overwrites),
      auto_sync_(core.machine().config().auto_sync && core.identity().kind == CoreKind::kVector) {
  recent_zones_.fill(&nowhere_);
}

PipeRaces::Zone& PipeRaces::ZoneAt(uint64_t address, const isa::Access& access) {
  const auto next = zones_.upper_bound(address);
  if (next != zones_.end() && next->second.range.begin <= address) return next->second;
  ByteRange range = access.reachable;
  if (access.space != Space::kGm) {
    const Buffer* buffer = core_.buffers().Find(access.operand->owner);
    const uint64_t piece = address / kOwnerlessZoneBytes * kOwnerlessZoneBytes;
    range = buffer != nullptr && isa::Contains(buffer->range, {address, address + 1})
                ? buffer->range
                : ByteRange{piece, piece + kOwnerlessZoneBytes};
  }
  if (next != zones_.end()) range.end = std::min(range.end, next->second.range.begin);
  if (next != zones_.begin()) range.begin = std::max(range.begin, std::prev(next)->first);
  Zone& zone = zones_.emplace_hint(next, range.end, Zone{range, access.allocation, {}})->second;
  if (access.space == Space::kGm) gm_zones_.push_back(&zone);
  return zone;
}

inline PipeRaces::Zone*& PipeRaces::RecentZone(const isa::Access& access) {
  const uint64_t key = access.operand->owner + (reinterpret_cast<uintptr_t>(access.allocation) >> 6);
  return recent_zones_[key % recent_zones_.size()];
}

template <typename Visit>
inline void PipeRaces::ForEachZone(const isa::Access& access, Visit&& visit) {
  Zone*& recent = RecentZone(access);
  if (isa::Contains(recent->range, access.extent)) [[likely]] {
    return visit(*recent);
  }
  if (!IsWatched(access)) return;
  for (uint64_t address = access.extent.begin; address < access.extent.end; address = recent->range.end) {
    recent = &ZoneAt(address, access);
    visit(*recent);
  }
}

inline void PipeRaces::Compare(const isa::Access& access, Pipe pipe) {
  const bool by_pointer = access.operand->owner == kBehindPointer;
  if (by_pointer && auto_sync_) [[unlikely]] {
    order_.HeedVectorBarriers();
  }
  const Clock& known = order_.KnownTo(pipe);
  const bool pipe_orders_itself = pipe == Pipe::kScalar || (pipe == Pipe::kVector && auto_sync_ && !by_pointer);
  const size_t harmless_slot = pipe_orders_itself ? SlotOf(pipe) : kIssueSlot;
  ForEachZone(access, [&](const Zone& zone) {
    for (const Track& track : zone.tracks) {
      if (track.log.latest() <= known[track.slot] || track.slot == harmless_slot) continue;
      if (track.kind != access.kind || track.kind == AccessKind::kWrite) Search(access, track, known[track.slot]);
    }
  });
}

inline void PipeRaces::Remember(const isa::Access& access, const Stamp& stamp, Pipe pipe) {
  const bool is_load = pipe == Pipe::kScalar && access.kind == AccessKind::kRead;
  if (is_load && access.space != Space::kGm) return;  // Only another core can race with a later write to it.
  const auto slot = static_cast<uint8_t>(is_load ? kIssueSlot : SlotOf(pipe));
  ForEachZone(access, [&](Zone& zone) {
    auto track = zone.tracks.begin();
    while (track != zone.tracks.end() && (track->slot != slot || track->kind != access.kind)) ++track;
    if (track == zone.tracks.end()) [[unlikely]] {
      track = zone.tracks.insert(track, {slot, access.kind, {}});
    }
    if (track->log.Add(access, stamp, order_.Epoch(slot))) Compact(*track);
  });
}

// The commonest instruction in one pass: each operand lies in a zone whose other pipes the vector pipe has waited for.
// Returns false, having changed nothing, for any other.
inline bool PipeRaces::CheckPlainVectorWork(const isa::Plan& plan, const Stamp& stamp) {
  constexpr size_t kSlot = SlotOf(Pipe::kVector);
  std::array<Track*, 4> own;
  Track** next = own.data();
  const Clock& known = order_.KnownTo(Pipe::kVector);
  for (const isa::Access& access : plan.accesses) {
    Zone& zone = *RecentZone(access);
    if (next == own.end() || !isa::Contains(zone.range, access.extent) || access.operand->owner == kBehindPointer)
      return false;
    Track* found = nullptr;
    for (Track& track : zone.tracks) {
      if (track.slot != kSlot) {
        if (track.log.latest() > known[track.slot]) return false;
      } else if (track.kind == access.kind) {
        found = &track;
      }
    }
    if (found == nullptr) return false;
    *next++ = found;
  }
  next = own.data();
  for (const isa::Access& access : plan.accesses) {
    Track& track = **next++;
    if (track.log.Add(access, stamp, order_.Epoch(kSlot))) Compact(track);
  }
  return true;
}

[[gnu::noinline]] void PipeRaces::CheckInFull(const isa::Plan& plan, const Stamp& stamp) {
  for (const isa::Access& access : plan.accesses) Compare(access, plan.pipe);
  if (!hazards_.empty()) Resolve(plan, stamp, plan.pipe);
  for (const isa::Access& access : plan.accesses) Remember(access, stamp, plan.pipe);
}

void PipeRaces::Check(const isa::Plan& plan, const Stamp& stamp) {
  const bool on_vector_pipe = plan.pipe == Pipe::kVector;
  if (!on_vector_pipe || !auto_sync_ || !CheckPlainVectorWork(plan, stamp)) CheckInFull(plan, stamp);
  if (on_vector_pipe) last_vector_work_ = stamp.time;
}

ByteRange PipeRaces::SettledForScalar(const isa::Access& load) {
  const Zone& zone = *RecentZone(load);
  const Clock& known = order_.KnownTo(Pipe::kScalar);
  const bool settled = std::ranges::all_of(zone.tracks, [&](const Track& track) {
    return track.kind == AccessKind::kRead || track.slot == SlotOf(Pipe::kScalar) ||
           track.log.latest() <= known[track.slot];
  });
  return settled ? zone.range : ByteRange{};
}

void PipeRaces::CheckOne(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
  Compare(access, Pipe::kScalar);
  Resolve(plan, stamp, Pipe::kScalar);
  Remember(access, stamp, Pipe::kScalar);
}

void PipeRaces::Search(const isa::Access& access, const Track& track, Time known) {
  // The vector pipe keeps its own registers in order.
  if (access.space == Space::kResults && track.slot == SlotOf(core_.plan().pipe)) return;
  if (const auto conflict = track.log.Find(Patch(access), known)) hazards_.push_back({&access, &track, *conflict});
}

// The newest comes first, since the event that orders it often orders the older ones too.
void PipeRaces::Resolve(const isa::Plan& plan, const Stamp& stamp, Pipe pipe) {
  const auto rank = [](const Hazard& hazard) {
    return std::pair(hazard.conflict.record->stamp.time, hazard.track->kind != AccessKind::kRead);
  };
  std::optional<Time> last_time;
  while (!hazards_.empty()) {
    const auto newest = std::ranges::max_element(hazards_, {}, rank);
    const Time time = rank(*newest).first;
    if (time != last_time && time > order_.KnownTo(pipe)[newest->track->slot]) Judge(plan, stamp, pipe, *newest);
    last_time = time;
    hazards_.erase(newest);
  }
}

void PipeRaces::Judge(const isa::Plan& plan, const Stamp& stamp, Pipe pipe, const Hazard& hazard) {
  const isa::Access& access = *hazard.access;
  const Track& track = *hazard.track;
  const auto other_pipe = static_cast<Pipe>(track.slot);
  const bool by_pointer = access.operand->owner == kBehindPointer;
  if (auto_sync_ && !by_pointer && CompilerOrders(other_pipe, pipe)) return order_.Order(other_pipe, pipe, stamp.time);

  // The documents do not say how far apart vector instructions are safe, nor that a write can overtake a read there.
  const Stamp& other = hazard.conflict.record->stamp;
  const bool within_vector_pipe = pipe == Pipe::kVector && other_pipe == Pipe::kVector;
  // Nor do they say that two writes of the same values can do harm.
  const bool same_values = access.allocation != nullptr && access.kind == AccessKind::kWrite &&
                           track.kind == access.kind && pipe != Pipe::kScalar &&
                           !overwrites_.HasChanged(*access.allocation, access.extent);
  const bool certain = !within_vector_pipe || (other.time == last_vector_work_ && track.kind != AccessKind::kRead);
  const Severity severity = certain && !same_values ? Severity::kError : Severity::kWarning;
  core_.Report({Code::kPipeRace, severity, stamp.site, other.site}, [&](Diagnostic& found) {
    const std::string_view doing = track.kind == AccessKind::kRead ? "reading" : "writing";
    found.text = fmt::format("{} on {} {} {}, which {} on {} may still be {}", NameOf(stamp.opcode), Name(pipe),
                             Verb(access.kind), Describe(plan, access, hazard.conflict.bytes), NameOf(other.opcode),
                             Name(other_pipe), doing);
    if (same_values) found.text += " with the same values";
    found.notes.push_back({LineOf(other.site), fmt::format("{} {} them here", NameOf(other.opcode), Verb(track.kind))});
    NoteBuffer(core_, *access.operand, found);
    found.help = RaceFix(other_pipe, pipe);
    if (!core_.machine().config().auto_sync && (within_vector_pipe || CompilerOrders(other_pipe, pipe))) {
      found.help += "; with auto-sync off, the compiler does not";
    } else if (by_pointer && (within_vector_pipe || CompilerOrders(other_pipe, pipe))) {
      found.help += "; for calls that take pointers, the compiler does not";
    }
  });
  // Going on as if the fix were made gives one finding for one missing event.
  if (!within_vector_pipe) order_.Order(other_pipe, pipe, stamp.time);
}

}  // namespace ascsim::check
