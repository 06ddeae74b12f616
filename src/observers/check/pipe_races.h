// Races between the pipes of one core, and within a pipe.
#pragma once

#include <map>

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

  PipeRaces(Core& core, PipeOrder& order);

  void Check(const isa::Plan& plan, Time now);

  // For a write that is found out late: one through operator().
  void CheckOne(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);

  const std::vector<Zone*>& gm_zones() const { return gm_zones_; }
  void Compact(Track& track) { track.log.Compact(order_.Cuts(track.slot)); }

 private:
  template <typename Visit>
  void ForEachZone(const isa::Access& access, Visit&& visit);
  Zone& ZoneAt(uint64_t address, const isa::Access& access);

  void Compare(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp, Pipe pipe);
  void Remember(const isa::Access& access, const Stamp& stamp, Pipe pipe);
  void Examine(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp, Pipe pipe, const Track& track);

  Core& core_;
  PipeOrder& order_;
  const bool auto_sync_;
  Time last_vector_work_ = 0;
  std::map<uint64_t, Zone> zones_;  // By their ends. They do not overlap.
  std::vector<Zone*> gm_zones_;
  Zone nowhere_;
  std::array<Zone*, 64> recent_zones_;  // By a hash of the operand's owner.
};

}  // namespace ascsim::check
