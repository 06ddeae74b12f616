#include "isa/vector/lane_loop.h"

#include "isa/vector/spans.h"
#include "numerics/repeat_loop.h"
#include "numerics/repeat_reduction.h"

namespace ascsim::isa {
namespace {

constexpr std::array kWholeRepeats = {kRepeatBytes, kRepeatBytes, kRepeatBytes, kRepeatBytes};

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
  num::RepeatLoop loop = {nullptr, shape.loop.kernel, repeats};
  loop.sources = shape.sources;
  loop.dst = LayoutOf(shape.grid, shape.vector.dst, size, mask);
  bool has_block_strides = loop.dst.block_stride != kBlockBytes;
  for (uint32_t i = 0; i < shape.sources; ++i) {
    loop.x[i] = LayoutOf(shape.grid, SourceOf(shape.vector, i), shape.loop.source_bytes, mask);
    has_block_strides |= loop.x[i].block_stride != kBlockBytes;
  }
  uint32_t last_end = 0;
  mask.ForEachRun([&](uint32_t first, uint32_t end) {
    for (uint32_t byte = first * size; byte < end * size; ++byte) loop.written[byte / 8] |= 1U << byte % 8;
    last_end = end;
  });

  // A batch reads all its repeats before it writes any. It repays packing only where something is packed anyway.
  const bool repeats_are_apart = loop.dst.repeat_stride > (kBlocksPerRepeat - 1) * loop.dst.block_stride;
  const bool are_independent = !shape.overlaps || (shape.overlap_is_harmless && repeats_are_apart);
  loop.batch = are_independent && has_block_strides ? std::min(repeats, num::RepeatLoop::kMostInBatch) : 1;
  loop.lanes = loop.batch > 1 ? shape.grid.width : RoundUp(last_end, shape.loop.kernel.step);
  for (num::BlockLayout& source : loop.x) source.is_direct = HasNoGaps(source, loop.batch);
  loop.dst.is_direct = HasNoGaps(loop.dst, loop.batch) && mask == FirstLanes(loop.lanes) && shape.overlap_is_harmless;
  loop.run = num::FunctionFor(loop);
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

uint8_t* BytesOf(const Operand& operand, uint64_t offset = 0) {
  return reinterpret_cast<uint8_t*>(operand.address + offset);
}

// The loop of a cast takes the scale register in place of a scalar, and one of three sources the third.
struct ScalarOfLoop {
  uint64_t operator()(const VectorInstruction& vector) const { return is_the_calls ? vector.scalar : deq_scale; }

  bool is_the_calls;
  uint16_t deq_scale;
};

template <uint32_t kSources>
PreparedRun Unbroken(num::Kernel kernel, ScalarOfLoop scalar, uint64_t lanes) {
  return {[run = kernel.run, scalar, count = static_cast<uint32_t>(lanes)](const VectorInstruction& vector) {
    run(BytesOf(vector.dst), kSources > 0 ? BytesOf(vector.src0) : nullptr,
        kSources > 1 ? BytesOf(vector.src1) : nullptr, kSources > 2 ? vector.src2.address : scalar(vector), count);
  }};
}

PreparedRun FromRepeat(uint64_t first, const num::RepeatLoop& loop, ScalarOfLoop scalar) {
  const auto run = [=](const VectorInstruction& vector) {
    const auto at = [&](const Operand& operand, const num::BlockLayout& layout) {
      return BytesOf(operand, first * layout.repeat_stride);
    };
    loop.run(loop, at(vector.dst, loop.dst), at(vector.src0, loop.x[0]), at(vector.src1, loop.x[1]),
             at(vector.src2, loop.x[2]), scalar(vector));
  };
  return {run, kWholeRepeats};
}

// Kernels reduce a row by adding all its repeats onto one, which can then stay in the host's registers.
PreparedRun AsFold(const Plan& plan, const Grid& grid) {
  using enum num::BinaryOp;
  const auto& vector = plan.As<VectorInstruction>();
  const bool is_first = AreSameLanes(grid, vector.dst, vector.src0);
  const Operand& rows = is_first ? vector.src1 : vector.src0;
  if (grid.dense || grid.tail > 0 || grid.mask != FirstLanes(grid.width) || vector.dst.repeat_stride != 0 ||
      vector.dst.block_stride != 1 || rows.block_stride != 1 ||
      !(is_first || AreSameLanes(grid, vector.dst, vector.src1)) ||
      Overlap(ExtentOf(plan, rows), ExtentOf(plan, vector.dst)) || !HasPlainFloats(plan, vector.dst.type)) {
    return {};
  }
  for (const num::BinaryOp op : {kAdd, kMax, kMin}) {
    if (plan.definition->function != &num::FunctionOf(op)) continue;
    return {[fold = num::RepeatFoldFor(op, vector.dst.type), is_first,
             repeats = static_cast<uint32_t>(grid.repeats)](const VectorInstruction& call) {
      const Operand& x = is_first ? call.src1 : call.src0;
      fold(BytesOf(call.dst), BytesOf(x), uint64_t{x.repeat_stride} * kBlockBytes, repeats);
    }};
  }
  return {};
}

}  // namespace

PreparedRun PrepareLanewise(const Plan& plan, num::WholeLoop loop) {
  const auto& vector = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  if (!loop || grid.width % loop.kernel.step != 0) return {};
  LaneShape shape = {vector, grid, loop, 0, false, OverlapIsHarmless(plan)};
  for (; shape.sources < 3 && ExtentOf(plan, SourceOf(vector, shape.sources)).size() > 0; ++shape.sources)
    shape.overlaps |= Overlap(ExtentOf(plan, SourceOf(vector, shape.sources)), ExtentOf(plan, vector.dst));
  if (shape.sources == 2 && shape.overlaps) {
    if (PreparedRun fold = AsFold(plan, grid); fold.run) return fold;
  }
  const ScalarOfLoop scalar = {plan.definition->shape.scalar, static_cast<uint16_t>(plan.registers.deq_scale)};

  const bool tail_is_unbroken = grid.dense && shape.overlap_is_harmless && grid.tail % loop.kernel.step == 0;
  const uint64_t unbroken = UnbrokenLanes(shape) + (tail_is_unbroken ? grid.tail : 0);
  constexpr std::array kUnbroken = {Unbroken<0>, Unbroken<1>, Unbroken<2>, Unbroken<3>};
  PreparedRun body;
  if (unbroken > 0) {
    body = kUnbroken.at(shape.sources)(loop.kernel, scalar, unbroken);
  } else if (grid.repeats > 0) {
    body = FromRepeat(0, RepeatsOf(shape, grid.mask, grid.repeats), scalar);
  }
  if (tail_is_unbroken || grid.tail == 0) return body;
  PreparedRun tail = FromRepeat(grid.repeats, RepeatsOf(shape, FirstLanes(grid.tail), 1), scalar);
  if (!body.run) return tail;
  const auto both = [first = std::move(body.run), second = std::move(tail.run)](const VectorInstruction& call) {
    first(call);
    second(call);
  };
  return {both, kWholeRepeats};
}

}  // namespace ascsim::isa
