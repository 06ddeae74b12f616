#include "isa/vector/reduce.h"

#include "base/align.h"
#include "numerics/elements.h"
#include "numerics/extreme.h"
#include "numerics/spans.h"
#include "units/fast_paths.h"
#include "units/vector/spans.h"

namespace ascsim::units {
namespace {

using isa::Reduction;
using num::BinaryOp;

constexpr uint64_t kBatchRepeats = 32;

// What a lane outside the mask holds: a value that changes no result.
uint64_t NeutralOf(const Reduction& reduction) {
  const num::FloatFormat format = num::FormatOf(reduction.type);
  return reduction.op == BinaryOp::kAdd ? 0 : format.infinity() | (reduction.op == BinaryOp::kMax ? format.sign() : 0);
}

// Calls visit(first repeat, repeats, lanes) for batches of repeats with one mask, whose lanes have no gaps.
template <typename Visit>
void ForEachBatch(const isa::Grid& grid, const Operand& source, const Reduction& reduction, Visit&& visit) {
  const bool gapless = grid.dense || (source.block_stride == 1 && grid.mask == isa::FirstLanes(grid.width) &&
                                      (source.repeat_stride == kBlocksPerRepeat || grid.repeats == 1));
  alignas(64) uint8_t packed[kBatchRepeats * kRepeatBytes];
  for (uint64_t first = 0; first < grid.AllRepeats();) {
    const uint64_t repeats = first < grid.repeats ? std::min(kBatchRepeats, grid.repeats - first) : 1;
    if (gapless && first < grid.repeats) {
      visit(first, repeats, reinterpret_cast<const uint8_t*>(source.address + first * kRepeatBytes));
    } else {
      num::FillSpan(reduction.type, packed, NeutralOf(reduction), repeats * grid.width);
      for (uint64_t i = 0; i < repeats; ++i) GatherRepeat(grid, source, first + i, packed + i * kRepeatBytes);
      visit(first, repeats, packed);
    }
    first += repeats;
  }
}

// Whether no repeat overwrites what a later one reads.
bool ResultsTrailSources(const isa::Plan& plan, const isa::Grid& grid, const Reduction& reduction) {
  const auto& reduce = plan.As<VectorInstruction>();
  const uint64_t source_pitch = grid.dense ? kRepeatBytes : uint64_t{reduce.src0.repeat_stride} * kBlockBytes;
  const uint64_t written = uint64_t{reduction.slots} * reduction.slot_bytes;
  if (grid.AllRepeats() == 1 ||
      (reduce.dst.address <= reduce.src0.address && std::max(reduction.pitch, written) <= source_pitch)) {
    return true;
  }
  return reduce.dst.address != reduce.src0.address && OverlapIsHarmless(plan);
}

void StoreBytes(uintptr_t address, uint32_t bits, uint32_t bytes) {
  auto* memory = reinterpret_cast<void*>(address);
  bytes == 2 ? std::memcpy(memory, &bits, 2) : std::memcpy(memory, &bits, 4);
}

// Writes the values of some repeats, from elements without gaps.
void StoreSlots(const isa::Plan& plan, const Reduction& reduction, const isa::MaskBits& mask, uint64_t first,
                uint64_t repeats, const uint8_t* values) {
  const uint32_t size = ByteSize(reduction.type, 1);
  const uint64_t written = reduction.WrittenSlots(mask);
  uintptr_t dst = plan.As<VectorInstruction>().dst.address + first * reduction.pitch + reduction.value_offset;
  if (written == LowBits(reduction.slots) && reduction.pitch == uint64_t{reduction.slots} * size) {
    std::memcpy(reinterpret_cast<void*>(dst), values, repeats * reduction.pitch);
    return;
  }
  for (uint64_t repeat = 0; repeat < repeats; ++repeat, dst += reduction.pitch) {
    for (uint64_t rest = written; rest != 0; rest &= rest - 1) {
      const uint64_t slot = __builtin_ctzll(rest);
      StoreBytes(dst + slot * size, num::LoadElement(reduction.type, values, repeat * reduction.slots + slot), size);
    }
  }
}

bool RunSums(const isa::Plan& plan) {
  const isa::Grid grid = isa::GridOf(plan);
  const Reduction reduction = isa::ReductionOf(plan);
  if (!ResultsTrailSources(plan, grid, reduction)) return false;
  const Operand& source = plan.As<VectorInstruction>().src0;
  ForEachBatch(grid, source, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    alignas(64) uint8_t sums[kBatchRepeats * kRepeatBytes / 2];
    num::ReduceTreeSpan(BinaryOp::kAdd, reduction.type, sums, lanes, reduction.leaves, repeats * reduction.slots,
                        plan.rules());
    StoreSlots(plan, reduction, grid.MaskOf(first), first, repeats, sums);
  });
  return true;
}

bool RunExtremes(const isa::Plan& plan) {
  const auto& reduce = plan.As<VectorInstruction>();
  const isa::Grid grid = isa::GridOf(plan);
  const Reduction reduction = isa::ReductionOf(plan);
  if (!ResultsTrailSources(plan, grid, reduction)) return false;
  const DType type = reduction.type;
  const uint32_t size = ByteSize(type, 1);
  const bool sets_register = reduce.src2.space == Space::kResults;
  int64_t best_rank = INT64_MIN;
  ForEachBatch(grid, reduce.src0, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    const isa::MaskBits mask = grid.MaskOf(first);
    const uint64_t slots = repeats * reduction.slots;
    uint8_t positions[kBatchRepeats * kBlocksPerRepeat];
    alignas(64) uint8_t found[kBatchRepeats * kBlocksPerRepeat * sizeof(float)];
    alignas(64) uint8_t values[sizeof(found)];
    num::FindExtremes(reduction.op, type, positions, lanes, reduction.leaves, slots);
    for (uint64_t i = 0; i < slots; ++i) {
      const uint8_t* element = lanes + (i * reduction.leaves + positions[i]) * size;
      size == 2 ? std::memcpy(found + 2 * i, element, 2) : std::memcpy(found + 4 * i, element, 4);
    }
    num::ApplySpan(reduction.op, type, values, found, found, slots, plan.rules());
    if (reduction.value_offset != Reduction::kAbsent) StoreSlots(plan, reduction, mask, first, repeats, values);
    for (uint64_t i = 0; i < repeats && reduction.slots == 1; ++i) {
      // A lane outside the mask is found only if every lane holds the neutral value.
      while (!isa::Grid::Has(mask, positions[i])) ++positions[i];
      if (reduction.index_offset != Reduction::kAbsent) {
        StoreBytes(reduce.dst.address + (first + i) * reduction.pitch + reduction.index_offset, positions[i],
                   ByteSize(reduction.index_type, 1));
      }
      if (!sets_register) continue;
      const int32_t rank = num::ExtremeRank(reduction.op, type, num::LoadElement(type, found, i));
      if (rank <= best_rank) continue;
      best_rank = rank;
      StoreBytes(reduce.src2.address, num::LoadElement(type, values, i), size);
      StoreBytes(reduce.src2.address + kExtremeIndexOffset, (first + i) * grid.width + positions[i], 4);
    }
  });
  return true;
}

bool RunRunningSum(const isa::Plan& plan) {
  const auto& reduce = plan.As<VectorInstruction>();
  const isa::Grid grid = isa::GridOf(plan);
  const Reduction reduction = isa::ReductionOf(plan);
  const num::Rules rules = plan.rules();
  uint64_t total = 0;
  ForEachBatch(grid, reduce.src0, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    alignas(64) uint8_t sums[kBatchRepeats * sizeof(float)];
    num::ReduceTreeSpan(BinaryOp::kAdd, reduction.type, sums, lanes, grid.width, repeats, rules);
    for (uint64_t i = 0; i < repeats; ++i) {
      const uint64_t sum = num::LoadElement(reduction.type, sums, i);
      total = first + i == 0 ? sum : num::Apply(BinaryOp::kAdd, reduction.type, total, sum, rules);
    }
  });
  StoreBytes(reduce.dst.address, total, ByteSize(reduction.type, 1));
  return true;
}

constexpr FastPath kReducePaths[] = {
    {Opcode::kPairReduceSum, RunSums},      {Opcode::kBlockReduceSum, RunSums},
    {Opcode::kWholeReduceSum, RunSums},     {Opcode::kBlockReduceMax, RunExtremes},
    {Opcode::kBlockReduceMin, RunExtremes}, {Opcode::kWholeReduceMax, RunExtremes},
    {Opcode::kWholeReduceMin, RunExtremes}, {Opcode::kReduceSum, RunRunningSum},
};

}  // namespace

std::span<const FastPath> ReduceFastPaths() { return kReducePaths; }

}  // namespace ascsim::units
