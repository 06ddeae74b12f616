// The host threads that cores run on.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "ascsim/kernel/types.h"
#include "machine/mapping.h"

namespace ascsim {

// The local memories of one worker. Each is mapped when it is first used, at a multiple of 4 GiB.
class LocalMemories {
 public:
  // The address of a memory, filled with poison.
  uintptr_t Poisoned(Space space, uint32_t bytes);

 private:
  std::array<std::unique_ptr<Mapping>, kSpaceCount> mappings_;
};

// Runs `job` on an idle worker thread, or on a new one. Workers and their memories are kept for later launches.
// `done` follows the job on the same thread, once the worker counts as idle again. Throws Error if the host refuses a
// new thread.
void RunOnWorker(std::function<void(LocalMemories&)> job, std::function<void()> done);

struct WorkersStack {
  void* begin = nullptr;
  size_t bytes = 0;
};

// That of the calling thread, and empty unless this is a worker.
__attribute__((tls_model("initial-exec"))) extern constinit thread_local WorkersStack workers_stack;

inline bool IsOnWorkersStack(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(workers_stack.begin) < workers_stack.bytes;
}

}  // namespace ascsim
