#include "isa/vector/cast.h"
#include "numerics/kernels.h"
#include "numerics/spans.h"
#include "units/fast_paths.h"
#include "units/vector/spans.h"

namespace ascsim::units {
namespace {

bool RunUnary(const isa::Plan& plan) {
  const auto op = static_cast<num::UnaryOp>(plan.definition->variant);
  const DType type = plan.As<VectorInstruction>().dst.type;
  const num::Rules rules = plan.rules();
  RunLanewise<1>(plan,
                 [&](void* dst, auto& src, size_t count) { num::ApplySpan(op, type, dst, src[0], count, rules); });
  return true;
}

bool RunBinary(const isa::Plan& plan) {
  const auto op = static_cast<num::BinaryOp>(plan.definition->variant);
  const DType type = plan.As<VectorInstruction>().dst.type;
  const num::Rules rules = plan.rules();
  // Strided repeats are a call each, so the loop is chosen once.
  const num::WholeLoop loop = num::WholeLoopOf(op, type, rules);
  RunLanewise<2>(plan, [&](void* dst, auto& src, size_t count) {
    if (!loop) return num::ApplySpan(op, type, dst, src[0], src[1], count, rules);
    loop.Run(static_cast<uint8_t*>(dst), static_cast<const uint8_t*>(src[0]), static_cast<const uint8_t*>(src[1]), 0,
             count);
  });
  return true;
}

bool RunWithScalar(const isa::Plan& plan) {
  const auto op = static_cast<num::BinaryOp>(plan.definition->variant);
  const auto& vector = plan.As<VectorInstruction>();
  const num::Rules rules = plan.rules();
  RunLanewise<1>(plan, [&](void* dst, auto& src, size_t count) {
    num::ApplyScalarSpan(op, vector.dst.type, dst, src[0], vector.scalar, count, rules);
  });
  return true;
}

bool RunDuplicate(const isa::Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  RunLanewise<0>(plan,
                 [&](void* dst, auto&, size_t count) { num::FillSpan(vector.dst.type, dst, vector.scalar, count); });
  return true;
}

bool RunCast(const isa::Plan& plan) {
  const num::Conversion conversion = isa::ConversionOf(plan.As<VectorInstruction>());
  const num::Rules rules = plan.rules();
  RunLanewise<1>(plan,
                 [&](void* dst, auto& src, size_t count) { num::ConvertSpan(conversion, dst, src[0], count, rules); });
  return true;
}

constexpr FastPath kElementwisePaths[] = {
    {Opcode::kAbs, RunUnary},
    {Opcode::kRelu, RunUnary},
    {Opcode::kExp, RunUnary},
    {Opcode::kLn, RunUnary},
    {Opcode::kSqrt, RunUnary},
    {Opcode::kRsqrt, RunUnary},
    {Opcode::kReciprocal, RunUnary},
    {Opcode::kNot, RunUnary},
    {Opcode::kAdd, RunBinary},
    {Opcode::kSub, RunBinary},
    {Opcode::kMul, RunBinary},
    {Opcode::kDiv, RunBinary},
    {Opcode::kMax, RunBinary},
    {Opcode::kMin, RunBinary},
    {Opcode::kAnd, RunBinary},
    {Opcode::kOr, RunBinary},
    {Opcode::kAdds, RunWithScalar},
    {Opcode::kMuls, RunWithScalar},
    {Opcode::kMaxs, RunWithScalar},
    {Opcode::kMins, RunWithScalar},
    {Opcode::kLeakyRelu, RunWithScalar},
    {Opcode::kShiftLeft, RunWithScalar},
    {Opcode::kShiftRight, RunWithScalar},
    {Opcode::kShiftRightRounded, RunWithScalar},
    {Opcode::kDuplicate, RunDuplicate},
    {Opcode::kCast, RunCast},
};

}  // namespace

std::span<const FastPath> ElementwiseFastPaths() { return kElementwisePaths; }

}  // namespace ascsim::units
