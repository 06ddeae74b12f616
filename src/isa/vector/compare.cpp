// Comparisons, which give one bit for each lane, and selection by such bits.
#include "isa/vector/compare.h"

#include "base/align.h"
#include "isa/families.h"
#include "isa/vector/lanewise.h"

namespace ascsim::isa {
namespace {

constexpr Behaviour kCompareBehaviour = {
    "Compare", Evidence::kDocumented,
    "Every comparison with NaN is false, NE included, and +0 equals -0, as in the vendor's boundary tables."};
constexpr Behaviour kMaskedCompareBehaviour = {"Compare into the register under a mask", Evidence::kAssumed,
                                               "The bits of lanes outside the mask are taken to be 0."};
constexpr Behaviour kSelectBehaviour = {"Select", Evidence::kDocumented, "Copies the bits of one operand."};

Elements BitAt(const Operand& bits, uint64_t index) { return {bits.space, DType::kBool, 1, bits.address * 8 + index}; }

void RequireComparable(const Plan& plan, const VectorInstruction& compare) {
  RequireType(plan, compare.src0.type);
  plan.RequireRange("the mode", compare.mode, 0, static_cast<int64_t>(Comparison::kNotEqual));
  if (compare.src0.type == DType::kInt32 && static_cast<Comparison>(compare.mode) != Comparison::kEqual) {
    Refuse(Code::kBadArgument, "{} of int32_t takes only CMPMODE::EQ", plan.name());
  }
}

template <int kSources>
void DecodeCompare(Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  RequireComparable(plan, compare);
  plan.pipe = Pipe::kVector;
  const bool counted = compare.lanes.kind == Lanes::Kind::kCount;
  if (counted) plan.RequireRange("the count", static_cast<int64_t>(compare.lanes.low), 0, INT32_MAX);
  const Grid grid = CompareGridOf(plan);
  const uint64_t lanes = grid.repeats * grid.width + grid.tail;
  if (counted && lanes != compare.lanes.low) {
    plan.remarks.push_back({Code::kMisaligned, Severity::kWarning,
                            fmt::format("{} of {} elements compares only {}, because it rounds down to whole repeats",
                                        plan.name(), compare.lanes.low, lanes),
                            "round the count up to 256 bytes"});
  }
  for (int i = 0; i < kSources; ++i) AddLanes(plan, AccessKind::kRead, SourceOf(compare, i), grid);
  plan.RequireSpace(compare.dst, Space::kUb);
  plan.Add(AccessKind::kWrite, compare.dst, 0, lanes / 8);
  if (kSources == 1) plan.scalar = {compare.src0.type, compare.scalar};
  plan.behaviour = &kCompareBehaviour;
}

template <int kSources>
void VisitCompare(const Plan& plan, LaneVisitor& visitor) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = CompareGridOf(plan);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    std::array<Elements, kSources> sources;
    for (int i = 0; i < kSources; ++i) sources[i] = grid.At(SourceOf(compare, i), repeat, lane);
    const uint64_t index = repeat * grid.width + lane;
    visitor.Visit({BitAt(compare.dst, index), sources, repeat, index});
  });
}

// The register holds the bits of one repeat.
Grid FirstRepeatOf(Grid grid) {
  if (grid.AllRepeats() > 0) grid = {grid.width, 1, grid.MaskOf(0)};
  return grid;
}

void DecodeCompareToRegister(Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  RequireComparable(plan, compare);
  const Grid grid = FirstRepeatOf(DecodeGrid(plan, compare.lanes, BitWidth(compare.src0.type)));
  AddLanes(plan, AccessKind::kRead, compare.src0, grid);
  AddLanes(plan, AccessKind::kRead, compare.src1, grid);
  if (!plan.accesses.empty()) plan.Add(AccessKind::kWrite, compare.dst, 0, kCompareMaskBytes);
  plan.behaviour = grid.mask == FirstLanes(grid.width) ? &kCompareBehaviour : &kMaskedCompareBehaviour;
}

void VisitCompareToRegister(const Plan& plan, LaneVisitor& visitor) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = FirstRepeatOf(GridOf(plan));
  for (uint32_t lane = 0; lane < 8 * kCompareMaskBytes; ++lane) {
    const std::array sources = {grid.At(compare.src0, 0, lane), grid.At(compare.src1, 0, lane)};
    visitor.Visit({BitAt(compare.dst, lane), std::span(sources).first(Grid::Has(grid.mask, lane) ? 2 : 0), 0, lane});
  }
}

uint64_t EvaluateCompare(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  const auto& compare = plan.As<VectorInstruction>();
  if (values.empty()) return 0;
  const uint64_t second = values.size() > 1 ? values[1] : compare.scalar;
  return num::Compare(static_cast<Comparison>(compare.mode), compare.src0.type, values[0], second) ? 1 : 0;
}

// A SelectScalar takes its scalar from `src1` if that is the compare register.
bool ScalarIsInRegister(const VectorInstruction& select) { return select.src1.space == Space::kResults; }

template <int kSources>
void DecodeSelect(Plan& plan) {
  const auto& select = plan.As<VectorInstruction>();
  RequireType(plan, select.dst.type);
  if ((static_cast<SelectBits>(select.mode) == SelectBits::kWithScalar) != (kSources == 1)) {
    Refuse(Code::kBadArgument, "Select takes VSEL_TENSOR_SCALAR_MODE if, and only if, its second source is a scalar");
  }
  const Grid grid = DecodeLanewise<kSources>(plan);
  if (plan.accesses.empty()) return;
  if (select.src2.space != Space::kResults) plan.RequireSpace(select.src2, Space::kUb);
  uint64_t bits = 0;
  for (const uint64_t repeat : {uint64_t{0}, grid.AllRepeats() - 1}) {
    grid.ForEachRun(grid.MaskOf(repeat),
                    [&](uint32_t, uint32_t end) { bits = std::max(bits, SelectingBit(select, grid, repeat, end)); });
  }
  plan.ReadNow(select.src2, DivideUp(bits, 8));
  if (static_cast<SelectBits>(select.mode) == SelectBits::kSameEachRepeat) {
    plan.DemandAlignment(select.src2, kCompareMaskBytes);
  }
  if (ScalarIsInRegister(select)) plan.Add(AccessKind::kRead, select.src1, 0, ByteSize(select.dst.type, 1));
  if (kSources == 1 && !ScalarIsInRegister(select)) plan.scalar = {select.dst.type, select.scalar};
  plan.behaviour = &kSelectBehaviour;
}

// Only the chosen source feeds a lane, so that what the other holds, even nothing, does not count.
template <int kSources>
void VisitSelect(const Plan& plan, LaneVisitor& visitor) {
  const auto& select = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  const auto* bits = reinterpret_cast<const uint8_t*>(select.src2.address);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    const uint64_t bit = SelectingBit(select, grid, repeat, lane);
    const bool first = ((bits[bit / 8] >> (bit % 8)) & 1) != 0;
    const std::array sources = {BitAt(select.src2, bit), first           ? grid.At(select.src0, repeat, lane)
                                                         : kSources == 2 ? grid.At(select.src1, repeat, lane)
                                                                         : Elements::At(select.src1, 0)};
    const bool from_memory = first || kSources == 2 || ScalarIsInRegister(select);
    visitor.Visit({grid.At(select.dst, repeat, lane), std::span(sources).first(from_memory ? 2 : 1), repeat,
                   repeat * grid.width + lane});
  });
}

uint64_t EvaluateSelect(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  return values.size() > 1 ? values[1] : plan.As<VectorInstruction>().scalar;
}

constexpr TypeSet kComparableTypes = {DType::kFloat16, DType::kFloat32, DType::kInt32};

constexpr std::array kCompares = {
    Definition{Opcode::kCompare, "Compare", "One bit for each pair of elements; int32_t has only EQ",
               sizeof(VectorInstruction), kComparableTypes, DecodeCompare<2>, VisitCompare<2>, EvaluateCompare},
    Definition{Opcode::kCompareScalar, "CompareScalar", "One bit for each element and a scalar; int32_t has only EQ",
               sizeof(VectorInstruction), kComparableTypes, DecodeCompare<1>, VisitCompare<1>, EvaluateCompare},
    Definition{Opcode::kCompareToRegister, "Compare into the register", "The bits of one repeat, for Select",
               sizeof(VectorInstruction), kFloatTypes, DecodeCompareToRegister, VisitCompareToRegister,
               EvaluateCompare},
    Definition{Opcode::kSelect, "Select", "x where a bit is set, and y elsewhere", sizeof(VectorInstruction),
               kFloatTypes, DecodeSelect<2>, VisitSelect<2>, EvaluateSelect},
    Definition{Opcode::kSelectScalar, "Select with a scalar", "x where a bit is set, and the scalar elsewhere",
               sizeof(VectorInstruction), kFloatTypes, DecodeSelect<1>, VisitSelect<1>, EvaluateSelect},
};

}  // namespace

Grid CompareGridOf(const Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  Grid grid = GridOf(plan, compare.lanes, BitWidth(compare.src0.type));
  grid.mask = FirstLanes(grid.width);
  grid.tail = grid.dense ? 0 : RoundUp(grid.tail, 8);
  return grid;
}

std::span<const Definition> CompareFamily() { return kCompares; }

}  // namespace ascsim::isa
