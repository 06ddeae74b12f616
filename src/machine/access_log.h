// What one pipe has read, or written, in one piece of memory.
//
// A pipe's work completes in prefixes: whatever follows one of its instructions also follows all the earlier ones. So a
// log needs only the last access to each byte, and may merge accesses that no clock tells apart. Its size then depends
// on the pattern of the bytes, and not on the number of instructions.
#pragma once

#include <span>
#include <vector>

#include "machine/deferred_records.h"

namespace ascsim {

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

  // False if Find would find nothing, as a rule also where a loop goes on to other bytes of the zone.
  bool MayHave(ByteRange extent, Time time) const {
    return latest_ > time && isa::Overlap(time >= fresh_since_ ? fresh_ : hull_, extent);
  }

  // The newest access after `time` that shares a byte with the set.
  std::optional<Conflict> Find(const StridedSet& footprint, Time time) const;

  // No clock may hold a time between `epoch` and the stamp's. These return whether it is time to compact.
  [[gnu::always_inline]] bool Add(const isa::Access& access, const Stamp& stamp, Time epoch) {
    if (access.region.rank != 0 || !deferred_.empty() || !AddToLast(access.extent, stamp, epoch))
      return AddApart(access, stamp, epoch);
    return false;
  }
  bool Insert(Record record, Time epoch);

  // For an operand of a cached call, which has to live until ForgetCalls.
  [[gnu::always_inline]] bool AddOperand(const isa::OperandFootprint& footprint, const isa::Access& hull,
                                         const Stamp& stamp, Time epoch) {
    Note(hull.extent, stamp.time, epoch);
    deferred_.AddOperand(footprint, hull.operand->address, stamp);
    return deferred_.is_full() || records_.size() >= limit_;
  }
  void ForgetCalls() {
    Settle();
    deferred_ = {};
  }

  // For a few bytes, of which many more may follow in any order.
  [[gnu::always_inline]] bool AddScalar(ByteRange bytes, const Stamp& stamp, Time epoch) {
    if (deferred_.empty() && AddToLast(bytes, stamp, epoch)) return false;
    if (!deferred_.AddScalar(bytes, stamp, epoch)) return StartScalars(bytes, stamp, epoch);
    Note(bytes, stamp.time, epoch);
    return false;
  }

  // See MergeRecords.
  void Compact(std::span<const Time> cuts);

  // The accesses after `time`, oldest first.
  std::span<const Record> Since(Time time) const;

  size_t size() const { return Since(0).size(); }

 private:
  static constexpr size_t kLeastLimit = 32;

  [[gnu::always_inline]] void Note(ByteRange extent, Time time, Time epoch) {
    if (latest_ <= epoch) {
      fresh_since_ = latest_;
      fresh_ = extent;
      strays_ = 0;
    }
    fresh_ = isa::Hull(fresh_, extent);
    hull_ = isa::Hull(hull_, extent);
    latest_ = time;
    epoch_ = epoch;
  }

  // The usual two cases: the same bytes again, and the next bytes in a loop.
  [[gnu::always_inline]] bool AddToLast(ByteRange range, const Stamp& stamp, Time epoch) {
    if (records_.empty() || records_.back().footprint.rank != 0) return false;
    Record& last = records_.back();
    if (range.begin == last.footprint.begin && range.end == last.footprint.end) {
      last.stamp.Assign(stamp);
    } else if (range.begin == last.footprint.end && last.stamp.time > epoch && last.stamp.IsRepeatOf(stamp)) {
      last.stamp.time = stamp.time;
      last.footprint.end = range.end;
      last.footprint.bytes += range.size();
    } else {
      return false;
    }
    Note(range, stamp.time, epoch);
    return true;
  }

  [[gnu::noinline]] bool AddApart(const isa::Access& access, const Stamp& stamp, Time epoch) {
    return Insert({stamp, StridedSet(access)}, epoch);
  }
  bool StartScalars(ByteRange bytes, const Stamp& stamp, Time epoch);

  // Turns what was deferred into records, which changes no answer.
  void Settle() const;
  void Append(Record record) const;

  Time latest_ = 0;
  Time fresh_since_ = 0;
  ByteRange fresh_;  // It holds all accesses since then.
  ByteRange hull_ = {UINT64_MAX, 0};
  Time epoch_ = 0;
  uint32_t strays_ = 0;  // Scalars of this epoch that got a record of their own.
  size_t limit_ = kLeastLimit;
  mutable std::vector<Record> records_;  // Oldest first, and all older than what is deferred.
  mutable DeferredRecords deferred_;
};

}  // namespace ascsim
