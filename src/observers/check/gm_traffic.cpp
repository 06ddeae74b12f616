#include "observers/check/gm_traffic.h"

#include "chips/chips.h"
#include "machine/core.h"

namespace ascsim::check {
namespace {

// With more new records than this, merging them first saves work.
constexpr size_t kRecordsWorthMerging = 8;

bool IsInAllocation(const isa::Access& access) {
  return access.allocation != nullptr && isa::Contains(access.reachable, access.extent);
}

bool IsScalarAccess(Opcode opcode) { return chips::DefinitionOf(opcode).shape.form == isa::Form::kScalarAccess; }

}  // namespace

void GmTraffic::OnAccess(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
  if (!IsInAllocation(access)) return;
  const bool reads = access.kind == isa::AccessKind::kRead;
  if (reads) {
    WatchForPolling(access, stamp);
  } else {
    read_address_ = 0;
    if (access.kind == isa::AccessKind::kWrite && !IsScalarAccess(stamp.opcode))
      launch_.overwrites.BeforeWrite(plan, access, phase_);
  }
  switch (stamp.opcode) {
    case Opcode::kScalarLoad:
    case Opcode::kScalarStore:
    case Opcode::kScalarReference: return reads ? cache_.OnLoad(access, stamp) : cache_.OnStore(access, stamp);
    case Opcode::kLoadTiling: return;
    default:
      if (!cache_.empty()) cache_.OnBypass(access, stamp);
  }
}

void GmTraffic::OnStored(const isa::Access& store, uint64_t old_bits) {
  if (IsInAllocation(store)) launch_.overwrites.AfterStore(store, &old_bits, phase_);
}

// A poll reads an integer again and again. It may succeed at once, so a load that takes pains to be fresh counts too.
void GmTraffic::WatchForPolling(const isa::Access& access, const Stamp& stamp) {
  const bool again = access.extent.begin == read_address_ && stamp.time != read_.time && stamp.IsRepeatOf(read_);
  const bool fresh =
      stamp.opcode == Opcode::kLoadUncached || (flushed_since_read_ && stamp.opcode == Opcode::kScalarLoad);
  if ((again || fresh) && !IsFloat(access.operand->type) &&
      (stamp.site.line() != suspected_poll_.line() || stamp.site.file() != suspected_poll_.file())) {
    launch_.races.SuspectPoll(suspected_poll_ = stamp.site);
  }
  read_address_ = access.extent.begin;
  read_ = stamp;
  flushed_since_read_ = false;
}

void GmTraffic::OnFlush(const ScalarInstruction& flush) {
  cache_.OnFlush(flush, core_.instructions());
  flushed_since_read_ = true;
}

void GmTraffic::HandIn() {
  if (core_.machine().cores().size() == 1) return;
  const Time now = core_.instructions();
  for (PipeRaces::Zone* zone : logs_.gm_zones()) {
    for (PipeRaces::Track& track : zone->tracks) {
      if (track.log.latest() <= handed_in_) continue;
      const size_t fresh = track.log.Since(handed_in_).size();
      if (fresh > kRecordsWorthMerging && 2 * fresh > track.log.size()) logs_.Compact(track);
      // Seen from outside, a scalar store is done once it is issued. When it leaves the cache is a matter of its own.
      const auto slot = static_cast<uint8_t>(track.slot == SlotOf(Pipe::kScalar) ? kIssueSlot : track.slot);
      for (const Record& record : track.log.Since(handed_in_)) {
        outgoing_.push_back({zone->allocation, record, known_, core_.index(), slot, static_cast<Use>(track.kind)});
      }
    }
  }
  cache_.HandIn(now, outgoing_);
  launch_.races.HandIn(outgoing_);
  handed_in_ = now;
  order_.CutAll(now);
}

void GmTraffic::OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token) {
  HandIn();
  if (plan.instruction->opcode == Opcode::kSyncAll && signal.senders == core_.machine().cores().size()) ++phase_;
  launch_.order.OnSignal(core_, signal, token, order_.Release(plan.pipe, core_.instructions()), known_);
}

void GmTraffic::OnWaited(SyncToken token) {
  if (handed_in_ != core_.instructions()) HandIn();
  known_ = launch_.order.OnWaited(core_, token, known_);
  if (const Clock* own = known_ != nullptr ? known_->Of(core_.index()) : nullptr) order_.Acquire(Pipe::kAll, *own);
  read_address_ = 0;
}

}  // namespace ascsim::check
