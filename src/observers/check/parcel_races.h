// Writes into another core's local memory: their races with that core, and with each other.
#pragma once

#include <deque>
#include <list>

#include "machine/parcels.h"
#include "machine/pipe_order.h"

namespace ascsim {
class Machine;
}

namespace ascsim::check {

struct SentWrite {
  uint32_t sender;
  Space space;
  Pipe pipe;
  Stamp stamp;
  SharedKnowledge known;              // To the sender, as it writes.
  std::vector<StridedSet> footprint;  // Offsets.
};
using SharedWrite = std::shared_ptr<const SentWrite>;

// What a core has done to the memory that others can write. Zones are by their ends.
struct ReceiverHistory {
  uintptr_t base = 0;
  std::map<uint64_t, PipeOrder::Zone> zones;
};

// The writes that have not arrived. All cores share it.
class WritesInFlight {
 public:
  void Add(uint32_t block, uint32_t receiver, SharedWrite write);
  void Remove(uint32_t block, uint32_t receiver, const SharedWrite& write);
  void OnReturn(const Core& core, ReceiverHistory history);

  // A write that its receiver never waited for races with all that the sender did not know of.
  void ReportRaces(Machine& machine) const;

 private:
  struct Block {
    std::map<uint32_t, std::list<SharedWrite>> writes;  // These two are by the receiver's index.
    std::map<uint32_t, ReceiverHistory> histories;
  };

  std::mutex mutex_;
  std::map<uint32_t, Block> blocks_;
};

// One core's side.
class ParcelRaces {
 public:
  ParcelRaces(Core& core, const PipeOrder& order, WritesInFlight& in_flight)
      : core_(core), order_(order), in_flight_(in_flight) {}

  void OnSend(const isa::Plan& plan, Parcel& parcel);
  void OnArrival(const Parcel& parcel, bool changes_bytes);

  // Whether a write has arrived by a signal that does not wait for it, because that came from another pipe.
  bool has_unfinished() const { return !unfinished_.empty(); }
  void OnAccesses(const isa::Plan& plan);

  void OnReturn();

 private:
  bool IsFinished(const SentWrite& write) const;
  void CompareWithOtherSender(const SentWrite& write, bool changes_bytes);

  Core& core_;
  const PipeOrder& order_;
  WritesInFlight& in_flight_;
  std::deque<SharedWrite> latest_;
  std::deque<SharedWrite> unfinished_;
};

}  // namespace ascsim::check
