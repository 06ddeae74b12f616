// Races between the pipes of one core, and within a pipe.
#pragma once

#include <map>

#include "observers/check/overwrites.h"
#include "observers/check/pipe_order.h"

namespace ascsim::check {

class PipeRaces {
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

  PipeRaces(Core& core, PipeOrder& order, Overwrites& overwrites);

  void Check(const isa::Plan& plan, const Stamp& stamp);

  // For a write that is found out late: one through operator().
  void CheckOne(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);

  // Local bytes around a checked load, all writes to which the scalar pipe has waited for. It may be none.
  ByteRange SettledForScalar(const isa::Access& load);

  const std::vector<Zone*>& gm_zones() const { return gm_zones_; }
  void Compact(Track& track) { track.log.Compact(order_.Cuts(track.slot)); }

 private:
  // An access of the present instruction, and an earlier one that nothing orders before it.
  struct Hazard {
    const isa::Access* access;
    const Track* track;
    Conflict conflict;
  };

  Zone*& RecentZone(const isa::Access& access);
  template <typename Visit>
  void ForEachZone(const isa::Access& access, Visit&& visit);
  Zone& ZoneAt(uint64_t address, const isa::Access& access);

  bool CheckPlainVectorWork(const isa::Plan& plan, const Stamp& stamp);
  void CheckInFull(const isa::Plan& plan, const Stamp& stamp);
  void Compare(const isa::Access& access, Pipe pipe);
  void Remember(const isa::Access& access, const Stamp& stamp, Pipe pipe);
  void Search(const isa::Access& access, const Track& track, Time known);
  void Resolve(const isa::Plan& plan, const Stamp& stamp, Pipe pipe);
  void Judge(const isa::Plan& plan, const Stamp& stamp, Pipe pipe, const Hazard& hazard);

  Core& core_;
  PipeOrder& order_;
  Overwrites& overwrites_;
  const bool auto_sync_;
  Time last_vector_work_ = 0;
  std::map<uint64_t, Zone> zones_;  // By their ends. They do not overlap.
  std::vector<Zone*> gm_zones_;
  std::vector<Hazard> hazards_;
  Zone nowhere_;
  std::array<Zone*, 64> recent_zones_;  // By a hash of the operand's owner.
};

}  // namespace ascsim::check
