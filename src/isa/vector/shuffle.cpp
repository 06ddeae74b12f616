#include "isa/vector/shuffle.h"

#include <numeric>
#include <vector>

#include "isa/instruction_set.h"
#include "isa/vector/moves.h"
#include "isa/vector/spans.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

uint32_t OffsetOfLane(const VectorInstruction& vector, const Grid& grid, uint64_t repeat, uint32_t lane) {
  return LoadAt<uint32_t>(vector.src1.address + (repeat * grid.width + lane) * sizeof(uint32_t));
}

int32_t TargetOfLane(const VectorInstruction& scatter, const Grid& grid, uint64_t repeat, uint32_t lane) {
  return static_cast<int32_t>(OffsetOfLane(scatter, grid, repeat, lane) + static_cast<uint32_t>(scatter.scalar));
}

void WarnOfLongIndices(Plan& plan, const Grid& grid) {
  const auto& vector = plan.As<VectorInstruction>();
  const uint64_t size = ByteSize(vector.dst.type, 1);
  if (size > 2 || BoundsOfOffsets(vector.src1, grid, 0, 1).any_bits / size <= UINT16_MAX) return;
  uint32_t highest = 0;
  grid.ForEachLane(
      [&](uint64_t repeat, uint32_t lane) { highest = std::max(highest, OffsetOfLane(vector, grid, repeat, lane)); });
  plan.warnings.push_back(
      {Code::kBadArgument, Severity::kError,
       fmt::format("{} has an offset of {} bytes, but the device keeps only 16 bits of the index of "
                   "such an element",
                   plan.name(), highest),
       "move part of the offset into the base address"});
}

// The elements of each result.
int64_t DecodeInterleaving(Plan& plan, bool needs_pairs) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireType(plan, vector.dst.type);
  plan.pipe = Pipe::kVector;
  const auto count = static_cast<int64_t>(vector.lanes.low);
  plan.RequireRange("the count", count, 0, kMostCountedLanes);
  if (needs_pairs && count % 2 != 0) Refuse(Code::kBadArgument, "{} needs an even count, not {}", plan.name(), count);
  for (const Operand* operand : {&vector.dst, &vector.src0, &vector.src1, &vector.src2})
    plan.RequireSpace(*operand, Space::kUb);
  return count;
}

uint64_t BitsOfCount(DType type, uint32_t count) {
  return IsFloat(type) ? num::FromDouble(type, count) : count & num::AllBits(type);
}

num::Rules RulesOfIndices(const Plan& plan) {
  num::Rules rules = plan.rules();
  rules.saturate_integers = false;
  return rules;
}

}  // namespace

void ShortIndexGather::Decode(Plan& plan) {
  Gather::Decode(plan);
  if (!plan.accesses.empty()) WarnOfLongIndices(plan, GridOf(plan));
}

void Scatter::Decode(Plan& plan) {
  const auto& scatter = plan.As<VectorInstruction>();
  RequireType(plan, scatter.dst.type);
  plan.RequireSpace(scatter.dst, Space::kUb);
  const Grid grid = DecodeGrid(plan, scatter.lanes, BitWidth(scatter.dst.type));
  AddLanes(plan, AccessKind::kRead, scatter.src0, grid);
  if (plan.accesses.empty()) return plan.AddIdle({&scatter.dst});
  const uint64_t last = grid.AllRepeats() - 1;
  uint64_t offset_bytes = 0;
  grid.MaskOf(last).ForEachRun(
      [&](uint32_t, uint32_t end) { offset_bytes = (last * grid.width + end) * sizeof(uint32_t); });
  plan.ReadNow(scatter.src1, offset_bytes);
  WarnOfLongIndices(plan, grid);

  std::vector<int64_t> targets;
  grid.ForEachLane(
      [&](uint64_t repeat, uint32_t lane) { targets.push_back(TargetOfLane(scatter, grid, repeat, lane)); });
  if (!std::ranges::is_sorted(targets)) std::ranges::sort(targets);
  const auto size = static_cast<int64_t>(ByteSize(scatter.dst.type, 1));
  if (std::ranges::any_of(targets, [&](int64_t target) { return target % size != 0; })) {
    plan.warnings.push_back({Code::kMisaligned, Severity::kError,
                             fmt::format("Scatter has an offset that is no multiple of {} bytes", size),
                             "offsets count bytes, not elements"});
  }
  if (const auto twice = std::ranges::adjacent_find(targets); twice != targets.end()) {
    plan.warnings.push_back(
        {Code::kOverlap, Severity::kWarning,
         fmt::format("Scatter writes offset {} more than once, and the device may keep any of the values", *twice),
         "give each element an offset of its own"});
  }
  for (size_t first = 0, end = 1; first < targets.size(); first = end++) {
    while (end < targets.size() && targets[end] <= targets[end - 1] + size) ++end;
    plan.Add(AccessKind::kWrite, scatter.dst, targets[first], targets[end - 1] + size - targets[first]);
    if (Overlap(plan.accesses.back().extent, {scatter.src1.address, scatter.src1.address + offset_bytes}))
      Refuse(Code::kOverlap, "Scatter writes over its own offsets");
  }
}

void Scatter::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& scatter = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    const uint64_t index = repeat * grid.width + lane;
    const std::array sources = {Elements::At(scatter.src1, index * 32), grid.At(scatter.src0, repeat, lane)};
    visitor.Visit({Elements::At(scatter.dst + TargetOfLane(scatter, grid, repeat, lane), 0), sources, repeat, index});
  });
}

bool Scatter::RunFast(const Plan& plan) {
  const auto& scatter = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  return WithBitsOf(scatter.dst.type, [&]<typename T>(T) {
    alignas(64) uint8_t packed[kRepeatBytes];
    for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
      GatherRepeat(grid, scatter.src0, repeat, packed);
      grid.MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
        for (uint32_t lane = first; lane < end; ++lane) {
          StoreAt(scatter.dst.address + TargetOfLane(scatter, grid, repeat, lane),
                  LoadAt<T>(reinterpret_cast<uintptr_t>(packed) + lane * sizeof(T)));
        }
      });
    }
  });
}

void Interleave::Decode(Plan& plan) {
  const auto& mix = plan.As<VectorInstruction>();
  const int64_t half = DecodeInterleaving(plan, true) / 2;
  const auto size = static_cast<int64_t>(ByteSize(mix.dst.type, 1));
  for (const int source : {0, 1}) {
    for (const int part : {0, 1}) {
      plan.Move(part == 0 ? mix.dst : mix.src2, source * size, SourceOf(mix, source), part * half * size, size,
                {{static_cast<uint64_t>(half), 2 * size, size}});
    }
  }
}

void DeInterleave::Decode(Plan& plan) {
  const auto& part = plan.As<VectorInstruction>();
  const int sources = part.src1.address != 0 ? 2 : 1;
  const int64_t share = DecodeInterleaving(plan, sources == 2) / sources;
  const auto size = static_cast<int64_t>(ByteSize(part.dst.type, 1));
  for (int source = 0; source < sources; ++source) {
    for (const int parity : {0, 1}) {
      plan.Move(parity == 0 ? part.dst : part.src2, source * share * size, SourceOf(part, source), parity * size, size,
                {{static_cast<uint64_t>(share), size, 2 * size}});
    }
  }
}

void CreateVecIndex::Decode(Plan& plan) {
  const auto& create = plan.As<VectorInstruction>();
  RequireType(plan, create.dst.type);
  AddLanes(plan, AccessKind::kWrite, create.dst, DecodeGrid(plan, create.lanes, BitWidth(create.dst.type)));
  plan.scalar = {create.dst.type, create.scalar};
}

void CreateVecIndex::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& create = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan, create.lanes, BitWidth(create.dst.type));
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    visitor.Visit({grid.At(create.dst, repeat, lane), {}, repeat, repeat * grid.width + lane});
  });
}

// Each repeat is the one before it plus a constant, which matters once half can no longer hold every integer.
uint64_t CreateVecIndex::Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t>) {
  const DType type = lane.result.type;
  const uint32_t width = LanesPerRepeat(BitWidth(type));
  const auto add = [&](uint64_t x, uint32_t count) {
    return num::Apply(num::BinaryOp::kAdd, type, x, BitsOfCount(type, count), RulesOfIndices(plan));
  };
  const uint64_t first = plan.As<VectorInstruction>().scalar;
  if (!IsFloat(type)) return add(first, lane.index);
  uint64_t index = add(first, lane.index % width);
  for (uint64_t repeat = lane.index / width; repeat > 0; --repeat) index = add(index, width);
  return index;
}

bool CreateVecIndex::RunFast(const Plan& plan) {
  const auto& create = plan.As<VectorInstruction>();
  const DType type = create.dst.type;
  const Grid grid = GridOf(plan, create.lanes, BitWidth(type));
  alignas(64) uint8_t row[kRepeatBytes];
  WithBitsOf(IsFloat(type) ? DType::kInt16 : type, [&]<typename T>(T) {
    std::array<T, kRepeatBytes / sizeof(T)> counts;
    std::iota(counts.begin(), counts.end(), 0);
    if (!IsFloat(type)) return StoreAt(reinterpret_cast<uintptr_t>(row), counts);
    num::ConvertSpan({DType::kInt16, type, Rounding::kNone}, row, counts.data(), grid.width, plan.rules());
  });
  const uint64_t width = BitsOfCount(type, grid.width);
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    const uint64_t step = repeat == 0 ? create.scalar : width;
    num::ApplyScalarSpan(num::BinaryOp::kAdd, type, row, row, step, grid.width, RulesOfIndices(plan));
    ScatterRepeat(grid, create.dst, repeat, row);
  }
  return true;
}

}  // namespace ascsim::isa
