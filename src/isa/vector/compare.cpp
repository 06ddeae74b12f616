#include "isa/vector/compare.h"

#include "ascsim/kernel/vector.h"
#include "base/align.h"
#include "isa/instruction_set.h"
#include "isa/vector/lanewise.h"
#include "isa/vector/spans.h"
#include "numerics/comparison.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

// The lanes of a decoded Compare. Into memory, it ignores the mask register and writes whole bytes of bits.
Grid CompareGridOf(const Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  Grid grid = GridOf(plan, compare.lanes, BitWidth(compare.src0.type));
  grid.mask = FirstLanes(grid.width);
  grid.tail = grid.dense ? 0 : RoundUp(grid.tail, 8);
  return grid;
}

// Which bit of a Select's `src2` steers a lane. Bits that are used again span at least 64 lanes.
uint64_t SelectingBit(const VectorInstruction& select, const Grid& grid, uint64_t repeat, uint32_t lane) {
  const uint64_t first = repeat * grid.width;
  return (static_cast<SelectBits>(select.mode) == SelectBits::kSameEachRepeat ? first % 64 : first) + lane;
}

Elements BitAt(const Operand& bits, uint64_t index) { return {bits.space, DType::kBool, 1, bits.address * 8 + index}; }

void RequireComparable(Plan& plan, const VectorInstruction& compare) {
  RequireType(plan, compare.src0.type);
  plan.RequireRange("the mode", compare.mode, 0, static_cast<int64_t>(Comparison::kNotEqual));
  if (compare.src0.type == DType::kInt32 && static_cast<Comparison>(compare.mode) != Comparison::kEqual) {
    Refuse(Code::kBadArgument, "{} of int32_t takes only CMPMODE::EQ", plan.name());
  }
}

// The register holds the bits of one repeat.
Grid FirstRepeatOf(Grid grid) {
  if (grid.AllRepeats() > 0) grid = {grid.width, 1, grid.MaskOf(0)};
  return grid;
}

// A SelectScalar takes its scalar from `src1` if that is the compare register.
bool ScalarIsInRegister(const VectorInstruction& select) { return select.src1.space == Space::kResults; }

}  // namespace

template <int kSources>
void Comparing<kSources>::Decode(Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  RequireComparable(plan, compare);
  plan.pipe = Pipe::kVector;
  const bool counted = compare.lanes.kind == Lanes::Kind::kCount;
  if (counted) plan.RequireRange("the count", static_cast<int64_t>(compare.lanes.low), 0, INT32_MAX);
  if (counted && plan.registers.counter_mode) {
    plan.warnings.push_back(
        {Code::kBadArgument, Severity::kError,
         fmt::format(
             "{} with a count does not leave counter mode, so the device takes its count from the mask register",
             plan.name()),
         "call SetMaskNorm first"});
  }
  const Grid grid = CompareGridOf(plan);
  const uint64_t lanes = grid.repeats * grid.width + grid.tail;
  if (counted && lanes != compare.lanes.low) {
    plan.warnings.push_back({Code::kMisaligned, Severity::kWarning,
                             fmt::format("{} of {} elements compares only {}, because it rounds down to whole repeats",
                                         plan.name(), compare.lanes.low, lanes),
                             "round the count up to 256 bytes"});
  }
  for (int i = 0; i < kSources; ++i) AddLanes(plan, AccessKind::kRead, SourceOf(compare, i), grid);
  plan.RequireSpace(compare.dst, Space::kUb);
  plan.Add(AccessKind::kWrite, compare.dst, 0, lanes / 8);
  if (kSources == 1) plan.scalar = {compare.src0.type, compare.scalar};
}

template <int kSources>
void Comparing<kSources>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = CompareGridOf(plan);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    std::array<Elements, kSources> sources;
    for (int i = 0; i < kSources; ++i) sources[i] = grid.At(SourceOf(compare, i), repeat, lane);
    const uint64_t index = repeat * grid.width + lane;
    visitor.Visit({BitAt(compare.dst, index), sources, repeat, index});
  });
}

void CompareToRegister::Decode(Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  RequireComparable(plan, compare);
  const Grid grid = FirstRepeatOf(DecodeGrid(plan, compare.lanes, BitWidth(compare.src0.type)));
  AddLanes(plan, AccessKind::kRead, compare.src0, grid);
  AddLanes(plan, AccessKind::kRead, compare.src1, grid);
  if (!plan.accesses.empty()) plan.Add(AccessKind::kWrite, compare.dst, 0, kCompareMaskBytes);
  if (grid.mask != FirstLanes(grid.width)) plan.behaviour = &RequireVariant(plan, Variant::kUnderMask);
}

void CompareToRegister::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = FirstRepeatOf(GridOf(plan));
  for (uint32_t lane = 0; lane < 8 * kCompareMaskBytes; ++lane) {
    const std::array sources = {grid.At(compare.src0, 0, lane), grid.At(compare.src1, 0, lane)};
    visitor.Visit({BitAt(compare.dst, lane), std::span(sources).first(grid.mask.Has(lane) ? 2 : 0), 0, lane});
  }
}

template <int kSources>
uint64_t Comparing<kSources>::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  const auto& compare = plan.As<VectorInstruction>();
  if (values.empty()) return 0;
  const uint64_t second = values.size() > 1 ? values[1] : compare.scalar;
  const auto comparison = static_cast<Comparison>(compare.mode);
  return num::Compare(comparison, compare.src0.type, values[0], second, plan.soc->numerics) ? 1 : 0;
}

template <int kSources>
void Selecting<kSources>::Decode(Plan& plan) {
  const auto& select = plan.As<VectorInstruction>();
  RequireType(plan, select.dst.type);
  if ((static_cast<SelectBits>(select.mode) == SelectBits::kWithScalar) != (kSources == 1)) {
    Refuse(Code::kBadArgument, "Select takes VSEL_TENSOR_SCALAR_MODE if, and only if, its second source is a scalar");
  }
  const Grid grid = DecodeLanewise<kSources>(plan);
  if (plan.accesses.empty()) return;
  if (select.src2.space != Space::kResults) plan.RequireSpace(select.src2, Space::kUb);
  uint64_t bits = 0;
  for (const uint64_t repeat : {uint64_t{0}, uint64_t{grid.AllRepeats() > 1}, grid.AllRepeats() - 1}) {
    grid.MaskOf(repeat).ForEachRun(
        [&](uint32_t, uint32_t end) { bits = std::max(bits, SelectingBit(select, grid, repeat, end)); });
  }
  plan.ReadNow(select.src2, DivideUp(bits, 8));
  if (static_cast<SelectBits>(select.mode) == SelectBits::kSameEachRepeat) {
    plan.DemandAlignment(select.src2, kCompareMaskBytes);
  }
  if (ScalarIsInRegister(select)) plan.Add(AccessKind::kRead, select.src1, 0, ByteSize(select.dst.type, 1));
  if (kSources == 1 && !ScalarIsInRegister(select)) plan.scalar = {select.dst.type, select.scalar};
}

// Only the chosen source feeds a lane, so that what the other holds, even nothing, does not count.
template <int kSources>
void Selecting<kSources>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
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

template <int kSources>
uint64_t Selecting<kSources>::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  return values.size() > 1 ? values[1] : plan.As<VectorInstruction>().scalar;
}

template <int kSources>
bool Comparing<kSources>::RunFast(const Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = CompareGridOf(plan);
  const auto run = [&](uint8_t* bits, const void* x, const void* y, size_t count) {
    const auto comparison = static_cast<Comparison>(compare.mode);
    if (kSources == 2) return num::CompareSpan(comparison, compare.src0.type, bits, x, y, count);
    num::CompareScalarSpan(comparison, compare.src0.type, bits, x, compare.scalar, count);
  };
  auto* bits = reinterpret_cast<uint8_t*>(compare.dst.address);
  if (grid.IsUnbroken(compare.src0) && (kSources == 1 || grid.IsUnbroken(compare.src1)) && OverlapIsHarmless(plan)) {
    run(bits, reinterpret_cast<const void*>(compare.src0.address), reinterpret_cast<const void*>(compare.src1.address),
        grid.repeats * grid.width + grid.tail);
    return true;
  }
  alignas(64) uint8_t packed[2][kRepeatBytes];
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    for (int i = 0; i < kSources; ++i) GatherRepeat(grid, SourceOf(compare, i), repeat, packed[i]);
    run(bits + repeat * grid.width / 8, packed[0], packed[1], repeat < grid.repeats ? grid.width : grid.tail);
  }
  return true;
}

bool CompareToRegister::RunFast(const Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  alignas(64) uint8_t packed[2][kRepeatBytes] = {};
  for (int i = 0; i < 2; ++i) GatherRepeat(grid, SourceOf(compare, i), 0, packed[i]);
  MaskBits bits;
  num::CompareSpan(static_cast<Comparison>(compare.mode), compare.src0.type, &bits, packed[0], packed[1], 0, grid.width,
                   plan.soc->numerics);
  bits = bits & grid.MaskOf(0);
  std::memcpy(reinterpret_cast<void*>(compare.dst.address), &bits, kCompareMaskBytes);
  return true;
}

template <int kSources>
bool Selecting<kSources>::RunFast(const Plan& plan) {
  const auto& select = plan.As<VectorInstruction>();
  const DType type = select.dst.type;
  uint64_t scalar = select.scalar;
  if (select.src1.space == Space::kResults) {
    std::memcpy(&scalar, reinterpret_cast<const void*>(select.src1.address), ByteSize(type, 1));
  }
  const auto run = [&](void* dst, const uint8_t* bits, const void* x, const void* y, size_t count) {
    if (kSources == 2) return num::SelectSpan(type, dst, bits, x, y, count);
    num::SelectScalarSpan(type, dst, bits, x, scalar, count);
  };
  const Grid grid = GridOf(plan);
  const auto* bits = reinterpret_cast<const uint8_t*>(select.src2.address);
  if (grid.IsUnbroken(select.dst) && grid.IsUnbroken(select.src0) && (kSources == 1 || grid.IsUnbroken(select.src1)) &&
      (static_cast<SelectBits>(select.mode) != SelectBits::kSameEachRepeat || grid.AllRepeats() == 1) &&
      select.src2.address != select.dst.address && OverlapIsHarmless(plan)) {
    run(reinterpret_cast<void*>(select.dst.address), bits, reinterpret_cast<const void*>(select.src0.address),
        reinterpret_cast<const void*>(select.src1.address), grid.repeats * grid.width + grid.tail);
    return true;
  }
  alignas(64) uint8_t packed[3][kRepeatBytes] = {};
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    uint32_t lanes = 0;
    grid.MaskOf(repeat).ForEachRun([&](uint32_t, uint32_t end) { lanes = end; });
    for (int i = 0; i < kSources; ++i) GatherRepeat(grid, SourceOf(select, i), repeat, packed[i]);
    run(packed[2], bits + SelectingBit(select, grid, repeat, 0) / 8, packed[0], packed[1], lanes);
    ScatterRepeat(grid, select.dst, repeat, packed[2]);
  }
  return true;
}

template struct Comparing<1>;
template struct Comparing<2>;
template struct Selecting<1>;
template struct Selecting<2>;

}  // namespace ascsim::isa
