#include "observers/ranges/complex_lanes.h"

#include "numerics/complex.h"
#include "observers/ranges/lane_batches.h"

namespace ascsim::ranges {
namespace {

// One part of a complex number.
struct PartRange {
  DType type;
  const num::Rules* rules;
  uint32_t ulps;  // Of each quotient and each root.
  num::Interval ends;

  PartRange With(num::Interval other) const { return {type, rules, ulps, other}; }
  bool is_whole() const { return ends == num::WholeInterval(type); }
  bool has_both_signs() const { return ((ends.low ^ ends.high) & num::TopBit(type)) != 0; }

  PartRange Through(const num::Function& function, const PartRange& y) const {
    const num::Interval whole = num::WholeInterval(type);
    if (is_whole() || y.is_whole() || (function.has_pole && y.has_both_signs())) return With(whole);
    const auto with = [&](uint64_t x) {
      num::Interval side = {num::Apply(function, type, x, y.ends.low, *rules),
                            num::Apply(function, type, x, y.ends.high, *rules)};
      num::SettleSpan(type, &side.low, &side.high, 1);
      return side;
    };
    return With(with(ends.low)).Joined(With(with(ends.high)));
  }

  PartRange Joined(const PartRange& other) const {
    num::Interval both = num::Hull(type, ends, other.ends);
    num::SettleSpan(type, &both.low, &both.high, 1);
    return With(both);
  }

  PartRange Widened(const PartRange& operand) const {
    num::Interval wide = ends;
    if (ulps != 0) num::WidenSpan(type, &wide.low, &wide.high, &operand.ends.high, 1, ulps, true);
    return With(wide);
  }

  PartRange Magnitude() const {
    if (is_whole()) return *this;
    const uint64_t low = ends.low & ~num::TopBit(type);
    const uint64_t high = ends.high & ~num::TopBit(type);
    return With({has_both_signs() ? 0 : std::min(low, high), std::max(low, high)});
  }

  PartRange operator+(const PartRange& y) const { return Through(num::FunctionOf(num::BinaryOp::kAdd), y); }
  PartRange operator-(const PartRange& y) const { return Through(num::FunctionOf(num::BinaryOp::kSub), y); }
  PartRange operator*(const PartRange& y) const { return Through(num::FunctionOf(num::BinaryOp::kMul), y); }
  PartRange operator/(const PartRange& y) const {
    return Through(num::FunctionOf(num::FlushingOp::kDiv), y).Widened(*this);
  }
  PartRange Reciprocal() const { return With({num::FromDouble(type, 1), num::FromDouble(type, 1)}) / *this; }
  PartRange Square() const { return Magnitude() * Magnitude(); }
  PartRange Root() const { return Through(num::FunctionOf(num::FlushingOp::kSqrt), *this).Widened(*this); }
};

using ComplexRange = num::ComplexOf<PartRange>;

// Where either part of the divisor may be the larger, both formulas count.
ComplexRange QuotientOfRanges(const ComplexRange& x, const ComplexRange& y) {
  const num::Interval re = y.re.Magnitude().ends;
  const num::Interval im = y.im.Magnitude().ends;
  if (re.low > im.high || im.low > re.high) return num::SmithQuotient(x, y, re.low > im.high);
  const ComplexRange first = num::SmithQuotient(x, y, true);
  const ComplexRange second = num::SmithQuotient(x, y, false);
  return {first.re.Joined(second.re), first.im.Joined(second.im)};
}

}  // namespace

void FollowComplexLanes(Step& step) {
  const auto& vector = step.plan().As<VectorInstruction>();
  const DType type = PartOf(vector.src0.type);
  for (Place& place : step.places()) step.ViewAs(place, type);
  const num::Rules rules = step.plan().rules();
  const PartRange any = {type, &rules, step.bound != nullptr ? step.bound->ulps : 0U, {}};
  LaneBatches lanes(step);
  const auto load = [&](const void* low, const void* high, size_t lane) {
    const auto part = [&](size_t i) {
      return any.With({num::LoadElement(type, low, i), num::LoadElement(type, high, i)});
    };
    return ComplexRange{part(2 * lane), part(2 * lane + 1)};
  };
  const auto store = [&](size_t i, const PartRange& part) {
    num::StoreElement(type, lanes.low, i, part.ends.low);
    num::StoreElement(type, lanes.high, i, part.ends.high);
    if (part.is_whole()) step.result |= kMayBeWhole;
  };
  const num::BinaryOp op = vector.opcode == Opcode::kSub                                     ? num::BinaryOp::kSub
                           : vector.opcode == Opcode::kAdd || vector.opcode == Opcode::kAdds ? num::BinaryOp::kAdd
                                                                                             : num::BinaryOp::kMul;
  while (lanes.Next()) {
    for (size_t lane = 0; lane < lanes.count; ++lane) {
      const ComplexRange x = load(lanes.sources[0].low, lanes.sources[0].high, lane);
      if (vector.opcode == Opcode::kComplexAbs) {
        store(lane, num::Modulus(x));
        continue;
      }
      const ComplexRange y = step.plan().definition->shape.scalar
                                 ? load(&vector.scalar, &vector.scalar, 0)
                                 : load(lanes.sources[1].low, lanes.sources[1].high, lane);
      const ComplexRange result = vector.opcode == Opcode::kDiv ? QuotientOfRanges(x, y) : num::Combine(op, x, y);
      store(2 * lane, result.re);
      store(2 * lane + 1, result.im);
    }
  }
  step.result |= ViewOf(type);
}

}  // namespace ascsim::ranges
