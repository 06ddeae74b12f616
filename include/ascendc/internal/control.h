// The vendor's internal calls for events, barriers and control registers.
#pragma once

#include "basic/registers.h"
#include "basic/scalar.h"
#include "basic/sync.h"
#include "internal/tensors.h"

namespace AscendC {

template <HardEvent event>
void SetFlagImpl(int32_t id, ASCSIM_SITE) {
  SetFlag<event>(id, site);
}
inline void WaitFlagImpl(HardEvent event, int32_t id, ASCSIM_SITE) {
  ascsim::WaitEvent(ascsim::facade::EventOf(event), id, site);
}

template <uint8_t modeId, pipe_t pipe>
void NotifyEventImpl(uint16_t id, ASCSIM_SITE) {
  CrossCoreSetFlag<modeId, pipe>(id, site);
}
template <uint8_t modeId, pipe_t pipe>
void WaitEventImpl(uint16_t id, ASCSIM_SITE) {
  CrossCoreWaitFlag<modeId, pipe>(id, site);
}

template <pipe_t pipe>
void PipeBarrierImpl(ASCSIM_SITE) {
  PipeBarrier<pipe>(site);
}
template <bool isAIVOnly = true>
void SyncAllImpl(ASCSIM_SITE) {
  SyncAll<isAIVOnly>(site);
}

template <typename T, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_ALL>
void DcciGMImpl(T* address, ASCSIM_SITE) {
  DataCacheCleanAndInvalid<T, lines, memory>(ASCSIM_AT(GM, address), site);
}

template <typename T, MaskMode mode>
void SetVectorMaskImpl(uint64_t high, uint64_t low, ASCSIM_SITE) {
  SetVectorMask<T, mode>(high, low, site);
}
template <typename T, MaskMode mode>
void SetVectorMaskImpl(int32_t count, ASCSIM_SITE) {
  SetVectorMask<T, mode>(count, site);
}
inline void ResetMaskImpl(ASCSIM_SITE) { ResetMask(site); }
inline void SetMaskCountImpl(ASCSIM_SITE) { SetMaskCount(site); }
inline void SetMaskNormImpl(ASCSIM_SITE) { SetMaskNorm(site); }

#define ASCSIM_ATOMIC(Name)      \
  template <typename T>          \
  void Name##Impl(ASCSIM_SITE) { \
    Name<T>(site);               \
  }
ASCSIM_ATOMIC(SetAtomicType)
ASCSIM_ATOMIC(SetAtomicAdd)
ASCSIM_ATOMIC(SetAtomicMax)
ASCSIM_ATOMIC(SetAtomicMin)
#undef ASCSIM_ATOMIC
inline void SetAtomicNoneImpl(ASCSIM_SITE) { SetAtomicNone(site); }

}  // namespace AscendC
