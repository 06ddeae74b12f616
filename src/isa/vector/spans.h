// Turns masks, repeats and strides into calls on contiguous elements.
#pragma once

#include <cstring>

#include "isa/vector/lanewise.h"

namespace ascsim::isa {

// The smallest range that holds all accesses through the operand. It is empty if there is none.
ByteRange ExtentOf(const Plan& plan, const Operand& operand);

// Whether each source is disjoint from the destination, or is the very same lanes and no narrower. Then the order in
// which lanes read and write cannot matter within a repeat, nor across the repeats of operands without gaps.
bool OverlapIsHarmless(const Plan& plan);

// Reads a repeat's active lanes into their places in 256 bytes without gaps.
void GatherRepeat(const Grid& grid, const Operand& operand, uint64_t repeat, uint8_t* packed);

// Writes a repeat's active lanes from 256 bytes without gaps.
void ScatterRepeat(const Grid& grid, const Operand& operand, uint64_t repeat, const uint8_t* packed);

// Runs a lanewise instruction through kernel(dst, sources, count), in as few calls as keep the device's order.
template <int kSources, typename Kernel>
void RunLanewise(const Plan& plan, Kernel&& kernel) {
  const auto& vector = plan.As<VectorInstruction>();
  std::array<const void*, kSources> sources;
  const bool harmless = OverlapIsHarmless(plan);
  if (harmless && vector.lanes.kind == Lanes::Kind::kCount) {
    for (int i = 0; i < kSources; ++i) sources[i] = reinterpret_cast<const void*>(SourceOf(vector, i).address);
    return kernel(reinterpret_cast<void*>(vector.dst.address), sources, vector.lanes.low);
  }

  const Grid grid = GridOf(plan);
  const auto at = [&](const Operand& operand, uint64_t repeat) {
    return reinterpret_cast<uint8_t*>(operand.address + grid.Offset(operand, repeat, 0) / 8);
  };
  const auto all_operands = [&](auto&& holds) {
    for (int i = 0; i < kSources; ++i) {
      if (!holds(SourceOf(vector, i))) return false;
    }
    return holds(vector.dst);
  };
  const auto call = [&](uint64_t repeat, uint64_t count) {
    for (int i = 0; i < kSources; ++i) sources[i] = at(SourceOf(vector, i), repeat);
    kernel(at(vector.dst, repeat), sources, count);
  };

  const uint32_t active = grid.mask.PrefixLength();
  if (harmless && !grid.dense && active > 0 && all_operands([](const Operand& x) { return x.block_stride == 1; })) {
    const auto gapless = [&](const Operand& x) { return x.repeat_stride * kBlockBytes == ByteSize(x.type, active); };
    if (all_operands(gapless)) return call(0, grid.repeats * active + grid.tail);
    // The kernel may write any byte, so the strides are read once, here.
    std::array<size_t, kSources> steps;
    for (int i = 0; i < kSources; ++i) {
      sources[i] = at(SourceOf(vector, i), 0);
      steps[i] = size_t{SourceOf(vector, i).repeat_stride} * kBlockBytes;
    }
    uint8_t* dst = at(vector.dst, 0);
    const size_t dst_step = size_t{vector.dst.repeat_stride} * kBlockBytes;
    for (uint64_t left = grid.repeats; left > 0; --left, dst += dst_step) {
      kernel(dst, sources, active);
      for (int i = 0; i < kSources; ++i) sources[i] = static_cast<const uint8_t*>(sources[i]) + steps[i];
    }
    if (grid.tail > 0) kernel(dst, sources, grid.tail);
    return;
  }

  alignas(64) uint8_t packed[kSources + 1][kRepeatBytes] = {};
  for (int i = 0; i < kSources; ++i) sources[i] = packed[i];
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    for (int i = 0; i < kSources; ++i) GatherRepeat(grid, SourceOf(vector, i), repeat, packed[i]);
    kernel(packed[kSources], sources, grid.width);
    ScatterRepeat(grid, vector.dst, repeat, packed[kSources]);
  }
}

}  // namespace ascsim::isa
