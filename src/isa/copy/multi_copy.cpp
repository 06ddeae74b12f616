#include "isa/copy/multi_copy.h"

#include <algorithm>

#include "base/align.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

constexpr size_t kRank = MultiCopyInstruction::kMaxRank;

constexpr int64_t Below(int bits) { return (int64_t{1} << bits) - 1; }

uint64_t PaddedSize(const MultiCopyAxis& axis) { return uint64_t{axis.left_padding} + axis.size + axis.right_padding; }

// The documents forbid this only where the strides ascend.
void WarnOfInterleaving(Plan& plan, const MultiCopyInstruction& copy) {
  uint64_t reach = 0;
  uint64_t last_stride = 0;
  bool interleaves = false;
  for (const MultiCopyAxis& axis : copy.axes) {
    if (PaddedSize(axis) <= 1) continue;
    if (axis.dst_stride < last_stride) return;
    interleaves = interleaves || axis.dst_stride <= reach;
    reach += (PaddedSize(axis) - 1) * axis.dst_stride;
    last_stride = axis.dst_stride;
  }
  if (!interleaves) return;
  plan.warnings.push_back({Code::kOverlap, Severity::kError, "the loops of this DataCopy overlap or interleave in UB",
                           "make each loopDstStride pass all that the loops inside it write, padding included"});
}

// Along each axis there is the left padding, the data and the right padding. Each choice of those is one box.
void AddBoxes(Plan& plan, const MultiCopyInstruction& copy, size_t axis_index, std::array<Loop, kRank> loops,
              int64_t dst_offset, int64_t src_offset, bool is_padding) {
  const int64_t element = copy.element_bytes;
  if (axis_index == kRank) {
    if (!is_padding || copy.pads_with_nearest)
      return plan.Move(copy.dst, dst_offset, copy.src, src_offset, element, loops);
    const auto axis = [&](size_t i) { return Axis{loops[i].count, loops[i].dst_stride}; };
    return plan.Fill(copy.dst, dst_offset, element, copy.pad_value, element,
                     {axis(0), axis(1), axis(2), axis(3), axis(4)});
  }
  const MultiCopyAxis& axis = copy.axes[axis_index];
  const int64_t dst_stride = axis.dst_stride * element;
  const int64_t src_stride = static_cast<int64_t>(axis.src_stride) * element;
  const auto add = [&](uint64_t count, int64_t dst_first, int64_t src_first, bool pads) {
    if (count == 0) return;
    loops[axis_index] = {count, dst_stride, pads ? 0 : src_stride};
    AddBoxes(plan, copy, axis_index + 1, loops, dst_offset + dst_first * dst_stride,
             src_offset + src_first * src_stride, is_padding || pads);
  };
  add(axis.left_padding, 0, 0, true);
  add(axis.size, axis.left_padding, 0, false);
  add(axis.right_padding, axis.left_padding + axis.size, axis.size - 1, true);
}

}  // namespace

void MultiCopy::Decode(Plan& plan) {
  const auto& copy = plan.As<MultiCopyInstruction>();
  plan.RequireSpace(copy.dst, Space::kUb);
  plan.RequireRange("the element size", copy.element_bytes, 1, 8);
  plan.pipe = RequireRoute(plan, copy.dst, copy.src);
  uint64_t src_reach = 0;
  for (const MultiCopyAxis& axis : copy.axes) {
    plan.RequireRange("loopSize", axis.size, 0, Below(20));
    plan.RequireRange("loopDstStride", axis.dst_stride, 0, Below(20));
    plan.RequireRange("loopSrcStride", static_cast<int64_t>(axis.src_stride), 0, Below(40));
    plan.RequireRange("the padding", std::max(axis.left_padding, axis.right_padding), 0, Below(8));
    if (axis.size == 0) {
      plan.AddIdle({&copy.dst});
      return plan.DemandAlignment(copy.dst, copy.element_bytes);
    }
    src_reach += (axis.size - 1) * axis.src_stride;
  }
  plan.RequireRange("the span of the source, in elements,", static_cast<int64_t>(src_reach), 0, Below(40));
  if (copy.element_bytes == 8 && (copy.pads_with_nearest || copy.pad_value != 0)) {
    Refuse(Code::kBadArgument, "{} pads 64-bit elements only with the constant 0", plan.name());
  }
  WarnOfInterleaving(plan, copy);
  AddBoxes(plan, copy, 0, {}, 0, 0, false);
  plan.DemandAlignment(copy.dst, copy.element_bytes);
}

// In UB the bursts follow one another without a gap, and only the last is padded.
void CompactCopy::Decode(Plan& plan) {
  const auto& copy = plan.As<CopyInstruction>();
  plan.pipe = RequireRoute(plan, copy.dst, copy.src);
  plan.RequireRange("blockCount", copy.bursts, 0, Below(12));
  const auto bytes = static_cast<int64_t>(copy.burst_bytes);
  plan.RequireRange("blockLen", bytes, 0, Below(21));
  plan.Move(copy.dst, 0, copy.src, 0, bytes, {{copy.bursts, bytes + copy.dst_gap, bytes + copy.src_gap}});
  if (copy.dst.space == Space::kGm) {
    plan.behaviour = AtomicEvidence(plan);
    plan.DemandAlignment(copy.dst, 1);
  } else {
    const int64_t end = copy.bursts * bytes;
    const uint64_t rest = RoundUp(end, kBlockBytes) - end;
    if (copy.has_pad_value || plan.registers.has_pad_value) {
      plan.Fill(copy.dst, end, rest, copy.has_pad_value ? copy.pad_value : plan.registers.pad_value,
                copy.element_bytes);
    } else {
      plan.Clobber(copy.dst, end, rest);
    }
    plan.DemandAlignment(copy.src, 1);
  }
  RepeatInLoopMode(plan);
}

void SetLoopMode::Decode(Plan& plan) {
  const auto& mode = plan.As<LoopModeInstruction>();
  plan.registers.has_copy_loops = true;
  for (size_t i = 0; i < 2; ++i) {
    const LoopModeInstruction::Loop& loop = mode.loops[i];
    const auto in_ub = static_cast<int64_t>(mode.to_gm ? loop.src_stride : loop.dst_stride);
    const auto in_gm = static_cast<int64_t>(mode.to_gm ? loop.dst_stride : loop.src_stride);
    plan.RequireRange("a loop's size", loop.count, 0, Below(21));
    plan.RequireRange("a stride in UB", in_ub, 0, Below(21));
    plan.RequireRange("a stride in GM", in_gm, 0, Below(40));
    if (loop.count > 1 && in_ub % kBlockBytes != 0) {
      plan.warnings.push_back({Code::kMisaligned, Severity::kError,
                               fmt::format("loop {} steps {} bytes in UB, which is not a multiple of 32", i + 1, in_ub),
                               "round the stride up to whole blocks"});
    }
    plan.registers.copy_loops[mode.to_gm ? 1 : 0][i] = {loop.count, in_ub, in_gm};
  }
}

void RepeatInLoopMode(Plan& plan) {
  if (!plan.registers.has_copy_loops) return;
  const auto& copy = plan.As<CopyInstruction>();
  const bool to_gm = copy.src.space == Space::kUb && copy.dst.space == Space::kGm;
  if (!to_gm && (copy.src.space != Space::kGm || copy.dst.space != Space::kUb)) return;
  for (const CopyLoop& loop : plan.registers.copy_loops[to_gm ? 1 : 0]) {
    if (loop.count == 1) continue;
    if (loop.count == 0) {
      plan.accesses.clear();
      plan.transfers.clear();
    }
    for (Access& access : plan.accesses) {
      access.region.axes.at(access.region.rank++) = {loop.count,
                                                     access.space == Space::kGm ? loop.gm_stride : loop.ub_stride};
      access.extent = access.region.Extent();
    }
  }
}

}  // namespace ascsim::isa
