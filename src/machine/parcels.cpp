#include "machine/parcels.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "machine/core.h"
#include "machine/strided_set.h"

namespace ascsim {
namespace {

size_t PlaceInBlock(const CoreIdentity& core) { return core.kind == CoreKind::kCube ? 0 : 1 + core.sub_block; }

template <typename Counts>
void JoinCounts(Counts& counts, const Counts& other) {
  for (size_t i = 0; i < counts.size(); ++i) counts[i] = std::max(counts[i], other[i]);
}

Parcel Pack(Core& core) {
  const isa::Plan& plan = core.plan();
  Parcel parcel = {core.index(), core.index() + plan.receiver, plan.accesses.back().space};
  const uintptr_t base = core.Base(parcel.space);
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == isa::AccessKind::kRead) continue;
    StridedSet(access).ForEachRun([&](ByteRange run) {
      parcel.runs.push_back({run.begin - base, run.end - base});
      parcel.bytes.insert(parcel.bytes.end(), reinterpret_cast<const uint8_t*>(run.begin),
                          reinterpret_cast<const uint8_t*>(run.end));
    });
  }
  for (const auto& observer : core.observers()) observer->OnSend(plan, parcel);
  return parcel;
}

void Unpack(Core& core, const Parcel& parcel) {
  auto* memory = reinterpret_cast<uint8_t*>(core.Base(parcel.space));
  const uint8_t* bytes = parcel.bytes.data();
  bool changes_bytes = false;
  for (const ByteRange run : parcel.runs) {
    changes_bytes = changes_bytes || std::memcmp(memory + run.begin, bytes, run.size()) != 0;
    std::memcpy(memory + run.begin, bytes, run.size());
    bytes += run.size();
  }
  for (const auto& observer : core.observers()) observer->OnArrival(parcel, changes_bytes);
}

}  // namespace

void Parcels::Send(Core& core) {
  Parcel parcel = Pack(core);
  const size_t from = PlaceInBlock(core.identity());
  const size_t to = PlaceInBlock(core.machine().cores()[parcel.receiver]);
  const std::lock_guard lock(mutex_);
  is_used_ = true;
  Block& block = blocks_[core.identity().block];
  Counts& known = block.known[from];
  ++known[from];
  parcel.rank = std::accumulate(known.begin(), known.end(), uint64_t{0});
  if (!block.has_ended[to]) block.waiting[to].emplace_back(known[from], std::move(parcel));
}

void Parcels::OnSignal(const Core& core, const Signal& signal, SyncToken token) {
  if (!is_used_) return;
  const uint32_t own = core.identity().block;
  const auto receivers = std::ranges::count_if(signal.receivers, [&](Mailbox mailbox) {
    return mailbox.core == Mailbox::kAnyCore || core.machine().cores()[mailbox.core].block == own;
  });
  const std::lock_guard lock(mutex_);
  const auto block = blocks_.find(own);
  if (block == blocks_.end() || receivers == 0) return;
  Meeting& meeting = block->second.meetings[token];
  JoinCounts(meeting.known, block->second.known[PlaceInBlock(core.identity())]);
  meeting.receivers_left = receivers;
}

void Parcels::OnWaited(Core& core, SyncToken token) {
  if (!is_used_) return;
  std::vector<Parcel> arrived;
  {
    const std::lock_guard lock(mutex_);
    const auto found = blocks_.find(core.identity().block);
    if (found == blocks_.end()) return;
    Block& block = found->second;
    const auto meeting = block.meetings.find(token);
    if (meeting == block.meetings.end()) return;
    const size_t own = PlaceInBlock(core.identity());
    JoinCounts(block.known[own], meeting->second.known);
    if (--meeting->second.receivers_left == 0) block.meetings.erase(meeting);
    for (auto waiting = block.waiting[own].begin(); waiting != block.waiting[own].end();) {
      auto& [number, parcel] = *waiting;
      if (number > block.known[own][PlaceInBlock(core.machine().cores()[parcel.sender])]) {
        ++waiting;
        continue;
      }
      arrived.push_back(std::move(parcel));
      waiting = block.waiting[own].erase(waiting);
    }
  }
  std::ranges::sort(arrived, {}, [](const Parcel& parcel) { return std::pair(parcel.rank, parcel.sender); });
  for (const Parcel& parcel : arrived) Unpack(core, parcel);
}

void Parcels::OnEnd(const Core& core) {
  if (!is_used_) return;
  const std::lock_guard lock(mutex_);
  Block& block = blocks_[core.identity().block];
  block.has_ended[PlaceInBlock(core.identity())] = true;
  block.waiting[PlaceInBlock(core.identity())].clear();
  const int cores = core.identity().kernel_type == KernelType::kMix1To2 ? 3 : 2;
  if (std::ranges::count(block.has_ended, true) == cores) blocks_.erase(core.identity().block);
}

}  // namespace ascsim
