#include "library/registers/timed.h"

#include <algorithm>

namespace ascsim::reg {

void NoteArithmetic(Opcode opcode, Value dst, DType source, const Site& site) {
  timing::Recorder& recorder = *timing::Recorder::Current();
  const float registers = dst.second != kNoSlot ? 2 : 1;
  const uint32_t lanes = 8 * kBytes / std::max({BitWidth(dst.type), BitWidth(source), 8U});
  recorder.NoteRegisterCall({.arithmetic = registers * recorder.costs().RateOf(opcode, source, dst.type).cycles,
                             .elements = opcode == Opcode::kMoveLanes ? 0 : registers * static_cast<float>(lanes)},
                            site);
}

void NoteAccess(bool stores, float cycles, std::optional<uint32_t> stride, const Site& site) {
  timing::Recorder& recorder = *timing::Recorder::Current();
  const auto crowding = static_cast<float>(stride ? timing::CrowdingOf(recorder.costs().banks, *stride) : 1);
  // Only one port writes, but a load that holds both takes a whole cycle too.
  const auto ports = static_cast<float>(recorder.costs().banks.ports);
  recorder.NoteRegisterCall(
      {.loads = stores ? 0 : cycles * (cycles > 1 ? ports : 1), .stores = stores ? cycles : 0, .stall = crowding - 1},
      site);
}

}  // namespace ascsim::reg
