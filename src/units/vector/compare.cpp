#include "isa/vector/compare.h"

#include "numerics/spans.h"
#include "units/fast_paths.h"
#include "units/vector/spans.h"

namespace ascsim::units {
namespace {

template <int kSources>
bool RunCompare(const isa::Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  const isa::Grid grid = isa::CompareGridOf(plan);
  const auto run = [&](uint8_t* bits, const void* x, const void* y, size_t count) {
    const auto comparison = static_cast<Comparison>(compare.mode);
    if (kSources == 2) return num::CompareSpan(comparison, compare.src0.type, bits, x, y, count);
    num::CompareScalarSpan(comparison, compare.src0.type, bits, x, compare.scalar, count);
  };
  auto* bits = reinterpret_cast<uint8_t*>(compare.dst.address);
  if (grid.dense && OverlapIsHarmless(plan)) {
    run(bits, reinterpret_cast<const void*>(compare.src0.address), reinterpret_cast<const void*>(compare.src1.address),
        grid.repeats * grid.width);
    return true;
  }
  alignas(64) uint8_t packed[2][kRepeatBytes];
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    for (int i = 0; i < kSources; ++i) GatherRepeat(grid, isa::SourceOf(compare, i), repeat, packed[i]);
    run(bits + repeat * grid.width / 8, packed[0], packed[1], repeat < grid.repeats ? grid.width : grid.tail);
  }
  return true;
}

bool RunCompareToRegister(const isa::Plan& plan) {
  const auto& compare = plan.As<VectorInstruction>();
  const isa::Grid grid = isa::GridOf(plan);
  alignas(64) uint8_t packed[2][kRepeatBytes] = {};
  for (int i = 0; i < 2; ++i) GatherRepeat(grid, isa::SourceOf(compare, i), 0, packed[i]);
  isa::MaskBits bits{};
  num::CompareSpan(static_cast<Comparison>(compare.mode), compare.src0.type, bits.data(), packed[0], packed[1],
                   grid.width);
  for (size_t i = 0; i < bits.size(); ++i) bits[i] &= grid.MaskOf(0)[i];
  std::memcpy(reinterpret_cast<void*>(compare.dst.address), bits.data(), kCompareMaskBytes);
  return true;
}

template <int kSources>
bool RunSelect(const isa::Plan& plan) {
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
  const isa::Grid grid = isa::GridOf(plan);
  const auto* bits = reinterpret_cast<const uint8_t*>(select.src2.address);
  if (grid.dense && static_cast<SelectBits>(select.mode) != SelectBits::kSameEachRepeat &&
      select.src2.address != select.dst.address && OverlapIsHarmless(plan)) {
    run(reinterpret_cast<void*>(select.dst.address), bits, reinterpret_cast<const void*>(select.src0.address),
        reinterpret_cast<const void*>(select.src1.address), select.lanes.low);
    return true;
  }
  alignas(64) uint8_t packed[3][kRepeatBytes] = {};
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    uint32_t lanes = 0;
    grid.ForEachRun(grid.MaskOf(repeat), [&](uint32_t, uint32_t end) { lanes = end; });
    for (int i = 0; i < kSources; ++i) GatherRepeat(grid, isa::SourceOf(select, i), repeat, packed[i]);
    run(packed[2], bits + isa::SelectingBit(select, grid, repeat, 0) / 8, packed[0], packed[1], lanes);
    ScatterRepeat(grid, select.dst, repeat, packed[2]);
  }
  return true;
}

constexpr FastPath kComparePaths[] = {
    {Opcode::kCompare, RunCompare<2>},
    {Opcode::kCompareScalar, RunCompare<1>},
    {Opcode::kCompareToRegister, RunCompareToRegister},
    {Opcode::kSelect, RunSelect<2>},
    {Opcode::kSelectScalar, RunSelect<1>},
};

}  // namespace

std::span<const FastPath> CompareFastPaths() { return kComparePaths; }

}  // namespace ascsim::units
