// Loads and stores at any address. The device moves only whole blocks, and keeps the block at each end in a carry.
#include <cstring>

#include "library/registers/memory.h"
#include "library/registers/timed.h"
#include "machine/findings.h"

namespace ascsim::reg {
namespace {

uintptr_t BlockOf(uintptr_t address) { return address / kBlockBytes * kBlockBytes; }

bool IsBlockOfUb(Unit& unit, uintptr_t block) {
  return isa::Contains(unit.traffic().ub(), {block, block + kBlockBytes});
}

void TakeBlock(Unit& unit, Carry& carry, uintptr_t address) {
  carry.block = BlockOf(address);
  if (IsBlockOfUb(unit, carry.block))
    std::memcpy(carry.seen.data(), reinterpret_cast<const void*>(carry.block), kBlockBytes);
}

// Whether the carry has what UB has, from the address to the end of its block. It is reported if not.
bool HoldsStart(const MemorySteps& steps, const Carry& carry) {
  const uint32_t offset = steps.address % kBlockBytes;
  if (offset == 0 || !IsBlockOfUb(steps.unit, BlockOf(steps.address))) return true;
  const bool has_block = carry.block == BlockOf(steps.address);
  if (has_block &&
      std::memcmp(&carry.seen[offset], reinterpret_cast<const void*>(steps.address), kBlockBytes - offset) == 0)
    return true;
  steps.unit.core().Report({Code::kUninitialized, Severity::kError, steps.site()}, [&](Diagnostic& found) {
    found.text = fmt::format("LoadUnAlign at byte {} of UB takes its first {} bytes from an UnalignReg that {}",
                             steps.address - steps.unit.traffic().ub().begin, kBlockBytes - offset,
                             has_block          ? "holds what they were before a store"
                             : carry.block != 0 ? "holds another block"
                                                : "nothing has filled");
    found.help = "call LoadUnAlignPre with this address first, and again after each jump or store";
  });
  return false;
}

// Moves whole elements where it can, so that `explain` sees their values.
void MoveBytes(const Steps& steps, Opcode opcode, const Operand& dst, const Operand& src, uint64_t bytes,
               bool updates) {
  const uint32_t size = SizeOf(dst.type);
  const DType type = (dst.address | src.address | bytes) % size == 0 ? dst.type : DType::kUint8;
  if (bytes > 0) steps.unit.Move(steps.MoveOf(opcode, dst.As(type), src.As(type), bytes / SizeOf(type)), updates);
}

void WriteHeld(const MemorySteps& steps, Slot slot, Carry& carry, DType type) {
  const ByteRange held = std::exchange(carry.held, {});
  const Operand from = steps.unit.At(slot, type, held.begin % kBlockBytes);
  steps.unit.accessed = carry.source;
  MoveBytes(steps, Opcode::kStoreUnAlign, {held.begin, 0, type, Space::kUb}, from, held.size(), false);
}

// The device would write the held bytes into the block of the new address, and never to their own.
void RequireContinued(const MemorySteps& steps, Carry& carry, std::string_view call) {
  if (carry.held.size() == 0 || carry.held.end == steps.address) return;
  steps.unit.core().Report(
      {Code::kBadArgument, Severity::kError, steps.site(), carry.stored_at}, [&](Diagnostic& found) {
        const uintptr_t ub = steps.unit.traffic().ub().begin;
        found.text = fmt::format("{} is at byte {} of UB, but its UnalignReg holds bytes [{}, {}), which are lost",
                                 call, steps.address - ub, carry.held.begin - ub, carry.held.end - ub);
        found.notes.push_back({LineOf(carry.stored_at), "StoreUnAlign left them here"});
        found.help = "call StoreUnAlignPost with the address where the last store ended, before the address jumps";
      });
  carry.held = {};
}

void StoreThrough(const MemorySteps& steps, Slot slot, const Operand& src, uint64_t bytes) {
  Unit& unit = steps.unit;
  Carry& carry = unit.CarryOf(slot);
  const Slot source = unit.accessed;
  RequireContinued(steps, carry, "StoreUnAlign");
  const uintptr_t end = steps.address + bytes;
  const uint64_t written = std::max(BlockOf(end), steps.address) - steps.address;
  if (written > 0) WriteHeld(steps, slot, carry, src.type);
  unit.accessed = source;
  MoveBytes(steps, Opcode::kStoreUnAlign, steps.InUb(src.type), src, written, false);
  const uintptr_t rest = steps.address + written;
  const bool appends = carry.held.size() > 0;
  // The carry's other bytes are never stored, so they may as well be defined.
  if (!appends && rest < end) steps.Clear(slot, 0);
  MoveBytes(steps, Opcode::kMoveLanes, unit.At(slot, src.type, rest % kBlockBytes), src + static_cast<int64_t>(written),
            end - rest, true);
  carry.held = {appends ? carry.held.begin : rest, end};
  carry.type = src.type;
  carry.source = source;
  carry.stored_at = steps.site();
}

}  // namespace

void PrepareLoad(Slot carry, uintptr_t address, Site site) {
  TimeLoad(site);
  const MemorySteps steps(address, kNoSlot, site);
  TakeBlock(steps.unit, steps.unit.CarryOf(carry), steps.address);
}

void LoadUnaligned(Value dst, Slot carry_slot, uintptr_t address, uint64_t step, Site site) {
  TimeLoad(site);
  const MemorySteps steps(address, dst.slot, site);
  Unit& unit = steps.unit;
  Carry& carry = unit.CarryOf(carry_slot);
  const Slot place = steps.PlaceFor(dst);
  const DType type = steps.address % SizeOf(dst.type) == 0 ? dst.type : DType::kUint8;
  const uint32_t lost = HoldsStart(steps, carry) ? 0 : kBlockBytes - steps.address % kBlockBytes;
  if (lost > 0) unit.Forget(place, 0, lost, site);
  steps.Load(steps.MoveOf(Opcode::kLoadUnAlign, unit.At(place, type, lost), steps.InUb(type, lost),
                          (BytesOf(dst) - lost) / SizeOf(type)),
             lost > 0);
  steps.Finish(dst, place);
  // The carry gets a block that this load has read.
  TakeBlock(unit, carry, steps.address + std::min<uint64_t>(step, BytesOf(dst)));
}

void StoreUnaligned(uintptr_t address, Value src, Slot carry, uint64_t bytes, Site site) {
  TimeStore(site);
  if (bytes > BytesOf(src)) FailBadArgument("StoreUnAlign is given more elements than its register has", site);
  const MemorySteps steps(address, src.slot, site);
  StoreThrough(steps, carry, steps.Whole(src, kFirst), bytes);
}

void StoreMaskUnaligned(uintptr_t address, Slot src, uint32_t step, Slot carry, Site site) {
  TimeStore(site);
  const MemorySteps steps(address, src, site);
  const Operand packed = steps.unit.At(kFirst, DType::kUint8);
  steps.unit.Move(PackedMask(steps, Opcode::kMoveLanes, packed, src, step));
  StoreThrough(steps, carry, packed, kBlockBytes / step);
}

void StoreSqueezed(uintptr_t base, Value src, Slot carry, bool advances, Site site) {
  TimeStore(site);
  Unit& unit = Unit::Active();
  StoreUnaligned(base + unit.squeeze_offset, src, carry, unit.squeezed_bytes, site);
  if (advances) unit.squeeze_offset += unit.squeezed_bytes;
}

void FinishStores(uintptr_t address, Slot carry_slot, Site site) {
  TimeStore(site);
  const MemorySteps steps(address, kNoSlot, site);
  Carry& carry = steps.unit.CarryOf(carry_slot);
  if (address != 0) RequireContinued(steps, carry, "StoreUnAlignPost");
  WriteHeld(steps, carry_slot, carry, carry.type);
}

uint64_t& SqueezeOffset() { return Unit::Current().squeeze_offset; }

}  // namespace ascsim::reg
