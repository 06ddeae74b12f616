#include "isa/vector/lane_loop.h"

#include "isa/vector/spans.h"

namespace ascsim::isa {
namespace {

struct LaneShape {
  const VectorInstruction& vector;
  Grid grid;
  num::WholeLoop loop;
  uint32_t sources;
  bool overlaps;  // The destination and a source.
  bool overlap_is_harmless;
};

num::BlockLayout LayoutOf(const Grid& grid, const Operand& operand, uint32_t size, const MaskBits& mask) {
  num::BlockLayout layout = {kBlockBytes, grid.width * size, static_cast<uint16_t>(grid.width * size)};
  if (!grid.dense)
    layout = {operand.block_stride * kBlockBytes, operand.repeat_stride * kBlockBytes, layout.packed_bytes};
  mask.ForEachRun([&](uint32_t first, uint32_t end) {
    layout.blocks |= LowBits(DivideUp(end * size, kBlockBytes)) & ~LowBits(first * size / kBlockBytes);
  });
  return layout;
}

bool HasNoGaps(const num::BlockLayout& layout, uint64_t repeats) {
  return layout.block_stride == kBlockBytes && (repeats == 1 || layout.repeat_stride == layout.packed_bytes);
}

num::RepeatLoop RepeatsOf(const LaneShape& shape, const MaskBits& mask, uint32_t repeats) {
  const uint32_t size = shape.loop.dst_bytes;
  num::RepeatLoop loop = {num::RepeatLoopFunction(), shape.loop.kernel, repeats};
  loop.sources = shape.sources;
  loop.dst = LayoutOf(shape.grid, shape.vector.dst, size, mask);
  bool has_block_strides = loop.dst.block_stride != kBlockBytes;
  for (uint32_t i = 0; i < shape.sources; ++i) {
    loop.x[i] = LayoutOf(shape.grid, SourceOf(shape.vector, i), shape.loop.source_bytes, mask);
    has_block_strides |= loop.x[i].block_stride != kBlockBytes;
  }
  uint32_t last_end = 0;
  mask.ForEachRun([&](uint32_t first, uint32_t end) {
    for (uint32_t byte = first * size; byte < end * size; ++byte)
      loop.written[byte / kBlockBytes] |= 1U << byte % kBlockBytes;
    last_end = end;
  });

  // A batch reads all its repeats before it writes any. It repays packing only where something is packed anyway.
  const bool repeats_are_apart = loop.dst.repeat_stride > (kBlocksPerRepeat - 1) * loop.dst.block_stride;
  const bool are_independent = !shape.overlaps || (shape.overlap_is_harmless && repeats_are_apart);
  loop.batch = are_independent && has_block_strides ? std::min(repeats, num::RepeatLoop::kMostInBatch) : 1;
  loop.lanes = loop.batch > 1 ? shape.grid.width : RoundUp(last_end, shape.loop.kernel.step);
  for (num::BlockLayout& source : loop.x) source.is_direct = HasNoGaps(source, loop.batch);
  loop.dst.is_direct = HasNoGaps(loop.dst, loop.batch) && mask == FirstLanes(loop.lanes) && shape.overlap_is_harmless;
  return loop;
}

// The lanes of all whole repeats, if they follow each other in every operand and fill whole steps. Otherwise 0.
uint64_t UnbrokenLanes(const LaneShape& shape) {
  const Grid& grid = shape.grid;
  const uint64_t active = grid.mask.PrefixLength();
  const auto is_unbroken = [&](const Operand& operand) {
    return grid.dense ||
           (operand.block_stride == 1 &&
            (grid.repeats == 1 || uint64_t{operand.repeat_stride} * kBlockBytes == ByteSize(operand.type, active)));
  };
  bool unbroken = shape.overlap_is_harmless && is_unbroken(shape.vector.dst);
  for (uint32_t i = 0; i < shape.sources; ++i) unbroken &= is_unbroken(SourceOf(shape.vector, i));
  return unbroken && grid.repeats * active % shape.loop.kernel.step == 0 ? grid.repeats * active : 0;
}

}  // namespace

LaneLoop::LaneLoop(const Plan& plan, num::WholeLoop loop)
    : deq_scale_(static_cast<uint16_t>(plan.registers.deq_scale)), takes_scalar_(plan.definition->shape.scalar) {
  const auto& vector = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  if (!loop || grid.width % loop.kernel.step != 0) return;
  kernel_ = loop.kernel;
  const ByteRange written = ExtentOf(plan, vector.dst);
  bool overlaps = false;
  for (; sources_ < 3 && ExtentOf(plan, SourceOf(vector, sources_)).size() > 0; ++sources_)
    overlaps |= Overlap(ExtentOf(plan, SourceOf(vector, sources_)), written);
  const LaneShape shape = {vector, grid, loop, sources_, overlaps, OverlapIsHarmless(plan)};
  unbroken_lanes_ = UnbrokenLanes(shape);
  if (unbroken_lanes_ == 0 && grid.repeats > 0) body_ = RepeatsOf(shape, grid.mask, grid.repeats);
  if (grid.dense && shape.overlap_is_harmless && grid.tail % loop.kernel.step == 0) {
    unbroken_lanes_ += grid.tail;
  } else if (grid.tail > 0) {
    tail_repeat_ = grid.repeats;
    tail_ = RepeatsOf(shape, FirstLanes(grid.tail), 1);
  }
}

void LaneLoop::RunTail(const VectorInstruction& vector, uint64_t scalar) const {
  const auto at = [&](const Operand& operand, const num::BlockLayout& layout) {
    return reinterpret_cast<uint8_t*>(operand.address + tail_repeat_ * layout.repeat_stride);
  };
  tail_.run(tail_, at(vector.dst, tail_.dst),
            {at(vector.src0, tail_.x[0]), at(vector.src1, tail_.x[1]), at(vector.src2, tail_.x[2])}, scalar);
}

}  // namespace ascsim::isa
