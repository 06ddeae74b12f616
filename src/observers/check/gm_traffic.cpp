#include "observers/check/gm_traffic.h"

#include "chips/chips.h"
#include "isa/scalar.h"
#include "machine/core.h"

namespace ascsim::check {

void GmTraffic::OnAccess(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
  if (!IsInAllocation(access)) return;
  const bool reads = access.kind == isa::AccessKind::kRead;
  if (stamp.opcode == Opcode::kScalarStore || stamp.opcode == Opcode::kStoreUncached) {
    launch_.overwrites.BeforeStore(access, isa::BytesReplacedAt(plan, access.extent.begin));
    overwritten_bits_ = BitsAt(access.extent);
  } else if (isa::IsIssuedLate(stamp.opcode) && !reads) {
    const uint8_t* old_bytes = isa::BytesReplacedAt(plan, access.extent.begin);
    launch_.overwrites.BeforeStore(access, old_bytes);
    launch_.overwrites.AfterStore(access, old_bytes, phase_);
  } else if (stamp.opcode == Opcode::kScalarReference) {
    // Whether it writes shows only later.
    if (access.allocation->role() != BufferRole::kInput) {
      launch_.overwrites.BeforeStore(access, isa::BytesReplacedAt(plan, access.extent.begin));
    }
  } else if (!reads) {
    launch_.overwrites.BeforeWrite(plan, access, phase_);
  }
  threads_.poll |= isa::IsThreadAccess(stamp.opcode) &&
                   (stamp.opcode == Opcode::kThreadPoll || access.kind == isa::AccessKind::kAtomic);
  if (isa::IsCachedLoad(stamp.opcode)) return cache_.OnLoad(access, stamp);
  if (isa::IsCachedStore(stamp.opcode)) return cache_.OnStore(access, stamp);
  if (stamp.opcode != Opcode::kLoadTiling && !cache_.empty()) cache_.OnBypass(access, stamp);
}

void GmTraffic::OnStored(const isa::Access& store, uint64_t old_bits) {
  launch_.overwrites.AfterStore(store, store.region.bytes <= sizeof(old_bits) ? &old_bits : nullptr, phase_);
}

void GmTraffic::OnWriteThroughReference(const PipeOrder::Reference& reference) {
  if (!IsInAllocation(reference.access)) return;
  cache_.OnStore(reference.access, reference.stamp);
  OnStored(reference.access, reference.old_bits);
}

void GmTraffic::HandIn(bool has_returned) {
  if (core_.machine().cores().size() > 1) {
    const Time now = core_.instructions();
    for (const PipeOrder::Zone* zone : order_.gm_zones()) {
      for (const PipeOrder::Track& track : zone->tracks) {
        if (track.log.latest() <= handed_in_) continue;
        // Seen from outside, a scalar store is done once it is issued. When it leaves the cache is a matter of its own.
        const auto slot = static_cast<uint8_t>(track.slot == SlotOf(Pipe::kScalar) ? kIssueSlot : track.slot);
        for (const Record& record : track.log.Since(handed_in_)) {
          outgoing_.push_back({zone->allocation, record, known_, core_.index(), slot, static_cast<Use>(track.kind)});
        }
      }
    }
    cache_.HandIn(now, outgoing_);
    if (has_returned) {
      outlook_ = {.has_returned = true};
    } else {
      outlook_.known = order_.known();
      cache_.ListOldestKnowledge(outlook_.cached);
      order_.clocks().ListHeld(outlook_.held);
    }
    outlook_.threads = threads_;
    launch_.races.HandIn(core_.index(), outgoing_, outlook_, order_.cores());
    handed_in_ = now;
  }
  known_ = order_.known();
}

void GmTraffic::OnSignal(const isa::Plan& plan, const Signal& signal) {
  HandIn();
  if (plan.instruction->opcode == Opcode::kSyncAll && signal.senders == core_.machine().cores().size()) ++phase_;
}

}  // namespace ascsim::check
