// The order of one core's work: what its events, barriers and waits give, and what auto-sync adds to that.
//
// Auto-sync puts an event before each call that needs one, so the order rests on a log of the accesses. The core brings
// it up to date before its observers hear of an instruction.
#pragma once

#include <cstring>
#include <map>

#include "machine/core_order.h"

namespace ascsim {

class Core;

// The first eight of these bytes, or all if they are fewer.
inline uint64_t BitsAt(ByteRange bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(bytes.begin), std::min<uint64_t>(bytes.size(), sizeof(bits)));
  return bits;
}

class PipeOrder {
 public:
  // The accesses of one kind by one slot of the clock.
  struct Track {
    uint8_t slot;
    isa::AccessKind kind;
    AccessLog log;
  };

  // A GM allocation, or a piece of local memory: as a rule, one buffer. In a well-ordered kernel, each track's latest
  // time is enough to clear an access.
  struct Zone {
    ByteRange range;
    GmAllocation* allocation = nullptr;
    std::vector<Track> tracks;
  };

  // An event that the vendor's compiler sets and waits for just before an instruction. The compiler's barriers between
  // vector instructions are not listed: with auto-sync, each of those follows the last.
  struct InsertedEvent {
    Pipe from;
    Pipe to;
    Time before;
  };

  // An access, and an earlier one that nothing orders before it. Unless both are on the vector pipe, the order goes on
  // as if the missing event were there, so that one missing event gives one hazard.
  struct Hazard {
    const isa::Access* access;
    Stamp stamp;
    Pipe pipe;
    isa::AccessKind earlier_kind;
    Stamp earlier;
    Pipe earlier_pipe;
    ByteRange bytes;
    bool follows_last_vector_work;  // No vector instruction came after the earlier one.
  };

  // What operator() has handed out. Only the next instruction shows whether the kernel wrote through it.
  struct Reference {
    Operand operand;
    isa::Access access;
    Stamp stamp;
    uint64_t old_bits;
    bool is_open;  // The kernel may still write through it.
  };

  // What the present instruction, or the kernel's return, has brought to light. Most bring nothing.
  struct Outcome {
    std::vector<InsertedEvent> events;
    std::vector<Hazard> hazards;
    std::optional<Site> unpaired_flag;   // A set finds its flag up, or a wait finds it down. This is its last set.
    std::optional<Reference> reference;  // Of the instruction before. Its access is a write if its bytes have changed.
  };

  // What another core learns when it sees a write of this one: of other cores, and of this one.
  using Release = std::array<SharedKnowledge, 2>;

  PipeOrder(Core& core, CoreOrder& cores);

  // For observers.

  const Outcome* outcome() const { return has_outcome_ ? &outcome_ : nullptr; }
  const PipeClocks& clocks() const { return clocks_; }
  const SharedKnowledge& known() const { return known_; }  // Of other cores.
  CoreOrder& cores() const { return cores_; }

  // After a signal that was the last of its meeting, what all its senders have signalled; after any other, null.
  const SharedKnowledge& signalled() const { return signalled_; }

  // No record in them spans a signal, a wait or a release.
  const std::vector<Zone*>& gm_zones() const { return gm_zones_; }

  const std::map<uint64_t, Zone>& zones() const { return zones_; }

  // Local bytes around a load just made, all writes to which the scalar pipe has waited for. It may be none.
  ByteRange SettledForScalar(const isa::Access& load) const;

  // Whether the vendor's compiler adds such an event, for a call on a vector core that takes tensors.
  static bool CompilerOrders(Pipe from, Pipe to) { return from == Pipe::kScalar || to == Pipe::kScalar; }

  // For the core.

  void Follow(const isa::Plan& plan, Time now);
  // These follow routine work. They return false for work that needs Follow, and have then noted nothing.
  bool FollowRoutine(const ControlInstruction& event, Time now);
  bool FollowRoutine(const isa::CachedCall& call, const VectorInstruction& vector, Time now);

  // Where scalar accesses like this one are routine until an instruction of another kind, and the track that logs them.
  std::pair<ByteRange, Track*> RoutineBytes(const isa::Access& scalar);
  void FollowRoutine(Track& track, ByteRange scalar, const Stamp& stamp) {
    if (track.log.AddScalar(scalar, stamp, clocks_.Epoch(track.slot))) Compact(track);
  }

  bool has_reference() const { return reference_.has_value(); }
  void ForgetCalls();  // Before the cached calls are destroyed.
  void OnSignal(Pipe pipe, const Signal& signal, SyncToken token);
  void OnWaited(SyncToken token);
  void OnReturn();

  // The present instruction is operator(), and its bytes are those that the kernel will see.
  void OpenReference(const isa::Plan& plan);
  // The kernel has gone on to another call, so any later change of the bytes is another core's.
  void CloseReference();

  // For a model of polls, which order cores with no instruction that says so.

  // What is complete when a write on this pipe starts.
  Release ReleaseBefore(Pipe pipe);
  void Acquire(std::span<const Release> releases);

 private:
  // A hazard that an event for a later one may yet remove.
  struct Candidate {
    const isa::Access* access;
    const Track* track;
    Conflict conflict;
  };

  static size_t RecentIndex(const isa::Access& access);
  template <typename Visit>
  void ForEachZone(const isa::Access& access, Visit&& visit);
  Zone& ZoneAt(uint64_t address, uint64_t owner, GmAllocation* allocation);
  void Compact(Track& track) { track.log.Compact(clocks_.Cuts(track.slot)); }

  Outcome& NewOutcome() {
    has_outcome_ = true;
    return outcome_;
  }
  void BeginAnew();
  void FollowControl(const isa::Plan& plan, Time now);
  size_t HarmlessSlot(const isa::Access& access, Pipe pipe) const;
  Zone* OnlyZoneOf(const isa::Access& access);
  bool IsClear(Zone& zone, const isa::Access& access, Pipe pipe, size_t slot, Track*& own) const;
  void FollowInFull(std::span<const isa::Access> accesses, const Stamp& stamp, Pipe pipe);
  void Compare(const isa::Access& access, Pipe pipe);
  void Remember(const isa::Access& access, const Stamp& stamp, Pipe pipe);
  void Search(const isa::Access& access, const Track& track, Time known);
  void Resolve(const Stamp& stamp, Pipe pipe);
  void Decide(const Stamp& stamp, Pipe pipe, const Candidate& candidate);
  void CutGmLogs();
  void Learn(SharedKnowledge known);

  Core& core_;
  const bool auto_sync_;
  const bool vector_pipe_keeps_order_;
  bool has_outcome_ = false;
  std::optional<Reference> reference_;
  Time last_vector_work_ = 0;
  PipeClocks clocks_;
  std::array<Zone*, 64> recent_zones_;  // By a hash of the operand's owner.
  std::map<uint64_t, Zone> zones_;      // By their ends. They do not overlap.
  std::vector<Zone*> gm_zones_;
  Zone nowhere_;
  std::vector<Candidate> candidates_;
  Outcome outcome_;

  CoreOrder& cores_;
  SharedKnowledge known_;
  SharedKnowledge signalled_;
  Time gm_cut_ = 0;
};

}  // namespace ascsim
