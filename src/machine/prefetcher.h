// Has the host fetch the next tiles of GM while a core works on this one, as the device's copy engines would.
// It changes nothing but the time.
#pragma once

#include <array>

#include "isa/plan.h"

namespace ascsim {

class Prefetcher {
 public:
  // For each copy from GM. It expects the next one of that allocation at the same distance again.
  void OnCopy(const isa::Access& access);

  // Before work on so many bytes, which is how long the fetches have.
  void BeforeWork(uint64_t bytes) {
    if (bytes >= kLeastWork && pending_ != 0) Fetch(bytes);
  }

 private:
  static constexpr uint64_t kLeastWork = 1024;

  struct Stream {
    const GmAllocation* allocation = nullptr;
    uintptr_t last = 0;  // The address of its last copy.
    ByteRange rest;      // Of the run that is being fetched.
    uint64_t run_bytes = 0;
    isa::Axis runs{};  // Those that follow it.
  };

  void Fetch(uint64_t work_bytes);

  std::array<Stream, 8> streams_;
  uint32_t pending_ = 0;  // A bit for each stream.
  uint32_t next_free_ = 0;
};

}  // namespace ascsim
