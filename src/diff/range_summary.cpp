#include "diff/range_summary.h"

#include <algorithm>
#include <bit>
#include <set>

#include "base/align.h"
#include "tensor/packed_ranges.h"

namespace ascsim::diff {
namespace {

// Calls visit(position) for each element whose range is too wide, until that returns false.
template <typename Visit>
void ForEachTooWide(const Tensor& output, const Tensor& packed, const Coverage& coverage, Visit&& visit) {
  const DType type = output.dtype();
  const uint64_t harmless = num::MostHarmlessSteps(type);
  RangeReader reader(output, packed);
  std::optional<double> typical;
  for (const PositionRange& range : coverage.ranges) {
    for (uint64_t i = range.begin; i < range.end; ++i) {
      if (reader.MostSteps(i) <= harmless) {
        i |= kRangeBlock - 1;
        continue;
      }
      if (reader.Steps(i) <= harmless) continue;
      if (!typical) typical = SampledTypicalMagnitude(output, coverage);
      if (num::IsTooWide(type, output.Bits(i), reader.At(i), *typical) && !visit(i)) return;
    }
  }
}

// Counts widths by their leading bits.
class WidthHistogram {
 public:
  void Add(uint64_t steps) {
    const int dropped = std::max<int>(std::bit_width(steps), kBits) - kBits;
    ++counts_[(uint64_t{1} << kBits) * dropped + (steps >> dropped)];
    ++total_;
  }

  uint64_t total() const { return total_; }

  uint64_t Median() const {
    uint64_t bin = 0;
    for (uint64_t seen = counts_[0]; 2 * seen < total_;) seen += counts_[++bin];
    return (bin & LowBits(kBits)) << (bin >> kBits);
  }

 private:
  static constexpr int kBits = 11;

  std::vector<uint64_t> counts_ = std::vector<uint64_t>((65 - kBits) << kBits);
  uint64_t total_ = 0;
};

void AddCauses(const OutputRanges& ranges, const ReachedBytes& reached, RangeCause::Kind kind,
               std::set<RangeCause>& to) {
  for (const uint32_t cause : reached.causes) {
    if (ranges.causes[cause].kind == kind) to.insert(ranges.causes[cause]);
  }
}

}  // namespace

const ReachedBytes* ReachOf(const OutputRanges& ranges, DType type, uint64_t position) {
  const uint64_t byte = position * BitWidth(type) / 8;
  const auto found =
      std::ranges::partition_point(ranges.reached, [&](const ReachedBytes& x) { return x.bytes.end <= byte; });
  return found != ranges.reached.end() && found->bytes.begin <= byte ? &*found : nullptr;
}

bool HasTooWide(const Tensor& output, const Tensor& packed, const Coverage& coverage) {
  bool found = false;
  ForEachTooWide(output, packed, coverage, [&](uint64_t) { return !(found = true); });
  return found;
}

RangeSummary SummariseRanges(const Tensor& output, const OutputRanges& ranges, const Coverage& coverage) {
  const DType type = output.dtype();
  RangeSummary summary;
  WidthHistogram widths;
  RangeReader reader(output, ranges.packed);
  for (const PositionRange& range : coverage.ranges) {
    for (uint64_t i = range.begin; i < range.end && ranges.packed.size() > 0; ++i) {
      const uint64_t steps = reader.Steps(i);
      if (steps != 0) widths.Add(steps);
      summary.most_ulps = std::max(summary.most_ulps, steps);
    }
  }
  summary.exact = coverage.count - widths.total();
  summary.median_ulps = widths.Median();

  std::set<RangeCause> estimates;
  auto covered = coverage.ranges.begin();
  for (const ReachedBytes& reached : ranges.reached) {
    const auto is_estimate = [&](uint32_t cause) { return ranges.causes[cause].kind == RangeCause::Kind::kEstimate; };
    if (std::ranges::none_of(reached.causes, is_estimate)) continue;
    AddCauses(ranges, reached, RangeCause::Kind::kEstimate, estimates);
    const uint64_t begin = reached.bytes.begin * 8 / BitWidth(type);
    const uint64_t end = reached.bytes.end * 8 / BitWidth(type);
    while (covered != coverage.ranges.end() && covered->end <= begin) ++covered;
    for (auto part = covered; part != coverage.ranges.end() && part->begin < end; ++part)
      summary.estimated += std::min(part->end, end) - std::max(part->begin, begin);
  }
  summary.estimated_from.assign(estimates.begin(), estimates.end());

  std::set<const ReachedBytes*> pieces;
  ForEachTooWide(output, ranges.packed, coverage, [&](uint64_t position) {
    ++summary.too_wide;
    if (const ReachedBytes* reached = ReachOf(ranges, type, position)) pieces.insert(reached);
    return true;
  });
  // Where no instruction made the ranges so wide, the kernel's own C++ did, or they grew little by little.
  std::set<RangeCause> lines;
  for (const auto kind : {RangeCause::Kind::kTooWide, RangeCause::Kind::kEstimate, RangeCause::Kind::kAssumed}) {
    if (!lines.empty()) break;
    for (const ReachedBytes* reached : pieces) AddCauses(ranges, *reached, kind, lines);
  }
  summary.too_wide_from.assign(lines.begin(), lines.end());
  return summary;
}

}  // namespace ascsim::diff
