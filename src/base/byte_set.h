#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "ascsim/global_memory.h"

namespace ascsim {

// A set of offsets, as a bitmap in pages. Only pages with several runs of members have bits, and while those runs
// are whole blocks, as the rows of a tile are, a bit stands for a block.
class ByteSet {
 public:
  void Add(ByteRange range) { Assign(range, true); }
  void Remove(ByteRange range) {
    if (size_ > 0) Assign(range, false);
  }

  uint64_t size() const { return size_; }
  bool Contains(ByteRange range) const { return Find(range, false) == range.end; }
  bool Touches(ByteRange range) const { return size_ > 0 && Find(range, true) != range.end; }

  // The first offset of the range that is a member, or that is none; else the end of the range.
  uint64_t Find(ByteRange range, bool member) const;

  // Calls visit(run) for each unbroken run of members, or of others, within the range. It may change those bytes.
  template <typename Visit>
  void ForEachRun(ByteRange range, bool member, Visit&& visit) const {
    while ((range.begin = Find(range, member)) < range.end) {
      const uint64_t end = Find(range, !member);
      visit(ByteRange{range.begin, end});
      range.begin = end;
    }
  }

 private:
  static constexpr uint64_t kPageBytes = 32 << 10;
  static constexpr uint16_t kBlockShift = 5;

  struct Page {
    uint16_t first = 0;
    uint16_t shift = 0;  // A bit stands for 1 << shift bytes.
    uint32_t members = 0;
    std::unique_ptr<uint64_t[]> bits;  // Null while the members are one run, from `first` on.
  };

  void Assign(ByteRange range, bool member);
  bool AddWithinWord(Page& page, ByteRange range);  // False if the range needs more than that.
  static void AssignWithin(Page& page, uint32_t begin, uint32_t end, bool member);
  static void GiveBits(Page& page, uint16_t shift);
  static bool AssignToRun(Page& page, uint32_t begin, uint32_t end, bool member);  // False if that would break it.

  std::vector<Page> pages_;
  uint64_t size_ = 0;
};

}  // namespace ascsim
