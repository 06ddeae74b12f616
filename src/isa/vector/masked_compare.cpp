#include "isa/vector/masked_compare.h"

#include "isa/instruction_set.h"
#include "isa/vector/spans.h"
#include "numerics/comparison.h"

namespace ascsim::isa {
namespace {

// With a count, 64-bit elements pass through pairs of registers.
uint64_t WrittenBits(const Grid& grid) { return RoundUp(grid.AllRepeats() * grid.width, grid.dense ? 64 : 8); }

}  // namespace

template <int kSources>
void ComparingUnderMask<kSources>::Decode(Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  RequireType(plan, compare.src0.type);
  plan.RequireRange("the mode", compare.mode, 0, static_cast<int64_t>(Comparison::kNotEqual));
  const Grid grid = DecodeGrid(plan, compare.lanes, BitWidth(compare.src0.type));
  for (int i = 0; i < kSources; ++i) AddLanes(plan, AccessKind::kRead, SourceOf(compare, i), grid);
  plan.RequireSpace(compare.dst, Space::kUb);
  plan.Add(AccessKind::kWrite, compare.dst, 0, WrittenBits(grid) / 8);
  if (kSources == 1) plan.scalar = {compare.src0.type, compare.scalar};
}

template <int kSources>
void ComparingUnderMask<kSources>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  for (uint64_t index = 0; index < WrittenBits(grid); ++index) {
    const uint64_t repeat = index / grid.width;
    const auto lane = static_cast<uint32_t>(index % grid.width);
    const bool is_active = repeat < grid.AllRepeats() && grid.MaskOf(repeat).Has(lane);
    std::array<Elements, kSources> sources;
    for (int i = 0; i < kSources; ++i) sources[i] = grid.At(SourceOf(compare, i), repeat, lane);
    const Elements bit = {compare.dst.space, DType::kBool, 1, compare.dst.address * 8 + index};
    visitor.Visit({bit, std::span(sources).first(is_active ? kSources : 0), repeat, index});
  }
}

template <int kSources>
bool ComparingUnderMask<kSources>::RunFast(const Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  const auto run = [&](void* bits, const void* x, const void* y, size_t count) {
    num::CompareSpan(static_cast<Comparison>(compare.mode), compare.src0.type, bits, x, kSources == 2 ? y : nullptr,
                     compare.scalar, count, plan.soc->numerics);
  };
  auto* bits = reinterpret_cast<uint8_t*>(compare.dst.address);
  uint64_t repeat = grid.dense && OverlapIsHarmless(plan) ? grid.repeats : 0;
  run(bits, reinterpret_cast<const void*>(compare.src0.address), reinterpret_cast<const void*>(compare.src1.address),
      repeat * grid.width);
  alignas(64) uint8_t packed[2][kRepeatBytes] = {};
  for (; repeat * grid.width < WrittenBits(grid); ++repeat) {
    MaskBits results;
    if (repeat < grid.AllRepeats()) {
      for (int i = 0; i < kSources; ++i) GatherRepeat(grid, SourceOf(compare, i), repeat, packed[i]);
      run(&results, packed[0], packed[1], grid.width);
      results = results & grid.MaskOf(repeat);
    }
    std::memcpy(bits + repeat * grid.width / 8, &results, grid.width / 8);
  }
  return true;
}

template struct ComparingUnderMask<1>;
template struct ComparingUnderMask<2>;

}  // namespace ascsim::isa
