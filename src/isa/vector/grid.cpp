#include "isa/vector/grid.h"

#include "base/align.h"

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

}  // namespace

Grid DecodeMaskedGrid(Plan& plan, const Lanes& lanes, uint32_t widest_bits) {
  Registers& registers = plan.registers;
  const auto count = static_cast<int64_t>(lanes.low);
  switch (lanes.kind) {
    case Lanes::Kind::kContinuous:
      if (!registers.counter_mode && lanes.low > LanesPerRepeat(widest_bits)) {
        plan.remarks.push_back({Code::kBadArgument, Severity::kError,
                                fmt::format("{}: the mask is {}, but a repeat has {} lanes of this type", plan.name(),
                                            count, LanesPerRepeat(widest_bits)),
                                "use more repeats, or the call that takes a count"});
      }
      registers.mask = registers.counter_mode ? MaskBits{lanes.low, 0} : FirstLanes(lanes.low);
      break;
    case Lanes::Kind::kBits: registers.mask = {lanes.low, lanes.high}; break;
    default: break;
  }
  if (registers.counter_mode) {
    plan.RequireRange("the counter-mode mask", static_cast<int64_t>(registers.mask[0]), 0, kMostCountedLanes);
  } else {
    plan.RequireRange("the repeat count", static_cast<int32_t>(lanes.repeats), 0, 255);
  }
  return GridOf(plan, lanes, widest_bits);
}

void AddMaskedLanes(Plan& plan, AccessKind kind, const Operand& operand, const Grid& grid) {
  grid.ForEachRun(
      grid.mask, [&](uint32_t first, uint32_t end) { AddRun(plan, kind, operand, grid, 0, grid.repeats, first, end); });
  if (grid.tail > 0) AddRun(plan, kind, operand, grid, grid.repeats, 1, 0, grid.tail);
}

}  // namespace ascsim::isa
