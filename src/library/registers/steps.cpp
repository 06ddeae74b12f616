#include "library/registers/steps.h"

namespace ascsim::reg {

void Steps::Move(const Operand& dst, int32_t dst_step, const Operand& src, int32_t src_step, uint32_t lanes,
                 bool updates) const {
  isa::LaneMove move = MoveOf(Opcode::kMoveLanes, dst, src, lanes);
  move.to.step *= dst_step;
  move.from.step *= src_step;
  unit.Move(move, updates);
}

void Steps::Widen(const Operand& dst, uint32_t lane_bytes, const Operand& src, uint32_t lanes, bool updates) const {
  isa::LaneMove move = MoveOf(Opcode::kMoveLanes, dst, src, lanes);
  move.to.step = static_cast<int32_t>(8 * lane_bytes);
  move.padding = move.to.step - move.bits;
  unit.Move(move, updates);
}

void Steps::Select(const Operand& dst, uint32_t lanes, MaskView mask, const Operand& x, const Operand& y,
                   uint64_t other) const {
  Compute(Opcode::kSelectLanes, lanes, dst, x, y, unit.At(mask), other);
}

namespace {

// That of one register of a pair.
DType HalfOf(DType type) { return PartOf(type) != type ? PartOf(type) : DType::kUint32; }

}  // namespace

Operand Steps::Whole(Value value, Spare spare) const {
  if (value.second == kNoSlot) return unit.At(value.slot, value.type);
  const DType part = HalfOf(value.type);
  Widen(unit.At(spare, part), SizeOf(value.type), unit.At(value.slot, part), LanesOf(value));
  Move(unit.At(spare, part, SizeOf(part)), 2, unit.At(value.second, part), 1, LanesOf(value), true);
  return unit.At(spare, value.type);
}

void Steps::Finish(Value dst, Slot elements) const {
  if (dst.second == kNoSlot) {
    const DType type = TypeOfSize(dst.type, SizeOf(dst.type));
    if (elements != dst.slot) Move(unit.At(dst.slot, type), 1, unit.At(elements, type), 1, LanesOf(dst), false);
    return;
  }
  const DType part = HalfOf(dst.type);
  Move(unit.At(dst.slot, part), 1, unit.At(elements, part), 2, LanesOf(dst), false);
  Move(unit.At(dst.second, part), 1, unit.At(elements, part, SizeOf(part)), 2, LanesOf(dst), false);
}

}  // namespace ascsim::reg
