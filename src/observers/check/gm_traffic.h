// One core's side of the checks between cores: what it does to GM, and what it knows of the others.
#pragma once

#include "observers/check/pipe_races.h"
#include "observers/check/scalar_cache.h"

namespace ascsim::check {

// What all cores of a launch share.
struct LaunchState {
  explicit LaunchState(Machine& machine) : overwrites(machine.gm()), races(machine, overwrites) {}

  Overwrites overwrites;
  CoreOrder order;
  CoreRaces races;
};

class GmTraffic {
 public:
  GmTraffic(Core& core, LaunchState& launch, PipeOrder& order, PipeRaces& logs)
      : core_(core), launch_(launch), order_(order), logs_(logs), cache_(core, known_) {}

  void OnAccess(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);
  // Follows OnAccess for a scalar store, whose value is known only now. `old_bits` are the bytes that were there.
  void OnStored(const isa::Access& store, uint64_t old_bits);
  void OnFlush(const ScalarInstruction& flush);
  void OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token);
  void OnWaited(SyncToken token);
  void OnReturn() { HandIn(); }

 private:
  void WatchForPolling(const isa::Access& access, const Stamp& stamp);
  void HandIn();

  Core& core_;
  LaunchState& launch_;
  PipeOrder& order_;
  PipeRaces& logs_;
  SharedKnowledge known_;
  ScalarCache cache_;
  uint64_t phase_ = 0;
  Time handed_in_ = 0;
  std::vector<SharedAccess> outgoing_;

  // The last access to GM, if it was a read.
  uintptr_t read_address_ = 0;
  Stamp read_{};
  bool flushed_since_read_ = false;
  Site suspected_poll_;
};

}  // namespace ascsim::check
