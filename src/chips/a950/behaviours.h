// The evidence for the Ascend950's arithmetic. Golden cases store the names, so they never change. No output of a
// device is known, so nothing is measured. No label covers the bits of a NaN.
#pragma once

#include "ascsim/evidence.h"

namespace ascsim::chips::a950 {

constexpr Bound FlushingWithin(uint32_t ulps) { return {.ulps = ulps, .may_flush = true}; }

inline constexpr Behaviour kBitwise{"950 bitwise logic", Evidence::kDocumented,
                                    "And, Or, Xor and Not act on each bit."};
inline constexpr Behaviour kIntegerArithmetic{
    "950 integer arithmetic", Evidence::kDocumented,
    "Results wrap, or clamp under saturation, as in the vendor's boundary tables. 64-bit results always wrap."};
inline constexpr Behaviour kIntegerDiv{"950 integer Div", Evidence::kDocumented,
                                       "Rounds towards zero. A divisor of 0 sets every bit in the vendor's code for 64 "
                                       "bits, and is taken to do so in all types."};
inline constexpr Behaviour kShifts{"950 shifts", Evidence::kDocumented,
                                   "All the bits shift. A negative distance is undefined, and is taken to shift the "
                                   "other way, as the vendor's code for 64 bits expects."};
inline constexpr Behaviour kFloatArithmetic{
    "950 Add, Sub and Mul", Evidence::kDocumented,
    "IEEE 754 with ties to even and subnormals, by the vendor's table of precision. Complex numbers round each step."};
inline constexpr Behaviour kFloatOrder{"950 Max, Min, Abs, Neg and Relu", Evidence::kDocumented,
                                       "Exact. NaN propagates and +0 is above -0, as in the vendor's boundary tables."};
inline constexpr Behaviour kMultiplyAdd{"950 multiply-add", Evidence::kDocumented,
                                        "One rounding, by the vendor's table of precision."};
inline constexpr Behaviour kBfloat16MultiplyAdd{
    "950 bfloat16 multiply-add", Evidence::kAssumed,
    "Rounds a float result, as Add and Mul do. One rounding would differ by at most 1 ULP."};

inline constexpr Behaviour kExp{"950 Exp", Evidence::kAssumed,
                                "Correctly rounded, without subnormals. The vendor promises 1 ULP.", FlushingWithin(1)};
inline constexpr Behaviour kLn{"950 Ln", Evidence::kAssumed,
                               "Correctly rounded, without subnormals. The vendor promises 1 ULP."};
inline constexpr Behaviour kSqrt{"950 Sqrt", Evidence::kAssumed,
                                 "Correctly rounded, without subnormals. The vendor promises 1 ULP, and its table is 1 "
                                 "ULP higher for the largest half."};
inline constexpr Behaviour kDiv{"950 Div", Evidence::kAssumed,
                                "Correctly rounded, without subnormals. The vendor promises 1 ULP.", FlushingWithin(1)};
inline constexpr Behaviour kScaledLn{"950 Log2 and Log10",
                                     Evidence::kAssumed,
                                     "The vendor's product of a constant and Ln, which is assumed.",
                                     {.ulps = 2}};
inline constexpr Behaviour kRsqrt{
    "950 Rsqrt", Evidence::kAssumed, "The vendor's sequence of Sqrt and Div, which are assumed.", {.ulps = 3}};
inline constexpr Behaviour kSubnormalExp{
    "950 Exp with subnormals",
    Evidence::kAssumed,
    "A subnormal result is the square of Exp(x / 2), as in the vendor's code. Exp itself is assumed.",
    {.ulps = 3}};
inline constexpr Behaviour kScaledOperands{
    "950 Ln, Sqrt and Div with subnormals", Evidence::kAssumed,
    "The vendor's code scales the operands for the instruction, which is assumed."};
inline constexpr Behaviour kCorrectlyRounded{"950 Sqrt and Div within 0 ULP", Evidence::kDocumented,
                                             "Correctly rounded, as the vendor promises."};
inline constexpr Behaviour kComplexDivAndAbs{
    "950 complex Div and Abs", Evidence::kAssumed,
    "The vendor's sequences. The bound is that of each Div and Sqrt in them, which are assumed.", FlushingWithin(1)};

inline constexpr Behaviour kMulsCast{"950 MulsCast",
                                     Evidence::kAssumed,
                                     "The product is rounded to float, and then cast with ties away from zero. The "
                                     "vendor does not say whether the first rounding happens.",
                                     {Bound::Kind::kIntermediate}};
inline constexpr Behaviour kDequantisingCast{
    "950 CastDequant", Evidence::kDocumented,
    "The vendor's code rounds the float product to a whole number of 9 bits, adds the offset, and clamps."};
inline constexpr Behaviour kScalarCast{"950 scalar Cast", Evidence::kDocumented,
                                       "Rounds in the mode that it is given."};
inline constexpr Behaviour kComparison{"950 Compare", Evidence::kDocumented,
                                       "As in IEEE 754: with NaN, only NE is true. Fits the vendor's boundary tables."};
inline constexpr Behaviour kSelection{"950 Select", Evidence::kDocumented, "Copies the bits of one operand."};
inline constexpr Behaviour kSumTree{"950 sum tree", Evidence::kDocumented,
                                    "Neighbouring pairs, rounded at each node, with 0 for a lane outside the mask."};
inline constexpr Behaviour kExtreme{"950 largest and smallest element", Evidence::kDocumented,
                                    "Exact; NaN propagates, and a tie gives the lowest index."};
inline constexpr Behaviour kIndices{
    "950 CreateVecIndex", Evidence::kDocumented,
    "The first value plus the lane, and then plus the lanes of a register for each repeat, as in the vendor's code."};
inline constexpr Behaviour kSortOrder{
    "950 sorting", Evidence::kDocumented,
    "Descending and stable. NaN is taken to come first, +0 before -0, and the spare bytes of a half record to be 0."};
inline constexpr Behaviour kAtomicFloatSum{"950 floating-point atomic add",
                                           Evidence::kAssumed,
                                           "The device does not fix the order of arrival. Here each addition rounds to "
                                           "nearest even, in the order of the serial schedule.",
                                           {Bound::Kind::kAnyOrder}};
inline constexpr Behaviour kAtomicExact{"950 exact atomics", Evidence::kDocumented,
                                        "Maxima, minima and integer sums that fit do not depend on their order."};

}  // namespace ascsim::chips::a950
