// The register calls that move lanes between registers, and those that make masks.
#include "ascsim/kernel/rounding.h"
#include "library/registers/in_steps.h"
#include "library/registers/steps.h"
#include "library/registers/timed.h"

namespace ascsim::reg {
namespace {

// The bits of `src` go to `step` bytes each.
void SpreadBits(const Steps& steps, Slot dst, const Operand& src, uint32_t step) {
  isa::LaneMove move = steps.MoveOf(Opcode::kMoveLanes, steps.unit.At(dst, DType::kUint8), src, kBytes);
  move.bits = 1;
  move.padding = 7;
  move.from = {0, step, 1};
  steps.unit.Move(move);
}

// Both results are made before either is written, since they may replace the sources.
template <typename Make>
void MakeTwo(Value first, Value second, Value x, Value y, Site site, Make&& make) {
  const Steps steps(site);
  const Operand from_x = steps.Whole(x, kFirst);
  const Operand from_y = steps.Whole(y, kSecond);
  make(steps, steps.unit.At(kResult, x.type), from_x, from_y, 0);
  make(steps, steps.unit.At(kPartial, x.type), from_x, from_y, 1);
  steps.Finish(first, kResult);
  steps.Finish(second, kPartial);
}

}  // namespace

void in_steps::Select(Value dst, Value x, Value y, Slot mask, const Site& site) {
  const Steps steps(site);
  const Slot place = steps.PlaceFor(dst);
  const Operand first = steps.Whole(x, kFirst);
  steps.Select(steps.unit.At(place, dst.type), LanesOf(dst), MaskFor(mask, LanesOf(dst)), first,
               steps.Whole(y, kSecond));
  steps.Finish(dst, place);
}

void in_steps::Broadcast(Call call, Value dst, Value x, bool last_lane, const Site& site) {
  const Steps steps(site);
  const Operand lane = steps.Whole(x, kFirst) + (last_lane ? BytesOf(x) - SizeOf(x.type) : 0);
  steps.Masked(dst, call.mask, call.merges,
               [&](const Operand& result, uint32_t lanes) { steps.Move(result, 1, lane, 0, lanes, false); });
}

void Interleave(Value low, Value high, Value x, Value y, Site site) {
  TimeMove(low, site);
  const uint32_t half = LanesOf(x) / 2;
  const uint32_t size = SizeOf(x.type);
  MakeTwo(low, high, x, y, site,
          [&](const Steps& steps, const Operand& dst, const Operand& even, const Operand& odd, uint32_t part) {
            steps.Move(dst, 2, even + part * half * size, 1, half, false);
            steps.Move(dst + size, 2, odd + part * half * size, 1, half, true);
          });
}

void Deinterleave(Value even, Value odd, Value x, Value y, Site site) {
  TimeMove(even, site);
  const uint32_t half = LanesOf(x) / 2;
  const uint32_t size = SizeOf(x.type);
  MakeTwo(even, odd, x, y, site,
          [&](const Steps& steps, const Operand& dst, const Operand& low, const Operand& high, uint32_t part) {
            steps.Move(dst, 1, low + part * size, 2, half, false);
            steps.Move(dst + half * size, 1, high + part * size, 2, half, true);
          });
}

void Pack(Value dst, Value x, bool upper_half, Site site) {
  TimeMove(dst, site);
  const Steps steps(site);
  Unit& unit = steps.unit;
  if (x.second != kNoSlot) return unit.Copy(dst.slot, x.slot, site);
  const Slot place = steps.PlaceFor(dst, {x.slot});
  if (upper_half) steps.Clear(place, 0, kBytes / 2);
  steps.Move(unit.At(place, dst.type, upper_half ? kBytes / 2 : 0), 1, unit.At(x.slot, dst.type), 2, LanesOf(dst) / 2,
             upper_half);
  if (!upper_half) steps.Clear(place, kBytes / 2);
  steps.Finish(dst, place);
}

void Unpack(Value dst, Value x, bool upper_half, Site site) {
  TimeMove(dst, site);
  const Steps steps(site);
  Unit& unit = steps.unit;
  const Slot place = steps.PlaceFor(dst, {x.slot});
  const Operand narrow = unit.At(x.slot, x.type, upper_half ? kBytes / 2 : 0);
  if (IsSignedInteger(x.type)) {
    steps.Compute(Opcode::kCast, LanesOf(dst), unit.At(place, dst.type), narrow, {}, {}, 0, kCastOfRegister);
  } else {
    steps.Widen(unit.At(place, x.type), SizeOf(dst.type), narrow, LanesOf(dst));
  }
  steps.Finish(dst, place);
}

void Permute(Value dst, Value x, Value indices, Site site) {
  TimeArithmetic(Opcode::kGatherLanes, dst, x.type, site);
  const Steps steps(site);
  Unit& unit = steps.unit;
  const Slot place = steps.PlaceFor(dst, {x.slot, indices.slot});
  isa::LaneMove move =
      steps.MoveOf(Opcode::kMoveLanes, unit.At(place, dst.type), unit.At(x.slot, x.type), LanesOf(dst));
  move.from = {};
  move.index = unit.At(indices.slot, UnsignedOf(SizeOf(indices.type)));
  move.index_bits = move.bits;
  move.index_mask = move.lanes - 1;
  unit.Move(move);
  steps.Finish(dst, place);
}

void Squeeze(Value dst, Value x, Slot mask, bool steers_store, Site site) {
  TimeArithmetic(Opcode::kGatherMask, dst, x.type, site);
  const Steps steps(site);
  Unit& unit = steps.unit;
  const Slot place = steps.PlaceFor(dst, {x.slot});
  isa::LaneMove move =
      steps.MoveOf(Opcode::kMoveLanes, unit.At(place, dst.type), unit.At(x.slot, x.type), LanesOf(dst));
  move.mask = unit.At(mask, DType::kUint8);
  move.mask_step = SizeOf(x.type);
  move.off = isa::LaneMove::Off::kClosedUp;
  steps.Clear(place, 0);
  unit.Move(move, true);
  steps.Finish(dst, place);
  if (!steers_store) return;
  unit.squeezed_bytes = 0;
  for (uint32_t at = 0; at < kBytes; at += move.mask_step)
    unit.squeezed_bytes += (unit.BytesOf(mask)[at] & 1) * move.mask_step;
}

Operand ElementsOf(Value x, uint32_t count, Site site) {
  if (count > LanesOf(x)) FailBadArgument("the count is larger than the register's number of lanes", site);
  return Steps(site).Whole(x, kFirst);
}

void MaskFromTensorCalls(Slot dst, uint32_t step, Site site) {
  const Steps steps(site);
  const isa::Registers& outer = steps.unit.outer_registers();
  const isa::MaskBits lanes =
      outer.counter_mode ? isa::FirstLanes(std::min<uint64_t>(outer.mask.Word(0), 128)) : outer.mask;
  const Operand words = steps.unit.At(kFirst, DType::kUint64);
  steps.Compute(Opcode::kDuplicate, 1, steps.unit.At(kSecond, DType::kUint64), steps.unit.At(kNoSlot, DType::kUint8),
                {}, {}, lanes.Word(1));
  steps.Compute(Opcode::kDuplicate, 1, words, steps.unit.At(kNoSlot, DType::kUint8), {}, {}, lanes.Word(0));
  steps.Move(words + 8, 1, steps.unit.At(kSecond, DType::kUint64), 1, 1, true);
  SpreadBits(steps, dst, words.As(DType::kUint8), step);
}

void MaskFromRegister(Slot dst, Slot src, uint32_t step, uint32_t part, Site site) {
  const Steps steps(site);
  SpreadBits(steps, dst, steps.unit.At(src, DType::kUint8, part * kBytes / 8 / step), step);
}

}  // namespace ascsim::reg
