// Vector instructions whose operands all have one type.
//
// The struct of one says what a lane computes, and knows nothing of masks or strides. It names a shared operation as
// kOp, or else it has these functions, as num::Function describes them:
//
//   Exact(x, y)                   The value on real numbers. Alone, it defines the result as that value, rounded once.
//   Result(type, x, y, rules)     The bits, where they are not that.
//   ExactInteger(x, y)            Optional: the value on integers, before it is cut to its type.
//   SimdLoop(type, rules)         Optional: a Highway loop with the same bits, in elementwise_simd.cpp.
#pragma once

#include <cmath>

#include "isa/vector/lanewise.h"

namespace ascsim::isa {

template <uint8_t kSources, bool kScalar>
struct Elementwise {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {Section::kElementwise, Form::kLanewise, kSources, kScalar, true};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
    return EvaluateAs(*plan.definition->function, plan, values);
  }
  static bool RunFast(const Plan& plan) { return RunAs(*plan.definition->function, plan); }
  static num::WholeLoop CachedLoop(const Plan& plan);

 protected:
  static uint64_t EvaluateAs(const num::Function& function, const Plan& plan, std::span<const uint64_t> values);
  static bool RunAs(const num::Function& function, const Plan& plan);
};

using Unary = Elementwise<1, false>;
using Binary = Elementwise<2, false>;
using WithScalar = Elementwise<1, true>;

// The scalar is a distance.
struct Shift : WithScalar {
  static constexpr Decoding kDecoding = Decoding::kByShapeAndScalar;

  static void Decode(Plan& plan);
};

struct Abs : Unary {
  static constexpr Heading kHeading = {Opcode::kAbs, "Abs", "Absolute value"};
  static constexpr auto kOp = num::UnaryOp::kAbs;
};

struct Relu : Unary {
  static constexpr Heading kHeading = {Opcode::kRelu, "Relu", "max(x, 0)"};
  static constexpr auto kOp = num::UnaryOp::kRelu;
};

struct Exp : Unary {
  static constexpr Heading kHeading = {Opcode::kExp, "Exp", "e to the power x"};
  static constexpr auto kOp = num::UnaryOp::kExp;
};

struct Ln : Unary {
  static constexpr Heading kHeading = {Opcode::kLn, "Ln", "Natural logarithm"};
  static constexpr auto kOp = num::UnaryOp::kLn;
};

struct Sqrt : Unary {
  static constexpr Heading kHeading = {Opcode::kSqrt, "Sqrt", "Square root"};
  static constexpr auto kOp = num::UnaryOp::kSqrt;
};

struct RsqrtEstimate : Unary {
  static constexpr Heading kHeading = {Opcode::kRsqrt, "Rsqrt", "8-bit estimate of 1 / sqrt(x)"};
  static constexpr auto kOp = num::UnaryOp::kRsqrt;
};

struct ReciprocalEstimate : Unary {
  static constexpr Heading kHeading = {Opcode::kReciprocal, "Reciprocal", "8-bit estimate of 1 / x"};
  static constexpr auto kOp = num::UnaryOp::kReciprocal;
};

struct Not : Unary {
  static constexpr Heading kHeading = {Opcode::kNot, "Not", "Bitwise not"};
  static constexpr Traits kTraits = {.bytewise = true};
  static constexpr auto kOp = num::UnaryOp::kNot;
};

struct Add : Binary {
  static constexpr Heading kHeading = {Opcode::kAdd, "Add", "x + y"};
  static constexpr Traits kTraits = {.may_accumulate = true};
  static constexpr auto kOp = num::BinaryOp::kAdd;
};

struct Sub : Binary {
  static constexpr Heading kHeading = {Opcode::kSub, "Sub", "x - y"};
  static constexpr Traits kTraits = {.cancels_itself = true, .may_accumulate = true};
  static constexpr auto kOp = num::BinaryOp::kSub;
};

struct Mul : Binary {
  static constexpr Heading kHeading = {Opcode::kMul, "Mul", "x * y"};
  static constexpr Traits kTraits = {.zero_absorbs = true, .may_accumulate = true};
  static constexpr auto kOp = num::BinaryOp::kMul;
};

struct Div : Binary {
  static constexpr Heading kHeading = {Opcode::kDiv, "Div", "x / y"};
  static constexpr auto kOp = num::BinaryOp::kDiv;
};

struct Max : Binary {
  static constexpr Heading kHeading = {Opcode::kMax, "Max", "The larger value; NaN wins"};
  static constexpr Traits kTraits = {.may_accumulate = true};
  static constexpr auto kOp = num::BinaryOp::kMax;
};

struct Min : Binary {
  static constexpr Heading kHeading = {Opcode::kMin, "Min", "The smaller value; NaN wins"};
  static constexpr Traits kTraits = {.may_accumulate = true};
  static constexpr auto kOp = num::BinaryOp::kMin;
};

struct And : Binary {
  static constexpr Heading kHeading = {Opcode::kAnd, "And", "Bitwise and"};
  static constexpr Traits kTraits = {.zero_absorbs = true, .bytewise = true};
  static constexpr auto kOp = num::BinaryOp::kAnd;
};

struct Or : Binary {
  static constexpr Heading kHeading = {Opcode::kOr, "Or", "Bitwise or"};
  static constexpr Traits kTraits = {.ones_absorb = true, .bytewise = true};
  static constexpr auto kOp = num::BinaryOp::kOr;
};

struct Adds : WithScalar {
  static constexpr Heading kHeading = {Opcode::kAdds, "Adds", "x + scalar"};
  static constexpr auto kOp = num::BinaryOp::kAdd;
};

struct Muls : WithScalar {
  static constexpr Heading kHeading = {Opcode::kMuls, "Muls", "x * scalar"};
  static constexpr Traits kTraits = {.zero_absorbs = true, .one_copies = true};
  static constexpr auto kOp = num::BinaryOp::kMul;
};

struct Maxs : WithScalar {
  static constexpr Heading kHeading = {Opcode::kMaxs, "Maxs", "max(x, scalar)"};
  static constexpr auto kOp = num::BinaryOp::kMax;
};

struct Mins : WithScalar {
  static constexpr Heading kHeading = {Opcode::kMins, "Mins", "min(x, scalar)"};
  static constexpr auto kOp = num::BinaryOp::kMin;
};

struct LeakyRelu : WithScalar {
  static constexpr Heading kHeading = {Opcode::kLeakyRelu, "LeakyRelu", "x, times the scalar if negative"};

  static double Exact(double x, double slope) { return std::signbit(x) ? x * slope : x; }
  static num::Kernel SimdLoop(DType type, const num::Rules& rules);
};

struct Prelu : Binary {
  static constexpr Heading kHeading = {Opcode::kPrelu, "Prelu", "x, times y if negative"};
  static constexpr auto kCourse = num::Course::kTurnsAtZero;

  static double Exact(double x, double slope) { return LeakyRelu::Exact(x, slope); }
  static num::Kernel SimdLoop(DType type, const num::Rules& rules) { return LeakyRelu::SimdLoop(type, rules); }
};

struct Neg : Unary {
  static constexpr Heading kHeading = {Opcode::kNeg, "Neg", "-x"};

  static double Exact(double x, double /*y*/) { return -x; }
  static __int128 ExactInteger(__int128 x, __int128 /*y*/) { return -x; }
  static uint64_t Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules);
  static num::Kernel SimdLoop(DType type, const num::Rules& rules);
};

struct AbsSub : Binary {
  static constexpr Heading kHeading = {Opcode::kAbsSub, "AbsSub", "|x - y|"};
  static constexpr auto kCourse = num::Course::kLeastWhereEqual;

  static double Exact(double x, double y) { return std::abs(x - y); }
  static __int128 ExactInteger(__int128 x, __int128 y) { return x < y ? y - x : x - y; }
  static uint64_t Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules);
  static num::Kernel SimdLoop(DType type, const num::Rules& rules);
};

struct Xor : Binary {
  static constexpr Heading kHeading = {Opcode::kXor, "Xor of bits", "Bitwise exclusive or"};
  static constexpr Traits kTraits = {.cancels_itself = true, .bytewise = true};

  static uint64_t Result(DType /*type*/, uint64_t x, uint64_t y, const num::Rules& /*rules*/) { return x ^ y; }
  static num::Kernel SimdLoop(DType type, const num::Rules& rules);
};

struct MulHigh : Binary {
  static constexpr Heading kHeading = {Opcode::kMulHigh, "Mull", "The upper half of x * y"};
  static constexpr Traits kTraits = {.zero_absorbs = true};

  static uint64_t Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules);
  static num::Kernel SimdLoop(DType type, const num::Rules& rules);
};

// Shifts that take any distance. It is signed, and a negative one shifts the other way. A scalar one has 16 bits.
template <bool kLeft, bool kScalar>
struct FreeShift : Elementwise<kScalar ? 1 : 2, kScalar> {
  static constexpr bool kShifts = kScalar;
  static constexpr auto kCourse = kScalar ? num::Course::kMonotone : num::Course::kAnywhere;

  static uint64_t Result(DType type, uint64_t x, uint64_t y, const num::Rules& rules);
  static num::Kernel SimdLoop(DType type, const num::Rules& rules);
};

struct FreeShiftLeft : FreeShift<true, true> {
  static constexpr Heading kHeading = {Opcode::kShiftLeft, "ShiftLeft", "Left shift of all the bits"};
};

struct FreeShiftRight : FreeShift<false, true> {
  static constexpr Heading kHeading = {Opcode::kShiftRight, "ShiftRight", "Right shift"};
};

struct ShiftLeftBy : FreeShift<true, false> {
  static constexpr Heading kHeading = {Opcode::kShiftLeftBy, "ShiftLeft by a tensor", "x shifted left by y"};
};

struct ShiftRightBy : FreeShift<false, false> {
  static constexpr Heading kHeading = {Opcode::kShiftRightBy, "ShiftRight by a tensor", "x shifted right by y"};
};

struct ShiftLeft : Shift {
  static constexpr Heading kHeading = {Opcode::kShiftLeft, "ShiftLeft", "Left shift of all the bits"};
  static constexpr auto kOp = num::BinaryOp::kShiftLeft;
};

struct ShiftRight : Shift {
  static constexpr Heading kHeading = {Opcode::kShiftRight, "ShiftRight", "Right shift"};
  static constexpr auto kOp = num::BinaryOp::kShiftRight;
};

struct ShiftRightRounded : Shift {
  static constexpr Heading kHeading = {Opcode::kShiftRightRounded, "ShiftRight with rounding",
                                       "Right shift, plus the last bit shifted out"};
  static constexpr auto kOp = num::BinaryOp::kShiftRightRounded;
};

struct Duplicate {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Heading kHeading = {Opcode::kDuplicate, "Duplicate", "Fills with a scalar"};
  static constexpr Shape kShape = {Section::kElementwise, Form::kLanewise, 0, true, true};

  static void Decode(Plan& plan);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
  static num::WholeLoop CachedLoop(const Plan& plan);
  static constexpr auto VisitLanes = VisitLanewise<0>;
};

}  // namespace ascsim::isa
