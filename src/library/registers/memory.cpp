// Aligned loads and stores, and those by indices.
#include "library/registers/memory.h"

#include "base/align.h"
#include "library/registers/in_steps.h"
#include "library/registers/timed.h"

namespace ascsim::reg {
namespace {

using Off = isa::LaneMove::Off;

// The device's UB goes on for this far, in a part that it keeps for itself.
constexpr uint64_t kReservedUbBytes = 8 << 10;

// A mask that is known to begin the lanes needs no steering.
void StoreUnder(Unit& unit, isa::LaneMove store, MaskView mask) {
  store.alignment = kBlockBytes;
  const std::optional<uint32_t> prefix = unit.Prefix(mask, store.lanes);
  if (prefix && (store.to.run == 0 || *prefix % store.to.run == 0)) {
    store.lanes = *prefix;
  } else {
    store.mask = unit.At(mask);
    store.mask_step = mask.step;
  }
  if (store.lanes > 0) unit.Move(store);
}

isa::Walk BlocksApart(DType type, uint32_t stride) {
  return {static_cast<int32_t>(BitWidth(type)), kBlockBytes / SizeOf(type),
          8 * int64_t{kBlockBytes} * static_cast<int16_t>(stride)};
}

Operand IndicesOf(const Steps& steps, Value indices) {
  return steps.Whole(indices, kSecond).As(UnsignedOf(SizeOf(indices.type)));
}

}  // namespace

void MemorySteps::Load(isa::LaneMove load, bool updates) const {
  const uintptr_t end = unit.traffic().ub().end;
  if (load.src.address + 2 * kBytes > end && load.src.address < end + kReservedUbBytes) {
    const auto fits = [&](uint32_t lane) {
      return load.src.address + DivideUp(load.from.At(lane) + load.bits, 8) <= end;
    };
    const uint32_t lanes = load.lanes;
    while (load.lanes > 0 && !fits(load.lanes - 1)) --load.lanes;
    const auto first = static_cast<uint32_t>(load.dst.address % kSlotBytes);
    if (load.lanes < lanes) {
      unit.Forget(unit.SlotOf(load.dst), first, first + load.to.At(lanes) / 8, site());
      updates = true;
    }
  }
  if (load.lanes > 0) unit.Move(load, updates);
}

void in_steps::Load(Value dst, uintptr_t pointer, Distribution form, const Site& site) {
  const MemorySteps steps(pointer, dst.slot, site);
  const uint32_t size = form.lane_bytes / PackingOf(form.spread);
  const DType type = TypeOfSize(dst.type, size);
  const Slot place = steps.PlaceFor(dst);
  isa::LaneMove load =
      steps.MoveOf(Opcode::kLoadAlign, steps.unit.At(place, type), steps.InUb(type), BytesOf(dst) / form.lane_bytes);
  load.alignment = kBlockBytes;
  switch (form.spread) {
    case Spread::kPlain: break;
    case Spread::kOneElement: std::tie(load.from.step, load.alignment) = std::pair(0, size); break;
    case Spread::kOneBlock: load.from.run = kBlockBytes / size; break;
    case Spread::kToEachBlock:
      load.from = {0, kBlockBytes / size, load.bits};
      load.alignment = kBlocksPerRepeat * size;
      break;
    case Spread::kTwice: load.from = {0, 2, load.bits}; break;
    case Spread::kEveryOther: load.from.step *= 2; break;
    case Spread::kHalfLanes:
    case Spread::kQuarterLanes: load.to.step = 8 * form.lane_bytes; load.padding = load.to.step - load.bits;
  }
  steps.Load(load);
  steps.Finish(dst, place);
}

void in_steps::Store(uintptr_t pointer, Value src, Slot mask, Distribution form, const Site& site) {
  const MemorySteps steps(pointer, src.slot, site);
  const uint32_t size = form.lane_bytes / PackingOf(form.spread);
  const DType type = TypeOfSize(src.type, size);
  const uint32_t lanes = BytesOf(src) / form.lane_bytes;
  isa::LaneMove store = steps.MoveOf(Opcode::kStoreAlign, steps.InUb(type), steps.Whole(src, kFirst).As(type), lanes);
  store.from.step = 8 * form.lane_bytes;
  if (form.spread != Spread::kOneElement) return StoreUnder(steps.unit, store, MaskFor(mask, lanes));
  store.lanes = 1;
  store.alignment = size;
  steps.unit.Move(store);
}

void LoadPair(Value even, Value odd, uintptr_t address, uint32_t lane_bytes, Site site) {
  TimeLoad(site, 2);
  const MemorySteps steps(address, even.slot, site);
  Unit& unit = steps.unit;
  const DType type = TypeOfSize(even.type, lane_bytes);
  const uint32_t lanes = kBytes / lane_bytes;
  isa::LaneMove load = steps.MoveOf(Opcode::kLoadAlign, unit.At(kResult, type), steps.InUb(type), 2 * lanes);
  load.alignment = kBlockBytes;
  steps.Load(load);
  steps.Move(unit.At(even.slot, type), 1, load.dst, 2, lanes, false);
  steps.Move(unit.At(odd.slot, type), 1, load.dst + lane_bytes, 2, lanes, false);
}

void StorePair(uintptr_t address, Value even, Value odd, uint32_t lane_bytes, Site site) {
  TimeStore(site, 2);
  const MemorySteps steps(address, even.slot, site);
  Unit& unit = steps.unit;
  const DType type = TypeOfSize(even.type, lane_bytes);
  const uint32_t lanes = kBytes / lane_bytes;
  const Operand woven = unit.At(kFirst, type);
  steps.Widen(woven, 2 * lane_bytes, unit.At(even.slot, type), lanes);
  steps.Move(woven + lane_bytes, 2, unit.At(odd.slot, type), 1, lanes, true);
  isa::LaneMove store = steps.MoveOf(Opcode::kStoreAlign, steps.InUb(type), woven, 2 * lanes);
  store.alignment = kBlockBytes;
  unit.Move(store);
}

void LoadBlocks(Value dst, uintptr_t address, uint32_t stride, Slot mask, Site site) {
  TimeLoad(site, 2, stride);
  const MemorySteps steps(address, dst.slot, site);
  isa::LaneMove load =
      steps.MoveOf(Opcode::kLoadAlign, steps.unit.At(dst.slot, dst.type), steps.InUb(dst.type), LanesOf(dst));
  load.from = BlocksApart(dst.type, stride);
  load.alignment = kBlockBytes;
  load.mask = steps.unit.At(mask, DType::kUint8);
  load.mask_step = SizeOf(dst.type);
  load.off = Off::kZeroByBlocks;
  steps.unit.Move(load);
}

void StoreBlocks(uintptr_t address, Value src, uint32_t stride, Slot mask, Site site) {
  TimeStore(site, 2, stride);
  const MemorySteps steps(address, src.slot, site);
  isa::LaneMove store =
      steps.MoveOf(Opcode::kStoreAlign, steps.InUb(src.type), steps.unit.At(src.slot, src.type), LanesOf(src));
  store.to = BlocksApart(src.type, stride);
  StoreUnder(steps.unit, store, MaskFor(mask, store.lanes));
}

void in_steps::Gather(Value dst, uintptr_t pointer, DType element, Value indices, Slot mask, bool by_blocks,
                      const Site& site) {
  const MemorySteps steps(pointer, dst.slot, site);
  const Slot place = steps.PlaceFor(dst, {indices.slot});
  isa::LaneMove load =
      steps.MoveOf(Opcode::kGatherLanes, steps.unit.At(place, element), steps.InUb(element), LanesOf(dst));
  load.to.step = static_cast<int32_t>(BitWidth(dst.type));
  load.padding = load.to.step - load.bits;
  load.from = by_blocks ? BlocksApart(element, 0) : isa::Walk();
  load.alignment = by_blocks ? kBlockBytes : SizeOf(element);
  load.mask = steps.unit.At(mask, DType::kUint8);
  load.mask_step = kBytes / load.lanes;
  load.off = Off::kZero;
  load.index = IndicesOf(steps, indices);
  load.index_bits = by_blocks ? 8 : load.bits;
  steps.unit.Move(load);
  steps.Finish(dst, place);
}

void Scatter(uintptr_t address, Value src, Value indices, Slot mask, Site site) {
  TimeStore(site, 2);
  const MemorySteps steps(address, src.slot, site);
  // Of bytes, only the even ones go.
  const uint32_t lanes = std::min(LanesOf(src), kBytes / 2);
  isa::LaneMove store = steps.MoveOf(Opcode::kScatterLanes, steps.InUb(src.type), steps.Whole(src, kFirst), lanes);
  store.to = {};
  store.from.step = static_cast<int32_t>(8 * BytesOf(src) / lanes);
  store.alignment = SizeOf(src.type);
  store.mask = steps.unit.At(mask, DType::kUint8);
  store.mask_step = kBytes / lanes;
  store.index = IndicesOf(steps, indices);
  store.index_bits = store.bits;
  steps.unit.Move(store);
}

void LoadMask(Slot dst, uintptr_t address, Spread spread, Site site) {
  TimeLoad(site);
  const MemorySteps steps(address, dst, site);
  isa::LaneMove load =
      steps.MoveOf(Opcode::kLoadAlign, steps.unit.At(dst, DType::kUint8), steps.InUb(DType::kUint8), kBytes);
  load.bits = 1;
  load.padding = 7;
  load.from = spread == Spread::kTwice ? isa::Walk{0, 2, 1} : isa::Walk{spread == Spread::kEveryOther ? 2 : 1};
  load.alignment = spread == Spread::kTwice ? kBlockBytes / 2 : kBlockBytes;
  steps.Load(load);
}

void StoreMask(uintptr_t address, Slot src, uint32_t step, Site site) {
  TimeStore(site);
  const MemorySteps steps(address, src, site);
  isa::LaneMove store = PackedMask(steps, Opcode::kStoreAlign, steps.InUb(DType::kUint8), src, step);
  store.alignment = kBlockBytes / step;
  steps.unit.Move(store);
}

isa::LaneMove PackedMask(const Steps& steps, Opcode opcode, const Operand& dst, Slot mask, uint32_t step) {
  isa::LaneMove move = steps.MoveOf(opcode, dst, steps.unit.At(mask, DType::kUint8), kBytes / step);
  move.bits = 1;
  move.to = {1};
  move.from = {static_cast<int32_t>(8 * step)};
  return move;
}

void Barrier(uint8_t earlier, uint8_t later, Site site) {
  TimeDrain();
  Unit& unit = Unit::Active();
  unit.traffic().OnBarrier(earlier, later);
  if (!unit.is_direct())
    unit.Issue(ControlInstruction{{Opcode::kLocalMemBar, site}, Pipe::kVector, Pipe::kVector, earlier, later}, {}, {},
               false);
}

}  // namespace ascsim::reg
