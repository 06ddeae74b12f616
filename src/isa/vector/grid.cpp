#include "isa/vector/grid.h"

#include "base/align.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

// Adds lanes [first, end) of `repeats` repeats, starting with `repeat`.
void AddRun(Plan& plan, AccessKind kind, const Operand& operand, const Grid& grid, uint64_t repeat, uint64_t repeats,
            uint32_t first, uint32_t end) {
  const Axis across_repeats = {repeats, int64_t{operand.repeat_stride} * kBlockBytes};
  const auto add = [&](uint32_t lane, uint32_t lanes, uint32_t blocks) {
    const uint64_t offset = grid.Offset(operand, repeat, lane);
    plan.Add(kind, operand, static_cast<int64_t>(offset / 8), DivideUp(offset % 8 + lanes * BitWidth(operand.type), 8),
             {{blocks, int64_t{operand.block_stride} * kBlockBytes}, across_repeats});
  };
  if (operand.block_stride == 1) return add(first, end - first, 1);
  const uint32_t per_block = 8 * kBlockBytes / BitWidth(operand.type);
  const auto head_end = std::min<uint32_t>(RoundUp(first, per_block), end);
  const uint32_t blocks = (end - head_end) / per_block;
  const uint32_t tail_first = head_end + blocks * per_block;
  if (head_end > first) add(first, head_end - first, 1);
  add(head_end, per_block, blocks);
  if (end > tail_first) add(tail_first, end - tail_first, 1);
}

// A mask such as every other lane is one strided access, where a run each would swamp the checks.
bool AddEvenlySpacedRuns(Plan& plan, AccessKind kind, const Operand& operand, const Grid& grid) {
  using Bits = MaskBits::Half;
  const Bits mask = grid.mask.lower;
  const Bits starts = mask & ~(mask << 1);
  const Bits later_starts = starts & (starts - 1);
  if (later_starts == 0 || grid.mask.upper != 0 || operand.block_stride != 1 || BitWidth(operand.type) < 8)
    return false;
  const uint32_t first = MaskBits::TrailingZeros(starts);
  const uint32_t period = MaskBits::TrailingZeros(later_starts) - first;
  const uint32_t length = MaskBits::TrailingZeros(~(mask >> first));
  const Bits first_run = ((Bits{1} << length) - 1) << first;
  const uint32_t runs = MaskBits::Population(starts);
  const uint32_t last = first + (runs - 1) * period;
  if (last + length > grid.width || (mask ^ first_run << (last - first)) << period != (mask ^ first_run)) return false;
  const auto size = static_cast<int64_t>(ByteSize(operand.type, 1));
  plan.Add(kind, operand, first * size, length * size,
           {{runs, period * size}, {grid.repeats, int64_t{operand.repeat_stride} * kBlockBytes}});
  return true;
}

}  // namespace

Grid DecodeMaskedGrid(Plan& plan, const Lanes& lanes, uint32_t widest_bits) {
  Registers& registers = plan.registers;
  const auto count = static_cast<int64_t>(lanes.low);
  switch (lanes.kind) {
    case Lanes::Kind::kContinuous:
      if (!registers.counter_mode && lanes.low > LanesPerRepeat(widest_bits)) {
        plan.warnings.push_back({Code::kBadArgument, Severity::kError,
                                 fmt::format("{}: the mask is {}, but a repeat has {} lanes of this type", plan.name(),
                                             count, LanesPerRepeat(widest_bits)),
                                 "use more repeats, or the call that takes a count"});
      }
      if (registers.counter_mode && lanes.low > 1 && InstructionsOf(*plan.soc).masks_are_always_bits) {
        plan.warnings.push_back(
            {Code::kBadArgument, Severity::kError,
             fmt::format("{} sets a mask of {} in counter mode, but the vendor's code writes that as {} bits, "
                         "which the device reads as the count",
                         plan.name(), count, count),
             "call SetMaskNorm first, or set the count with SetVectorMask and pass isSetMask = false"});
      }
      if (!registers.calls_keep_mask)
        registers.mask = registers.counter_mode ? MaskBits{lanes.low} : FirstLanes(lanes.low);
      break;
    case Lanes::Kind::kBits:
      if (!registers.calls_keep_mask || !registers.counter_mode)
        registers.mask = MaskBits::FromWords(lanes.low, lanes.high);
      break;
    default: break;
  }
  if (registers.counter_mode) {
    plan.RequireRange("the counter-mode mask", static_cast<int64_t>(MaskOfCall(registers, lanes).Word(0)), 0,
                      kMostCountedLanes);
  } else {
    plan.RequireRange("the repeat count", static_cast<int32_t>(lanes.repeats), 0, 255);
  }
  return GridOf(plan, lanes, widest_bits);
}

void AddMaskedLanes(Plan& plan, AccessKind kind, const Operand& operand, const Grid& grid) {
  if (!AddEvenlySpacedRuns(plan, kind, operand, grid)) {
    grid.mask.ForEachRun(
        [&](uint32_t first, uint32_t end) { AddRun(plan, kind, operand, grid, 0, grid.repeats, first, end); });
  }
  if (grid.tail > 0) AddRun(plan, kind, operand, grid, grid.repeats, 1, 0, grid.tail);
  if (plan.accesses.empty()) plan.AddIdle({&operand});
}

}  // namespace ascsim::isa
