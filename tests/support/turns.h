// It is a template, since the tests of each chip compile their own facade.
#pragma once

#include "machine/core.h"
#include "support/kernel.h"

namespace ascsim::test {

// Inside a launch: runs the kernel on those bytes several times, each from the same start.
template <typename Kernel>
void RunInTurns(const Gm<uint8_t>& memory, const Kernel& kernel, int turns) {
  const auto all = Load(memory);
  const isa::Registers registers = Core::Current().registers();
  for (int turn = 1; turn < turns; ++turn) {
    kernel(all);
    AscendC::PipeBarrier<PIPE_ALL>();
    Core::Current().registers() = registers;
    AscendC::DataCopyPad(all, memory.tensor(), AscendC::DataCopyExtParams(1, memory.buffer().size(), 0, 0, 0), {});
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  kernel(all);
  Store(memory, all);
  AscendC::InitSocState();
}

}  // namespace ascsim::test
