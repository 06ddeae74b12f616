#include "isa/vector/elementwise.h"

#include "isa/instruction_set.h"
#include "isa/vector/spans.h"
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
uint64_t Elementwise<kSources, kScalar>::Evaluate(const Plan& plan, const Lane& lane,
                                                  std::span<const uint64_t> values) {
  const uint64_t second = kSources == 2 ? values[1] : kScalar ? plan.As<VectorInstruction>().scalar : 0;
  return num::Apply(*plan.definition->function, lane.result.type, values[0], second, plan.rules());
}

template <uint8_t kSources, bool kScalar>
bool Elementwise<kSources, kScalar>::RunFast(const Plan& plan) {
  const num::Function& function = *plan.definition->function;
  const DType type = plan.As<VectorInstruction>().dst.type;
  const uint64_t scalar = kScalar ? plan.As<VectorInstruction>().scalar : 0;
  const num::Rules rules = plan.rules();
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

// Whether a shift is legal depends on its scalar, so each one is decoded.
num::WholeLoop Shift::CachedLoop(const Plan&) { return {}; }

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
