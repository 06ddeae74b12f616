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
  explicit Shortcuts(Unit* direct = Unit::Direct()) : unit_(direct) {}

  // If not, none of the others may be called.
  explicit operator bool() const { return unit_ != nullptr; }

  [[gnu::always_inline]] bool Compute(Call call, Value dst, Value x, Value y, uint64_t scalar) {
    const Unit::Known* known = unit_->Find(call, dst.type, x.type);
    if (known == nullptr || dst.second != kNoSlot || !unit_->IsDefined(x.slot) || !unit_->IsDefined(y.slot))
        [[unlikely]] {
      return false;
    }
    if (known->in_lanes != nullptr && IsAllOn(call.mask, known->lane_bytes)) [[likely]] {
      unit_->MarkDefined(dst.slot);
      known->in_lanes(BytesOf(dst.slot), BytesIfAny(x.slot), BytesIfAny(y.slot), scalar, known->lanes);
      return true;
    }
    if (known->is_plain && x.second == kNoSlot && IsAllOn(call.mask, known->lane_bytes)) {
      ResizeInTwoPasses(*unit_, *known, dst.slot, x.slot, y.slot, scalar);
      return true;
    }
    if (known->under_mask == nullptr || !unit_->IsDefined(call.mask)) return false;
    unit_->MarkDefined(dst.slot);
    known->under_mask(BytesOf(dst.slot), BytesOf(x.slot), BytesIfAny(y.slot), scalar, BytesOf(call.mask));
    return true;
  }

  // With `kIsNext`, these two call nothing but their loop.
  template <bool kIsNext>
  [[gnu::always_inline]] bool Load(Value dst, uintptr_t address, Distribution form, Site site) {
    const Transfer& load = unit_->transfers_.OfLoad(form);
    UbTraffic& traffic = unit_->traffic_;
    if (dst.second != kNoSlot || !load.Fits(address) ||
        !(kIsNext ? traffic.AdmitsNextLoad(address, load.bytes, site)
                  : traffic.AdmitsLoad(Opcode::kLoadAlign, address, load.bytes, dst.slot, site))) [[unlikely]] {
      return false;
    }
    unit_->MarkDefined(dst.slot);
    load.loop(BytesOf(dst.slot), reinterpret_cast<const uint8_t*>(address), load.lanes);
    return true;
  }

  template <bool kIsNext>
  [[gnu::always_inline]] bool Store(uintptr_t address, Value src, Slot mask, Distribution form, Site site) {
    const Transfer& store = unit_->transfers_.OfStore(form);
    UbTraffic& traffic = unit_->traffic_;
    if (src.second != kNoSlot || !store.Fits(address) || !unit_->IsDefined(src.slot) ||
        !IsAllOn(mask, form.lane_bytes) ||
        !(kIsNext ? traffic.AdmitsNextStore(address, store.bytes, src.slot, site)
                  : traffic.AdmitsStore(Opcode::kStoreAlign, address, store.bytes, src.slot, site))) [[unlikely]] {
      return false;
    }
    store.loop(reinterpret_cast<uint8_t*>(address), BytesOf(src.slot), store.lanes);
    return true;
  }

  [[gnu::always_inline]] bool ComputeUnderMask(Call call, Value dst, Value x, Value y, uint64_t scalar) {
    const Unit::Known* known = unit_->Find(call.opcode, dst.type, x.type, call.mode);
    if (known == nullptr || !known->is_plain || dst.second != kNoSlot || x.second != kNoSlot || dst.slot == call.mask ||
        !unit_->IsDefined(x.slot) || !unit_->IsDefined(y.slot))
      return false;
    const uint32_t pitch = known->lane_bytes;
    // Where the narrow element lies in its lane. The mask is that of the source.
    const uint32_t src_offset = known->narrow != nullptr ? call.layout * known->loop.source_bytes : 0;
    const uint32_t dst_offset = known->widen != nullptr ? call.layout * known->loop.dst_bytes : 0;
    if (std::max(src_offset, dst_offset) >= pitch || (call.merges && !known->is_whole)) return false;
    const bool is_all_on = IsAllOn(call.mask, src_offset != 0 ? known->loop.source_bytes : pitch);
    if (!is_all_on && (!HasBytes(call.mask) || (call.merges && !unit_->IsDefined(dst.slot)))) return false;

    uint8_t* const lanes = BytesOf(dst.slot);
    const bool merges = call.merges && !is_all_on;
    uint8_t* const results = known->widen != nullptr || merges ? BytesOf(kResult) : lanes;
    known->loop.kernel.run(results, Source(*known, x.slot, src_offset, kFirst),
                           Source(*known, y.slot, src_offset, kSecond), scalar, known->lanes);
    // With an offset, the last lane runs past the register, where its slot has room.
    if (dst_offset != 0) std::memset(lanes, 0, sizeof(uint64_t));
    if (known->widen != nullptr) known->widen(lanes + dst_offset, results, known->lanes);
    if (!is_all_on) {
      unit_->loops_.For(pitch).select(lanes, BytesOf(call.mask) + src_offset, merges ? results : lanes,
                                      merges ? lanes : nullptr, 0);
    }
    unit_->MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Select(Value dst, Value x, Value y, Slot mask) {
    if (dst.second != kNoSlot || mask == kNoSlot || !unit_->IsDefined(mask) || !unit_->IsDefined(x.slot) ||
        !unit_->IsDefined(y.slot))
      return false;
    unit_->MarkDefined(dst.slot);
    unit_->loops_.For(SizeOf(dst.type))
        .select(BytesOf(dst.slot), BytesOf(mask), BytesOf(x.slot), BytesIfAny(y.slot), 0);
    return true;
  }

  [[gnu::always_inline]] bool CompareInOnePass(Call call, Slot dst, Value x, Value y, uint64_t scalar) {
    const Opcode opcode = y.slot != kNoSlot ? Opcode::kCompareLanes : Opcode::kCompareLanesScalar;
    const bool is_all_on = IsAllOn(call.mask, 4);
    if (unit_->Find(opcode, DType::kUint32, x.type, call.mode) == nullptr || !unit_->IsDefined(x.slot) ||
        !unit_->IsDefined(y.slot) || !(is_all_on || unit_->IsDefined(call.mask)))
      return false;
    const isa::MaskedLoop loop = unit_->call_loops_.CompareOf(x.type, static_cast<Comparison>(call.mode));
    if (loop == nullptr) return false;
    unit_->MarkDefined(dst);
    loop(BytesOf(dst), BytesOf(x.slot), BytesIfAny(y.slot), scalar, is_all_on ? nullptr : BytesOf(call.mask));
    return true;
  }

  [[gnu::always_inline]] bool Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar) {
    const uint32_t size = SizeOf(x.type);
    const Opcode opcode = y.slot != kNoSlot ? Opcode::kCompareLanes : Opcode::kCompareLanesScalar;
    const bool is_all_on = IsAllOn(call.mask, size);
    if (unit_->Find(opcode, UnsignedOf(size), x.type, call.mode) == nullptr || x.second != kNoSlot ||
        !unit_->IsDefined(x.slot) || !unit_->IsDefined(y.slot) || !(is_all_on || HasBytes(call.mask)))
      return false;
    const auto comparison = static_cast<Comparison>(call.mode);
    const uint8_t* const mask = is_all_on ? nullptr : BytesOf(call.mask);
    unit_->MarkDefined(dst);
    uint8_t bits[kBytes / 8];
    // The chips differ over NaN only where they test for inequality.
    if (const auto loop = num::ActiveKernels().compare[comparison][x.type].run;
        loop != nullptr && comparison != Comparison::kNotEqual) {
      loop(bits, BytesOf(x.slot), BytesIfAny(y.slot), scalar, LanesIn(size));
    } else {
      num::CompareSpan(comparison, x.type, bits, BytesOf(x.slot), BytesIfAny(y.slot), scalar, LanesIn(size),
                       unit_->plan_.soc->numerics);
    }
    unit_->loops_.For(size).spread_bits(BytesOf(dst), mask, bits);
    return true;
  }

  [[gnu::always_inline]] bool SumAll(Call call, Value dst, Value x) {
    const Unit::Known* known = unit_->Find(Opcode::kWholeReduceSum, dst.type, x.type, 0);
    const uint32_t size = x.type == DType::kFloat32 ? 4 : 2;
    if (call.opcode != Opcode::kWholeReduceSum || known == nullptr || !known->has_default_floats ||
        !unit_->IsDefined(x.slot) || !IsAllOn(call.mask, size))
      return false;
    unit_->MarkDefined(dst.slot);
    unit_->loops_.For(size).sum(BytesOf(dst.slot), BytesOf(x.slot));
    return true;
  }

  [[gnu::always_inline]] bool Reduce(Call call, Value dst, Value x) {
    const bool sums = call.opcode == Opcode::kWholeReduceSum;
    if (!sums && call.opcode != Opcode::kWholeReduceMax && call.opcode != Opcode::kWholeReduceMin) return false;
    const Unit::Known* known = unit_->Find(call.opcode, dst.type, x.type,
                                           sums ? uint8_t{0} : static_cast<uint8_t>(ExtremeLayout::kValueIndex));
    if (known == nullptr || !known->has_default_floats || !unit_->IsDefined(x.slot)) return false;
    const uint32_t size = LanesIn(known->lanes);
    const isa::LaneLoops& loops = unit_->loops_.For(size);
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
    unit_->MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Broadcast(Call call, Value dst, Value x, bool last_lane) {
    const uint32_t size = SizeOf(dst.type);
    if (dst.second != kNoSlot || !unit_->IsDefined(x.slot) || !IsAllOn(call.mask, size)) return false;
    unit_->MarkDefined(dst.slot);
    unit_->loops_.For(size).repeat(BytesOf(dst.slot), BytesOf(x.slot) + (last_lane ? kBytes - size : 0));
    return true;
  }

  [[gnu::always_inline]] bool Count(Value dst, uint64_t first, bool descends) {
    if (descends || dst.second != kNoSlot || IsFloat(dst.type) ||
        unit_->Find(Opcode::kCountLanes, dst.type, Operand().type, 0) == nullptr)
      return false;
    unit_->MarkDefined(dst.slot);
    unit_->loops_.For(SizeOf(dst.type)).count(BytesOf(dst.slot), first);
    return true;
  }

  // Where nothing is checked, the indices need only stay within UB.
  [[gnu::always_inline]] bool GatherNear(Value dst, uintptr_t address, Value indices, Slot mask) {
    const ByteRange ub = unit_->traffic_.ub();
    if (unit_->defined_ != nullptr || dst.second != kNoSlot || indices.second != kNoSlot || BitWidth(dst.type) != 32 ||
        BitWidth(indices.type) != 32 || address % 4 != 0 || address - ub.begin >= ub.size() ||
        !unit_->IsDefined(indices.slot) || !IsAllOn(mask, 4) ||
        !unit_->call_loops_.gather_near(BytesOf(dst.slot), reinterpret_cast<const uint8_t*>(address),
                                        BytesOf(indices.slot), ub.end - address))
      return false;
    unit_->MarkDefined(dst.slot);
    return true;
  }

  [[gnu::always_inline]] bool Gather(Value dst, uintptr_t address, Value indices, Slot mask, const Site& site) {
    const uint32_t size = SizeOf(dst.type);
    const isa::LaneLoops& loops = unit_->loops_.For(size);
    if (loops.gather == nullptr || dst.second != kNoSlot || indices.second != kNoSlot || SizeOf(indices.type) != size ||
        (address & (size - 1)) != 0 || !unit_->IsDefined(indices.slot))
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
    if (!unit_->traffic_.AdmitsSteeredLoad(Opcode::kGatherLanes, address, reach, dst.slot, site)) return false;
    uint8_t* const lanes = BytesOf(dst.slot);
    const auto* elements = reinterpret_cast<const uint8_t*>(address);
    if (size != sizeof(uint32_t) ||
        !unit_->call_loops_.gather_near(lanes, elements, numbers, unit_->traffic_.ub().end - address))
      loops.gather(lanes, elements, numbers);
    if (!is_all_on) loops.select(lanes, BytesOf(mask), lanes, nullptr, 0);
    unit_->MarkDefined(dst.slot);
    return true;
  }

  // Whether the mask's bytes are defined, which for a pattern it sees to.
  bool HasBytes(Slot mask) { return mask != kNoSlot && (unit_->IsDefined(mask) || unit_->TryWritePattern(mask)); }

 private:
  // The narrow elements are the first ones of their lanes.
  [[gnu::noinline]] static void ResizeInTwoPasses(Unit& unit, const Unit::Known& known, Slot dst, Slot x, Slot y,
                                                  uint64_t scalar) {
    const Shortcuts fast(&unit);
    uint8_t* const results = fast.BytesOf(known.widen != nullptr ? Slot{kResult} : dst);
    known.loop.kernel.run(results, fast.Source(known, x, 0, kFirst), fast.Source(known, y, 0, kSecond), scalar,
                          known.lanes);
    unit.MarkDefined(dst);
    if (known.widen != nullptr) known.widen(fast.BytesOf(dst), results, known.lanes);
  }

  // The elements of a source without gaps, from this byte of each lane.
  const uint8_t* Source(const Unit::Known& known, Slot slot, uint32_t offset, Spare narrowed) const {
    if (slot == kNoSlot || known.narrow == nullptr) return BytesIfAny(slot);
    known.narrow(BytesOf(narrowed), BytesOf(slot) + offset, known.lanes);
    return BytesOf(narrowed);
  }

  static uint32_t LanesIn(uint32_t lane_bytes) { return kBytes >> std::countr_zero(lane_bytes); }
  static uint64_t LaneAt(const uint8_t* lane, uint32_t bytes) { return num::LoadElement(UnsignedOf(bytes), lane, 0); }

  uint8_t* BytesOf(Slot slot) const { return unit_->BytesOf(slot); }
  uint8_t* BytesIfAny(Slot slot) const { return slot != kNoSlot ? BytesOf(slot) : nullptr; }
  bool IsAllOn(Slot mask, uint32_t lane_bytes) const { return (unit_->states_[mask].whole_widths & lane_bytes) != 0; }

  Unit* const unit_;
};

namespace {

// Each call first tries a shortcut that needs no frame of its own, and else goes on in one of these.

[[gnu::always_inline]] inline void ComputeOtherwise(Call call, Value dst, Value x, Value y, uint64_t scalar,
                                                    const Site& site) {
  TimeArithmetic(call.opcode, dst, x.type, site);
  if (Shortcuts fast; !fast || !fast.ComputeUnderMask(call, dst, x, y, scalar))
    in_steps::Compute(call, dst, x, y, scalar, site);
}

[[gnu::noinline]] void ComputeOtherwise(Call call, Value dst, Value x, Value y, Site site) {
  ComputeOtherwise(call, dst, x, y, 0, site);
}

[[gnu::noinline]] void ComputeOtherwise(Call call, Value dst, Value x, uint64_t scalar, Site site) {
  ComputeOtherwise(call, dst, x, {}, scalar, site);
}

[[gnu::noinline]] void ReduceOtherwise(Call call, Value dst, Value x, Site site) {
  TimeArithmetic(call.opcode, dst, x.type, site);
  if (Shortcuts fast; !fast || !fast.Reduce(call, dst, x)) in_steps::Reduce(call, dst, x, site);
}

[[gnu::noinline]] void CompareOtherwise(Call call, Slot dst, Value x, Value y, uint64_t scalar, const Site& site) {
  TimeArithmetic(Opcode::kCompareLanes, x, x.type, site);
  if (Shortcuts fast; !fast || !fast.Compare(call, dst, x, y, scalar)) in_steps::Compare(call, dst, x, y, scalar, site);
}

[[gnu::noinline]] void SelectOtherwise(Value dst, Value x, Value y, Slot mask, Site site) {
  TimeMove(dst, site);
  if (Shortcuts fast; !fast || !fast.HasBytes(mask) || !fast.Select(dst, x, y, mask))
    in_steps::Select(dst, x, y, mask, site);
}

[[gnu::noinline]] void ArangeOtherwise(Value dst, uint64_t first, bool descends, Site site) {
  TimeMove(dst, site);
  if (Shortcuts fast; !fast || !fast.Count(dst, first, descends)) in_steps::Arange(dst, first, descends, site);
}

[[gnu::noinline]] void BroadcastOtherwise(Call call, Value dst, Value x, bool last_lane, Site site) {
  TimeMove(dst, site);
  if (Shortcuts fast; !fast || !fast.Broadcast(call, dst, x, last_lane))
    in_steps::Broadcast(call, dst, x, last_lane, site);
}

[[gnu::noinline]] void LoadOtherwise(Value dst, uintptr_t address, Distribution form, Site site) {
  TimeLoad(site);
  if (Shortcuts fast; !fast || !fast.Load<false>(dst, address, form, site)) in_steps::Load(dst, address, form, site);
}

[[gnu::noinline]] void StoreOtherwise(uintptr_t address, Value src, Slot mask, Distribution form, Site site) {
  TimeStore(site);
  if (Shortcuts fast; !fast || !fast.Store<false>(address, src, mask, form, site))
    in_steps::Store(address, src, mask, form, site);
}

[[gnu::noinline]] void GatherOtherwise(Value dst, uintptr_t address, DType element, Value indices, Slot mask,
                                       bool by_blocks, const Site& site) {
  TimeLoad(site, 2);
  if (Shortcuts fast;
      !fast || by_blocks || SizeOf(element) != SizeOf(dst.type) || !fast.Gather(dst, address, indices, mask, site))
    in_steps::Gather(dst, address, element, indices, mask, by_blocks, site);
}

}  // namespace

void Compute(Call call, Value dst, Value x, Value y, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Compute(call, dst, x, y, 0))
    ComputeOtherwise(call, dst, x, y, site);
}

void ComputeWithScalar(Call call, Value dst, Value x, uint64_t scalar, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Compute(call, dst, x, {}, scalar))
    ComputeOtherwise(call, dst, x, scalar, site);
}

void Reduce(Call call, Value dst, Value x, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.SumAll(call, dst, x)) ReduceOtherwise(call, dst, x, site);
}

void Arange(Value dst, uint64_t first, bool descends, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Count(dst, first, descends))
    ArangeOtherwise(dst, first, descends, site);
}

void Broadcast(Call call, Value dst, Value x, bool last_lane, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Broadcast(call, dst, x, last_lane))
    BroadcastOtherwise(call, dst, x, last_lane, site);
}

void Load(Value dst, uintptr_t address, Distribution form, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Load<true>(dst, address, form, site))
    LoadOtherwise(dst, address, form, site);
}

void Store(uintptr_t address, Value src, Slot mask, Distribution form, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Store<true>(address, src, mask, form, site))
    StoreOtherwise(address, src, mask, form, site);
}

void Gather(Value dst, uintptr_t address, DType element, Value indices, Slot mask, bool by_blocks, const Site& site) {
  if (Shortcuts fast(Unit::Running());
      !fast || by_blocks || element != dst.type || !fast.GatherNear(dst, address, indices, mask))
    GatherOtherwise(dst, address, element, indices, mask, by_blocks, site);
}

void Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar, const Site& site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.CompareInOnePass(call, dst, x, y, scalar))
    CompareOtherwise(call, dst, x, y, scalar, site);
}

void Select(Value dst, Value x, Value y, Slot mask, Site site) {
  if (Shortcuts fast(Unit::Running()); !fast || !fast.Select(dst, x, y, mask)) SelectOtherwise(dst, x, y, mask, site);
}

}  // namespace ascsim::reg
