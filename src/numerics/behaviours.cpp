// The evidence for each operation. Golden cases store the names, so they never change.
//
// No label covers the bits of a NaN, which the default comparison ignores.
#include "numerics/ops.h"

namespace ascsim::num {
namespace {

constexpr Evidence kMeasured = Evidence::kMeasured;
constexpr Evidence kDocumented = Evidence::kDocumented;
constexpr Evidence kAssumed = Evidence::kAssumed;

constexpr Behaviour kBitwise{"bitwise logic", kDocumented, "And, Or and Not act on each bit."};
constexpr Behaviour kIntegerArithmetic{"integer arithmetic", kDocumented,
                                       "Results wrap, or clamp under saturation, as in the vendor's boundary tables."};
constexpr Behaviour kShift{"shifts", kDocumented, "As in the vendor's examples."};
constexpr Behaviour kSignedLeftShift{
    "signed ShiftLeft", kAssumed,
    "All the bits shift, as the vendor's board tests and its own operators expect. The manual's example keeps the "
    "sign bit, so no other bit is in doubt."};
constexpr Behaviour kFloatArithmetic{
    "Add, Sub and Mul", kDocumented,
    "IEEE 754 with ties to even and subnormals; fits the vendor's boundary tables and printed examples."};
constexpr Behaviour kBfloat16Arithmetic{"bfloat16 arithmetic", kAssumed,
                                        "Correctly rounded. The vendor tabulates only half for atomic operations."};
constexpr Behaviour kFloatOrder{"Max, Min, Abs and Relu", kDocumented,
                                "Exact. NaN propagates and +0 is above -0, as in the vendor's boundary tables."};

constexpr Behaviour kHalfDiv{"half Div", kAssumed, "Correctly rounded. No device output tests it."};
constexpr Behaviour kFloatDiv{"float Div", kAssumed,
                              "Correctly rounded. A 910B is reported to differ by 1 ULP in 14 of 512 quotients."};
constexpr Behaviour kHalfExp{"half Exp", kMeasured,
                             "Correctly rounded. Reproduces 910B output on about 3,100 operands in [1, 10], and fits "
                             "first-generation 910 output in [-10, 10]. Other operands are unobserved."};
constexpr Behaviour kFloatExp{"float Exp", kAssumed,
                              "Correctly rounded. A 310B differs in 12% of a softmax's outputs, by up to 3 ULP."};
constexpr Behaviour kHalfLn{"half Ln", kAssumed, "Correctly rounded. No device output tests it."};
constexpr Behaviour kFloatLn{"float Ln", kAssumed, "Correctly rounded. No device output isolates it."};
constexpr Behaviour kHalfSqrt{"half Sqrt", kAssumed,
                              "Correctly rounded. The vendor's table is 1 ULP higher for the largest half."};
constexpr Behaviour kFloatSqrt{"float Sqrt", kAssumed,
                               "Correctly rounded. The vendor's table is 1 ULP higher for the largest float."};
constexpr Behaviour kHalfReciprocal{"half Reciprocal", kMeasured,
                                    "An estimate from 256 cells. Reproduces 910B output that covers 113 of them, and "
                                    "first-generation 910 output that covers all."};
constexpr Behaviour kFloatReciprocal{"float Reciprocal", kAssumed,
                                     "The estimate measured for half. It matches the one reported 910B value."};
constexpr Behaviour kHalfRsqrt{"half Rsqrt", kAssumed,
                               "An estimate from 256 cells. It matches the five values that the vendor prints."};
constexpr Behaviour kFloatRsqrt{"float Rsqrt", kAssumed,
                                "An estimate from 256 cells. It matches the two values reported from an A3."};

constexpr Behaviour kCast{"Cast", kDocumented,
                          "The vendor defines each rounding mode and the clamping. Overflow of a float result under a "
                          "directed mode is not stated, and follows IEEE 754."};
constexpr Behaviour kIntegralCast{"Cast from float to float", kAssumed,
                                  "Values are documented. A negative value that rounds to zero is taken to give +0."};
constexpr Behaviour kUnclampedCast{"Cast from floating point without clamping", kAssumed,
                                   "Keeps the low bits of the rounded value; infinity and NaN give 0."};
constexpr Behaviour kScaledCast{"Cast from int32 to half with a scale", kAssumed,
                                "Computed in float, as the vendor's code for the 950 does. A wider product would "
                                "differ by at most 1 ULP."};

constexpr Behaviour kWideMultiplyAdd{"multiply-add from half to float", kDocumented,
                                     "An exact product and one rounding; fits all 256 printed values."};
constexpr Behaviour kHalfMultiplyAdd{"half multiply-add", kDocumented,
                                     "Two roundings; fits all 512 printed values, where one rounding fits 404."};
constexpr Behaviour kFloatMultiplyAdd{"float multiply-add", kAssumed,
                                      "Two roundings, as for half. No printed value tells that from one."};

}  // namespace

const Behaviour& BehaviourOf(UnaryOp op, DType type, const Rules& /*rules*/) {
  const bool half = type == DType::kFloat16;
  switch (op) {
    case UnaryOp::kNot: return kBitwise;
    case UnaryOp::kExp: return half ? kHalfExp : kFloatExp;
    case UnaryOp::kLn: return half ? kHalfLn : kFloatLn;
    case UnaryOp::kSqrt: return half ? kHalfSqrt : kFloatSqrt;
    case UnaryOp::kRsqrt: return half ? kHalfRsqrt : kFloatRsqrt;
    case UnaryOp::kReciprocal: return half ? kHalfReciprocal : kFloatReciprocal;
    default: return IsFloat(type) ? kFloatOrder : kIntegerArithmetic;
  }
}

const Behaviour& BehaviourOf(BinaryOp op, DType type, const Rules& /*rules*/) {
  switch (op) {
    case BinaryOp::kAnd:
    case BinaryOp::kOr: return kBitwise;
    case BinaryOp::kShiftLeft: return IsSignedInteger(type) ? kSignedLeftShift : kShift;
    case BinaryOp::kShiftRight:
    case BinaryOp::kShiftRightRounded: return kShift;
    case BinaryOp::kDiv: return type == DType::kFloat16 ? kHalfDiv : kFloatDiv;
    case BinaryOp::kMax:
    case BinaryOp::kMin: return IsFloat(type) ? kFloatOrder : kIntegerArithmetic;
    default:
      return !IsFloat(type) ? kIntegerArithmetic : type == DType::kBfloat16 ? kBfloat16Arithmetic : kFloatArithmetic;
  }
}

const Behaviour& BehaviourOf(Conversion conversion, const Rules& rules) {
  const auto [from, to, rounding] = conversion;
  if (from == DType::kInt32 && to == DType::kFloat16 && rules.deq_scale != Rules{}.deq_scale) return kScaledCast;
  if (IsFloat(from) && !IsFloat(to) && !rules.clamp_casts) return kUnclampedCast;
  if (IsFloat(from) && from == to && rounding != Rounding::kNone && rounding != Rounding::kFloor) return kIntegralCast;
  return kCast;
}

const Behaviour& BehaviourOfMultiplyAdd(DType source, DType result) {
  if (!IsFloat(source)) return kIntegerArithmetic;
  if (source != result) return kWideMultiplyAdd;
  return source == DType::kFloat16 ? kHalfMultiplyAdd : kFloatMultiplyAdd;
}

}  // namespace ascsim::num
