// Barriers and signals between vector cores that the device builds by polling GM.
#pragma once

#include "basic/tensor.h"

namespace ascsim::facade {

// Each takes the start of its areas in GM and in UB. `cores` is 0 for all.
void MeetThroughGm(const Operand& gm, const Operand& ub, int32_t cores, Site site);
void SignalThroughGm(const Operand& gm, const Operand& ub, int64_t slot, Site site);
void AwaitThroughGm(const Operand& gm, const Operand& ub, int64_t slot, Site site);

// The address in GM only names the signal.
void RaiseSignal(uintptr_t name, Site site);
void AwaitSignal(uintptr_t name, Site site);

// Blocks take turns in the order of their indices, round after round.
void BeginTurns();
void AwaitTurn(const Operand& gm, Site site);
void PassTurn(const Operand& gm, Site site);

inline int64_t SignalSlot(bool one_per_block, int32_t core, int32_t event) {
  return int64_t{ThisCore().blocks} * (one_per_block ? 1 : 2) * event + core;
}

}  // namespace ascsim::facade

namespace AscendC {

// Both areas hold a block for each core, and the one in GM starts as zeros.
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t cores = 0, ASCSIM_SITE) {
  ascsim::facade::MeetThroughGm(gm.operand(), ub.operand(), cores, site);
}

// `core` is the one that signals, in both calls.
template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t core, int32_t event, ASCSIM_SITE) {
  ascsim::facade::SignalThroughGm(gm.operand(), ub.operand(), ascsim::facade::SignalSlot(isAIVOnly, core, event), site);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t core, int32_t event, ASCSIM_SITE) {
  ascsim::facade::AwaitThroughGm(gm.operand(), ub.operand(), ascsim::facade::SignalSlot(isAIVOnly, core, event), site);
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&) {
  ascsim::facade::BeginTurns();
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>&, ASCSIM_SITE) {
  ascsim::facade::AwaitTurn(gm.operand(), site);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>&, ASCSIM_SITE) {
  ascsim::facade::PassTurn(gm.operand(), site);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// Each core that waits goes on when all of another group have arrived.
template <PipeMode mode>
class GroupBarrier {
 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arrivals, uint32_t waiters)
      : workspace_(reinterpret_cast<uintptr_t>(workspace)), arrivals_(arrivals), waiters_(waiters) {}

  void Arrive(uint32_t index, ASCSIM_SITE) {
    if (index >= arrivals_) ascsim::FailBadArgument("GroupBarrier: the index is outside the group that arrives", site);
    for (uint32_t i = 0; i < waiters_; ++i) ascsim::facade::RaiseSignal(SignalOf(index, i), site);
  }

  void Wait(uint32_t index, ASCSIM_SITE) {
    if (index >= waiters_) ascsim::FailBadArgument("GroupBarrier: the index is outside the group that waits", site);
    for (uint32_t i = 0; i < arrivals_; ++i) ascsim::facade::AwaitSignal(SignalOf(i, index), site);
  }

  uint64_t GetWorkspaceLen() const { return uint64_t{512} * (arrivals_ > waiters_ ? arrivals_ : waiters_); }

 private:
  uintptr_t SignalOf(uintptr_t arrival, uintptr_t waiter) const { return workspace_ + arrival * waiters_ + waiter; }

  uintptr_t workspace_;
  uint32_t arrivals_;
  uint32_t waiters_;
};

}  // namespace AscendC
