#include "isa/vector/elementwise.h"

#include "isa/instruction_set.h"
#include "isa/vector/spans.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

namespace ascsim::isa {

template <uint8_t kSources, bool kScalar>
void Elementwise<kSources, kScalar>::Decode(Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireType(plan, vector.dst.type);
  DecodeLanewise<kSources>(plan);
  if (kScalar) plan.scalar = {vector.dst.type, vector.scalar};
}

template <uint8_t kSources, bool kScalar>
void Elementwise<kSources, kScalar>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  VisitLanewise<kSources>(plan, visitor);
}

template <uint8_t kSources, bool kScalar>
uint64_t Elementwise<kSources, kScalar>::EvaluateAs(const num::Function& function, const Plan& plan,
                                                    std::span<const uint64_t> values) {
  const auto& vector = plan.As<VectorInstruction>();
  const uint64_t second = kSources == 2 ? values[1] : kScalar ? vector.scalar : 0;
  return num::Apply(function, vector.dst.type, values[0], second, RulesOfLanes(plan));
}

template <uint8_t kSources, bool kScalar>
bool Elementwise<kSources, kScalar>::RunAs(const num::Function& function, const Plan& plan) {
  const DType type = plan.As<VectorInstruction>().dst.type;
  const uint64_t scalar = kScalar ? plan.As<VectorInstruction>().scalar : 0;
  const num::Rules rules = RulesOfLanes(plan);
  // Strided repeats are a call each, so the loop is chosen once.
  const num::WholeLoop loop = num::WholeLoopOf(function, type, rules);
  RunLanewise<kSources>(plan, [&](void* dst, auto& src, size_t count) {
    const auto* x = static_cast<const uint8_t*>(src.front());
    const auto* y = kSources == 2 ? static_cast<const uint8_t*>(src.back()) : nullptr;
    if (!loop) return num::ApplySpan(function, type, dst, x, y, scalar, count, rules);
    loop.Run(static_cast<uint8_t*>(dst), x, y, scalar, count);
  });
  return true;
}

template <uint8_t kSources, bool kScalar>
num::WholeLoop Elementwise<kSources, kScalar>::CachedLoop(const Plan& plan) {
  return num::WholeLoopOf(*plan.definition->function, plan.As<VectorInstruction>().dst.type, plan.rules());
}

template struct Elementwise<1, false>;
template struct Elementwise<2, false>;
template struct Elementwise<1, true>;

void Shift::Decode(Plan& plan) {
  WithScalar::Decode(plan);
  const auto& vector = plan.As<VectorInstruction>();
  plan.RequireRange("the distance", static_cast<int64_t>(vector.scalar), 0, BitWidth(vector.dst.type));
}

uint64_t Neg::Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules) {
  if (IsFloat(type)) return num::RoundExactValue(Exact, type, x, y, rules);
  return num::IntegerBits(type, -num::IntegerValue(type, x), rules.saturate_integers);
}

uint64_t AbsSub::Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules) {
  const uint64_t difference = num::FunctionOf(num::BinaryOp::kSub).bits(type, x, y, rules);
  return num::FunctionOf(num::UnaryOp::kAbs).bits(type, difference, 0, rules);
}

uint64_t MulHigh::Result(DType type, uint64_t x, uint64_t y, const num::Rules& /*rules*/) {
  return num::IntegerBits(type, num::IntegerValue(type, x) * num::IntegerValue(type, y) >> BitWidth(type), false);
}

template <bool kLeft, bool kScalar>
uint64_t FreeShift<kLeft, kScalar>::Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules) {
  // Of a 64-bit lane, the software reads the low word.
  const uint32_t unused = 64 - (kScalar ? 16 : std::min(BitWidth(type), 32U));
  const int64_t distance = static_cast<int64_t>(y << unused) >> unused;
  const auto op = kLeft == (distance >= 0) ? num::BinaryOp::kShiftLeft : num::BinaryOp::kShiftRight;
  return num::FunctionOf(op).bits(type, x, std::min<int64_t>(std::abs(distance), BitWidth(type)), rules);
}

template uint64_t FreeShift<true, true>::Result(DType, uint64_t, uint64_t, const num::Rules&);
template uint64_t FreeShift<true, false>::Result(DType, uint64_t, uint64_t, const num::Rules&);
template uint64_t FreeShift<false, true>::Result(DType, uint64_t, uint64_t, const num::Rules&);
template uint64_t FreeShift<false, false>::Result(DType, uint64_t, uint64_t, const num::Rules&);

void Duplicate::Decode(Plan& plan) {
  const auto& fill = plan.As<VectorInstruction>();
  RequireType(plan, fill.dst.type);
  DecodeLanewise<0>(plan);
  plan.scalar = {fill.dst.type, fill.scalar};
}

uint64_t Duplicate::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t>) {
  return plan.As<VectorInstruction>().scalar;
}

bool Duplicate::RunFast(const Plan& plan) {
  const auto& fill = plan.As<VectorInstruction>();
  RunLanewise<0>(plan, [&](void* dst, auto&, size_t count) { num::FillSpan(fill.dst.type, dst, fill.scalar, count); });
  return true;
}

num::WholeLoop Duplicate::CachedLoop(const Plan& plan) {
  return num::WholeLoopOfFill(plan.As<VectorInstruction>().dst.type);
}

}  // namespace ascsim::isa
