// What is known of each 32 bytes of a memory. Tags are sets, which an instruction joins with a bitwise or.
#pragma once

#include <bit>
#include <mutex>
#include <optional>
#include <vector>

#include "ascsim/ranges.h"
#include "numerics/interval.h"

namespace ascsim::ranges {

using Tag = uint64_t;

// The types in which values with a range were written. The order of the ends depends on that.
inline constexpr Tag kViews = (Tag{1} << kDTypeCount) - 1;
// The ends of these bytes are stored, also of those that have one value.
inline constexpr Tag kHasEnds = Tag{1} << kDTypeCount;
// A whole interval here may hold NaN, which its ends do not show to an instruction.
inline constexpr Tag kMayBeWhole = kHasEnds << 1;
inline constexpr int kFirstCause = kDTypeCount + 2;
inline constexpr Tag kCauses = ~Tag{0} << kFirstCause;

constexpr Tag ViewOf(DType type) { return Tag{1} << static_cast<int>(type); }

// Nothing if there are several, as in the records of a sort. A reader of one of them is then trusted to read only that.
constexpr std::optional<DType> OnlyView(Tag tag) {
  if (!std::has_single_bit(tag & kViews)) return std::nullopt;
  return static_cast<DType>(std::countr_zero(tag));
}

// What any other reader takes them for. The tag has a view.
constexpr DType WidestView(Tag tag) {
  auto widest = static_cast<DType>(std::countr_zero(tag));
  for (Tag rest = tag & kViews; rest != 0; rest &= rest - 1) {
    const auto view = static_cast<DType>(std::countr_zero(rest));
    if (BitWidth(view) >= BitWidth(widest)) widest = view;
  }
  return widest;
}

// Gives each cause a bit. Cores share it, and so do the replays of a launch.
class Causes {
 public:
  Tag BitOf(const RangeCause& cause);

  // Sorted. Which causes get a bit of their own depends on the host's threads, so if there were too many, any tag with
  // a cause stands for them all.
  std::vector<RangeCause> Of(Tag tag) const;

  // The bits that stand for lines of the kind kTooWide, and for nothing else.
  Tag wide_lines() const;

 private:
  mutable std::mutex mutex_;
  std::vector<RangeCause> all_;
};

}  // namespace ascsim::ranges
