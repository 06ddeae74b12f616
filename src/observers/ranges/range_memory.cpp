#include "observers/ranges/range_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "base/align.h"

namespace ascsim::ranges {

void RangeMemory::Reuse(uintptr_t base) {
  range_ = {base, base + range_.size()};
  std::fill_n(tags_, tagged_, 0);
  tagged_ = 0;
}

void RangeMemory::Map() {
  if (copies_) return;
  constexpr uint64_t kHugePage = 2 << 20;
  // The offset keeps the two ends of an element, and the element, off one set of the host's cache.
  stride_ = RoundUp(range_.size(), 4096) + 1024;
  const bool is_large = is_shared_ && stride_ >= kHugePage;
  copies_.emplace(2 * stride_ + stride_ / kGranule * sizeof(Tag), is_large ? kHugePage : 4096, 0);
  if (is_large) madvise(copies_->data(), copies_->size(), MADV_HUGEPAGE);
  tags_ = reinterpret_cast<Tag*>(copies_->data() + 2 * stride_);
  is_used_.store(true, std::memory_order_release);
}

ByteRange RangeMemory::GranulesOf(ByteRange bytes) const {
  bytes = isa::Intersection(bytes, range_);
  if (bytes.size() == 0) return {};
  return {(bytes.begin - range_.begin) / kGranule, DivideUp(bytes.end - range_.begin, kGranule)};
}

void RangeMemory::CopyToEnds(ByteRange bytes) {
  bytes = isa::Intersection(bytes, range_);
  for (const End end : {End::kLow, End::kHigh})
    std::memcpy(At(end, bytes.begin), At(End::kModel, bytes.begin), bytes.size());
}

Tag RangeMemory::Join(ByteRange bytes) {
  if (!is_used()) return 0;
  const auto lock = Lock();
  const auto [first, end] = GranulesOf(bytes);
  Tag tag = 0;
  for (uint64_t i = first, stop = std::min(end, tagged_); i < stop; ++i) tag |= tags_[i];
  return tag;
}

// In GM, another core may be writing its part of a granule. Its Assign then corrects the copy.
void RangeMemory::Open(ByteRange bytes) {
  const auto lock = Lock();
  Map();
  const auto [first, end] = GranulesOf(bytes);
  for (uint64_t i = first; i < end; ++i) {
    const uint64_t begin = i;
    for (; i < end && (tags_[i] & kHasEnds) == 0; ++i) tags_[i] |= kHasEnds;
    if (i > begin) CopyToEnds({AddressOf(begin), AddressOf(i)});
  }
  tagged_ = std::max(tagged_, end);
}

void RangeMemory::OpenEdges(ByteRange bytes) {
  if (!is_used()) Open({});
  for (const uintptr_t edge : {bytes.begin, bytes.end}) {
    if ((edge - range_.begin) % kGranule != 0) Open({edge, edge + 1});
  }
}

void RangeMemory::Reinterpret(uint64_t granule, DType from, DType to) {
  num::ReinterpretSpan(from, to, At(End::kLow, AddressOf(granule)), At(End::kHigh, AddressOf(granule)), kGranule);
  tags_[granule] = (tags_[granule] & ~kViews) | ViewOf(to) | (IsFloat(to) ? kMayBeWhole : 0);
}

void RangeMemory::AssignPart(uint64_t granule, ByteRange bytes, Tag tag) {
  Tag& old = tags_[granule];
  if ((old & kHasEnds) != 0 && (tag & kHasEnds) == 0) CopyToEnds(bytes);
  // The rest of the granule takes the new type. In GM another core may be writing there.
  const std::optional<DType> from = OnlyView(old);
  const std::optional<DType> to = OnlyView(tag);
  if (from && to && from != to && !is_shared_) {
    uint8_t written[2][kGranule];
    for (const End end : {End::kLow, End::kHigh})
      std::memcpy(written[end == End::kHigh], At(end, bytes.begin), bytes.size());
    Reinterpret(granule, *from, *to);
    for (const End end : {End::kLow, End::kHigh})
      std::memcpy(At(end, bytes.begin), written[end == End::kHigh], bytes.size());
  }
  old |= tag;
}

void RangeMemory::Assign(ByteRange bytes, Tag tag) {
  if (tag == 0 && !is_used()) return;
  const auto lock = Lock();
  Map();
  auto [first, end] = GranulesOf(bytes);
  if (tag == 0) end = std::min(end, tagged_);
  if (first >= end) return;
  tagged_ = std::max(tagged_, end);
  const auto assign_part = [&](uint64_t granule) {
    AssignPart(granule, isa::Intersection(bytes, {AddressOf(granule), AddressOf(granule + 1)}), tag);
  };
  if (bytes.begin > AddressOf(first)) assign_part(first++);
  if (first < end && bytes.end < AddressOf(end)) assign_part(--end);
  std::fill(tags_ + first, tags_ + end, tag);
}

void RangeMemory::Mark(ByteRange bytes, Tag tag) {
  const auto lock = Lock();
  const auto [first, end] = GranulesOf(bytes);
  for (uint64_t i = first; i < end; ++i) tags_[i] |= tag;
}

void RangeMemory::ViewAs(ByteRange bytes, DType type) {
  if (!is_used()) return;
  const auto lock = Lock();
  const auto [first, end] = GranulesOf(bytes);
  for (uint64_t i = first; i < end; ++i) {
    if ((tags_[i] & kViews) != 0 && (tags_[i] & ViewOf(type)) == 0) Reinterpret(i, WidestView(tags_[i]), type);
  }
}

void RangeMemory::NarrowViews(ByteRange bytes, Tag views) {
  const auto lock = Lock();
  const auto [first, end] = GranulesOf(bytes);
  for (uint64_t i = first; i < end; ++i) {
    if (isa::Contains(bytes, {AddressOf(i), AddressOf(i + 1)})) tags_[i] &= ~kViews | views;
  }
}

}  // namespace ascsim::ranges
