// Sums are trees of neighbouring pairs, rounded at each node. Maxima and minima saturate only their result.
#include "isa/vector/reduce.h"

#include <vector>

#include "base/align.h"
#include "isa/families.h"
#include "isa/vector/lanewise.h"
#include "numerics/extreme.h"

namespace ascsim::isa {
namespace {

using num::BinaryOp;

constexpr Behaviour kSumTree = {"sum tree", Evidence::kDocumented,
                                "Neighbouring pairs, rounded at each node; fits the vendor's printed sums. A lane "
                                "outside the mask is taken to add +0."};
constexpr Behaviour kHalfRunningSum = {
    "half ReduceSum", Evidence::kMeasured,
    "A tree in each repeat, then the repeats in order, all in half. Reproduces 56 of 56 statistics from a 910B."};
constexpr Behaviour kFloatRunningSum = {"float ReduceSum", Evidence::kDocumented,
                                        "A tree in each repeat, then the repeats in order. The running sum is taken to "
                                        "be of the element type, as measured for half."};
constexpr Behaviour kExtremeBehaviour = {
    "largest and smallest element", Evidence::kDocumented,
    "Exact; NaN propagates, and a tie gives the lowest index. The index of a NaN is taken to be that of the first."};

// What a lane computes. Lane::index holds it in its low bits, above them the slot, and above that the repeat.
enum class Part : uint8_t { kValue, kIndex, kOverallValue, kOverallIndex };
constexpr uint64_t LaneIndex(uint64_t repeat, uint32_t slot, Part part) {
  return repeat << 8 | slot << 2 | static_cast<uint8_t>(part);
}

MaskBits LanesOfSlot(const Reduction& reduction, const MaskBits& mask, uint32_t slot) {
  const MaskBits before = FirstLanes(uint64_t{slot} * reduction.leaves);
  const MaskBits through = FirstLanes(uint64_t{slot + 1} * reduction.leaves);
  return {mask[0] & through[0] & ~before[0], mask[1] & through[1] & ~before[1]};
}

void AppendSources(const Grid& grid, const Operand& source, uint64_t repeat, const MaskBits& lanes,
                   std::vector<Elements>& sources) {
  const uint32_t unbroken = grid.dense || source.block_stride == 1 ? grid.width : grid.width / kBlocksPerRepeat;
  grid.ForEachRun(lanes, [&](uint32_t first, uint32_t end) {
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
  if (leaves == 1) return Grid::Has(mask, first) ? *values++ : 0;
  const uint64_t left = SumTree(plan, type, mask, first, leaves / 2, values);
  const uint64_t right = SumTree(plan, type, mask, first + leaves / 2, leaves / 2, values);
  return num::Apply(BinaryOp::kAdd, type, left, right, plan.rules());
}

uint32_t NthActiveLane(const MaskBits& mask, size_t n) {
  uint32_t lane = 0;
  while (!Grid::Has(mask, lane) || n-- > 0) ++lane;
  return lane;
}

void AddSlots(Plan& plan, const Reduction& reduction, const Grid& grid, uint64_t repeat, uint64_t repeats) {
  grid.ForEachRun({reduction.WrittenSlots(grid.MaskOf(repeat)), 0}, [&](uint32_t first, uint32_t end) {
    plan.Add(AccessKind::kWrite, plan.As<VectorInstruction>().dst,
             static_cast<int64_t>(repeat * reduction.pitch + uint64_t{first} * reduction.slot_bytes),
             uint64_t{end - first} * reduction.slot_bytes, {{repeats, static_cast<int64_t>(reduction.pitch)}});
  });
}

void DecodeReduce(Plan& plan) {
  const auto& reduce = plan.As<VectorInstruction>();
  RequireType(plan, reduce.src0.type);
  if (reduce.dst.type != reduce.src0.type) Refuse(Code::kBadArgument, "{} needs operands of one type", plan.name());
  plan.RequireSpace(reduce.dst, Space::kUb);
  plan.RequireRange("the order", reduce.mode, 0, static_cast<int64_t>(ExtremeLayout::kIndex));
  plan.RequireRange("dstRepStride", static_cast<int32_t>(reduce.dst.repeat_stride), 0, UINT16_MAX);
  plan.RequireRange("srcRepStride", static_cast<int32_t>(reduce.src0.repeat_stride), 0, UINT16_MAX);
  const Grid grid = DecodeGrid(plan, reduce.lanes, BitWidth(reduce.src0.type));
  AddLanes(plan, AccessKind::kRead, reduce.src0, grid);
  if (plan.accesses.empty()) return;

  const Reduction reduction = ReductionOf(plan);
  AddSlots(plan, reduction, grid, 0, grid.repeats);
  if (grid.tail > 0) AddSlots(plan, reduction, grid, grid.repeats, 1);
  plan.DemandAlignment(reduce.dst, std::min(reduction.slots * reduction.slot_bytes, kBlockBytes));
  if (reduce.src2.space == Space::kResults) {
    plan.Add(AccessKind::kWrite, reduce.src2, 0, ByteSize(reduction.type, 1));
    plan.Add(AccessKind::kWrite, reduce.src2, kExtremeIndexOffset, sizeof(uint32_t));
  }
  plan.behaviour = reduction.op == BinaryOp::kAdd ? &kSumTree : &kExtremeBehaviour;
}

void VisitReduce(const Plan& plan, LaneVisitor& visitor) {
  const auto& reduce = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  const Reduction reduction = ReductionOf(plan);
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
        if (sources.empty() || offset == Reduction::kAbsent) return;
        const uint64_t byte = repeat * reduction.pitch + uint64_t{slot} * reduction.slot_bytes + offset;
        visitor.Visit({Elements::At(reduce.dst.As(type), 8 * byte), sources, repeat, LaneIndex(repeat, slot, part)});
      };
      visit(Part::kValue, reduction.type, reduction.value_offset);
      visit(Part::kIndex, reduction.index_type, reduction.index_offset);
    }
  }
}

uint64_t EvaluateReduce(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const Grid grid = GridOf(plan);
  const Reduction reduction = ReductionOf(plan);
  const MaskBits mask = grid.MaskOf(lane.index >> 8);
  if (reduction.op == BinaryOp::kAdd) {
    const uint64_t* next = values.data();
    return SumTree(plan, reduction.type, mask, (lane.index >> 2 & 63) * reduction.leaves, reduction.leaves, next);
  }
  const auto rank = [&](uint64_t bits) { return num::ExtremeRank(reduction.op, reduction.type, bits); };
  const size_t found = std::ranges::max_element(values, {}, rank) - values.begin();
  switch (static_cast<Part>(lane.index & 3)) {
    case Part::kIndex: return NthActiveLane(mask, found);
    case Part::kOverallIndex: {
      const size_t active = Grid::Population(Grid::AsNumber(mask));
      return found / active * grid.width + NthActiveLane(mask, found % active);
    }
    default: return num::Apply(reduction.op, reduction.type, values[found], values[found], plan.rules());
  }
}

// ReduceSum's destination is the register.
void DecodeRunningSum(Plan& plan) {
  const auto& sum = plan.As<VectorInstruction>();
  RequireType(plan, sum.src0.type);
  AddLanes(plan, AccessKind::kRead, sum.src0, DecodeGrid(plan, sum.lanes, BitWidth(sum.src0.type)));
  if (!plan.accesses.empty()) plan.Add(AccessKind::kWrite, sum.dst, 0, ByteSize(sum.dst.type, 1));
  plan.behaviour = sum.src0.type == DType::kFloat16 ? &kHalfRunningSum : &kFloatRunningSum;
}

void VisitRunningSum(const Plan& plan, LaneVisitor& visitor) {
  const auto& sum = plan.As<VectorInstruction>();
  const std::vector<Elements> sources = AllSources(GridOf(plan), sum.src0);
  if (!sources.empty()) visitor.Visit({Elements::At(sum.dst, 0), sources, 0, 0});
}

uint64_t EvaluateRunningSum(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const Grid grid = GridOf(plan);
  const DType type = lane.result.type;
  const uint64_t* next = values.data();
  uint64_t sum = SumTree(plan, type, grid.MaskOf(0), 0, grid.width, next);
  for (uint64_t repeat = 1; repeat < grid.AllRepeats(); ++repeat) {
    const uint64_t part = SumTree(plan, type, grid.MaskOf(repeat), 0, grid.width, next);
    sum = num::Apply(BinaryOp::kAdd, type, sum, part, plan.rules());
  }
  return sum;
}

constexpr Definition Reduce(Opcode opcode, std::string_view name, std::string_view summary, BinaryOp op) {
  return {opcode,       name,        summary,        sizeof(VectorInstruction), kFloatTypes,
          DecodeReduce, VisitReduce, EvaluateReduce, static_cast<uint8_t>(op)};
}

constexpr std::array kReductions = {
    Reduce(Opcode::kPairReduceSum, "PairReduceSum", "The sum of each pair of neighbours", BinaryOp::kAdd),
    Reduce(Opcode::kBlockReduceSum, "BlockReduceSum", "The sum of each block", BinaryOp::kAdd),
    Reduce(Opcode::kBlockReduceMax, "BlockReduceMax", "The largest element of each block", BinaryOp::kMax),
    Reduce(Opcode::kBlockReduceMin, "BlockReduceMin", "The smallest element of each block", BinaryOp::kMin),
    Reduce(Opcode::kWholeReduceSum, "WholeReduceSum", "The sum of each repeat", BinaryOp::kAdd),
    Reduce(Opcode::kWholeReduceMax, "WholeReduceMax", "The largest element of each repeat, and its index",
           BinaryOp::kMax),
    Reduce(Opcode::kWholeReduceMin, "WholeReduceMin", "The smallest element of each repeat, and its index",
           BinaryOp::kMin),
    Definition{Opcode::kReduceSum, "ReduceSum", "The sums of the repeats, added in order", sizeof(VectorInstruction),
               kFloatTypes, DecodeRunningSum, VisitRunningSum, EvaluateRunningSum,
               static_cast<uint8_t>(BinaryOp::kAdd)},
};

}  // namespace

uint64_t Reduction::WrittenSlots(const MaskBits& mask) const {
  if (mask == FirstLanes(uint64_t{slots} * leaves)) return LowBits(slots);
  uint64_t written = 0;
  for (uint32_t slot = 0; slot < slots; ++slot) {
    if (LanesOfSlot(*this, mask, slot) != MaskBits{}) written |= uint64_t{1} << slot;
  }
  return written;
}

Reduction ReductionOf(const Plan& plan) {
  const auto& reduce = plan.As<VectorInstruction>();
  const DType type = reduce.src0.type;
  const auto size = static_cast<int32_t>(BitWidth(type) / 8);
  const uint32_t width = kRepeatBytes / size;
  const auto op = static_cast<BinaryOp>(plan.definition->variant);
  Reduction shape = {op,
                     type,
                     width,
                     1,
                     static_cast<uint32_t>(size),
                     0,
                     Reduction::kAbsent,
                     size == 2 ? DType::kUint16 : DType::kUint32,
                     0};
  switch (reduce.opcode) {
    case Opcode::kPairReduceSum: shape.leaves = 2; break;
    case Opcode::kBlockReduceSum:
    case Opcode::kBlockReduceMax:
    case Opcode::kBlockReduceMin: shape.leaves = width / kBlocksPerRepeat; break;
    case Opcode::kWholeReduceMax:
    case Opcode::kWholeReduceMin:
      if (const auto layout = static_cast<ExtremeLayout>(reduce.mode); layout == ExtremeLayout::kIndex) {
        shape = {op, type, width, 1, sizeof(uint32_t), Reduction::kAbsent, 0, DType::kUint32, 0};
      } else if (layout != ExtremeLayout::kValue) {
        shape.slot_bytes *= 2;
        shape.value_offset = layout == ExtremeLayout::kValueIndex ? 0 : size;
        shape.index_offset = size - shape.value_offset;
      }
      break;
    default: break;
  }
  shape.slots = width / shape.leaves;
  shape.pitch = uint64_t{reduce.dst.repeat_stride} * shape.slots * shape.slot_bytes;
  return shape;
}

std::span<const Definition> ReduceFamily() { return kReductions; }

}  // namespace ascsim::isa
