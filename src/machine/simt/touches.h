// Which thread has last touched each element of GM and UB, during one SIMT call.
#pragma once

#include <cstring>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/align.h"
#include "machine/observer.h"

namespace ascsim::simt {

enum class Use : uint8_t { kLoad, kPoll, kStore, kVolatileStore, kAtomic, kSwap };

constexpr bool Loads(Use use) { return use <= Use::kPoll; }
constexpr bool Stores(Use use) { return use == Use::kStore || use == Use::kVolatileStore; }

struct Touch {
  uint32_t time;    // 0 for none.
  uint16_t source;  // An index into the lines that threads have accessed memory from.
  uint16_t thread : 12;
  Use use : 4;
};

// Touches that do not race with each other, such as loads.
struct SharedTouches {
  Touch exposed;  // The first, unless a store came before it.
  // Two threads are enough: whichever comes next, it is not both of them.
  Touch oldest;
  Touch latest;
};

// Each array is made when it is first needed, and has an entry for each cell.
struct Page {
  static constexpr uint32_t kBytes = 1024;

  uintptr_t begin;
  GmAllocation* allocation;  // Null in UB.
  ThreadDetail detail;
  uint32_t cell_shift;      // No access so far has touched only a part of a cell.
  uint32_t first = kBytes;  // These two offsets hold all the touches.
  uint32_t end = 0;
  SharedTouches* loads = nullptr;
  SharedTouches* atomics = nullptr;
  Touch* stores = nullptr;
  uint8_t* old_bytes = nullptr;  // Those that stores and atomics have replaced.
};

// Calls visit(piece) for the part of the bytes in each page.
template <typename Visit>
void ForEachPieceOf(ByteRange bytes, Visit&& visit) {
  for (uintptr_t at = bytes.begin; at < bytes.end; at = RoundUp(at + 1, Page::kBytes))
    visit(ByteRange{at, std::min<uintptr_t>(bytes.end, RoundUp(at + 1, Page::kBytes))});
}

class Touches {
 public:
  Page* Find(uintptr_t address) {
    const uintptr_t number = address / Page::kBytes;
    Page* const recent = recent_.empty() ? nullptr : recent_[number % kRecent];
    return recent != nullptr && recent->begin == number * Page::kBytes ? recent : Search(number);
  }
  Page& Add(uintptr_t address, GmAllocation* allocation, ThreadDetail detail, uint32_t cell_shift);

  // Makes the cells smaller.
  void Refine(Page& page, uint32_t cell_shift);

  // Zeroed.
  template <typename T>
  T* NewArray(size_t count) {
    bytes_ += count * sizeof(T);
    return static_cast<T*>(std::memset(memory_.allocate(count * sizeof(T), alignof(T)), 0, count * sizeof(T)));
  }

  // The record has to be issued and cleared before it takes more of the host's memory.
  bool is_full() const { return bytes_ > kMostBytes; }

  std::span<Page* const> PagesByAddress();
  void Clear();

 private:
  static constexpr size_t kRecent = 2039;  // A prime, as the pages of a strided loop lie a power of two apart.
  static constexpr size_t kMostBytes = 64 << 20;

  Page* Search(uintptr_t number);
  template <typename T>
  void Split(T*& cells, size_t count, uint32_t parts);

  std::pmr::monotonic_buffer_resource memory_;
  size_t bytes_ = 0;
  std::vector<Page*> pages_;
  std::unordered_map<uintptr_t, Page*> by_number_;
  std::vector<Page*> recent_;
};

}  // namespace ascsim::simt
