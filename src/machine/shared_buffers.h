// The small memory that the cores of a block share, and reach only through pointers.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "ascsim/global_memory.h"

namespace ascsim {

class Core;

// Those of a launch. All cores call it at once.
class SharedBuffers {
 public:
  // The first call makes them.
  ByteRange Of(const Core& core);

  // Whether the address is in one, or in the gap beside one.
  bool IsNear(uintptr_t address) const {
    const uintptr_t begin = begin_.load(std::memory_order_acquire);
    return begin != 0 && address - begin < bytes_;
  }

 private:
  std::once_flag made_;
  std::unique_ptr<uint8_t[]> memory_;
  uint64_t bytes_ = 0;
  std::atomic<uintptr_t> begin_ = 0;
};

}  // namespace ascsim
