#include "base/byte_set.h"

#include <algorithm>
#include <bit>

namespace ascsim {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

// A set this small is a local memory's, whose pages fill and empty all the time, and so keep their bits.
constexpr size_t kPagesThatKeepBits = 16;

// Returns how many bits change.
uint64_t AssignBits(uint64_t& word, uint64_t mask, uint64_t fill) {
  const uint64_t changed = (word ^ fill) & mask;
  word ^= changed;
  return changed == 0 ? 0 : changed == kAllBits ? 64 : std::popcount(changed);
}

}  // namespace

uint64_t ByteSet::Find(ByteRange range, bool member) const {
  const uint64_t flip = member ? 0 : kAllBits;
  for (uint64_t at = range.begin; at < range.end;) {
    const uint64_t index = at / kPageBytes;
    if (index >= pages_.size()) return member ? range.end : at;
    const Page& page = pages_[index];
    const uint64_t origin = index * kPageBytes;
    const uint64_t stop = std::min(range.end, origin + kPageBytes);
    if (page.members == (member ? kPageBytes : 0)) return at;
    if (page.members != (member ? 0 : kPageBytes)) {
      const Bits& bits = *page.bits;
      uint64_t word = (at - origin) / 64;
      const uint64_t last = (stop - 1 - origin) / 64;
      uint64_t found = (bits[word] ^ flip) & (kAllBits << (at % 64));
      while (found == 0 && word < last) found = bits[++word] ^ flip;
      if (found != 0) return std::min(range.end, origin + 64 * word + std::countr_zero(found));
    }
    at = stop;
  }
  return range.end;
}

void ByteSet::Assign(ByteRange range, bool member) {
  if (range.begin >= range.end) return;
  const uint64_t last = (range.end - 1) / kPageBytes;
  if (last >= pages_.size()) pages_.resize(last + 1);
  for (uint64_t index = range.begin / kPageBytes; index <= last; ++index) {
    Page& page = pages_[index];
    if (page.members == (member ? kPageBytes : 0)) continue;
    const uint64_t origin = index * kPageBytes;
    size_ -= page.members;
    AssignWithin(page, std::max(range.begin, origin) - origin, std::min(range.end - origin, kPageBytes), member);
    size_ += page.members;
  }
}

void ByteSet::AssignWithin(Page& page, uint64_t begin, uint64_t end, bool member) {
  if (end - begin == kPageBytes) {
    page = {member ? kPageBytes : 0, nullptr};
    return;
  }
  if (page.bits == nullptr) {
    page.bits = std::make_unique_for_overwrite<Bits>();
    page.bits->fill(page.members == 0 ? 0 : kAllBits);
  }
  Bits& bits = *page.bits;
  const uint64_t fill = member ? kAllBits : 0;
  const uint64_t first = begin / 64;
  const uint64_t last = (end - 1) / 64;
  const uint64_t head = kAllBits << (begin % 64);
  const uint64_t tail = kAllBits >> (63 - (end - 1) % 64);
  uint64_t changed = AssignBits(bits[first], first == last ? head & tail : head, fill);
  if (first != last) {
    for (uint64_t word = first + 1; word < last; ++word) changed += AssignBits(bits[word], kAllBits, fill);
    changed += AssignBits(bits[last], tail, fill);
  }
  page.members = member ? page.members + changed : page.members - changed;
  if (page.members % kPageBytes == 0 && pages_.size() > kPagesThatKeepBits) page.bits.reset();
}

}  // namespace ascsim
