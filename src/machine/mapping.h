#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/global_memory.h"

namespace ascsim {

// Throws Error for this errno.
[[noreturn]] void FailToMap(size_t bytes, int error);

// Zeroed host pages at an aligned address, with address space on both sides that nothing can touch.
class Mapping {
 public:
  // Throws Error if the host refuses.
  Mapping(size_t bytes, size_t alignment, size_t guard_bytes);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }
  ByteRange with_guards() const { return reserved_; }

 private:
  ByteRange reserved_;
  uint8_t* data_;
  size_t size_;
};

}  // namespace ascsim
