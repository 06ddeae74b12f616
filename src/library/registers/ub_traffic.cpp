#include "library/registers/ub_traffic.h"

#include <algorithm>
#include <utility>

#include "base/align.h"

namespace ascsim::reg {
namespace {

bool IsLoad(Opcode opcode) {
  return opcode == Opcode::kLoadAlign || opcode == Opcode::kLoadUnAlign || opcode == Opcode::kGatherLanes;
}

ByteRange UbOf(Core& core) {
  return {core.Base(Space::kUb), core.Base(Space::kUb) + core.plan().soc->Capacity(Space::kUb)};
}

// Of a load that has no gaps between its blocks.
uint32_t SpanOf(const isa::LaneMove& load) {
  const int64_t last =
      std::max(load.from.At(load.lanes - 1), load.from.At(std::clamp(load.from.run, 1U, load.lanes) - 1));
  return DivideUp(last + load.bits, 8);
}

}  // namespace

UbTraffic::UbTraffic(Core& core) : core_(core), ub_(UbOf(core)), order_(core, ub_) { windows_.reserve(kMostWindows); }

void UbTraffic::EndFunction() {
  order_.OnBarrier(kVectorStores, kVectorLoads | kVectorStores);
  share_ = kBytes;
}

void UbTraffic::Issue(const Window& window) {
  if (window.touched.size() == 0) return;
  isa::LaneMove summary = {{window.opcode, Site(window.file, window.line)}};
  (IsLoad(window.opcode) ? summary.src : summary.dst) = {window.touched.begin, window.owner, DType::kUint8, Space::kUb};
  summary.used_bytes = window.touched.size();
  core_.pointers().WhileDeferring([&] { core_.Issue(summary); });
}

void UbTraffic::IssueAll() {
  for (const Window& window : windows_) Issue(window);
  windows_.clear();
}

ByteRange UbTraffic::BoundsOf(uint64_t owner) const {
  const Buffer* buffer = core_.buffers().Find(owner);
  return buffer != nullptr ? buffer->range : ub_;
}

UbTraffic::Window* UbTraffic::Open(Opcode opcode, uintptr_t address, uint32_t bytes, Site site) {
  // A line that goes on to another row keeps its window, and what is known of its bytes.
  for (Window& window : windows_) {
    if (window.line != site.line() || window.opcode != opcode || address < window.touched.begin ||
        address + bytes > window.limit)
      continue;
    Issue(window);
    window.touched = {address, address};
    return &window;
  }
  const uint64_t owner = core_.pointers().OwnerInUb(address);
  ByteRange sound = BoundsOf(owner);
  if (!isa::Contains(sound, {address, address + bytes})) return nullptr;
  if (windows_.size() == kMostWindows) IssueAll();
  if (IsLoad(opcode)) {
    const uintptr_t end = sound.end;
    sound = defined_->DefinedFrom(Space::kUb, address, end);
    // The function's own stores may have defined them.
    if (sound.size() < bytes) IssueAll();
    if (sound.size() < bytes) sound = defined_->DefinedFrom(Space::kUb, address, end);
    if (sound.size() < bytes) return nullptr;
  }
  return &windows_.emplace_back(Window{{address, address}, sound.end, site.line(), opcode, site.file(), owner});
}

bool UbTraffic::Admits(const isa::LaneMove& move, Slot slot) {
  const uintptr_t address = move.loads() ? move.src.address : move.dst.address;
  if (address % move.alignment != 0) return false;
  if (move.is_steered()) return AdmitsSteered(move, slot);
  if (move.loads()) {
    return move.from.run_step <= 8 * int64_t{kBlockBytes} &&
           AdmitsLoad(move.opcode, address, SpanOf(move), slot, move.site);
  }
  return move.to.run == 0 && move.to.step == move.bits &&
         AdmitsStore(move.opcode, address, move.lanes * move.bits / 8, slot, move.site);
}

// A load counts for all the bytes between its lanes, and so cannot stand for a store, which would define them.
bool UbTraffic::AdmitsSteered(const isa::LaneMove& move, Slot slot) {
  if (move.index.address != 0 && move.index_bits < 8 * move.alignment) return false;  // It may be misaligned.
  const ByteRange reach = isa::ReachInUb(move);
  if (move.stores() || move.off == isa::LaneMove::Off::kZeroByBlocks)
    return defined_ == nullptr && isa::Contains(ub_, reach);
  return AdmitsSteeredLoad(move.opcode, move.src.address, reach, slot, move.site);
}

bool UbTraffic::AdmitsReach(Opcode opcode, uintptr_t base, ByteRange reach, Slot slot, const Site& site) {
  if (!isa::Contains(BoundsOf(core_.pointers().OwnerInUb(base)), reach)) return false;
  const uint32_t share = std::exchange(share_, kBytes);
  const bool admits = AdmitsLoad(opcode, reach.begin, reach.size(), slot, site);
  share_ = share;
  return admits;
}

uintptr_t UbTraffic::Place(isa::LaneMove& move) const {
  Operand& memory = move.loads() ? move.src : move.dst;
  memory.owner = core_.pointers().OwnerInUb(memory.address);
  if (!move.loads() || move.is_steered() || move.from.run_step > 8 * int64_t{kBlockBytes}) return UINTPTR_MAX;
  const ByteRange bounds = BoundsOf(memory.owner);
  const uintptr_t end = isa::Contains(bounds, {memory.address, memory.address + 1}) ? bounds.end : memory.address;
  move.used_bytes = std::min<uint64_t>(UsedPart(SpanOf(move)), end - memory.address);
  return end;
}

uintptr_t UbTraffic::Follow(const isa::Plan& plan, Slot slot) {
  uintptr_t limit = UINTPTR_MAX;
  for (const isa::Access& access : plan.accesses) {
    if (defined_ == nullptr || access.space != Space::kUb) continue;
    if (access.kind == isa::AccessKind::kRead) {
      limit = std::min(limit, order_.OnLoad(plan, access, slot));
    } else {
      const Instruction& store = *plan.instruction;
      access.region.ForEachRun([&](uintptr_t run) {
        order_.OnStore({run, run + access.region.bytes}, slot, store.opcode, store.site);
      });
    }
  }
  return limit;
}

}  // namespace ascsim::reg
