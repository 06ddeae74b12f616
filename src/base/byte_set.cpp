#include "base/byte_set.h"

#include <algorithm>
#include <bit>

namespace ascsim {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

// These two return how many bits change.
uint64_t AssignBits(uint64_t& word, uint64_t mask, uint64_t fill) {
  const uint64_t changed = (word ^ fill) & mask;
  word ^= changed;
  return changed == 0 ? 0 : changed == kAllBits ? 64 : std::popcount(changed);
}

uint64_t AssignRange(uint64_t* bits, uint64_t begin, uint64_t end, bool member) {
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
  return changed;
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
    if (page.bits == nullptr) {
      const uint64_t first = origin + page.first;
      const bool inside = first <= at && at < first + page.members;
      if (inside == member) return at;
      const uint64_t edge = inside ? first + page.members : page.members > 0 && at < first ? first : stop;
      if (edge < stop) return edge;
    } else {
      const uint64_t bit = (at - origin) >> page.shift;
      uint64_t word = bit / 64;
      const uint64_t last = ((stop - 1 - origin) >> page.shift) / 64;
      uint64_t found = (page.bits[word] ^ flip) & (kAllBits << (bit % 64));
      while (found == 0 && word < last) found = page.bits[++word] ^ flip;
      if (found != 0) return std::clamp(origin + ((64 * word + std::countr_zero(found)) << page.shift), at, range.end);
    }
    at = stop;
  }
  return range.end;
}

void ByteSet::Assign(ByteRange range, bool member) {
  if (range.begin >= range.end) return;
  const uint64_t last = (range.end - 1) / kPageBytes;
  if (last >= pages_.size()) pages_.resize(last + 1);
  if (member && AddWithinWord(pages_[last], range)) return;
  for (uint64_t index = range.begin / kPageBytes; index <= last; ++index) {
    Page& page = pages_[index];
    if (page.members == (member ? kPageBytes : 0)) continue;
    const uint64_t origin = index * kPageBytes;
    size_ -= page.members;
    AssignWithin(page, std::max(range.begin, origin) - origin, std::min(range.end - origin, kPageBytes), member);
    size_ += page.members;
  }
}

// Stores with gaps between them come here for each element.
bool ByteSet::AddWithinWord(Page& page, ByteRange range) {
  const uint64_t first = range.begin % 64;
  if (page.bits == nullptr || page.shift != 0 || first + range.size() > 64 || page.members + range.size() >= kPageBytes)
    return false;
  uint64_t& word = page.bits[range.begin % kPageBytes / 64];
  const uint64_t mask = kAllBits >> (64 - range.size()) << first;
  if ((word & mask) != 0) return (word & mask) == mask;
  word |= mask;
  page.members += range.size();
  size_ += range.size();
  return true;
}

bool ByteSet::AssignToRun(Page& page, uint32_t begin, uint32_t end, bool member) {
  uint32_t first = page.first;
  uint32_t last = first + page.members;
  if (member && first == last) {
    first = begin;
    last = end;
  } else if (member) {
    if (end < first || last < begin) return false;
    first = std::min(first, begin);
    last = std::max(last, end);
  } else if (begin <= first) {
    first = std::clamp(end, first, last);
  } else if (end >= last) {
    last = std::min(last, begin);
  } else {
    return false;
  }
  page.first = static_cast<uint16_t>(first);
  page.members = last - first;
  return true;
}

void ByteSet::GiveBits(Page& page, uint16_t shift) {
  auto bits = std::make_unique<uint64_t[]>((kPageBytes >> shift) / 64);
  if (page.bits == nullptr) AssignRange(bits.get(), page.first >> shift, (page.first + page.members) >> shift, true);
  for (uint64_t block = 0; page.bits != nullptr && block < kPageBytes >> kBlockShift; ++block) {
    if ((page.bits[block / 64] >> block % 64 & 1) != 0)
      AssignRange(bits.get(), block << kBlockShift, (block + 1) << kBlockShift, true);
  }
  page.bits = std::move(bits);
  page.shift = shift;
}

void ByteSet::AssignWithin(Page& page, uint32_t begin, uint32_t end, bool member) {
  constexpr uint32_t kBlock = 1 << kBlockShift;
  if (end - begin == kPageBytes) page = {};
  if (page.bits == nullptr) {
    if (AssignToRun(page, begin, end, member)) return;
    GiveBits(page, (begin | end | page.first | page.members) % kBlock == 0 ? kBlockShift : 0);
  } else if (page.shift != 0 && (begin | end) % kBlock != 0) {
    GiveBits(page, 0);
  }
  const uint64_t changed = AssignRange(page.bits.get(), begin >> page.shift, end >> page.shift, member) << page.shift;
  page.members = member ? page.members + changed : page.members - changed;
  if (page.members % kPageBytes == 0) page = {0, 0, page.members, nullptr};
}

}  // namespace ascsim
