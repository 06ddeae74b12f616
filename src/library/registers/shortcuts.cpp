// Common calls that take several steps, done at once. Each gives the bytes that its steps would.
#include "library/registers/in_steps.h"
#include "library/registers/steps.h"
#include "library/registers/timed.h"
#include "numerics/comparison.h"
#include "numerics/extreme.h"

namespace ascsim::reg {

// Each returns false, having done nothing, for a call that it leaves to the steps.
class Shortcuts {
 public:
  [[gnu::always_inline]] bool Compute(Call call, Value dst, Value x, Value y, uint64_t scalar) {
    const Unit::Known* known = unit_.Find(call.opcode, dst.type, x.type, call.mode);
    if (known == nullptr || known->in_lanes == nullptr || (!known->is_whole && (call.layout != 0 || call.merges)) ||
        dst.second != kNoSlot || !unit_.IsDefined(x.slot) || !unit_.IsDefined(y.slot) ||
        !IsAllOn(call.mask, known->lane_bytes))
      return false;
    unit_.MarkDefined(dst.slot);
    known->in_lanes(BytesOf(dst.slot), BytesIfAny(x.slot), BytesIfAny(y.slot), scalar, known->lanes);
    return true;
  }

  [[gnu::always_inline]] bool Load(Slot dst, uintptr_t address, Site site) {
    if (!unit_.is_direct_ || address % kBlockBytes != 0 ||
        !unit_.traffic_.AdmitsLoad(Opcode::kLoadAlign, address, kBytes, dst, site))
      return false;
    // The C library's stores are as wide as the loop's loads, which can then take their bytes at once.
    std::memmove(BytesOf(dst), reinterpret_cast<const void*>(address), kBytes);
    unit_.MarkDefined(dst);
    return true;
  }

  [[gnu::always_inline]] bool Store(uintptr_t address, Slot src, Slot mask, uint32_t lane_bytes, Site site) {
    if (!unit_.is_direct_ || address % kBlockBytes != 0 || !unit_.IsDefined(src) || !IsAllOn(mask, lane_bytes) ||
        !unit_.traffic_.AdmitsStore(Opcode::kStoreAlign, address, kBytes, src, site))
      return false;
    std::memmove(reinterpret_cast<void*>(address), BytesOf(src), kBytes);
    return true;
  }

  [[gnu::always_inline]] bool ComputeUnderMask(Call call, Value dst, Value x, Value y, uint64_t scalar) {
    const Unit::Known* known = unit_.Find(call.opcode, dst.type, x.type, call.mode);
    if (known == nullptr || !known->is_plain || dst.second != kNoSlot || x.second != kNoSlot || dst.slot == call.mask ||
        !unit_.IsDefined(x.slot) || !unit_.IsDefined(y.slot))
      return false;
    const uint32_t pitch = known->lane_bytes;
    // Where the narrow element lies in its lane. The mask is that of the source.
    const uint32_t src_offset = known->narrow != nullptr ? call.layout * known->loop.source_bytes : 0;
    const uint32_t dst_offset = known->widen != nullptr ? call.layout * known->loop.dst_bytes : 0;
    if (std::max(src_offset, dst_offset) >= pitch || (call.merges && !known->is_whole)) return false;
    const bool is_all_on = IsAllOn(call.mask, src_offset != 0 ? known->loop.source_bytes : pitch);
    if (!is_all_on && (!HasBytes(call.mask) || (call.merges && !unit_.IsDefined(dst.slot)))) return false;

    const auto source = [&](Slot slot, Spare narrowed) {
      if (slot == kNoSlot || known->narrow == nullptr) return BytesIfAny(slot);
      known->narrow(BytesOf(narrowed), BytesOf(slot) + src_offset, known->lanes);
      return BytesOf(narrowed);
    };
    uint8_t* const lanes = BytesOf(dst.slot);
    const bool merges = call.merges && !is_all_on;
    uint8_t* const results = known->widen != nullptr || merges ? BytesOf(kResult) : lanes;
    known->loop.kernel.run(results, source(x.slot, kFirst), source(y.slot, kSecond), scalar, known->lanes);
    // With an offset, the last lane runs past the register, where its slot has room.
    if (dst_offset != 0) std::memset(lanes, 0, sizeof(uint64_t));
    if (known->widen != nullptr) known->widen(lanes + dst_offset, results, known->lanes);
    if (!is_all_on) {
      unit_.loops_.For(pitch).select(lanes, BytesOf(call.mask) + src_offset, merges ? results : lanes,
                                     merges ? lanes : nullptr, 0);
    }
    unit_.MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Select(Value dst, Value x, Value y, Slot mask) {
    if (!unit_.is_direct_ || dst.second != kNoSlot || !HasBytes(mask) || !unit_.IsDefined(x.slot) ||
        !unit_.IsDefined(y.slot))
      return false;
    unit_.loops_.For(SizeOf(dst.type)).select(BytesOf(dst.slot), BytesOf(mask), BytesOf(x.slot), BytesIfAny(y.slot), 0);
    unit_.MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar) {
    const uint32_t size = SizeOf(x.type);
    const Opcode opcode = y.slot != kNoSlot ? Opcode::kCompareLanes : Opcode::kCompareLanesScalar;
    const bool is_all_on = IsAllOn(call.mask, size);
    if (unit_.Find(opcode, UnsignedOf(size), x.type, call.mode) == nullptr || x.second != kNoSlot ||
        !unit_.IsDefined(x.slot) || !unit_.IsDefined(y.slot) || !(is_all_on || HasBytes(call.mask)))
      return false;
    uint8_t bits[kBytes / 8];
    const auto comparison = static_cast<Comparison>(call.mode);
    // The chips differ over NaN only where they test for inequality.
    if (const auto loop = num::ActiveKernels().compare[comparison][x.type].run;
        loop != nullptr && comparison != Comparison::kNotEqual) {
      loop(bits, BytesOf(x.slot), BytesIfAny(y.slot), scalar, LanesIn(size));
    } else {
      num::CompareSpan(comparison, x.type, bits, BytesOf(x.slot), BytesIfAny(y.slot), scalar, LanesIn(size),
                       unit_.plan_.soc->numerics);
    }
    unit_.loops_.For(size).spread_bits(BytesOf(dst), is_all_on ? nullptr : BytesOf(call.mask), bits);
    unit_.MarkDefined(dst);
    return true;
  }

  [[gnu::always_inline]] bool Reduce(Call call, Value dst, Value x) {
    const bool sums = call.opcode == Opcode::kWholeReduceSum;
    if (!sums && call.opcode != Opcode::kWholeReduceMax && call.opcode != Opcode::kWholeReduceMin) return false;
    const Unit::Known* known =
        unit_.Find(call.opcode, dst.type, x.type, sums ? uint8_t{0} : static_cast<uint8_t>(ExtremeLayout::kValueIndex));
    if (known == nullptr || !known->has_default_floats || !unit_.IsDefined(x.slot)) return false;
    const uint32_t size = LanesIn(known->lanes);
    const isa::LaneLoops& loops = unit_.loops_.For(size);
    const auto op = call.opcode == Opcode::kWholeReduceMax ? num::BinaryOp::kMax : num::BinaryOp::kMin;
    const num::FloatFormat& format = InfoOf(x.type).format;
    const uint8_t* terms = BytesOf(x.slot);
    uint8_t* const chosen = BytesOf(kChosen);
    if (!IsAllOn(call.mask, size)) {
      if (!HasBytes(call.mask)) return false;
      const uint64_t neutral = sums ? 0 : format.infinity() | (op == num::BinaryOp::kMax ? format.sign() : 0);
      loops.select(chosen, BytesOf(call.mask), terms, nullptr, neutral);
      terms = chosen;
    }
    uint8_t* const result = BytesOf(dst.slot);
    if (sums) {
      loops.sum(result, terms);
    } else {
      uint8_t position = 0;
      num::FindExtremes(op, x.type, &position, terms, known->lanes, 1);
      const uint64_t found = LaneAt(terms + position * size, size);
      const uint64_t value_and_index = (format.IsNan(found) ? format.nan() : found) | uint64_t{position} << 8 * size;
      loops.fill(result, 0);
      std::memcpy(result, &value_and_index, sizeof(value_and_index));
    }
    unit_.MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Broadcast(Call call, Value dst, Value x, bool last_lane) {
    const uint32_t size = SizeOf(dst.type);
    if (!unit_.is_direct_ || dst.second != kNoSlot || !unit_.IsDefined(x.slot) || !IsAllOn(call.mask, size))
      return false;
    unit_.loops_.For(size).repeat(BytesOf(dst.slot), BytesOf(x.slot) + (last_lane ? kBytes - size : 0));
    unit_.MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Count(Value dst, uint64_t first) {
    if (dst.second != kNoSlot || IsFloat(dst.type) ||
        unit_.Find(Opcode::kCountLanes, dst.type, Operand().type, 0) == nullptr)
      return false;
    unit_.loops_.For(SizeOf(dst.type)).count(BytesOf(dst.slot), first);
    unit_.MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Gather(Value dst, uintptr_t address, Value indices, Slot mask, const Site& site) {
    const uint32_t size = SizeOf(dst.type);
    const isa::LaneLoops& loops = unit_.loops_.For(size);
    if (!unit_.is_direct_ || loops.gather == nullptr || dst.second != kNoSlot || indices.second != kNoSlot ||
        SizeOf(indices.type) != size || (address & (size - 1)) != 0 || !unit_.IsDefined(indices.slot))
      return false;
    const uint8_t* numbers = BytesOf(indices.slot);
    const bool is_all_on = IsAllOn(mask, size);
    uint8_t* const chosen = BytesOf(kChosen);
    if (!is_all_on) {
      // The lanes that are off read what the first one does.
      if (!HasBytes(mask) || mask == dst.slot || (BytesOf(mask)[0] & 1) == 0) return false;
      loops.select(chosen, BytesOf(mask), numbers, nullptr, LaneAt(numbers, size));
      numbers = chosen;
    }
    const auto [least, greatest] = loops.least_and_greatest(numbers);
    const ByteRange reach = {address + uint64_t{least} * size, address + (uint64_t{greatest} + 1) * size};
    if (!unit_.traffic_.AdmitsSteeredLoad(Opcode::kGatherLanes, address, reach, dst.slot, site)) return false;
    uint8_t* const lanes = BytesOf(dst.slot);
    loops.gather(lanes, reinterpret_cast<const uint8_t*>(address), numbers);
    if (!is_all_on) loops.select(lanes, BytesOf(mask), lanes, nullptr, 0);
    unit_.MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool LoadRepeated(Slot dst, uintptr_t address, uint32_t lane_bytes, Site site) {
    if (!unit_.is_direct_ || (address & (lane_bytes - 1)) != 0 ||
        !unit_.traffic_.AdmitsLoad(Opcode::kLoadAlign, address, lane_bytes, dst, site))
      return false;
    unit_.loops_.For(lane_bytes).repeat(BytesOf(dst), reinterpret_cast<const uint8_t*>(address));
    unit_.MarkDefined(dst);
    return true;
  }

  [[gnu::always_inline]] bool LoadUnpacked(Slot dst, uintptr_t address, Distribution form, Site site) {
    const int shift = std::countr_zero(PackingOf(form.spread));
    const isa::ResizeLoop widen = unit_.loops_.Resize(form.lane_bytes >> shift, form.lane_bytes);
    if (!unit_.is_direct_ || widen == nullptr || address % kBlockBytes != 0 ||
        !unit_.traffic_.AdmitsLoad(Opcode::kLoadAlign, address, kBytes >> shift, dst, site))
      return false;
    widen(BytesOf(dst), reinterpret_cast<const uint8_t*>(address), LanesIn(form.lane_bytes));
    unit_.MarkDefined(dst);
    return true;
  }

  [[gnu::always_inline]] bool StorePacked(uintptr_t address, Slot src, Slot mask, Distribution form, Site site) {
    const int shift = std::countr_zero(PackingOf(form.spread));
    const isa::ResizeLoop narrow = unit_.loops_.Resize(form.lane_bytes, form.lane_bytes >> shift);
    if (!unit_.is_direct_ || narrow == nullptr || address % kBlockBytes != 0 || !unit_.IsDefined(src) ||
        !IsAllOn(mask, form.lane_bytes) ||
        !unit_.traffic_.AdmitsStore(Opcode::kStoreAlign, address, kBytes >> shift, src, site))
      return false;
    narrow(reinterpret_cast<uint8_t*>(address), BytesOf(src), LanesIn(form.lane_bytes));
    return true;
  }

 private:
  static uint32_t LanesIn(uint32_t lane_bytes) { return kBytes >> std::countr_zero(lane_bytes); }
  static uint64_t LaneAt(const uint8_t* lane, uint32_t bytes) { return num::LoadElement(UnsignedOf(bytes), lane, 0); }

  uint8_t* BytesOf(Slot slot) const { return unit_.BytesOf(slot); }
  uint8_t* BytesIfAny(Slot slot) const { return slot != kNoSlot ? BytesOf(slot) : nullptr; }
  bool IsAllOn(Slot mask, uint32_t lane_bytes) const {
    const Unit::State& state = unit_.states_[mask];
    return state.bits == kBytes && state.step <= lane_bytes && state.step != 3 && state.step != 6;
  }
  // Whether the mask's bytes are defined, which for a pattern it sees to.
  bool HasBytes(Slot mask) { return mask != kNoSlot && (unit_.IsDefined(mask) || unit_.TryWritePattern(mask)); }

  Unit& unit_ = Unit::Active();
};

namespace {

[[gnu::noinline]] void ComputeUnderMask(Call call, Value dst, Value x, Value y, uint64_t scalar, const Site& site) {
  if (!Shortcuts().ComputeUnderMask(call, dst, x, y, scalar)) in_steps::Compute(call, dst, x, y, scalar, site);
}

[[gnu::noinline]] void LoadSpread(Value dst, uintptr_t address, Distribution form, const Site& site) {
  const bool is_done =
      dst.second == kNoSlot &&
      (form.spread == Spread::kOneElement ? Shortcuts().LoadRepeated(dst.slot, address, form.lane_bytes, site)
                                          : Shortcuts().LoadUnpacked(dst.slot, address, form, site));
  if (!is_done) in_steps::Load(dst, address, form, site);
}

[[gnu::noinline]] void StoreSpread(uintptr_t address, Value src, Slot mask, Distribution form, const Site& site) {
  if (src.second != kNoSlot || !Shortcuts().StorePacked(address, src.slot, mask, form, site))
    in_steps::Store(address, src, mask, form, site);
}

}  // namespace

void Compute(Call call, Value dst, Value x, Value y, Site site) {
  TimeArithmetic(call.opcode, dst, x.type, site);
  if (!Shortcuts().Compute(call, dst, x, y, 0)) ComputeUnderMask(call, dst, x, y, 0, site);
}

void ComputeWithScalar(Call call, Value dst, Value x, uint64_t scalar, Site site) {
  TimeArithmetic(call.opcode, dst, x.type, site);
  if (!Shortcuts().Compute(call, dst, x, {}, scalar)) ComputeUnderMask(call, dst, x, {}, scalar, site);
}

void Reduce(Call call, Value dst, Value x, Site site) {
  TimeArithmetic(call.opcode, dst, x.type, site);
  if (!Shortcuts().Reduce(call, dst, x)) in_steps::Reduce(call, dst, x, site);
}

void Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar, const Site& site) {
  TimeArithmetic(Opcode::kCompareLanes, x, x.type, site);
  if (!Shortcuts().Compare(call, dst, x, y, scalar)) in_steps::Compare(call, dst, x, y, scalar, site);
}

void Arange(Value dst, uint64_t first, bool descends, Site site) {
  TimeMove(dst, site);
  if (descends || !Shortcuts().Count(dst, first)) in_steps::Arange(dst, first, descends, site);
}

void Select(Value dst, Value x, Value y, Slot mask, Site site) {
  TimeMove(dst, site);
  if (!Shortcuts().Select(dst, x, y, mask)) in_steps::Select(dst, x, y, mask, site);
}

void Broadcast(Call call, Value dst, Value x, bool last_lane, Site site) {
  TimeMove(dst, site);
  if (!Shortcuts().Broadcast(call, dst, x, last_lane)) in_steps::Broadcast(call, dst, x, last_lane, site);
}

void Load(Value dst, uintptr_t address, Distribution form, Site site) {
  TimeLoad(site);
  if (form.spread != Spread::kPlain) return LoadSpread(dst, address, form, site);
  if (dst.second != kNoSlot || !Shortcuts().Load(dst.slot, address, site)) in_steps::Load(dst, address, form, site);
}

void Store(uintptr_t address, Value src, Slot mask, Distribution form, Site site) {
  TimeStore(site);
  if (form.spread != Spread::kPlain) return StoreSpread(address, src, mask, form, site);
  if (src.second != kNoSlot || !Shortcuts().Store(address, src.slot, mask, form.lane_bytes, site))
    in_steps::Store(address, src, mask, form, site);
}

void Gather(Value dst, uintptr_t address, DType element, Value indices, Slot mask, bool by_blocks, const Site& site) {
  TimeLoad(site, 2);
  if (by_blocks || SizeOf(element) != SizeOf(dst.type) || !Shortcuts().Gather(dst, address, indices, mask, site))
    in_steps::Gather(dst, address, element, indices, mask, by_blocks, site);
}

}  // namespace ascsim::reg
