// As Real, for a repeat of halves or floats at once. Each operator is one call of spans.h.
#pragma once

#include <array>
#include <cstring>

#include "numerics/elements.h"
#include "numerics/function.h"
#include "numerics/spans.h"

namespace ascsim::num {

template <class Bits>
struct Reals {
  static constexpr DType kType = sizeof(Bits) == 2 ? DType::kFloat16 : DType::kFloat32;
  static constexpr FloatFormat kFormat = FloatFormatOf(kType);
  static constexpr size_t kLanes = 256 / sizeof(Bits);
  static constexpr auto kSign = static_cast<Bits>(kFormat.sign());
  static constexpr auto kInfinity = static_cast<Bits>(kFormat.infinity());
  static constexpr auto kSmallestNormal = static_cast<Bits>(kFormat.smallest_normal());

  explicit Reals(const Rules* its_rules) : rules(its_rules) {}

  Bits operator[](size_t lane) const { return bits[lane]; }
  Bits Magnitude(size_t lane) const { return bits[lane] & (kSign - 1); }
  bool IsNan(size_t lane) const { return Magnitude(lane) > kInfinity; }

  // Lane i gets bits_of(i).
  template <class BitsOf>
  Reals With(BitsOf bits_of) const {
    Reals result(rules);
    for (size_t lane = 0; lane < kLanes; ++lane) result.bits[lane] = static_cast<Bits>(bits_of(lane));
    return result;
  }
  Reals Constant(double number) const {
    return With([constant = FromDouble(kType, number)](size_t) { return constant; });
  }

  // The lanes for which holds(i) come from other(), which is called only if there are any.
  template <class Holds, class Other>
  Reals Unless(Holds holds, Other other) const {
    const Reals chosen = With([&](size_t lane) { return holds(lane) ? -1 : 0; });
    Bits any = 0;
    for (const Bits lane : chosen.bits) any |= lane;
    if (any == 0) return *this;
    const Reals others = other();
    return With([&](size_t lane) { return bits[lane] ^ ((bits[lane] ^ others[lane]) & chosen[lane]); });
  }

  Reals Then(const Function& function, const Reals& y) const {
    Reals result(rules);
    ApplySpan(function, kType, result.bits.data(), bits.data(), y.bits.data(), 0, kLanes, *rules);
    return result;
  }
  Reals Then(FlushingOp op, Precision precision = Precision::kIntrinsic) const {
    return Then(FunctionOf(op, precision), *this);
  }

  Reals operator+(const Reals& y) const { return Then(FunctionOf(BinaryOp::kAdd), y); }
  Reals operator-(const Reals& y) const { return Then(FunctionOf(BinaryOp::kSub), y); }
  Reals operator*(const Reals& y) const { return Then(FunctionOf(BinaryOp::kMul), y); }
  Reals operator/(const Reals& y) const { return Then(FunctionOf(FlushingOp::kDiv), y); }
  Reals operator+(double y) const { return *this + Constant(y); }
  Reals operator*(double y) const { return *this * Constant(y); }

  Reals Abs() const {
    return With([&](size_t lane) { return Magnitude(lane); });
  }
  Reals Square() const { return *this * *this; }
  Reals Root() const { return Then(FlushingOp::kSqrt); }
  Reals Reciprocal() const { return Then(FlushingOp::kReciprocal); }
  Reals PlusProduct(const Reals& x, const Reals& y) const {
    Reals result(rules);
    MultiplyAddSpan(kType, kType, result.bits.data(), x.bits.data(), y.bits.data(), bits.data(), kLanes, *rules);
    return result;
  }

  std::array<Bits, kLanes> bits;
  const Rules* rules;
};

// Calls compute(x, y, results) for the operands of each kLanes elements. The last ones are padded.
template <class Operand, class Result, size_t kLanes, class Compute>
void ForEachRepeatOf(const SpanOperands& span, Compute compute) {
  std::array<Operand, kLanes> x{};
  std::array<Operand, kLanes> y;
  std::array<Result, kLanes> results;
  y.fill(static_cast<Operand>(span.scalar));
  for (size_t first = 0; first < span.count; first += kLanes) {
    const size_t count = std::min(kLanes, span.count - first);
    std::memcpy(x.data(), span.x + first * sizeof(Operand), count * sizeof(Operand));
    if (span.y != nullptr) std::memcpy(y.data(), span.y + first * sizeof(Operand), count * sizeof(Operand));
    compute(x, y, results);
    std::memcpy(span.dst + first * sizeof(Result), results.data(), count * sizeof(Result));
  }
}

}  // namespace ascsim::num
