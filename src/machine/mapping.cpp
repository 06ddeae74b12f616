#include "machine/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "base/align.h"
#include "base/fail.h"
#include "base/limits.h"

namespace ascsim {
namespace {

void* Reserve(uintptr_t hint, size_t bytes) {
  return mmap(reinterpret_cast<void*>(hint), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

// These two reserve `bytes`, of which the one at `offset` is aligned. They return the first address, or 0.

uintptr_t ReserveAndTrim(size_t bytes, size_t offset, size_t alignment) {
  void* start = Reserve(0, bytes + alignment);
  if (start == MAP_FAILED) return 0;
  const auto first = reinterpret_cast<uintptr_t>(start);
  const uintptr_t begin = RoundUp(first + offset, alignment) - offset;
  munmap(start, begin - first);
  munmap(reinterpret_cast<void*>(begin + bytes), first + alignment - begin);
  return begin;
}

// It needs no spare address space, which a limit may not leave.
uintptr_t ReserveAtFreeAddress(size_t bytes, size_t offset, size_t alignment) {
  constexpr int kMostTries = 4096;
  uintptr_t hint = 0;
  for (int i = 0; i < kMostTries; ++i) {
    void* start = Reserve(hint, bytes);
    if (start == MAP_FAILED) return 0;
    const auto begin = reinterpret_cast<uintptr_t>(start);
    if ((begin + offset) % alignment == 0) return begin;
    munmap(start, bytes);
    hint = (hint == 0 ? RoundUp(begin + offset, alignment) - offset : hint) - alignment;
  }
  errno = ENOMEM;
  return 0;
}

}  // namespace

void FailToMap(size_t bytes, int error) {
  Fail("cannot map {} bytes of simulated memory: {}", bytes, DescribeFailure(error, Resource::kMemory));
}

Mapping::Mapping(size_t bytes, size_t alignment, size_t guard_bytes) : size_(RoundUp(bytes, getpagesize())) {
  const size_t guard = RoundUp(guard_bytes, getpagesize());
  const size_t total = size_ + 2 * guard;
  uintptr_t begin = ReserveAndTrim(total, guard, alignment);
  if (begin == 0) begin = ReserveAtFreeAddress(total, guard, alignment);
  if (begin == 0) FailToMap(bytes, errno);
  data_ = reinterpret_cast<uint8_t*>(begin + guard);
  reserved_ = {begin, begin + total};
  if (mprotect(data_, size_, PROT_READ | PROT_WRITE) != 0) {
    const int cause = errno;
    munmap(reinterpret_cast<void*>(reserved_.begin), reserved_.size());
    FailToMap(bytes, cause);
  }
}

Mapping::~Mapping() { munmap(reinterpret_cast<void*>(reserved_.begin), reserved_.size()); }

}  // namespace ascsim
