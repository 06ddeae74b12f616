// The commonest way in which threads go through a tensor: one line reaches it, neighbouring threads take neighbouring
// elements, and each thread then steps on by one stride. No two of those accesses meet, so they cannot race, and a
// count for each thread says all that their marks would.
//
// The stride is usually a power of two, so one thread's stores would all fall into one set of the host's cache, which
// makes them many times slower. So they are held in a buffer with another pitch, until anything else could see them.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "machine/gm_allocation.h"
#include "machine/simt/touches.h"
#include "machine/simt/windows.h"

namespace ascsim::simt {

// A row is what all the threads touch in one step.
class CoalescedWalk {
 public:
  explicit CoalescedWalk(GmAllocation& allocation) : allocation_(allocation), memory_(allocation.range()) {}

  GmAllocation& allocation() const { return allocation_; }
  bool has_ended() const { return has_ended_; }
  bool has_stride() const { return stride_ != 0; }
  // Its first access. It has the time 0 until there is one.
  const Touch& first() const { return first_; }
  uint32_t element_bytes() const { return bytes_; }

  // With the first access, which has yet to be added.
  void Begin(const Touch& touch, uintptr_t address, uint32_t bytes, uint32_t threads);

  // Before the access. Returns false, and notes nothing, unless it is the next one of its thread in such a walk.
  [[gnu::always_inline]] bool Add(uint32_t time, uint16_t source, Use use, uint32_t thread, ByteRange element) {
    if (window_ != nullptr) CloseWindow();
    const uint32_t row = counts_[thread];
    if (time != first_.time || source != first_.source || use != first_.use || element.size() != bytes_ ||
        !isa::Contains(memory_, element) || (row == rows_ && !AddRow(thread, element.begin)) ||
        element.begin != AddressOf(thread, row))
      return false;
    counts_[thread] = row + 1;
    used_threads_ = std::max(used_threads_, thread + 1);
    return true;
  }
  // Where the thread's last store has to go.
  uintptr_t PlaceOfStore(uint32_t thread) const { return HeldAt(thread, counts_[thread] - 1); }

  // After Add: the thread's own code notes its further accesses.
  void OpenWindow(Window& window, uint32_t thread, uint32_t hook);
  bool Uses(const Window& window) const { return window_ == &window; }

  // No access can be added after this, and the functions below need it. Memory gets the bytes of the stores.
  void Finish(bool keeps_old_bytes);

  // Calls visit(bytes) for each run of neighbours in a row, by address.
  template <typename Visit>
  void ForEachRun(Visit&& visit) const {
    const uint32_t threads = used_threads_;
    const uint32_t full_rows = rows_ > 0 ? *std::min_element(counts_.begin(), counts_.begin() + threads) : 0;
    for (uint32_t row = 0; row < rows_; ++row) {
      for (uint32_t first = 0, end = row < full_rows ? threads : 0; first < threads; first = ++end) {
        while (end < threads && counts_[end] > row) ++end;
        if (first < end) visit(ByteRange{AddressOf(first, row), AddressOf(end, row)});
      }
    }
  }

  // Of the element that holds this address.
  std::optional<Touch> TouchAt(uintptr_t address) const;
  // What its stores have replaced.
  void CopyOldBytes(ByteRange bytes, uint8_t* to) const;

  // It forgets its accesses, and the later ones have to be marked.
  void End();

  // Counts the accesses that have passed the window.
  void CloseWindow();

 private:
  uintptr_t AddressOf(uint32_t thread, uint64_t row) const { return base_ + row * stride_ + uint64_t{thread} * bytes_; }
  uintptr_t HeldAt(uint32_t thread, uint64_t row) const {
    return reinterpret_cast<uintptr_t>(held_.get()) + row * pitch_ + uint64_t{thread} * bytes_;
  }
  uint8_t* HeldFor(uintptr_t address) const;
  uint64_t row_bytes() const { return counts_.size() * bytes_; }
  uint64_t RowOf(uintptr_t address) const { return stride_ != 0 ? (address - base_) / stride_ : 0; }

  bool AddRow(uint32_t thread, uintptr_t address);

  GmAllocation& allocation_;
  const ByteRange memory_;
  bool is_finished_ = false;
  bool has_ended_ = false;
  Touch first_{};
  uint32_t bytes_ = 0;
  uintptr_t base_ = 0;
  uint64_t stride_ = 0;  // 0 while there is only one row.
  uint32_t rows_ = 0;
  uint32_t used_threads_ = 0;        // The later ones have made no access.
  std::vector<uint32_t> counts_;     // By thread.
  std::unique_ptr<uint8_t[]> held_;  // The bytes of the stores, and once it is finished those that they have replaced.
  uint64_t pitch_ = 0;
  uint32_t room_ = 0;  // In rows.
  Window* window_ = nullptr;
  uint32_t window_thread_ = 0;
};

}  // namespace ascsim::simt
