#include "machine/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/align.h"
#include "base/fail.h"

namespace ascsim {

Mapping::Mapping(size_t bytes, size_t alignment, size_t guard_bytes) : size_(RoundUp(bytes, getpagesize())) {
  const size_t guard = RoundUp(guard_bytes, getpagesize());
  const size_t generous = size_ + 2 * guard + alignment;
  void* start = mmap(nullptr, generous, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) Fail("cannot map {} bytes of simulated memory: {}", bytes, std::strerror(errno));
  const auto begin = reinterpret_cast<uintptr_t>(start);
  const uintptr_t data = RoundUp(begin + guard, alignment);
  data_ = reinterpret_cast<uint8_t*>(data);
  reserved_ = {data - guard, data + size_ + guard};
  munmap(start, reserved_.begin - begin);
  munmap(reinterpret_cast<void*>(reserved_.end), begin + generous - reserved_.end);
  if (mprotect(data_, size_, PROT_READ | PROT_WRITE) != 0) {
    const int cause = errno;
    munmap(reinterpret_cast<void*>(reserved_.begin), reserved_.size());
    Fail("cannot map {} bytes of simulated memory: {}", bytes, std::strerror(cause));
  }
}

Mapping::~Mapping() { munmap(reinterpret_cast<void*>(reserved_.begin), reserved_.size()); }

}  // namespace ascsim
