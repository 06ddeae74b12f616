#include "observers/check/late_writes.h"

#include <algorithm>
#include <cstring>

#include "base/byte_set.h"

namespace ascsim::check {
namespace {

// Past a backlog the writer gives way. Past the most, which takes a core that never reads, the oldest writes arrive.
constexpr size_t kBacklogOfRange = 16;
constexpr size_t kMostOfRange = 256;
constexpr size_t kBacklogInAll = 256;
constexpr size_t kMostInAll = 8192;

}  // namespace

bool LateWrites::IsOrdered(const Write& write, uint32_t core) const {
  const SharedKnowledge* known = readers_[core].known;
  return write.core == core || (known != nullptr && KnownTime(*known, write.core, write.slot) >= write.time);
}

uint64_t LateWrites::LastDelivered(const History& history, uint32_t core) {
  const auto last = history.delivered.find(core);
  return last != history.delivered.end() ? last->second : 0;
}

LateWrites::Histories::iterator LateWrites::FirstNear(ByteRange range) {
  return histories_.lower_bound({range.begin - kLongestBytes, 0});
}

void LateWrites::Add(ByteRange range, Write write) {
  write.number = ++last_number_;
  std::deque<Write>& writes = histories_[{range.begin, range.end}].writes;
  writes.push_back(std::move(write));
  if (writes.size() > kMostOfRange) {
    if (writes[0].core == writes[1].core) writes[1].old_bytes = std::move(writes[0].old_bytes);
    writes.pop_front();
  } else {
    ++size_;
  }
  if (last_number_ >= next_pruning_) Prune();
}

void LateWrites::Prune() {
  const auto has_reached_all = [&](const History& history, const Write& write) {
    for (uint32_t core = 0; core < readers_.size(); ++core) {
      if (!readers_[core].has_ended && !IsOrdered(write, core) && write.number > LastDelivered(history, core))
        return false;
    }
    return true;
  };
  const uint64_t too_old = size_ > kMostInAll ? last_number_ - kMostInAll : 0;
  for (auto entry = histories_.begin(); entry != histories_.end();) {
    History& history = entry->second;
    std::deque<Write>& writes = history.writes;
    for (; !writes.empty() && (writes[0].number <= too_old || has_reached_all(history, writes[0])); --size_) {
      writes.pop_front();
    }
    entry = writes.empty() ? histories_.erase(entry) : std::next(entry);
  }
  next_pruning_ = last_number_ + 8 + size_ / 4;
}

void LateWrites::Forget(ByteRange range) {
  for (auto entry = FirstNear(range); entry != histories_.end() && entry->first.first < range.end;) {
    const bool overlaps = entry->first.second > range.begin;
    size_ -= overlaps ? entry->second.writes.size() : 0;
    entry = overlaps ? histories_.erase(entry) : std::next(entry);
  }
}

bool LateWrites::HasBacklog(ByteRange range) const {
  const auto entry = histories_.find({range.begin, range.end});
  return size_ > kBacklogInAll || (entry != histories_.end() && entry->second.writes.size() > kBacklogOfRange);
}

// Calls visit(history, write, bytes, old bytes) for what has not reached the core, newest first. A plain write that has
// reached it hides the older ones. An atomic one does not, as a core that waits for a sum must learn of each term.
template <typename Visit>
void LateWrites::ForEachUnseen(uint32_t core, ByteRange range, Visit&& visit) {
  struct Item {
    Histories::iterator entry;
    const Write* write;
    bool is_seen;
  };
  std::vector<Item> items;
  for (auto entry = FirstNear(range); entry != histories_.end() && entry->first.first < range.end; ++entry) {
    if (entry->first.second <= range.begin) continue;
    const uint64_t delivered = LastDelivered(entry->second, core);
    for (auto write = entry->second.writes.rbegin(); write != entry->second.writes.rend(); ++write) {
      const bool is_ordered = IsOrdered(*write, core);
      const bool is_seen = write->number <= delivered || (is_ordered && !write->is_atomic);
      if (is_seen || !is_ordered) items.push_back({entry, &*write, is_seen});
      if (is_seen) break;
    }
  }
  if (std::ranges::all_of(items, &Item::is_seen)) return;
  std::ranges::sort(items, std::greater(), [](const Item& item) { return item.write->number; });
  ByteSet seen;  // From the start of the range.
  for (const Item& item : items) {
    const auto [begin, end] = item.entry->first;
    const ByteRange part = {std::max(begin, range.begin) - range.begin, std::min(end, range.end) - range.begin};
    if (item.is_seen) seen.Add(part);
    seen.ForEachRun(part, false, [&, first = begin](ByteRange run) {
      const ByteRange bytes = {range.begin + run.begin, range.begin + run.end};
      visit(item.entry->second, *item.write, bytes, &item.write->old_bytes[bytes.begin - first]);
    });
  }
}

void LateWrites::Show(uint32_t core, ByteRange range) {
  ForEachUnseen(core, range, [&](History&, const Write&, ByteRange bytes, const uint8_t* old) {
    auto* address = reinterpret_cast<uint8_t*>(bytes.begin);
    if (overlays_.empty() || overlays_.back().address != address || overlays_.back().real.size() != bytes.size()) {
      overlays_.push_back({address, {}, {address, address + bytes.size()}});
    }
    overlays_.back().shown.assign(old, old + bytes.size());
    std::memcpy(address, old, bytes.size());
  });
}

void LateWrites::Restore() {
  for (; !overlays_.empty(); overlays_.pop_back()) {
    const Overlay& overlay = overlays_.back();
    // The kernel may have written there, through operator().
    if (std::equal(overlay.shown.begin(), overlay.shown.end(), overlay.address)) {
      std::ranges::copy(overlay.real, overlay.address);
    }
  }
}

void LateWrites::Deliver(uint32_t core, std::span<const ByteRange> ranges, std::vector<PipeOrder::Release>& learned) {
  std::map<History*, const Write*> oldest;
  for (const ByteRange range : ranges) {
    ForEachUnseen(core, range, [&](History& history, const Write& write, ByteRange, const uint8_t*) {
      const Write*& next = oldest[&history];
      if (next == nullptr || write.number < next->number) next = &write;
    });
  }
  for (const auto& [history, write] : oldest) {
    history->delivered[core] = write->number;
    learned.push_back(write->release);
  }
}

}  // namespace ascsim::check
