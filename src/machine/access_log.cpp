#include "machine/access_log.h"

#include <algorithm>
#include <tuple>

namespace ascsim {
namespace {

// How many neighbours a record is compared with. It is enough for a loop body with a few operands in one buffer.
constexpr size_t kLookBack = 4;

// Fewer could be evenly spaced by chance, and a set made of strangers only gets in the way.
constexpr size_t kLeastProgression = 4;

// Turns the last records into one, if they have one shape and are evenly spaced.
bool FoldProgression(std::vector<Record>& records, size_t first) {
  if (records.size() - first < kLeastProgression) return false;
  const std::span<Record> tail = std::span(records).last(kLeastProgression);
  const auto stride = static_cast<int64_t>(tail[1].footprint.begin - tail[0].footprint.begin);
  Time time = 0;
  for (size_t i = 0; i < tail.size(); ++i) {
    if (tail[i].footprint.begin != tail[0].footprint.begin + i * stride ||
        !tail[i].footprint.HasShapeOf(tail[0].footprint))
      return false;
    time = std::max(time, tail[i].stamp.time);
  }
  if (stride <= 0 || !tail[0].footprint.Repeat({tail.size(), stride})) return false;
  tail[0].stamp.time = time;
  records.erase(records.end() - (kLeastProgression - 1), records.end());
  return true;
}

// Merges the last record with one of its neighbours from `first` on.
bool FoldLast(std::vector<Record>& records, size_t first) {
  const size_t last = records.size() - 1;
  for (size_t i = last; i > first && last - i < kLookBack; --i) {
    Record& earlier = records[i - 1];
    if (!earlier.footprint.Absorb(records[last].footprint)) continue;
    earlier.stamp.time = std::max(earlier.stamp.time, records[last].stamp.time);
    records.pop_back();
    std::rotate(records.begin() + (i - 1), records.begin() + i, records.end());
    return true;
  }
  return FoldProgression(records, first);
}

}  // namespace

std::optional<Conflict> AccessLog::Find(const StridedSet& footprint, Time time) const {
  if (!MayHave(footprint.extent(), time)) return std::nullopt;
  Settle();
  for (auto record = records_.rbegin(); record != records_.rend() && record->stamp.time > time; ++record) {
    if (!isa::Overlap(record->footprint.extent(), footprint.extent())) continue;
    if (const auto bytes = CommonRun(record->footprint, footprint)) return Conflict{&*record, *bytes};
  }
  return std::nullopt;
}

bool AccessLog::Insert(Record record, Time epoch) {
  Settle();
  Note(record.footprint.extent(), record.stamp.time, epoch);
  Append(record);
  return records_.size() >= limit_;
}

// A table repays only a long run of them.
bool AccessLog::StartScalars(ByteRange bytes, const Stamp& stamp, Time epoch) {
  constexpr uint32_t kFewStrays = 8;
  const bool are_many = latest_ > epoch && ++strays_ > kFewStrays;
  if (!are_many || !deferred_.StartScalars(stamp) || !deferred_.AddScalar(bytes, stamp, epoch))
    return Insert({stamp, StridedSet(bytes)}, epoch);
  Note(bytes, stamp.time, epoch);
  return false;
}

void AccessLog::Settle() const {
  if (deferred_.empty()) return;
  for (const Record& record : deferred_.Take()) Append(record);
}

void AccessLog::Append(Record record) const {
  StridedSet& footprint = record.footprint;
  if (footprint.rank == 0 && isa::Contains(footprint.extent(), hull_)) records_.clear();
  for (size_t i = records_.size(), seen = 0; i > 0 && seen < kLookBack; --i, ++seen) {
    const Record& earlier = records_[i - 1];
    if (footprint.Covers(earlier.footprint) || (earlier.stamp.time > epoch_ && earlier.stamp.IsRepeatOf(record.stamp) &&
                                                footprint.Absorb(earlier.footprint))) {
      records_.erase(records_.begin() + (i - 1));
      break;
    }
  }
  records_.push_back(record);
}

void MergeRecords(std::vector<Record>& records, std::span<const Time> cuts) {
  // Records may merge if they have one line, and lie between the same two cuts.
  using Group = std::tuple<ptrdiff_t, uint32_t, const char*, Opcode>;
  std::vector<std::tuple<Group, uint64_t, uint64_t, size_t>> order;
  order.reserve(records.size());
  for (size_t i = 0; i < records.size(); ++i) {
    const auto& [stamp, footprint] = records[i];
    const ptrdiff_t era = std::ranges::lower_bound(cuts, stamp.time) - cuts.begin();
    order.emplace_back(Group{era, stamp.site.line(), stamp.site.file(), stamp.opcode}, footprint.begin, ~footprint.end,
                       i);
  }
  std::ranges::sort(order);

  std::vector<Record> merged;
  size_t first = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i > 0 && std::get<0>(order[i]) != std::get<0>(order[i - 1])) first = merged.size();
    merged.push_back(records[std::get<3>(order[i])]);
    while (FoldLast(merged, first)) {
    }
  }

  std::vector<std::pair<Time, size_t>> by_time;
  by_time.reserve(merged.size());
  for (size_t i = 0; i < merged.size(); ++i) by_time.emplace_back(merged[i].stamp.time, i);
  std::ranges::sort(by_time);
  records.clear();
  for (const auto& entry : by_time) records.push_back(merged[entry.second]);
}

void AccessLog::Compact(std::span<const Time> cuts) {
  deferred_.is_full() ? ForgetCalls() : Settle();
  MergeRecords(records_, cuts);
  limit_ = std::max(kLeastLimit, 2 * records_.size());
}

std::span<const Record> AccessLog::Since(Time time) const {
  Settle();
  return {std::ranges::partition_point(records_, [&](const Record& old) { return old.stamp.time <= time; }),
          records_.end()};
}

}  // namespace ascsim
