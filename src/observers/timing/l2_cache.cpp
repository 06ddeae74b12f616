#include "observers/timing/l2_cache.h"

#include <algorithm>
#include <utility>

#include "ascsim/global_memory.h"
#include "base/align.h"

namespace ascsim::timing {
namespace {

// Cores within about 2 us of each other count as in step.
constexpr uint64_t kCyclesOfATick = 256;
constexpr uint16_t kTicksInStep = 16;

// The roles of a line.
constexpr uint8_t kInput = 1;
constexpr uint8_t kOutput = 2;

}  // namespace

L2Cache::L2Cache(uint64_t bytes, const std::vector<std::pair<std::string, uint64_t>>& allocations)
    : capacity_(bytes / kLineBytes),
      lines_of_an_age_(std::clamp<uint64_t>(capacity_ / 256, 1, UINT32_MAX)),
      stamps_(allocations.size()) {
  for (const auto& [name, size] : allocations) sizes_.push_back(size + kGmSlackBytes);
}

void L2Cache::BeginAge() {
  while (held_ > capacity_ && oldest_ < newest_) {
    const Age left = std::exchange(ages_[oldest_ % kAges], {});
    evicted_ = oldest_++;
    held_ -= left.lines;
    owed_ += left.dirty;
  }
  dirty_share_ = std::min(1.0, owed_ / lines_of_an_age_);
  if (++newest_ - oldest_ < kAges) return;
  const Age merged = std::exchange(ages_[oldest_++ % kAges], {});
  ages_[oldest_ % kAges].lines += merged.lines;
  ages_[oldest_ % kAges].dirty += merged.dirty;
}

// Returns whether the line was there.
[[gnu::always_inline]] inline bool L2Cache::Use(Stamp& stamp, bool writes, Traffic& traffic) {
  if (stamp.age == newest_ && (stamp.is_dirty || !writes)) return true;
  const bool hits = stamp.age > evicted_;
  if (hits) {
    Age& old = ages_[std::max(stamp.age, oldest_) % kAges];
    --old.lines;
    old.dirty -= stamp.is_dirty ? 1 : 0;
  } else {
    ++held_;
    traffic.evicted_misses += stamp.age != 0 && !writes ? 1 : 0;
    const double paid = std::min(owed_, dirty_share_);
    owed_ -= paid;
    traffic.write_backs += paid;
  }
  stamp.age = newest_;
  stamp.is_dirty = writes || (hits && stamp.is_dirty);
  Age& newest = ages_[newest_ % kAges];
  newest.dirty += stamp.is_dirty ? 1 : 0;
  if (++newest.lines >= lines_of_an_age_) BeginAge();
  return hits;
}

Traffic L2Cache::Touch(const Step& transfer, uint32_t core, double now, bool bypasses) {
  const bool writes = transfer.Has(Step::kWrites);
  Stamp* stamps = nullptr;
  if (transfer.id != Step::kAlwaysInL2) {
    if (stamps_[transfer.id].empty()) stamps_[transfer.id].resize(DivideUp(sizes_[transfer.id], kLineBytes) + 1);
    stamps = stamps_[transfer.id].data();
  }
  const uint64_t least = DivideUp(transfer.bytes, kLineBytes);
  const uint8_t reader = writes ? 0 : core % UINT8_MAX + 1;
  const auto time = static_cast<uint16_t>(static_cast<uint64_t>(now) / kCyclesOfATick);
  Traffic traffic;
  for (uint32_t outer = 0; outer < transfer.runs[1]; ++outer) {
    uint64_t address = transfer.value + outer * transfer.strides[1];
    for (uint32_t inner = 0; inner < transfer.runs[0]; ++inner, address += transfer.strides[0]) {
      const uint64_t first = address / kLineBytes;
      const uint64_t lines = (address + transfer.bytes - 1) / kLineBytes - first + 1;
      uint64_t misses = 0;
      for (uint64_t line = first; stamps != nullptr && line < first + lines; ++line) {
        Stamp& stamp = stamps[line];
        stamp.roles |= writes ? kOutput : stamp.roles == 0 ? kInput : 0;
        const bool hits = bypasses ? !writes && stamp.age > evicted_ : Use(stamp, writes, traffic);
        const bool is_in_step = static_cast<uint16_t>(time - stamp.time) <= kTicksInStep;
        traffic.shared +=
            (bypasses ? is_in_step : hits) && !writes && stamp.reader != reader && stamp.reader != 0 ? 1 : 0;
        stamp.time = time;
        stamp.reader = reader;
        misses += hits ? 0 : 1;
      }
      traffic.requests += lines;
      traffic.extra_lines += lines - least;
      if (writes && !bypasses) continue;
      traffic.misses += misses;
      if (misses > 0 && misses < lines) traffic.refetches += lines - least;
    }
  }
  return traffic;
}

std::pair<double, double> L2Cache::DistinctBytes() const {
  uint64_t inputs = 0;
  uint64_t outputs = 0;
  for (const std::vector<Stamp>& stamps : stamps_) {
    for (const Stamp stamp : stamps) {
      inputs += (stamp.roles & kInput) != 0 ? 1 : 0;
      outputs += (stamp.roles & kOutput) != 0 ? 1 : 0;
    }
  }
  return {inputs * kLineBytes, outputs * kLineBytes};
}

}  // namespace ascsim::timing
