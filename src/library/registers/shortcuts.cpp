// Common calls that take several steps, done at once. Each gives the bytes that its steps would.
#include <algorithm>

#include "isa/registers/lanes.h"
#include "library/registers/unit.h"

namespace ascsim::reg {

bool Unit::TryComputeUnderMask(Call call, Value dst, Value x, Value y, uint64_t scalar) {
  const uint32_t kind = KindOf(call.opcode, dst.type, x.type, call.mode);
  const Known& known = known_[PlaceOf(kind)];
  if (known.kind != kind || !known.is_plain || call.merges || dst.second != kNoSlot || x.second != kNoSlot ||
      dst.slot == call.mask || !IsDefined(x.slot) || !IsDefined(y.slot))
    return false;
  const uint32_t pitch = kBytes >> std::countr_zero(known.lanes);
  const bool is_all_on = IsAllOn(call.mask, pitch);
  // Under a pattern, the steps leave the lanes that are off alone.
  if (!is_all_on && (states_[call.mask].step != 0 || !IsDefined(call.mask))) return false;
  const uint32_t dst_bytes = known.loop.dst_bytes;
  const uint32_t src_bytes = x.slot != kNoSlot ? known.loop.source_bytes : pitch;
  const isa::ResizeLoop narrow = isa::ResizeLoopOf(pitch, src_bytes);
  const isa::ResizeLoop widen = isa::ResizeLoopOf(dst_bytes, pitch);
  if (!known.is_whole && (call.layout != 0 || (narrow == nullptr && widen == nullptr))) return false;

  alignas(64) uint8_t sources[2][kBytes];
  alignas(64) uint8_t results[kBytes];
  const auto source = [&](Slot slot, uint8_t* narrowed) {
    if (slot == kNoSlot || narrow == nullptr) return slot == kNoSlot ? nullptr : BytesOf(slot);
    narrow(narrowed, BytesOf(slot), known.lanes);
    return narrowed;
  };
  uint8_t* const lanes = BytesOf(dst.slot);
  known.loop.kernel.run(widen != nullptr ? results : lanes, source(x.slot, sources[0]), source(y.slot, sources[1]),
                        scalar, known.lanes);
  if (widen != nullptr) widen(lanes, results, known.lanes);
  if (!is_all_on) isa::RunSelection({lanes, lanes, nullptr, BytesOf(call.mask), pitch, known.lanes}, pitch);
  MarkDefined(dst.slot);
  return true;
}

bool Unit::TrySelect(Value dst, Value x, Value y, Slot mask) {
  if (!is_direct_ || dst.second != kNoSlot || mask == kNoSlot || !IsDefined(mask) || !IsDefined(x.slot) ||
      !IsDefined(y.slot))
    return false;
  const uint32_t size = ByteSize(dst.type, 1);
  isa::RunSelection({BytesOf(dst.slot), BytesOf(x.slot), y.slot != kNoSlot ? BytesOf(y.slot) : nullptr, BytesOf(mask),
                     size, kBytes >> std::countr_zero(size)},
                    size);
  MarkDefined(dst.slot);
  return true;
}

bool Unit::TryLoadUnpacked(Slot dst, uintptr_t address, Distribution form, Site site) {
  const uint32_t packing = PackingOf(form.spread);
  const isa::ResizeLoop widen = isa::ResizeLoopOf(form.lane_bytes / packing, form.lane_bytes);
  if (!is_direct_ || widen == nullptr || address % kBlockBytes != 0 ||
      !traffic_.AdmitsLoad(Opcode::kLoadAlign, address, kBytes / packing, dst, site))
    return false;
  widen(BytesOf(dst), reinterpret_cast<const uint8_t*>(address), kBytes >> std::countr_zero(form.lane_bytes));
  MarkDefined(dst);
  return true;
}

bool Unit::TryStorePacked(uintptr_t address, Slot src, Slot mask, Distribution form, Site site) {
  const uint32_t packing = PackingOf(form.spread);
  const isa::ResizeLoop narrow = isa::ResizeLoopOf(form.lane_bytes, form.lane_bytes / packing);
  if (!is_direct_ || narrow == nullptr || address % kBlockBytes != 0 || !IsDefined(src) ||
      !IsAllOn(mask, form.lane_bytes) ||
      !traffic_.AdmitsStore(Opcode::kStoreAlign, address, kBytes / packing, src, site))
    return false;
  narrow(reinterpret_cast<uint8_t*>(address), BytesOf(src), kBytes >> std::countr_zero(form.lane_bytes));
  return true;
}

}  // namespace ascsim::reg
