#include "isa/vector/compound.h"

#include "numerics/elements.h"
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
};

}  // namespace

std::span<const FastPath> CompoundFastPaths() { return kCompoundPaths; }

}  // namespace ascsim::units
