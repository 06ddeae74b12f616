#pragma once

#include <malloc.h>

#include <cstdint>

namespace ascsim::test {

// What malloc has handed out. It is 0 where a sanitizer has replaced the heap.
inline int64_t HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

}  // namespace ascsim::test
