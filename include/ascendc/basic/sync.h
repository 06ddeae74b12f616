// Events and barriers, inside a core and between cores.
#pragma once

#include "basic/tensor.h"

namespace ascsim::facade {

constexpr uint8_t EventCode(pipe_t from, pipe_t to) { return from << 3 | to; }

}  // namespace ascsim::facade

namespace AscendC {

#define ASCSIM_EVENT(from, to) from##_##to = ascsim::facade::EventCode(PIPE_##from, PIPE_##to)
#define ASCSIM_EVENT_PAIR(a, b) ASCSIM_EVENT(a, b), ASCSIM_EVENT(b, a)
enum class HardEvent : uint8_t {
  ASCSIM_EVENT_PAIR(MTE2, MTE1),
  ASCSIM_EVENT_PAIR(MTE1, M),
  ASCSIM_EVENT_PAIR(MTE2, V),
  ASCSIM_EVENT_PAIR(MTE3, V),
  ASCSIM_EVENT_PAIR(M, V),
  ASCSIM_EVENT_PAIR(MTE3, MTE1),
  ASCSIM_EVENT_PAIR(MTE1, V),
  ASCSIM_EVENT_PAIR(MTE2, M),
  ASCSIM_EVENT_PAIR(M, FIX),
  ASCSIM_EVENT_PAIR(MTE3, MTE2),
  ASCSIM_EVENT_PAIR(S, V),
  ASCSIM_EVENT_PAIR(S, MTE2),
  ASCSIM_EVENT_PAIR(S, MTE3),
  ASCSIM_EVENT_PAIR(MTE2, FIX),
  ASCSIM_EVENT_PAIR(MTE1, FIX),
  ASCSIM_EVENT(FIX, S),
  ASCSIM_EVENT(M, S),
  ASCSIM_EVENT(FIX, MTE3),
  ASCSIM_EVENT(V, V),
  ASCSIM_EVENT(FIX, FIX),
  MAX = 63,
};
#undef ASCSIM_EVENT_PAIR
#undef ASCSIM_EVENT

using TEventID = int8_t;

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

}  // namespace AscendC

namespace ascsim::facade {

constexpr Event EventOf(AscendC::HardEvent event) {
  return {static_cast<Pipe>(static_cast<uint8_t>(event) >> 3), static_cast<Pipe>(static_cast<uint8_t>(event) & 7)};
}

}  // namespace ascsim::facade

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t id, ASCSIM_SITE) {
  ascsim::SetEvent(ascsim::facade::EventOf(event), id, site);
}

template <HardEvent event>
void WaitFlag(int32_t id, ASCSIM_SITE) {
  ascsim::WaitEvent(ascsim::facade::EventOf(event), id, site);
}

template <pipe_t pipe>
void PipeBarrier(ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kPipeBarrier, site, 0, 0, static_cast<ascsim::Pipe>(pipe));
}

template <MemDsbT memory>
void DataSyncBarrier(ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kDataBarrier, site, static_cast<uint64_t>(memory));
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id, ASCSIM_SITE) { ascsim::SetEvent(kEvent, id, site); }
  void WaitFlag(TEventID id, ASCSIM_SITE) { ascsim::WaitEvent(kEvent, id, site); }

 private:
  static constexpr ascsim::Event kEvent = {static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)};
};

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kCrossCoreSet, site, id, modeId, static_cast<ascsim::Pipe>(pipe));
}

// On A2 the template arguments have no effect.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kCrossCoreWait, site, id, modeId, static_cast<ascsim::Pipe>(pipe));
}

// Older names for the flags between a block's cube core and its vector cores.
template <pipe_t pipe>
void NotifyEvent(uint16_t id, ASCSIM_SITE) {
  CrossCoreSetFlag<2, pipe>(id, site);
}
template <pipe_t pipe = PIPE_S>
void WaitEvent(uint16_t id, ASCSIM_SITE) {
  CrossCoreWaitFlag(id, site);
}

template <bool isAIVOnly = true>
void SyncAll(ASCSIM_SITE) {
  PipeBarrier<PIPE_ALL>(site);
  ascsim::IssueControl(ascsim::Opcode::kSyncAll, site, 0, isAIVOnly ? 0 : 1);
}

}  // namespace AscendC
