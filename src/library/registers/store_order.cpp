#include "library/registers/store_order.h"

#include <algorithm>

#include "isa/registers/move.h"
#include "machine/findings.h"

namespace ascsim::reg {

void StoreOrder::OnBarrier(uint8_t earlier, uint8_t later) {
  if ((earlier & kVectorStores) == 0) return;
  // A store that completes before a later load is also done before the stores that follow that load.
  if ((later & kVectorLoads) != 0) {
    recent_.clear();
    older_.clear();
    hull_ = kNoHull;
  }
  if ((later & kVectorStores) == 0) return;
  for (Run& run : recent_) run.is_before_stores = true;
  for (auto& [end, run] : older_) run.is_before_stores = true;
}

const StoreOrder::Run* StoreOrder::FirstOlderOvertaken(ByteRange bytes, Slot slot, bool by_store) const {
  for (auto at = older_.upper_bound(bytes.begin); at != older_.end() && at->second.bytes.begin < bytes.end; ++at) {
    if (at->second.MayBeOvertaken(slot, by_store)) return &at->second;
  }
  return nullptr;
}

void StoreOrder::Retire() {
  for (const Run& run : recent_) older_.emplace(run.bytes.end, run);
  recent_.clear();
}

void StoreOrder::OnOtherStore(ByteRange bytes, Slot slot, Opcode opcode, Site site) {
  if (const Run* earlier = FirstOvertaken(bytes, slot, true)) Report(*earlier, bytes, opcode, site, false);
  const auto overlaps = [&](const Run& run) { return isa::Overlap(run.bytes, bytes); };
  if (recent_.size() == kMostRecent || std::ranges::any_of(recent_, overlaps)) Retire();
  auto next = older_.upper_bound(bytes.begin);
  while (next != older_.end() && overlaps(next->second)) {
    Run run = next->second;
    next = older_.erase(next);
    const ByteRange whole = run.bytes;
    for (const ByteRange rest : {ByteRange{whole.begin, bytes.begin}, ByteRange{bytes.end, whole.end}}) {
      run.bytes = rest;
      if (rest.begin < rest.end) older_.emplace(rest.end, run);
    }
  }
  next = older_.upper_bound(bytes.end);
  uintptr_t room = next != older_.end() ? next->second.bytes.begin : ub_.end;
  for (Run& run : recent_) {
    if (run.bytes.begin >= bytes.end) room = std::min(room, run.bytes.begin);
    if (run.bytes.end <= bytes.begin) run.room = std::min(run.room, bytes.begin);
  }
  hull_ = {std::min(hull_.begin, bytes.begin), std::max(hull_.end, bytes.end)};
  recent_.push_back({bytes, room, site.line(), slot, opcode, site.file()});
}

uintptr_t StoreOrder::OnLoad(const isa::Plan& plan, const isa::Access& read, Slot slot) {
  const auto& load = plan.As<isa::LaneMove>();
  if (!MayOvertake(read.extent, slot)) return UINTPTR_MAX;
  const auto examine = [&](ByteRange bytes) {
    const Run* earlier = FirstOvertaken(bytes, slot, false);
    if (earlier != nullptr) Report(*earlier, read.extent, load.opcode, load.site, true);
  };
  // Each lane of these is asked for. Of any other load, only the first is sure to be.
  if (load.is_steered() || read.region.rank > 0) {
    isa::ForEachSourceOf(load, examine);
    return UINTPTR_MAX;
  }
  if (!read.may_be_unused) examine({read.extent.begin, read.extent.begin + 1});
  return FirstOvertaken(read.extent, slot, false)->bytes.begin;
}

// The vendor's own operators overwrite bytes with no barrier, so that is only a warning.
void StoreOrder::Report(const Run& earlier, ByteRange bytes, Opcode opcode, Site site, bool is_load) {
  const Site stored_at(earlier.file, earlier.line);
  core_.Report(
      {Code::kPipeRace, is_load ? Severity::kError : Severity::kWarning, site, stored_at}, [&](Diagnostic& found) {
        const isa::InstructionSet& set = isa::InstructionsOf(*core_.plan().soc);
        const std::string_view store = set[earlier.opcode].definition.name;
        const ByteRange shared = isa::Intersection(earlier.bytes, bytes);
        found.text =
            fmt::format("{} {} bytes [{}, {}) of UB, which {} of the same vector function may still be writing",
                        set[opcode].definition.name, is_load ? "reads" : "writes", shared.begin - ub_.begin,
                        shared.end - ub_.begin, store);
        found.notes.push_back({LineOf(stored_at), fmt::format("{} writes them here, from another register", store)});
        found.help = fmt::format("put LocalMemBar<MemType::VEC_STORE, MemType::VEC_{}>() between them",
                                 is_load ? "LOAD" : "STORE");
      });
}

}  // namespace ascsim::reg
