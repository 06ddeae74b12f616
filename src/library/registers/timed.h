// What each register call tells timing, which sees no steps of it.
#pragma once

#include "library/registers/unit.h"
#include "observers/timing/recorder.h"

namespace ascsim::reg {

[[gnu::cold]] void NoteArithmetic(Opcode opcode, Value dst, DType source, const Site& site);
// With a `stride`, the call takes single blocks that many apart.
[[gnu::cold]] void NoteAccess(bool stores, float cycles, std::optional<uint32_t> stride, const Site& site);

// Each call makes the first test anyway.
inline bool IsTimed() { return Unit::Running() == nullptr && timing::Recorder::Current() != nullptr; }

inline void TimeArithmetic(Opcode opcode, Value dst, DType source, const Site& site) {
  if (IsTimed()) [[unlikely]] {
    NoteArithmetic(opcode, dst, source, site);
  }
}

inline void TimeMove(Value dst, const Site& site) { TimeArithmetic(Opcode::kMoveLanes, dst, dst.type, site); }

inline void TimeLoad(const Site& site, float cycles = 1, std::optional<uint32_t> stride = std::nullopt) {
  if (IsTimed()) [[unlikely]] {
    NoteAccess(false, cycles, stride, site);
  }
}

inline void TimeStore(const Site& site, float cycles = 1, std::optional<uint32_t> stride = std::nullopt) {
  if (IsTimed()) [[unlikely]] {
    NoteAccess(true, cycles, stride, site);
  }
}

// What follows starts when all before has ended.
inline void TimeDrain() {
  if (IsTimed()) timing::Recorder::Current()->EndVectorFunction();
}

}  // namespace ascsim::reg
