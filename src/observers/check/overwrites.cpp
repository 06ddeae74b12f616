#include "observers/check/overwrites.h"

#include <algorithm>
#include <cstring>

namespace ascsim::check {

size_t IndexOf(const GmView& gm, const GmAllocation& allocation) {
  const auto before = [&](const auto& other) { return other->data() < allocation.data(); };
  return std::ranges::partition_point(gm.allocations(), before) - gm.allocations().begin();
}

void Overwrites::OnWrite(const isa::Plan& plan, const isa::Access& write) {
  const auto move = std::ranges::find_if(plan.transfers, [&](const isa::Transfer& transfer) {
    return transfer.kind == isa::Transfer::Kind::kMove && &plan.accesses[transfer.dst] == &write;
  });
  const bool is_copy = move != plan.transfers.end() && !plan.stray;
  const uint64_t base = write.allocation->range().begin;
  History& history = allocations_[IndexOf(gm_, *write.allocation)];
  const std::lock_guard lock(history.mutex);
  const ByteRange extent = {write.extent.begin - base, write.extent.end - base};
  if (history.changed.Contains(extent)) return;
  write.region.ForEachRunWith(is_copy ? plan.accesses[move->src].region : write.region,
                              [&](uintptr_t to, uintptr_t from) {
                                const ByteRange run = {to - base, to - base + write.region.bytes};
                                history.written.ForEachRun(run, true, [&](ByteRange again) {
                                  const auto* old = reinterpret_cast<const void*>(base + again.begin);
                                  const auto* fresh = reinterpret_cast<const void*>(from + (again.begin - run.begin));
                                  if (!is_copy || std::memcmp(old, fresh, again.size()) != 0)
                                    history.changed.Add(again);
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
