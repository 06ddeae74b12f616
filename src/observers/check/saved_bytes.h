// Earlier contents of parts of one GM allocation.
#pragma once

#include <map>

#include "base/byte_set.h"

namespace ascsim::check {

// Ranges are offsets. Poison takes no room.
class SavedBytes {
 public:
  // Keeps those of the bytes that it does not hold yet. `bytes` is the first of the range.
  void Save(ByteRange range, const uint8_t* bytes);
  void Restore(uint8_t* allocation) const;

  template <typename Visit>
  void ForEachRun(Visit&& visit) const {
    saved_.ForEachRun({0, end_}, true, visit);
  }

  uint64_t bytes_in_use() const { return pages_.size() * kPageBytes; }

 private:
  static constexpr uint64_t kPageBytes = 4096;

  template <typename Visit>
  static void ForEachPage(ByteRange range, Visit&& visit);

  ByteSet saved_;
  uint64_t end_ = 0;
  std::map<uint64_t, std::vector<uint8_t>> pages_;  // By index.
};

}  // namespace ascsim::check
