// One core's side of the checks between cores: what it does to GM, and what it knows of the others.
#pragma once

#include <utility>

#include "machine/pipe_order.h"
#include "observers/check/scalar_cache.h"

namespace ascsim::check {

// What all cores of a launch share.
struct LaunchState {
  explicit LaunchState(Machine& machine, const PolledWords* polled = nullptr)
      : overwrites(machine.gm()), races(machine, overwrites, polled) {}

  Overwrites overwrites;
  CoreRaces races;
};

inline bool IsInAllocation(const isa::Access& access) {
  return access.allocation != nullptr && isa::Contains(access.reachable, access.extent);
}

class GmTraffic {
 public:
  GmTraffic(Core& core, LaunchState& launch, const PipeOrder& order)
      : core_(core), launch_(launch), order_(order), cache_(core, known_) {}

  ScalarCache& cache() { return cache_; }

  void OnAccess(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);
  // A scalar store's value is known only now.
  void After(const isa::Plan& plan) {
    if (overwritten_bits_) OnStored(plan.accesses[0], *std::exchange(overwritten_bits_, std::nullopt));
  }
  // Both of those for a GetValue or SetValue within an allocation, before it happens.
  void OnScalar(const isa::Access& access, const Stamp& stamp, const void* store) {
    if (store == nullptr) return cache_.OnLoad(access, stamp);
    launch_.overwrites.BeforeStoreOf(access, store, phase_);
    cache_.OnStore(access, stamp);
  }
  void OnWriteThroughReference(const PipeOrder::Reference& reference);
  void OnSignal(const isa::Plan& plan, const Signal& signal);
  void OnThreadFence() { threads_.fence = true; }
  void OnReturn() {
    cache_.OnReturn();
    HandIn(true);
  }

  // To follow each time that the core has told others something, or has learnt something of them.
  void HandIn(bool has_returned = false);

 private:
  void OnStored(const isa::Access& store, uint64_t old_bits);

  Core& core_;
  LaunchState& launch_;
  const PipeOrder& order_;
  std::optional<uint64_t> overwritten_bits_;
  SharedKnowledge known_;  // Since the last hand-in.
  ScalarCache cache_;
  uint64_t phase_ = 0;
  Time handed_in_ = 0;
  std::vector<SharedAccess> outgoing_;
  Outlook outlook_;
  ThreadHabits threads_;
};

}  // namespace ascsim::check
