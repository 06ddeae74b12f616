#include "observers/check/overwrites.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ascsim::check {
namespace {

// For each allocation.
constexpr uint64_t kLongestSmallRun = 512;
constexpr uint64_t kMostLargeBytesSaved = 256 << 10;
constexpr uint64_t kMostBytesSaved = 32 << 20;

isa::Region SameRunsAt(const void* bytes, isa::Region region) {
  region.address = reinterpret_cast<uintptr_t>(bytes);
  return region;
}

}  // namespace

size_t IndexOf(const GmView& gm, const GmAllocation& allocation) {
  const auto before = [&](const auto& other) { return other->data() < allocation.data(); };
  return std::ranges::partition_point(gm.allocations(), before) - gm.allocations().begin();
}

void Overwrites::BeforeWrite(const isa::Plan& plan, const isa::Access& write, uint64_t phase) {
  const auto move = std::ranges::find_if(plan.transfers, [&](const isa::Transfer& transfer) {
    return transfer.kind == isa::Transfer::Kind::kMove && &plan.accesses[transfer.dst] == &write;
  });
  Add(write, &write.region, move != plan.transfers.end() && !plan.stray ? &plan.accesses[move->src].region : nullptr,
      phase);
}

void Overwrites::BeforeStore(const isa::Access& store, const void* old_bytes) {
  History& history = allocations_[IndexOf(gm_, *store.allocation)];
  const std::lock_guard lock(history.mutex);
  SaveInitial(history, store, SameRunsAt(old_bytes, store.region));
}

void Overwrites::AfterStore(const isa::Access& store, const void* old_bytes, uint64_t phase) {
  const isa::Region old = SameRunsAt(old_bytes, store.region);
  Add(store, nullptr, old_bytes != nullptr ? &old : nullptr, phase);
}

void Overwrites::BeforeStoreOf(const isa::Access& store, const void* value, uint64_t phase) {
  const isa::Region stored = SameRunsAt(value, store.region);
  Add(store, &store.region, store.region.bytes <= sizeof(uint64_t) ? &stored : nullptr, phase);
}

void Overwrites::SaveInitial(History& history, const isa::Access& write, const isa::Region& old) {
  if (history.initial.bytes_in_use() >= kMostBytesSaved) return;
  if (write.extent.size() > kLongestSmallRun && history.large_bytes_seen >= kMostLargeBytesSaved) return;
  const uint64_t base = write.allocation->range().begin;
  write.region.ForEachRunWith(old, [&](uintptr_t to, uintptr_t from) {
    history.initial.Save({to - base, to - base + old.bytes}, reinterpret_cast<const uint8_t*>(from));
    if (write.extent.size() > kLongestSmallRun) history.large_bytes_seen += old.bytes;
  });
}

void Overwrites::Add(const isa::Access& write, const isa::Region* old, const isa::Region* other, uint64_t phase) {
  const uint64_t base = write.allocation->range().begin;
  History& history = allocations_[IndexOf(gm_, *write.allocation)];
  const std::lock_guard lock(history.mutex);
  if (old != nullptr) SaveInitial(history, write, *old);
  if (write.kind == isa::AccessKind::kAtomic) return;
  if (std::exchange(history.phase, phase) != phase) history.written = {};
  const ByteRange extent = {write.extent.begin - base, write.extent.end - base};
  if (history.changed.Contains(extent)) return;
  // Its own runs may meet each other, unless they lie along one axis with gaps.
  const isa::Region& region = write.region;
  if (region.rank == 1 && std::cmp_greater_equal(region.axes[0].stride, region.bytes) &&
      !history.written.Touches(extent)) {
    return region.ForEachRun([&](uintptr_t to) { history.written.Add({to - base, to - base + region.bytes}); });
  }
  write.region.ForEachRunWith(other != nullptr ? *other : write.region, [&](uintptr_t to, uintptr_t from) {
    const ByteRange run = {to - base, to - base + write.region.bytes};
    history.written.ForEachRun(run, true, [&](ByteRange again) {
      const auto* mine = reinterpret_cast<const void*>(base + again.begin);
      const auto* theirs = reinterpret_cast<const void*>(from + (again.begin - run.begin));
      if (other == nullptr || std::memcmp(mine, theirs, again.size()) != 0) history.changed.Add(again);
    });
    history.written.Add(run);
  });
}

bool Overwrites::HasChanged(const GmAllocation& allocation, ByteRange bytes) {
  History& history = allocations_[IndexOf(gm_, allocation)];
  const std::lock_guard lock(history.mutex);
  const uint64_t base = allocation.range().begin;
  return history.changed.Touches({bytes.begin - base, bytes.end - base});
}

}  // namespace ascsim::check
