#include "observers/check/parcel_races.h"

#include <algorithm>

#include "base/names.h"
#include "machine/core.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

constexpr size_t kRememberedWrites = 256;

StridedSet Shifted(StridedSet set, uintptr_t distance) {
  set.begin += distance;
  set.end += distance;
  return set;
}

// An access that nothing orders with a sent write.
struct Rival {
  uint32_t core;
  Pipe pipe;
  isa::AccessKind kind;
  Stamp stamp;
  ByteRange offsets;
};

std::optional<Rival> FindRival(const SentWrite& write, uint32_t receiver, uintptr_t base,
                               const std::map<uint64_t, PipeOrder::Zone>& zones) {
  for (const StridedSet& offsets : write.footprint) {
    const StridedSet set = Shifted(offsets, base);
    for (auto zone = zones.upper_bound(set.begin); zone != zones.end() && zone->second.range.begin < set.end; ++zone) {
      for (const PipeOrder::Track& track : zone->second.tracks) {
        const std::optional<Conflict> conflict = track.log.Find(set, KnownTime(write.known, receiver, track.slot));
        if (!conflict) continue;
        return Rival{receiver, static_cast<Pipe>(track.slot), track.kind, conflict->record->stamp,
                     ByteRange{conflict->bytes.begin - base, conflict->bytes.end - base}};
      }
    }
  }
  return std::nullopt;
}

std::optional<ByteRange> SharedOffsets(const SentWrite& write, const StridedSet& offsets) {
  for (const StridedSet& own : write.footprint) {
    if (!isa::Overlap(own.extent(), offsets.extent())) continue;
    if (const std::optional<ByteRange> common = CommonRun(own, offsets)) return common;
  }
  return std::nullopt;
}

FindingKind KindOfRace(const SentWrite& write, const Rival& rival, Severity severity = Severity::kError) {
  return {Code::kCoreRace, severity, write.stamp.site, rival.stamp.site};
}

void DescribeParcelRace(const Machine& machine, const SentWrite& write, const Rival& rival, Diagnostic& found) {
  found.text = fmt::format("{} on {} writes {} of {}, which {} on {} {}, and nothing orders the two",
                           NameOf(write.stamp.opcode), machine.NameOf(write.sender), BytesFrom(0, rival.offsets),
                           Name(write.space), NameOf(rival.stamp.opcode), machine.NameOf(rival.core), Verb(rival.kind));
  found.notes.push_back(
      {LineOf(rival.stamp.site), fmt::format("{} {} them here", NameOf(rival.stamp.opcode), Verb(rival.kind))});
  found.help = fmt::format(
      "set a cross-core flag on PIPE_{} after this write, and wait for it before the other call; or, if that call "
      "comes first, set one on PIPE_{} after it, and wait for that before this write",
      Name(write.pipe), Name(rival.pipe));
}

}  // namespace

void WritesInFlight::Add(uint32_t block, uint32_t receiver, SharedWrite write) {
  const std::lock_guard lock(mutex_);
  blocks_[block].writes[receiver].push_back(std::move(write));
}

void WritesInFlight::Remove(uint32_t block, uint32_t receiver, const SharedWrite& write) {
  const std::lock_guard lock(mutex_);
  std::list<SharedWrite>& writes = blocks_[block].writes[receiver];
  const auto found = std::ranges::find(writes, write);
  if (found != writes.end()) writes.erase(found);
}

void WritesInFlight::OnReturn(const Core& core, ReceiverHistory history) {
  const std::lock_guard lock(mutex_);
  Block& block = blocks_[core.identity().block];
  block.histories[core.index()] = std::move(history);
  const size_t cores = core.identity().kernel_type == KernelType::kMix1To2 ? 3 : 2;
  const bool is_empty = std::ranges::all_of(block.writes, [](const auto& entry) { return entry.second.empty(); });
  if (block.histories.size() == cores && is_empty) blocks_.erase(core.identity().block);
}

void WritesInFlight::ReportRaces(Machine& machine) const {
  for (const auto& [number, block] : blocks_) {
    for (const auto& [receiver, writes] : block.writes) {
      const ReceiverHistory& history = block.histories.at(receiver);
      std::vector<SharedWrite> in_order(writes.begin(), writes.end());
      std::ranges::stable_sort(in_order, {}, &SentWrite::sender);
      for (const SharedWrite& write : in_order) {
        const std::optional<Rival> rival = FindRival(*write, receiver, history.base, history.zones);
        Diagnostic* found = rival ? machine.findings().Add(KindOfRace(*write, *rival)) : nullptr;
        if (!rival || found == nullptr) continue;
        DescribeParcelRace(machine, *write, *rival, *found);
        found->context = "on " + machine.NameOf(write->sender);
        found->core = write->sender;
        found->instruction = write->stamp.time;
        Announce(*found, machine.config().run);
      }
    }
  }
}

void ParcelRaces::OnSend(const isa::Plan& plan, Parcel& parcel) {
  const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
  SentWrite write = {core_.index(), parcel.space, plan.pipe, stamp, order_.known(), {}};
  for (const isa::Access& access : plan.accesses) {
    if (access.kind != isa::AccessKind::kRead)
      write.footprint.push_back(Shifted(StridedSet(access), -core_.Base(parcel.space)));
  }
  const SharedWrite shared = std::make_shared<const SentWrite>(std::move(write));
  in_flight_.Add(core_.identity().block, parcel.receiver, shared);
  parcel.notes.emplace_back(shared);
}

bool ParcelRaces::IsFinished(const SentWrite& write) const {
  return KnownTime(order_.known(), write.sender, SlotOf(write.pipe)) >= write.stamp.time;
}

// As in GM, nothing shows that two writes of the same values can do harm.
void ParcelRaces::CompareWithOtherSender(const SentWrite& write, bool changes_bytes) {
  for (const SharedWrite& other : latest_) {
    if (other->sender == write.sender ||
        KnownTime(write.known, other->sender, SlotOf(other->pipe)) >= other->stamp.time)
      continue;
    for (const StridedSet& offsets : other->footprint) {
      const std::optional<ByteRange> common = SharedOffsets(write, offsets);
      if (!common) continue;
      const Rival rival = {other->sender, other->pipe, isa::AccessKind::kWrite, other->stamp, *common};
      core_.Report(KindOfRace(write, rival, changes_bytes ? Severity::kError : Severity::kWarning),
                   [&](Diagnostic& found) {
                     DescribeParcelRace(core_.machine(), write, rival, found);
                     if (!changes_bytes) found.text += "; they write the same values";
                     found.help = "give each vector core a part of L1 of its own, by GetSubBlockIdx";
                   });
      return;
    }
  }
}

void ParcelRaces::OnArrival(const Parcel& parcel, bool changes_bytes) {
  const auto* note = parcel.NoteOf<SharedWrite>();
  if (note == nullptr) return;
  const SentWrite& write = **note;
  in_flight_.Remove(core_.identity().block, core_.index(), *note);
  if (const std::optional<Rival> rival = FindRival(write, core_.index(), core_.Base(write.space), order_.zones())) {
    core_.Report(KindOfRace(write, *rival),
                 [&](Diagnostic& found) { DescribeParcelRace(core_.machine(), write, *rival, found); });
  }
  CompareWithOtherSender(write, changes_bytes);
  latest_.push_back(*note);
  if (!IsFinished(write)) unfinished_.push_back(*note);
  for (std::deque<SharedWrite>* writes : {&latest_, &unfinished_}) {
    if (writes->size() > kRememberedWrites) writes->pop_front();
  }
}

void ParcelRaces::OnAccesses(const isa::Plan& plan) {
  std::erase_if(unfinished_, [&](const SharedWrite& write) {
    if (IsFinished(*write)) return true;
    for (const isa::Access& access : plan.accesses) {
      if (access.space != write->space || access.may_be_unused) continue;
      const std::optional<ByteRange> common =
          SharedOffsets(*write, Shifted(StridedSet(access), -core_.Base(access.space)));
      if (!common) continue;
      const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
      const Rival rival = {core_.index(), plan.pipe, access.kind, stamp, *common};
      core_.Report(KindOfRace(*write, rival),
                   [&](Diagnostic& found) { DescribeParcelRace(core_.machine(), *write, rival, found); });
      return true;
    }
    return false;
  });
}

void ParcelRaces::OnReturn() {
  const KernelType type = core_.identity().kernel_type;
  const Soc& soc = *core_.plan().soc;
  if (!isa::InstructionsOf(soc).cores_write_each_other || type == KernelType::kCube || type == KernelType::kVector)
    return;
  const Space space = core_.identity().kind == CoreKind::kCube ? Space::kL1 : Space::kUb;
  const uintptr_t base = core_.plan().bases[static_cast<size_t>(space)];
  const auto& zones = order_.zones();
  in_flight_.OnReturn(core_, {base, {zones.upper_bound(base), zones.upper_bound(base + soc.Capacity(space))}});
}

}  // namespace ascsim::check
