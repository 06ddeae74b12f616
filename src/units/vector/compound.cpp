#include "isa/vector/compound.h"

#include "numerics/elements.h"
#include "numerics/quantiser.h"
#include "numerics/spans.h"
#include "units/fast_paths.h"
#include "units/vector/spans.h"

namespace ascsim::units {
namespace {

bool RunAxpy(const isa::Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const num::Rules rules = plan.rules();
  RunLanewise<2>(plan, [&](void* dst, auto& src, size_t count) {
    num::MultiplyAddScalarSpan(vector.src0.type, vector.dst.type, dst, src[0], vector.scalar, src[1], count, rules);
  });
  return true;
}

bool RunMultiplyAdd(const isa::Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const num::Rules rules = plan.rules();
  RunLanewise<3>(plan, [&](void* dst, auto& src, size_t count) {
    num::MultiplyAddSpan(vector.src0.type, vector.dst.type, dst, src[0], src[1], src[2], count, rules);
    if (vector.opcode == Opcode::kMulAddRelu)
      num::ApplySpan(num::UnaryOp::kRelu, vector.dst.type, dst, dst, count, rules);
  });
  return true;
}

bool RunCompound(const isa::Plan& plan) {
  using Relu = isa::Compound::Relu;
  const isa::Compound steps = isa::CompoundOf(plan);
  const DType from = steps.cast.from;
  const DType to = steps.cast.to;
  RunLanewise<2>(plan, [&](void* dst, auto& src, size_t count) {
    constexpr size_t kChunk = 1024;
    alignas(64) uint8_t wide[kChunk * sizeof(float)];
    for (size_t done = 0; done < count; done += kChunk) {
      const size_t lanes = std::min(kChunk, count - done);
      const auto source = [&](int i) { return static_cast<const uint8_t*>(src[i]) + ByteSize(from, done); };
      uint8_t* results = static_cast<uint8_t*>(dst) + ByteSize(to, done);
      uint8_t* values = steps.Casts() ? wide : results;
      num::ApplySpan(steps.op, from, values, source(0), source(1), lanes, steps.rules);
      if (steps.relu == Relu::kBeforeCast)
        num::ApplySpan(num::UnaryOp::kRelu, from, values, values, lanes, steps.rules);
      for (size_t i = 0; i < lanes && steps.ZeroesNan(); ++i) {
        if (num::kFloatFormat.IsNan(num::LoadElement(DType::kFloat32, values, i)))
          num::StoreElement(from, values, i, 0);
      }
      if (steps.Casts()) num::ConvertSpan(steps.cast, results, values, lanes, steps.rules);
      if (steps.relu == Relu::kAfterCast) num::ApplySpan(num::UnaryOp::kRelu, to, results, results, lanes, steps.rules);
    }
  });
  return true;
}

bool RunCastDequant(const isa::Plan& plan) {
  const auto& cast = plan.As<VectorInstruction>();
  const bool per_lane = (cast.mode & kScalePerLane) != 0;
  std::array<uint64_t, isa::kDequantLanes> words = {plan.registers.deq_scale};
  if (per_lane) {
    const ByteRange table = {cast.src1.address, cast.src1.address + sizeof(words)};
    const auto overwrites_table = [&](const isa::Access& x) {
      return x.operand == &cast.dst && isa::Overlap(x.extent, table);
    };
    if (std::ranges::any_of(plan.accesses, overwrites_table)) return false;
    std::memcpy(words.data(), reinterpret_cast<const void*>(table.begin), sizeof(words));
  }
  for (uint64_t& word : words) word &= ~num::QuantisationWord::kShifts;  // Only Fixpipe shifts.
  const isa::Grid grid = isa::GridOf(plan);
  const num::Quantiser quantiser({words.data(), per_lane ? words.size() : 1}, grid.width);
  alignas(64) uint8_t packed[kRepeatBytes] = {};
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    GatherRepeat(grid, cast.src0, repeat, packed);
    quantiser.Run(cast.src0.type, cast.dst.type, packed, packed, plan.rules());
    grid.ForEachRun(grid.MaskOf(repeat), [&](uint32_t first, uint32_t end) {
      for (uint32_t stop = 0; first < end; first = stop) {
        stop = std::min(end, (first | (isa::kDequantLanes - 1)) + 1);
        std::memcpy(reinterpret_cast<void*>(cast.dst.address + isa::DequantResultByte(cast, grid, repeat, first)),
                    packed + first, stop - first);
      }
    });
  }
  return true;
}

constexpr FastPath kCompoundPaths[] = {
    {Opcode::kAxpy, RunAxpy},
    {Opcode::kMulAddDst, RunMultiplyAdd},
    {Opcode::kFusedMulAdd, RunMultiplyAdd},
    {Opcode::kMulAddRelu, RunMultiplyAdd},
    {Opcode::kAddRelu, RunCompound},
    {Opcode::kSubRelu, RunCompound},
    {Opcode::kMulCast, RunCompound},
    {Opcode::kAddReluCast, RunCompound},
    {Opcode::kSubReluCast, RunCompound},
    {Opcode::kAddDeqRelu, RunCompound},
    {Opcode::kCastDequant, RunCastDequant},
};

}  // namespace

std::span<const FastPath> CompoundFastPaths() { return kCompoundPaths; }

}  // namespace ascsim::units
