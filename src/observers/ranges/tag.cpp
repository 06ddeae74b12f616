#include "observers/ranges/tag.h"

#include <algorithm>

namespace ascsim::ranges {
namespace {

constexpr size_t kCauseBits = 64 - kFirstCause;

Tag BitAt(size_t index) { return Tag{1} << (kFirstCause + index % kCauseBits); }

}  // namespace

Tag Causes::BitOf(const RangeCause& cause) {
  const std::lock_guard lock(mutex_);
  const size_t index = std::ranges::find(all_, cause) - all_.begin();
  if (index == all_.size()) all_.push_back(cause);
  return BitAt(index);
}

Tag Causes::wide_lines() const {
  const std::lock_guard lock(mutex_);
  Tag wide = 0;
  Tag other = 0;
  for (size_t i = 0; i < all_.size(); ++i) (all_[i].kind == RangeCause::Kind::kTooWide ? wide : other) |= BitAt(i);
  return wide & ~other;
}

std::vector<RangeCause> Causes::Of(Tag tag) const {
  const std::lock_guard lock(mutex_);
  std::vector<RangeCause> found;
  for (size_t i = 0; i < all_.size() && (tag & kCauses) != 0; ++i) {
    if (all_.size() > kCauseBits || (tag & BitAt(i)) != 0) found.push_back(all_[i]);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace ascsim::ranges
