// Barriers and signals between vector cores that the device builds by polling GM.
#pragma once

#include "basic/tensor.h"

namespace ascsim::facade {

// Each takes the start of its areas in GM and in UB. `cores` is 0 for all.
void MeetThroughGm(const Operand& gm, const Operand& ub, int32_t cores, Site site);
void SignalThroughGm(const Operand& gm, const Operand& ub, int64_t slot, Site site);
void AwaitThroughGm(const Operand& gm, const Operand& ub, int64_t slot, Site site);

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

}  // namespace AscendC
