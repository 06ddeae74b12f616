// What one pipe has read, or written, in one piece of memory.
//
// A pipe's work completes in prefixes: whatever follows one of its instructions also follows all the earlier ones. So a
// log needs only the last access to each byte, and may merge accesses that no clock tells apart. Its size then depends
// on the pattern of the bytes, and not on the number of instructions.
#pragma once

#include <span>
#include <vector>

#include "machine/strided_set.h"

namespace ascsim {

// An instruction's number on its core.
using Time = uint64_t;

// The instruction behind an access.
struct Stamp {
  Time time = 0;
  Site site = Site();
  Opcode opcode{};

  bool IsRepeatOf(const Stamp& other) const {
    return site.line() == other.site.line() && site.file() == other.site.file() && opcode == other.opcode;
  }
};

struct Record {
  Stamp stamp;
  StridedSet footprint;
};

struct Conflict {
  const Record* record;
  ByteRange bytes;
};

// Merges what no clock tells apart, and leaves the oldest first. The records are of one pipe, and `cuts` are all the
// times that clocks hold for it, in ascending order.
void MergeRecords(std::vector<Record>& records, std::span<const Time> cuts);

class AccessLog {
 public:
  Time latest() const { return latest_; }

  // The newest access after `time` that shares a byte with the set.
  std::optional<Conflict> Find(const StridedSet& footprint, Time time) const;

  // No clock may hold a time between `epoch` and the stamp's. Returns whether it is time to compact.
  [[gnu::always_inline]] bool Add(const isa::Access& access, const Stamp& stamp, Time epoch) {
    if (access.region.rank != 0 || records_.empty()) return AddApart(access, stamp, epoch);
    // The usual two cases: the same bytes again, and the next bytes in a loop.
    Record& last = records_.back();
    const ByteRange range = access.extent;
    if (last.footprint.rank != 0) return AddApart(access, stamp, epoch);
    if (range.begin == last.footprint.begin && range.end == last.footprint.end) {
      last.stamp = stamp;
    } else if (range.begin == last.footprint.end && last.stamp.time > epoch && last.stamp.IsRepeatOf(stamp)) {
      last.stamp.time = stamp.time;
      last.footprint.end = range.end;
      last.footprint.bytes += range.size();
      hull_.end = std::max(hull_.end, range.end);
    } else {
      return AddApart(access, stamp, epoch);
    }
    latest_ = stamp.time;
    return false;
  }
  bool Insert(Record record, Time epoch);

  // See MergeRecords.
  void Compact(std::span<const Time> cuts);

  // The accesses after `time`, oldest first.
  std::span<const Record> Since(Time time) const;

  size_t size() const { return records_.size(); }

 private:
  static constexpr size_t kLeastLimit = 32;

  [[gnu::noinline]] bool AddApart(const isa::Access& access, const Stamp& stamp, Time epoch) {
    return Insert({stamp, StridedSet(access)}, epoch);
  }

  Time latest_ = 0;
  ByteRange hull_ = {UINT64_MAX, 0};
  std::vector<Record> records_;  // Oldest first.
  size_t limit_ = kLeastLimit;
};

}  // namespace ascsim
