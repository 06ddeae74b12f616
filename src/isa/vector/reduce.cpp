// Sums are trees of neighbouring pairs, rounded at each node. Maxima and minima saturate only their result.
#include "isa/vector/reduce.h"

#include <utility>
#include <vector>

#include "ascsim/kernel/vector.h"
#include "base/align.h"
#include "isa/instruction_set.h"
#include "isa/unsigned_type.h"
#include "isa/vector/lanewise.h"
#include "isa/vector/spans.h"
#include "numerics/elements.h"
#include "numerics/extreme.h"
#include "numerics/interval.h"
#include "numerics/repeat_reduction.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

using num::BinaryOp;

// Each run of `leaves` lanes gives one slot of the destination.
struct Reduction {
  static constexpr int32_t kAbsent = num::RepeatReduction::kAbsent;

  BinaryOp op;
  DType type;
  uint32_t leaves;
  uint32_t slots;  // In a repeat.
  uint32_t slot_bytes;
  int32_t value_offset;  // Within the slot, or kAbsent.
  int32_t index_offset;
  DType index_type;
  uint64_t pitch;  // In bytes, from one repeat's slots to the next one's.
  bool writes_every_slot = false;

  // Bit i is set if slot i is written, as each is that has an active lane.
  uint64_t WrittenSlots(const MaskBits& mask) const;
};

// A repeat is 256 bytes of the source, even where the sums are wider.
Grid SourceGridOf(const Plan& plan) {
  const auto& reduce = plan.As<VectorInstruction>();
  return GridOf(plan, reduce.lanes, BitWidth(reduce.src0.type));
}

Reduction ReductionOf(const Plan& plan, Folding folding) {
  const auto& reduce = plan.As<VectorInstruction>();
  const DType type = reduce.src0.type;
  const auto size = static_cast<int32_t>(BitWidth(type) / 8);
  const uint32_t width = kRepeatBytes / size;
  const BinaryOp op = folding.op;
  Reduction shape = {op, type, width, 1, BitWidth(reduce.dst.type) / 8, 0, Reduction::kAbsent, UnsignedOf(size), 0};
  if (folding.reach == Reach::kPair) shape.leaves = 2;
  if (folding.reach == Reach::kBlock) shape.leaves = width / kBlocksPerRepeat;
  if (folding.reach == Reach::kRepeat && op != BinaryOp::kAdd) {
    if (const auto layout = static_cast<ExtremeLayout>(reduce.mode); layout == ExtremeLayout::kIndex) {
      shape = {op, type, width, 1, sizeof(uint32_t), Reduction::kAbsent, 0, DType::kUint32, 0};
    } else if (layout != ExtremeLayout::kValue) {
      shape.slot_bytes *= 2;
      shape.value_offset = layout == ExtremeLayout::kValueIndex ? 0 : size;
      shape.index_offset = size - shape.value_offset;
    }
  }
  shape.slots = width / shape.leaves;
  shape.writes_every_slot = InstructionsOf(*plan.soc).reductions_write_every_slot;
  shape.pitch = uint64_t{reduce.dst.repeat_stride} * shape.slots * shape.slot_bytes;
  return shape;
}

// What a lane computes. Lane::index holds it in its low bits, above them the slot, and above that the repeat.
enum class Part : uint8_t { kValue, kIndex, kOverallValue, kOverallIndex };
constexpr uint64_t LaneIndex(uint64_t repeat, uint32_t slot, Part part) {
  return repeat << 8 | slot << 2 | static_cast<uint8_t>(part);
}

MaskBits LanesOfSlot(const Reduction& reduction, const MaskBits& mask, uint32_t slot) {
  const MaskBits before = FirstLanes(uint64_t{slot} * reduction.leaves);
  const MaskBits through = FirstLanes(uint64_t{slot + 1} * reduction.leaves);
  return mask & through & ~before;
}

uint64_t Reduction::WrittenSlots(const MaskBits& mask) const {
  if (writes_every_slot || mask == FirstLanes(uint64_t{slots} * leaves)) return LowBits(slots);
  uint64_t written = 0;
  for (uint32_t slot = 0; slot < slots; ++slot) {
    if (LanesOfSlot(*this, mask, slot) != MaskBits{}) written |= uint64_t{1} << slot;
  }
  return written;
}

void AppendSources(const Grid& grid, const Operand& source, uint64_t repeat, const MaskBits& lanes,
                   std::vector<Elements>& sources) {
  const uint32_t unbroken = grid.dense || source.block_stride == 1 ? grid.width : grid.width / kBlocksPerRepeat;
  lanes.ForEachRun([&](uint32_t first, uint32_t end) {
    while (first < end) {
      const uint32_t stop = std::min(end, (first | (unbroken - 1)) + 1);
      sources.push_back(Elements::At(source, grid.Offset(source, repeat, first), stop - first));
      first = stop;
    }
  });
}

std::vector<Elements> AllSources(const Grid& grid, const Operand& source) {
  std::vector<Elements> sources;
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    AppendSources(grid, source, repeat, grid.MaskOf(repeat), sources);
  }
  return sources;
}

// Adds up lanes [first, first + leaves). Each active lane takes the next of `values`.
uint64_t SumTree(const Plan& plan, DType type, const MaskBits& mask, uint32_t first, uint32_t leaves,
                 const uint64_t*& values) {
  const DType sum_type = plan.As<VectorInstruction>().dst.type;
  if (leaves == 1 && !mask.Has(first)) return 0;
  if (leaves == 1)
    return type == sum_type ? *values++ : num::IntegerBits(sum_type, num::IntegerValue(type, *values++), false);
  const uint64_t left = SumTree(plan, type, mask, first, leaves / 2, values);
  const uint64_t right = SumTree(plan, type, mask, first + leaves / 2, leaves / 2, values);
  return num::Apply(BinaryOp::kAdd, sum_type, left, right, RulesOfLanes(plan));
}

uint32_t NthActiveLane(const MaskBits& mask, size_t n) {
  uint32_t lane = 0;
  while (!mask.Has(lane) || n-- > 0) ++lane;
  return lane;
}

void AddSlots(Plan& plan, const Reduction& reduction, const Grid& grid, uint64_t repeat, uint64_t repeats) {
  MaskBits{reduction.WrittenSlots(grid.MaskOf(repeat))}.ForEachRun([&](uint32_t first, uint32_t end) {
    plan.Add(AccessKind::kWrite, plan.As<VectorInstruction>().dst,
             static_cast<int64_t>(repeat * reduction.pitch + uint64_t{first} * reduction.slot_bytes),
             uint64_t{end - first} * reduction.slot_bytes, {{repeats, static_cast<int64_t>(reduction.pitch)}});
  });
}

constexpr uint64_t kBatchRepeats = 32;

// What a lane outside the mask holds: a value that changes no result.
uint64_t NeutralOf(const Reduction& reduction) {
  const num::Interval all = num::WholeInterval(reduction.type);
  return reduction.op == BinaryOp::kAdd ? 0 : reduction.op == BinaryOp::kMax ? all.low : all.high;
}

// Calls visit(first repeat, repeats, lanes) for batches of repeats with one mask, whose lanes have no gaps.
template <typename Visit>
void ForEachBatch(const Grid& grid, const Operand& source, const Reduction& reduction, Visit&& visit) {
  const bool gapless = grid.dense || (source.block_stride == 1 && grid.mask == FirstLanes(grid.width) &&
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
bool ResultsTrailSources(const Plan& plan, const Grid& grid, const Reduction& reduction) {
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
void StoreSlots(const Plan& plan, const Reduction& reduction, const MaskBits& mask, uint64_t first, uint64_t repeats,
                const Bits* values) {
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
void RunSums(const Plan& plan, const Grid& grid, const Reduction& reduction) {
  const Operand& source = plan.As<VectorInstruction>().src0;
  const DType type = plan.As<VectorInstruction>().dst.type;
  ForEachBatch(grid, source, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    alignas(64) uint8_t widened[2 * kBatchRepeats * kRepeatBytes];
    if (type != source.type) {
      num::ConvertSpan({source.type, type, Rounding::kNone}, widened, lanes, repeats * grid.width, plan.rules());
      lanes = widened;
    }
    alignas(64) Bits sums[kBatchRepeats * kRepeatBytes / 2 / sizeof(Bits)];
    num::ReduceTreeSpan(BinaryOp::kAdd, type, sums, lanes, reduction.leaves, repeats * reduction.slots,
                        RulesOfLanes(plan));
    StoreSlots(plan, reduction, grid.MaskOf(first), first, repeats, sums);
  });
}

template <typename Bits>
void RunExtremes(const Plan& plan, const Grid& grid, const Reduction& reduction) {
  const auto& reduce = plan.As<VectorInstruction>();
  __int128 best_rank = 0;
  ForEachBatch(grid, reduce.src0, reduction, [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
    const MaskBits mask = grid.MaskOf(first);
    const uint64_t slots = repeats * reduction.slots;
    uint8_t positions[kBatchRepeats * kBlocksPerRepeat];
    alignas(64) Bits found[kBatchRepeats * kBlocksPerRepeat];
    alignas(64) Bits values[kBatchRepeats * kBlocksPerRepeat];
    num::FindExtremes(reduction.op, reduction.type, positions, lanes, reduction.leaves, slots);
    for (uint64_t i = 0; i < slots; ++i) {
      std::memcpy(&found[i], lanes + (i * reduction.leaves + positions[i]) * sizeof(Bits), sizeof(Bits));
    }
    num::ApplySpan(reduction.op, reduction.type, values, found, found, slots, plan.rules());
    if (reduction.value_offset != Reduction::kAbsent) StoreSlots(plan, reduction, mask, first, repeats, values);
    for (uint64_t i = 0; i < repeats && reduction.slots == 1; ++i) {
      // A lane outside the mask is found only if every lane holds the neutral value.
      while (!mask.Has(positions[i])) ++positions[i];
      if (reduction.index_offset != Reduction::kAbsent) {
        const uintptr_t index = reduce.dst.address + (first + i) * reduction.pitch + reduction.index_offset;
        reduction.index_type == DType::kUint32 ? StoreBits<uint32_t>(index, positions[i])
                                               : StoreBits<Bits>(index, positions[i]);
      }
      if (reduce.src2.space != Space::kResults) continue;
      const __int128 rank = RankAmongLanes(reduction.op, reduction.type, found[i]);
      if (first + i > 0 && rank <= best_rank) continue;
      best_rank = rank;
      StoreBits(reduce.src2.address, values[i]);
      StoreBits<uint32_t>(reduce.src2.address + kExtremeIndexOffset, (first + i) * grid.width + positions[i]);
    }
  });
}

template <typename Bits>
void RunRunningSum(const Plan& plan, const Grid& grid, const Reduction& reduction) {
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

// For repeats of half or float that have one mask, and whose blocks lie side by side.
PreparedRun InOnePass(const Plan& plan, const Reduction& reduction, num::RepeatReduction::Reach reach) {
  const auto& reduce = plan.As<VectorInstruction>();
  const Grid grid = SourceGridOf(plan);
  if (!HasPlainFloats(plan, reduction.type) || (grid.repeats > 0 && grid.tail > 0) ||
      !(grid.dense || reduce.src0.block_stride == 1))
    return {};
  const MaskBits mask = grid.MaskOf(0);
  const num::RepeatReduction pass = {reduction.op,
                                     reduction.type,
                                     reach,
                                     {mask.Word(0), mask.Word(1)},
                                     grid.AllRepeats(),
                                     grid.Offset(reduce.src0, 1, 0) / 8,
                                     reduction.pitch,
                                     reduction.value_offset,
                                     reduction.index_offset,
                                     BitWidth(reduction.index_type) / 8,
                                     static_cast<uint32_t>(reduction.WrittenSlots(mask))};
  const auto run = [pass, function = num::FunctionFor(pass)](const VectorInstruction& call) {
    auto* overall = call.src2.space == Space::kResults ? reinterpret_cast<uint8_t*>(call.src2.address) : nullptr;
    function(pass, reinterpret_cast<uint8_t*>(call.dst.address), reinterpret_cast<const uint8_t*>(call.src0.address),
             overall, reinterpret_cast<uint8_t*>(call.src2.address + kExtremeIndexOffset));
  };
  return {run, {0, mask == FirstLanes(grid.width) ? 0 : kRepeatBytes}};
}

// Where FindingExtreme starts.
uint64_t LastFiniteOf(const Reduction& reduction) { return NeutralOf(reduction) - (IsFloat(reduction.type) ? 1 : 0); }

// Each lane keeps the first position of its own extreme, plus one, in an integer of at most 32 bits that may wrap. The
// least of those that is not 0 wins. No lane equals a NaN.
class FirstPositions {
 public:
  FirstPositions(const Plan& plan, const Grid& grid) {
    const Operand& source = plan.As<VectorInstruction>().src0;
    least_ = largest_ = LowBits(std::min(BitWidth(source.type), 32U));
    const bool counts = grid.dense || plan.registers.counter_mode;
    pitch_ = counts ? grid.width : uint64_t{source.repeat_stride} * grid.width / kBlocksPerRepeat;
  }

  void Note(uint64_t repeat, uint32_t lane) {
    const uint64_t position = (repeat * pitch_ + lane + 1) & largest_;
    if (!std::exchange(found_[lane], true) && position != 0) least_ = std::min(least_, position);
  }

  uint64_t winner() const { return least_ - 1; }

 private:
  uint64_t largest_;
  uint64_t least_;
  uint64_t pitch_;
  std::array<bool, MaskBits::kHalfLanes> found_{};
};

uint64_t FirstPositionOf(const Plan& plan, uint64_t extreme, bool is_start, std::span<const uint64_t> values) {
  const DType type = plan.As<VectorInstruction>().src0.type;
  const Grid grid = SourceGridOf(plan);
  FirstPositions positions(plan, grid);
  const uint64_t* value = values.data();
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    if (num::Compare(Comparison::kEqual, type, *value++, extreme) || is_start) positions.Note(repeat, lane);
  });
  return positions.winner();
}

// The same, with one comparison for a batch of repeats.
uint64_t SearchForExtreme(const Plan& plan, const Grid& grid, const Reduction& reduction, uint64_t extreme) {
  if (grid.tail == 0 && (grid.repeats == 0 || grid.mask == MaskBits{})) return 0;
  FirstPositions positions(plan, grid);
  MaskBits seen;
  ForEachBatch(grid, plan.As<VectorInstruction>().src0, reduction,
               [&](uint64_t first, uint64_t repeats, const uint8_t* lanes) {
                 uint8_t bits[kBatchRepeats * MaskBits::kHalfLanes / 8];
                 num::CompareScalarSpan(Comparison::kEqual, reduction.type, bits, lanes, extreme, repeats * grid.width);
                 for (uint64_t i = 0; i < repeats; ++i) {
                   MaskBits equal = FirstLanes(grid.width);
                   if (extreme != LastFiniteOf(reduction))
                     std::memcpy(&equal.lower, bits + i * grid.width / 8, grid.width / 8);
                   const MaskBits fresh = equal & grid.MaskOf(first) & ~seen;
                   seen.lower |= fresh.lower;
                   fresh.ForEachRun([&](uint32_t lane, uint32_t end) {
                     for (; lane < end; ++lane) positions.Note(first + i, lane);
                   });
                 }
               });
  return positions.winner();
}

}  // namespace

__int128 RankAmongLanes(BinaryOp op, DType type, uint64_t bits) {
  if (IsFloat(type)) return num::ExtremeRank(op, type, bits);
  return op == BinaryOp::kMax ? num::IntegerValue(type, bits) : -num::IntegerValue(type, bits);
}

void DecodeReduce(Plan& plan, Folding folding) {
  const auto& reduce = plan.As<VectorInstruction>();
  RequireType(plan, reduce.src0.type);
  if (IsFloat(reduce.src0.type) && reduce.dst.type != reduce.src0.type)
    Refuse(Code::kBadArgument, "{} needs operands of one type", plan.name());
  if (!IsFloat(reduce.src0.type)) RequireTypes(plan, reduce.src0.type, reduce.dst.type);
  plan.RequireSpace(reduce.dst, Space::kUb);
  plan.RequireRange("the order", reduce.mode, 0, static_cast<int64_t>(ExtremeLayout::kIndex));
  plan.RequireRange("dstRepStride", static_cast<int32_t>(reduce.dst.repeat_stride), 0, UINT16_MAX);
  plan.RequireRange("srcRepStride", static_cast<int32_t>(reduce.src0.repeat_stride), 0, UINT16_MAX);
  const Grid grid = DecodeGrid(plan, reduce.lanes, BitWidth(reduce.src0.type));
  AddLanes(plan, AccessKind::kRead, reduce.src0, grid);
  if (plan.accesses.empty()) {
    plan.AddIdle({&reduce.dst});
    return plan.DemandAlignment(reduce.dst, ByteSize(reduce.dst.type, 1));
  }

  const Reduction reduction = ReductionOf(plan, folding);
  AddSlots(plan, reduction, grid, 0, grid.repeats);
  if (grid.tail > 0) AddSlots(plan, reduction, grid, grid.repeats, 1);
  const bool anywhere = reduction.writes_every_slot && folding.reach != Reach::kPair;
  plan.DemandAlignment(reduce.dst, anywhere ? ByteSize(reduce.dst.type, 1)
                                            : std::min(reduction.slots * reduction.slot_bytes, kBlockBytes));
  if (reduce.src2.space == Space::kResults) {
    plan.Add(AccessKind::kWrite, reduce.src2, 0, ByteSize(reduction.type, 1));
    plan.Add(AccessKind::kWrite, reduce.src2, kExtremeIndexOffset, sizeof(uint32_t));
  }
}

void VisitReduce(const Plan& plan, Folding folding, LaneVisitor& visitor) {
  const auto& reduce = plan.As<VectorInstruction>();
  const Grid grid = SourceGridOf(plan);
  const Reduction reduction = ReductionOf(plan, folding);
  std::vector<Elements> sources;
  // The register comes first, before a destination in place overwrites its sources.
  if (reduce.src2.space == Space::kResults && !plan.accesses.empty()) {
    sources = AllSources(grid, reduce.src0);
    visitor.Visit({Elements::At(reduce.src2, 0), sources, 0, LaneIndex(0, 0, Part::kOverallValue)});
    visitor.Visit({Elements::At(reduce.src2.As(DType::kUint32) + kExtremeIndexOffset, 0), sources, 0,
                   LaneIndex(0, 0, Part::kOverallIndex)});
  }
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    for (uint32_t slot = 0; slot < reduction.slots; ++slot) {
      sources.clear();
      AppendSources(grid, reduce.src0, repeat, LanesOfSlot(reduction, grid.MaskOf(repeat), slot), sources);
      const auto visit = [&](Part part, DType type, int32_t offset) {
        if ((sources.empty() && !reduction.writes_every_slot) || offset == Reduction::kAbsent) return;
        const uint64_t byte = repeat * reduction.pitch + uint64_t{slot} * reduction.slot_bytes + offset;
        visitor.Visit({Elements::At(reduce.dst.As(type), 8 * byte), sources, repeat, LaneIndex(repeat, slot, part)});
      };
      visit(Part::kValue, reduce.dst.type, reduction.value_offset);
      visit(Part::kIndex, reduction.index_type, reduction.index_offset);
    }
  }
}

uint64_t EvaluateReduce(const Plan& plan, Folding folding, const Lane& lane, std::span<const uint64_t> values) {
  const Grid grid = SourceGridOf(plan);
  const Reduction reduction = ReductionOf(plan, folding);
  const MaskBits mask = grid.MaskOf(lane.index >> 8);
  if (reduction.op == BinaryOp::kAdd) {
    const uint64_t* next = values.data();
    return SumTree(plan, reduction.type, mask, (lane.index >> 2 & 63) * reduction.leaves, reduction.leaves, next);
  }
  const uint64_t neutral = NeutralOf(reduction);
  if (values.empty()) return num::Apply(reduction.op, reduction.type, neutral, neutral, plan.rules());
  const auto rank = [&](uint64_t bits) { return RankAmongLanes(reduction.op, reduction.type, bits); };
  const size_t found = std::ranges::max_element(values, {}, rank) - values.begin();
  switch (static_cast<Part>(lane.index & 3)) {
    case Part::kIndex: return NthActiveLane(mask, found);
    case Part::kOverallIndex: {
      const size_t active = mask.Count();
      return found / active * grid.width + NthActiveLane(mask, found % active);
    }
    default: return num::Apply(reduction.op, reduction.type, values[found], values[found], plan.rules());
  }
}

// ReduceSum's destination is the register.
void ReduceSum::Decode(Plan& plan) {
  const auto& sum = plan.As<VectorInstruction>();
  RequireType(plan, sum.src0.type);
  AddLanes(plan, AccessKind::kRead, sum.src0, DecodeGrid(plan, sum.lanes, BitWidth(sum.src0.type)));
  if (!plan.accesses.empty()) plan.Add(AccessKind::kWrite, sum.dst, 0, ByteSize(sum.dst.type, 1));
}

void ReduceSum::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& sum = plan.As<VectorInstruction>();
  const std::vector<Elements> sources = AllSources(SourceGridOf(plan), sum.src0);
  if (!sources.empty()) visitor.Visit({Elements::At(sum.dst, 0), sources, 0, 0});
}

uint64_t ReduceSum::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const Grid grid = SourceGridOf(plan);
  const DType type = lane.result.type;
  const uint64_t* next = values.data();
  uint64_t sum = SumTree(plan, type, grid.MaskOf(0), 0, grid.width, next);
  for (uint64_t repeat = 1; repeat < grid.AllRepeats(); ++repeat) {
    const uint64_t part = SumTree(plan, type, grid.MaskOf(repeat), 0, grid.width, next);
    sum = num::Apply(BinaryOp::kAdd, type, sum, part, plan.rules());
  }
  return sum;
}

bool RunReduce(const Plan& plan, Folding folding) {
  const Grid grid = SourceGridOf(plan);
  const Reduction reduction = ReductionOf(plan, folding);
  if (!ResultsTrailSources(plan, grid, reduction)) return false;
  const uint32_t bits = BitWidth(plan.As<VectorInstruction>().dst.type);
  if (reduction.op == BinaryOp::kAdd) {
    (bits == 16 ? RunSums<uint16_t> : bits == 32 ? RunSums<uint32_t> : RunSums<uint64_t>)(plan, grid, reduction);
  } else {
    (bits == 16   ? RunExtremes<uint16_t>
     : bits == 32 ? RunExtremes<uint32_t>
                  : RunExtremes<uint64_t>)(plan, grid, reduction);
  }
  return true;
}

PreparedRun PrepareReduce(const Plan& plan, Folding folding) {
  using Pass = num::RepeatReduction;
  const Reduction reduction = ReductionOf(plan, folding);
  if (folding.reach == Reach::kPair || !ResultsTrailSources(plan, SourceGridOf(plan), reduction)) return {};
  return InOnePass(plan, reduction, folding.reach == Reach::kBlock ? Pass::Reach::kBlock : Pass::Reach::kRepeat);
}

PreparedRun ReduceSum::Prepare(const Plan& plan) {
  return InOnePass(plan, ReductionOf(plan, {BinaryOp::kAdd, Reach::kRepeat}), num::RepeatReduction::Reach::kAll);
}

bool ReduceSum::RunFast(const Plan& plan) {
  const Reduction reduction = ReductionOf(plan, {BinaryOp::kAdd, Reach::kRepeat});
  (reduction.type == DType::kFloat16 ? RunRunningSum<uint16_t> : RunRunningSum<uint32_t>)(plan, SourceGridOf(plan),
                                                                                          reduction);
  return true;
}

template <BinaryOp kNode>
void FindingExtreme<kNode>::Decode(Plan& plan) {
  const auto& find = plan.As<VectorInstruction>();
  RequireTypes(plan, find.src0.type, find.dst.type);
  plan.RequireSpace(find.dst, Space::kUb);
  // The device counts these repeats in 16 bits.
  Lanes lanes = find.lanes;
  plan.RequireRange("the repeat count", static_cast<int32_t>(std::exchange(lanes.repeats, 0)), 0, UINT16_MAX);
  DecodeGrid(plan, lanes, BitWidth(find.src0.type));
  AddLanes(plan, AccessKind::kRead, find.src0, SourceGridOf(plan));
  plan.Add(AccessKind::kWrite, find.dst, 0, ByteSize(find.dst.type, find.mode == kWithIndex ? 2 : 1));
  plan.DemandAlignment(find.dst, ByteSize(find.dst.type, 1));
}

template <BinaryOp kNode>
void FindingExtreme<kNode>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& find = plan.As<VectorInstruction>();
  const std::vector<Elements> sources = AllSources(SourceGridOf(plan), find.src0);
  visitor.Visit({Elements::At(find.dst, 0), sources, 0, LaneIndex(0, 0, Part::kValue)});
  if (find.mode != kWithIndex) return;
  visitor.Visit({Elements::At(find.dst.As(UnsignedOf(ByteSize(find.dst.type, 1))), BitWidth(find.dst.type)), sources, 0,
                 LaneIndex(0, 0, Part::kIndex)});
}

template <BinaryOp kNode>
uint64_t FindingExtreme<kNode>::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const Reduction reduction = ReductionOf(plan, {kNode, Reach::kRepeat});
  const uint64_t start = LastFiniteOf(reduction);
  uint64_t extreme = start;
  for (const uint64_t value : values) {
    if (RankAmongLanes(kNode, reduction.type, value) > RankAmongLanes(kNode, reduction.type, extreme)) extreme = value;
  }
  if (!IsIndexOfExtreme(lane)) return num::Apply(kNode, reduction.type, extreme, extreme, plan.rules());
  return values.empty() ? 0 : FirstPositionOf(plan, extreme, extreme == start, values);
}

template <BinaryOp kNode>
bool FindingExtreme<kNode>::RunFast(const Plan& plan) {
  const auto& find = plan.As<VectorInstruction>();
  const Grid grid = SourceGridOf(plan);
  const Reduction reduction = ReductionOf(plan, {kNode, Reach::kRepeat});
  const DType type = reduction.type;
  static const NumericModel kKeepsSubnormals;  // The chip's model and modes act on the result alone.
  const num::Rules rules = {.model = &kKeepsSubnormals, .listener = plan.listener};
  alignas(64) uint8_t best[kRepeatBytes];
  num::FillSpan(type, best, LastFiniteOf(reduction), grid.width);
  ForEachBatch(grid, find.src0, reduction, [&](uint64_t /*first*/, uint64_t repeats, const uint8_t* lanes) {
    for (uint64_t i = 0; i < repeats; ++i)
      num::ApplySpan(kNode, type, best, best, lanes + i * kRepeatBytes, grid.width, rules);
  });
  for (uint32_t half = grid.width / 2; half > 0; half /= 2)
    num::ApplySpan(kNode, type, best, best, best + ByteSize(type, half), half, rules);
  auto* const dst = reinterpret_cast<uint8_t*>(find.dst.address);
  if (find.mode == kWithIndex)
    num::StoreElement(type, dst, 1, SearchForExtreme(plan, grid, reduction, num::LoadElement(type, best, 0)));
  num::ApplySpan(kNode, type, dst, best, best, 1, plan.rules());
  return true;
}

template struct FindingExtreme<BinaryOp::kMax>;
template struct FindingExtreme<BinaryOp::kMin>;

}  // namespace ascsim::isa
