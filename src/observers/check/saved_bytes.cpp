#include "observers/check/saved_bytes.h"

#include <algorithm>
#include <cstring>

namespace ascsim::check {

template <typename Visit>
void SavedBytes::ForEachPage(ByteRange range, Visit&& visit) {
  while (range.begin < range.end) {
    const uint64_t index = range.begin / kPageBytes;
    const uint64_t end = std::min(range.end, (index + 1) * kPageBytes);
    visit(index, ByteRange{range.begin, end});
    range.begin = end;
  }
}

void SavedBytes::Save(ByteRange range, const uint8_t* bytes) {
  saved_.ForEachRun(range, false, [&](ByteRange run) {
    ForEachPage(run, [&](uint64_t index, ByteRange part) {
      const uint8_t* from = bytes + (part.begin - range.begin);
      if (*from == kPoisonByte && std::memcmp(from, from + 1, part.size() - 1) == 0) return;
      std::vector<uint8_t>& page = pages_.try_emplace(index, kPageBytes, kPoisonByte).first->second;
      std::memcpy(&page[part.begin % kPageBytes], from, part.size());
    });
    saved_.Add(run);
    end_ = std::max(end_, run.end);
  });
}

void SavedBytes::Restore(uint8_t* allocation) const {
  const std::vector<uint8_t> poison(kPageBytes, kPoisonByte);
  ForEachRun([&](ByteRange run) {
    ForEachPage(run, [&](uint64_t index, ByteRange part) {
      const auto page = pages_.find(index);
      const uint8_t* from = &(page != pages_.end() ? page->second : poison)[part.begin % kPageBytes];
      // An unchanged page is left alone, as it may take no host memory.
      if (std::memcmp(allocation + part.begin, from, part.size()) != 0) {
        std::memcpy(allocation + part.begin, from, part.size());
      }
    });
  });
}

}  // namespace ascsim::check
