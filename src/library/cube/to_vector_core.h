#pragma once

#include <utility>

#include "machine/core.h"

namespace ascsim::facade {

// The cube core has one stand-in for the UBs of both its vector cores. A barrier keeps a write to one of them from
// looking like a race with a write to the other.
inline void IssueForVectorCore(const Instruction& instruction, Pipe pipe, uint32_t vector_core) {
  struct LastReceivers {
    std::array<uint32_t, kPipeCount> by_pipe{};
  };
  Core& core = Core::Current();
  if (std::exchange(core.State<LastReceivers>().by_pipe[static_cast<size_t>(pipe)], vector_core) != vector_core)
    IssueControl(Opcode::kPipeBarrier, instruction.site, 0, 0, pipe);
  core.IssueToVectorCore(instruction, vector_core);
}

}  // namespace ascsim::facade
