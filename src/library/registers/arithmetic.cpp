// The register calls that compute. Most are an instruction of the tensor calls, and then the mask.
#include "basic/reduce.h"
#include "library/registers/in_steps.h"
#include "library/registers/steps.h"
#include "library/registers/timed.h"
#include "numerics/elements.h"

namespace ascsim::reg {
namespace {

// Where the widths differ, a lane is an element of the wider type, or a pair of those for a pair of 4-bit ones.
struct LaneShape {
  LaneShape(Call call, Value dst, Value x) {
    const uint32_t to = BitWidth(dst.type);
    const uint32_t from = x.slot != kNoSlot ? BitWidth(x.type) : to;
    elements = std::min(to, from) < 8 ? 2 : 1;
    dst_bytes = elements * to / 8;
    src_bytes = elements * from / 8;
    lanes = std::min(BytesOf(dst) / dst_bytes, (x.slot != kNoSlot ? BytesOf(x) : BytesOf(dst)) / src_bytes);
    // The moduli of complex numbers close up.
    dst_pitch = call.opcode == Opcode::kComplexAbs ? dst_bytes : std::max(dst_bytes, kBytes / lanes);
    src_pitch = std::max(src_bytes, kBytes / lanes);
  }

  uint32_t elements;
  uint32_t dst_bytes;
  uint32_t src_bytes;
  uint32_t lanes;
  uint32_t dst_pitch;
  uint32_t src_pitch;
};

uint32_t NarrowOffset(Call call, uint32_t bytes, uint32_t pitch, Site site) {
  if (pitch > bytes && call.layout >= pitch / bytes)
    FailBadArgument("the RegLayout names no element of a wide lane; a cast between two widths needs one that does",
                    site);
  return pitch > bytes ? call.layout * bytes : 0;
}

// What a lane that is off counts as.
uint64_t NeutralOf(AscendC::ReduceType type, DType element) {
  if (type == AscendC::ReduceType::SUM) return 0;
  return num::FromDouble(element, type == AscendC::ReduceType::MAX ? -__builtin_inf() : __builtin_inf());
}

// The lanes' results are 1 or 0.
void CompareInto(const Steps& steps, Slot dst, MaskView mask, Comparison comparison, const Operand& x, const Operand& y,
                 uint64_t scalar) {
  const Opcode opcode = y.address != 0 ? Opcode::kCompareLanes : Opcode::kCompareLanesScalar;
  steps.Masked(dst, UnsignedOf(mask.step), kBytes / mask.step, mask.step, mask, {},
               [&](const Operand& result, uint32_t lanes) {
                 steps.Compute(opcode, lanes, result, x, y, {}, scalar, static_cast<uint8_t>(comparison));
               });
}

}  // namespace

void in_steps::Compute(Call call, Value dst, Value x, Value y, uint64_t scalar, const Site& site) {
  const Steps steps(site);
  Unit& unit = steps.unit;
  const LaneShape shape(call, dst, x);
  const uint32_t src_offset = NarrowOffset(call, shape.src_bytes, shape.src_pitch, site);
  const uint32_t dst_offset = NarrowOffset(call, shape.dst_bytes, shape.dst_pitch, site);
  const auto source = [&](Value value, Spare spare) {
    if (value.slot == kNoSlot || shape.src_pitch == shape.src_bytes) return steps.Whole(value, spare);
    const DType narrow = TypeOfSize(value.type, shape.src_bytes);
    const auto step = static_cast<int32_t>(shape.src_pitch / shape.src_bytes);
    steps.Move(unit.At(spare, narrow), 1, unit.At(value.slot, narrow, src_offset), step, shape.lanes, false);
    return unit.At(spare, value.type);
  };
  std::array<Operand, 3> sources = {source(x, kFirst), y.slot != kNoSlot ? source(y, kSecond) : Operand()};
  // As in the tensor calls, these also read their destination.
  if (call.opcode == Opcode::kAxpy) sources[1] = steps.Whole(dst, kThird);
  if (call.opcode == Opcode::kMulAddDst) sources[2] = steps.Whole(dst, kThird);
  if (call.opcode == Opcode::kFusedMulAdd) sources = {sources[0], steps.Whole(dst, kThird), sources[1]};

  const bool is_spread = shape.dst_pitch > shape.dst_bytes;
  const Slot place = is_spread ? Slot{kResult} : steps.PlaceFor(dst);
  const MaskView mask = {call.mask, static_cast<uint8_t>(kBytes / shape.lanes), static_cast<uint8_t>(src_offset)};
  const Operand old = call.merges && !is_spread ? steps.Whole(dst, kThird) : Operand();
  steps.Masked(place, dst.type, shape.lanes, shape.dst_bytes, mask, old, [&](const Operand& result, uint32_t lanes) {
    steps.Compute(call.opcode, lanes * shape.elements, result, sources[0], sources[1], sources[2], scalar, call.mode);
  });
  if (!is_spread) {
    steps.Clear(place, shape.lanes * shape.dst_bytes, BytesOf(dst));
    return steps.Finish(dst, place);
  }
  const DType narrow = TypeOfSize(dst.type, shape.dst_bytes);
  const Slot spread = call.merges ? Slot{kChosen} : dst.slot;
  // The zeros after the last lane fall past the register, where its slot has room.
  steps.Clear(spread, 0, dst_offset);
  steps.Widen(unit.At(spread, narrow, dst_offset), shape.dst_pitch, unit.At(kResult, narrow), shape.lanes,
              dst_offset > 0);
  if (!call.merges) return;
  const Operand merged = unit.At(dst.slot, narrow);
  steps.Select(merged, kBytes / shape.dst_bytes, MaskFor(call.mask, kBytes / shape.dst_bytes), unit.At(spread, narrow),
               merged);
}

void in_steps::Reduce(Call call, Value dst, Value x, const Site& site) {
  using enum AscendC::ReduceType;
  const Steps steps(site);
  Unit& unit = steps.unit;
  const auto is = [&](Opcode whole, Opcode block) { return call.opcode == whole || call.opcode == block; };
  const auto type = is(Opcode::kWholeReduceMax, Opcode::kBlockReduceMax)   ? MAX
                    : is(Opcode::kWholeReduceMin, Opcode::kBlockReduceMin) ? MIN
                                                                           : SUM;
  const uint32_t size = SizeOf(x.type);
  uint32_t lanes = LanesOf(x);
  Operand terms = steps.Whole(x, kFirst);
  if (unit.Prefix(MaskFor(call.mask, lanes), lanes) != lanes) {
    steps.Select(unit.At(kChosen, x.type), lanes, MaskFor(call.mask, lanes), terms, {}, NeutralOf(type, x.type));
    terms = unit.At(kChosen, x.type);
  }
  // Only 64-bit integers come in pairs of registers, and their order makes no difference.
  if (x.second != kNoSlot) {
    lanes /= 2;
    steps.Compute(type == SUM   ? Opcode::kAdd
                  : type == MAX ? Opcode::kMax
                                : Opcode::kMin,
                  lanes, unit.At(kSecond, x.type), terms, terms + kBytes);
    terms = unit.At(kSecond, x.type);
  }
  const bool is_whole = call.opcode == facade::ReduceOpcode(Opcode::kWholeReduceSum, type);
  const bool has_index = is_whole && type != SUM && size < 8;
  const uint32_t results = is_whole                                ? 1 + has_index
                           : call.opcode == Opcode::kPairReduceSum ? lanes / 2
                                                                   : kBlocksPerRepeat;
  const Slot place = steps.PlaceFor(dst, {x.slot});
  const auto layout = static_cast<uint8_t>(has_index ? ExtremeLayout::kValueIndex : ExtremeLayout::kValue);
  unit.Compute({{call.opcode, site},
                Lanes::Masked(lanes, 1),
                unit.At(place, dst.type).Strided(1, 1),
                terms,
                {},
                {},
                0,
                is_whole && type != SUM ? layout : uint8_t{0}});
  steps.Clear(place, results * SizeOf(dst.type), BytesOf(dst));
  steps.Finish(dst, place);
}

void in_steps::Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar, const Site& site) {
  const Steps steps(site);
  const Operand first = steps.Whole(x, kFirst);
  CompareInto(steps, dst, MaskFor(call.mask, LanesOf(x)), static_cast<Comparison>(call.mode), first,
              steps.Whole(y, kSecond), scalar);
}

// A difference is x + ~y + 1, so its carry is 1 where nothing is borrowed.
void AddWithCarry(Call call, Slot carry, Value dst, Value x, Value y, Slot carry_in, Site site) {
  TimeArithmetic(call.opcode, dst, x.type, site);
  constexpr uint32_t kLanes = kBytes / 4;
  const Steps steps(site);
  const auto words = [&](Slot slot) { return steps.unit.At(slot, DType::kUint32); };
  const auto wide = [&](Slot slot) { return steps.unit.At(slot, DType::kUint64); };
  const bool subtracts = call.opcode == Opcode::kSub;
  if (subtracts) steps.Compute(Opcode::kNot, kLanes, words(kThird), words(y.slot));
  steps.Widen(words(kFirst), 8, words(x.slot), kLanes);
  steps.Widen(words(kSecond), 8, words(subtracts ? Slot{kThird} : y.slot), kLanes);
  steps.Compute(Opcode::kAdd, kLanes, wide(kResult), wide(kFirst), wide(kSecond));
  if (carry_in != kNoSlot || subtracts) steps.Compute(Opcode::kAdds, kLanes, wide(kFirst), wide(kResult), {}, {}, 1);
  if (carry_in != kNoSlot) steps.Select(wide(kFirst), kLanes, MaskFor(carry_in, kLanes), wide(kFirst), wide(kResult));
  const Operand sums = words(carry_in != kNoSlot || subtracts ? kFirst : kResult);
  // The carry comes last, since it may replace the mask.
  for (const auto& [slot, part] : {std::pair(dst.slot, sums), std::pair(carry, sums + 4)}) {
    steps.Masked({slot, kNoSlot, DType::kUint32}, call.mask, false,
                 [&steps, &part = part](const Operand& result, uint32_t lanes) {
                   steps.Move(result, 1, part, 2, lanes, false);
                 });
  }
}

void MultiplyWide(Slot mask, Value low, Value high, Value x, Value y, Site site) {
  TimeArithmetic(Opcode::kMulHigh, low, x.type, site);
  // Either result may replace a source.
  Compute({Opcode::kMulHigh, mask}, {kPartial, kNoSlot, high.type}, x, y, site);
  Compute({Opcode::kMul, mask}, low, x, y, site);
  Steps(site).Finish(high, kPartial);
}

void in_steps::Arange(Value dst, uint64_t first, bool descends, const Site& site) {
  const Steps steps(site);
  const Operand numbers = steps.unit.At(kFirst, dst.type);
  const bool has_order = SizeOf(dst.type) < 8 || dst.second != kNoSlot;
  if (descends && !has_order)
    FailUnsupported("Arange with DECREASE_ORDER in one register of int64_t, which the vendor's code makes increase,",
                    site);
  const Operand result = steps.unit.At(steps.PlaceFor(dst), dst.type);
  // Integers wrap, even where their sums would saturate.
  const bool adds = IsFloat(dst.type);
  steps.Compute(Opcode::kCountLanes, LanesOf(dst), adds ? numbers : result, {}, {}, {}, adds ? 0 : first, descends);
  if (adds) steps.Compute(Opcode::kAdds, LanesOf(dst), result, numbers, {}, {}, first);
  steps.Finish(dst, steps.PlaceFor(dst));
}

void CountActiveBefore(Value dst, Slot mask, Site site) {
  TimeArithmetic(Opcode::kCountLanes, dst, dst.type, site);
  const Steps steps(site);
  steps.Compute(Opcode::kCountLanes, LanesOf(dst), steps.unit.At(dst.slot, dst.type), {}, {},
                steps.unit.At(MaskFor(mask, LanesOf(dst))));
}

void Histogram(Value dst, Value x, Slot mask, bool upper_half, bool accumulates, Site site) {
  TimeArithmetic(Opcode::kHistogram, dst, x.type, site);
  const Steps steps(site);
  const Operand bins = steps.unit.At(dst.slot, dst.type);
  steps.Compute(Opcode::kHistogram, kBytes / 2, bins, steps.unit.At(x.slot, x.type), bins,
                steps.unit.At(MaskFor(mask, kBytes)), upper_half ? kBytes / 2 : 0, accumulates);
}

}  // namespace ascsim::reg
