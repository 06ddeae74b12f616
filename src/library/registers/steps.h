// The steps of one call. They work on whole elements with no gaps, so a pair of registers, and the narrow side of a
// cast, go through a spare slot.
#pragma once

#include "isa/unsigned_type.h"
#include "library/registers/unit.h"

namespace ascsim::reg {

using isa::UnsignedOf;

// Two 4-bit elements count as one.
inline uint32_t SizeOf(DType type) { return ByteSize(type, 1); }
inline uint32_t BytesOf(Value value) { return value.second != kNoSlot ? 2 * kBytes : kBytes; }
inline uint32_t LanesOf(Value value) { return BytesOf(value) / SizeOf(value.type); }
inline MaskView MaskFor(Slot mask, uint32_t lanes) { return {mask, static_cast<uint8_t>(kBytes / lanes)}; }

// The type if it has this size, since traces show values by it.
inline DType TypeOfSize(DType type, uint32_t bytes) { return BitWidth(type) == 8 * bytes ? type : UnsignedOf(bytes); }

class Steps {
 public:
  explicit Steps(Site site) : unit(Unit::Active()), site_(site) {}

  // Both sides have no gaps unless the caller gives them some.
  isa::LaneMove MoveOf(Opcode opcode, const Operand& dst, const Operand& src, uint32_t lanes) const {
    const auto bits = static_cast<uint8_t>(8 * SizeOf(dst.type));
    return {{opcode, site_}, dst, src, lanes, bits, 0, {bits}, {bits}};
  }

  // Steps count elements of the destination's type.
  void Move(const Operand& dst, int32_t dst_step, const Operand& src, int32_t src_step, uint32_t lanes,
            bool updates) const;
  // Each result is followed by zeros, up to `lane_bytes`.
  void Widen(const Operand& dst, uint32_t lane_bytes, const Operand& src, uint32_t lanes, bool updates = false) const;
  void Compute(Opcode opcode, uint32_t count, const Operand& dst, const Operand& x, const Operand& y = {},
               const Operand& z = {}, uint64_t scalar = 0, uint8_t mode = 0) const {
    unit.Compute({{opcode, site_}, Lanes::Count(count), dst, x, y, z, scalar, mode});
  }
  // Without `y`, the lanes that are off get `other`.
  void Select(const Operand& dst, uint32_t lanes, MaskView mask, const Operand& x, const Operand& y,
              uint64_t other = 0) const;
  void Clear(Slot slot, uint32_t from, uint32_t to = kBytes) const { unit.Clear(slot, from, to, site_); }

  // The value's elements, in its own register or else in the spare one.
  Operand Whole(Value value, Spare spare) const;
  // Where to put a result, so that Finish has least to do. It is never one of the `sources`.
  Slot PlaceFor(Value dst, std::initializer_list<Slot> sources = {}) const {
    return dst.second != kNoSlot || std::ranges::count(sources, dst.slot) > 0 ? Slot{kResult} : dst.slot;
  }
  // The slot holds the elements of the value.
  void Finish(Value dst, Slot elements) const;

  // Has produce(operand, lanes) write the first lanes of a result, and applies the mask. The slot gets `lanes` lanes of
  // `lane_bytes`. `old` has the values of the lanes that are off, which otherwise become zero.
  template <typename Produce>
  void Masked(Slot slot, DType type, uint32_t lanes, uint32_t lane_bytes, MaskView mask, const Operand& old,
              Produce&& produce) const {
    const std::optional<uint32_t> prefix = unit.Prefix(mask, lanes);
    if (prefix && (old.address == 0 || prefix == lanes)) {
      if (prefix > 0U) produce(unit.At(slot, type), *prefix);
      return Clear(slot, *prefix * lane_bytes, lanes * lane_bytes);
    }
    produce(unit.At(kChosen, type), lanes);
    const DType lane = TypeOfSize(type, lane_bytes);
    Select(unit.At(slot, lane), lanes, mask, unit.At(kChosen, lane), old.As(lane));
  }

  // The same for a whole value, lane by lane.
  template <typename Produce>
  void Masked(Value dst, Slot mask, bool merges, Produce&& produce) const {
    const Operand old = merges ? Whole(dst, kThird) : Operand();
    Masked(PlaceFor(dst), dst.type, LanesOf(dst), SizeOf(dst.type), MaskFor(mask, LanesOf(dst)), old, produce);
    Finish(dst, PlaceFor(dst));
  }

  Site site() const { return site_; }

  Unit& unit;

 private:
  Site site_;
};

}  // namespace ascsim::reg
