// What all instructions share whose lane i depends only on lane i of each source.
#pragma once

#include "isa/vector/grid.h"

namespace ascsim::isa {

inline uint32_t WidestBits(const VectorInstruction& vector) {
  return std::max(BitWidth(vector.dst.type), BitWidth(vector.src0.type));
}

inline Grid GridOf(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  return GridOf(plan, vector.lanes, WidestBits(vector));
}

// 64-bit arithmetic is software, which never saturates.
inline num::Rules RulesOfLanes(const Plan& plan) {
  num::Rules rules = plan.rules();
  if (rules.saturate_integers) rules.saturate_integers = BitWidth(plan.As<VectorInstruction>().src0.type) < 64;
  return rules;
}

// Whether the type is half or float, and neither the model nor a mode changes what the vector loops give.
inline bool HasPlainFloats(const Plan& plan, DType type) {
  return (type == DType::kFloat16 || type == DType::kFloat32) &&
         num::WholeLoopOf(num::FunctionOf(num::BinaryOp::kAdd), type, plan.rules());
}

inline const Operand& SourceOf(const VectorInstruction& vector, int index) {
  return index == 0 ? vector.src0 : index == 1 ? vector.src1 : vector.src2;
}

// Whether two operands are the very same lanes.
inline bool AreSameLanes(const Grid& grid, const Operand& a, const Operand& b) {
  return a.address == b.address && a.type == b.type &&
         (grid.dense || (a.block_stride == b.block_stride && a.repeat_stride == b.repeat_stride));
}

// The footprint of an instruction that reads its first kSources sources.
template <int kSources>
[[gnu::flatten]] Grid DecodeLanewise(Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const Grid grid = DecodeGrid(plan, vector.lanes, WidestBits(vector));
  for (int i = 0; i < kSources; ++i) AddLanes(plan, AccessKind::kRead, SourceOf(vector, i), grid);
  AddLanes(plan, AccessKind::kWrite, vector.dst, grid);
  return grid;
}

template <int kSources>
void VisitLanewise(const Plan& plan, LaneVisitor& visitor) {
  const auto& vector = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    std::array<Elements, kSources> sources;
    for (int i = 0; i < kSources; ++i) sources[i] = grid.At(SourceOf(vector, i), repeat, lane);
    visitor.Visit({grid.At(vector.dst, repeat, lane), sources, repeat, repeat * grid.width + lane});
  });
}

}  // namespace ascsim::isa
