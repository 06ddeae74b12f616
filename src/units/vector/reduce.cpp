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
  const num::FloatFormat format = FloatFormatOf(reduction.type);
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

// Below, `Bits` is the unsigned type as wide as the elements.
template <typename Bits>
constexpr DType kFloatOf = sizeof(Bits) == 2 ? DType::kFloat16 : DType::kFloat32;

template <typename Bits>
void StoreBits(uintptr_t address, Bits bits) {
  std::memcpy(reinterpret_cast<void*>(address), &bits, sizeof(bits));
}

// Writes the values of some repeats, from elements without gaps.
template <typename Bits>
void StoreSlots(const isa::Plan& plan, const Reduction& reduction, const isa::MaskBits& mask, uint64_t first,
                uint64_t repeats, const Bits* values) {
  const uint64_t written = reduction.WrittenSlots(mask);
  uintptr_t dst = plan.As<VectorInstruction>().dst.address + first * reduction.pitch + reduction.value_offset;
  if (written == LowBits(reduction.slots) && reduction.pitch == reduction.slots * sizeof(Bits)) {
    std::memcpy(reinterpret_cast<void*>(dst), values, repeats * reduction.pitch);
    return;
  }
  for (uint64_t repeat = 0; repeat < repeats; ++repeat, dst += reduction.pitch, values += reduction.slots) {
    for (uint64_t rest = written; rest != 0; rest &= rest - 1) {
      const uint64_t slot = __builtin_ctzll(rest);
      StoreBits(dst + slot * sizeof(Bits), values[slot]);
    }
  }
}

template <typename Bits>
void RunSums(const isa::Plan& plan, const isa::Grid& grid, const Reduction& reduction) {
  const Operand& source = plan.As<VectorInstruction>().src0;
  ForEachBatch(grid, source, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    alignas(64) Bits sums[kBatchRepeats * kRepeatBytes / 2 / sizeof(Bits)];
    num::ReduceTreeSpan(BinaryOp::kAdd, kFloatOf<Bits>, sums, lanes, reduction.leaves, repeats * reduction.slots,
                        plan.rules());
    StoreSlots(plan, reduction, grid.MaskOf(first), first, repeats, sums);
  });
}

template <typename Bits>
void RunExtremes(const isa::Plan& plan, const isa::Grid& grid, const Reduction& reduction) {
  const auto& reduce = plan.As<VectorInstruction>();
  int64_t best_rank = reduce.src2.space == Space::kResults ? INT64_MIN : INT64_MAX;
  ForEachBatch(grid, reduce.src0, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    const isa::MaskBits mask = grid.MaskOf(first);
    const uint64_t slots = repeats * reduction.slots;
    uint8_t positions[kBatchRepeats * kBlocksPerRepeat];
    alignas(64) Bits found[kBatchRepeats * kBlocksPerRepeat];
    alignas(64) Bits values[kBatchRepeats * kBlocksPerRepeat];
    num::FindExtremes(reduction.op, kFloatOf<Bits>, positions, lanes, reduction.leaves, slots);
    for (uint64_t i = 0; i < slots; ++i) {
      std::memcpy(&found[i], lanes + (i * reduction.leaves + positions[i]) * sizeof(Bits), sizeof(Bits));
    }
    num::ApplySpan(reduction.op, kFloatOf<Bits>, values, found, found, slots, plan.rules());
    if (reduction.value_offset != Reduction::kAbsent) StoreSlots(plan, reduction, mask, first, repeats, values);
    for (uint64_t i = 0; i < repeats && reduction.slots == 1; ++i) {
      // A lane outside the mask is found only if every lane holds the neutral value.
      while (!isa::Grid::Has(mask, positions[i])) ++positions[i];
      if (reduction.index_offset != Reduction::kAbsent) {
        const uintptr_t index = reduce.dst.address + (first + i) * reduction.pitch + reduction.index_offset;
        reduction.index_type == DType::kUint16 ? StoreBits<uint16_t>(index, positions[i])
                                               : StoreBits<uint32_t>(index, positions[i]);
      }
      const int32_t rank = num::ExtremeRank(reduction.op, kFloatOf<Bits>, found[i]);
      if (rank <= best_rank) continue;
      best_rank = rank;
      StoreBits(reduce.src2.address, values[i]);
      StoreBits<uint32_t>(reduce.src2.address + kExtremeIndexOffset, (first + i) * grid.width + positions[i]);
    }
  });
}

template <typename Bits>
void RunRunningSum(const isa::Plan& plan, const isa::Grid& grid, const Reduction& reduction) {
  const auto& reduce = plan.As<VectorInstruction>();
  const num::Rules rules = plan.rules();
  Bits total = 0;
  ForEachBatch(grid, reduce.src0, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    alignas(64) Bits sums[kBatchRepeats];
    num::ReduceTreeSpan(BinaryOp::kAdd, kFloatOf<Bits>, sums, lanes, grid.width, repeats, rules);
    const uint64_t skipped = first == 0 ? 1 : 0;
    total = num::AccumulateSpan(kFloatOf<Bits>, first == 0 ? sums[0] : total, sums + skipped, repeats - skipped, rules);
  });
  StoreBits(reduce.dst.address, total);
}

template <typename Bits>
bool RunReduceOf(const isa::Plan& plan) {
  const isa::Grid grid = isa::GridOf(plan);
  const Reduction reduction = isa::ReductionOf(plan);
  if (plan.instruction->opcode == Opcode::kReduceSum) {
    RunRunningSum<Bits>(plan, grid, reduction);
    return true;
  }
  if (!ResultsTrailSources(plan, grid, reduction)) return false;
  (reduction.op == BinaryOp::kAdd ? RunSums<Bits> : RunExtremes<Bits>)(plan, grid, reduction);
  return true;
}

bool RunReduce(const isa::Plan& plan) {
  return plan.As<VectorInstruction>().src0.type == DType::kFloat16 ? RunReduceOf<uint16_t>(plan)
                                                                   : RunReduceOf<uint32_t>(plan);
}

constexpr FastPath kReducePaths[] = {
    {Opcode::kPairReduceSum, RunReduce},  {Opcode::kBlockReduceSum, RunReduce}, {Opcode::kWholeReduceSum, RunReduce},
    {Opcode::kBlockReduceMax, RunReduce}, {Opcode::kBlockReduceMin, RunReduce}, {Opcode::kWholeReduceMax, RunReduce},
    {Opcode::kWholeReduceMin, RunReduce}, {Opcode::kReduceSum, RunReduce},
};

}  // namespace

std::span<const FastPath> ReduceFastPaths() { return kReducePaths; }

}  // namespace ascsim::units
