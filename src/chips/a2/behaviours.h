// The evidence for A2's arithmetic. Golden cases and profiles store the names, so they never change.
//
// No label covers the bits of a NaN, which the default comparison ignores.
#pragma once

#include "ascsim/evidence.h"

namespace ascsim::chips::a2 {

inline constexpr Bound kWithinOneUlp = {Bound::Kind::kFromCorrect};
inline constexpr Bound kWiderInside = {Bound::Kind::kIntermediate};
// An estimate has 8 fraction bits, and each cell may hold the neighbouring value.
inline constexpr Bound kNextHalfEstimate = {.ulps = 1 << (10 - 8)};
inline constexpr Bound kNextFloatEstimate = {.ulps = 1 << (23 - 8)};

inline constexpr Behaviour kBitwise{"bitwise logic", Evidence::kDocumented, "And, Or and Not act on each bit."};
inline constexpr Behaviour kIntegerArithmetic{
    "integer arithmetic", Evidence::kDocumented,
    "Results wrap, or clamp under saturation, as in the vendor's boundary tables."};
inline constexpr Behaviour kShifts{"shifts", Evidence::kDocumented, "As in the vendor's examples."};
inline constexpr Behaviour kSignedLeftShift{
    "signed ShiftLeft",
    Evidence::kAssumed,
    "All the bits shift, as the vendor's board tests and its own operators expect. The manual's example keeps the "
    "sign bit, so no other bit is in doubt.",
    {.ulps = 0}};
inline constexpr Behaviour kFloatArithmetic{
    "Add, Sub and Mul", Evidence::kDocumented,
    "IEEE 754 with ties to even and subnormals; fits the vendor's boundary tables and printed examples."};
inline constexpr Behaviour kFloatOrder{"Max, Min, Abs and Relu", Evidence::kDocumented,
                                       "Exact. NaN propagates and +0 is above -0, as in the vendor's boundary tables."};
inline constexpr Behaviour kHalfDiv{"half Div", Evidence::kAssumed,
                                    "Correctly rounded, which the table of float Div also gives for normal halves. One "
                                    "report from a 910B agrees on 49.5 million quotients, but publishes none.",
                                    kWithinOneUlp};
inline constexpr Behaviour kFloatDiv{
    "float Div", Evidence::kMeasured,
    "A table of quadratics, up to 1 ULP from correct rounding. Reproduces 512 quotients of a 910B, of which 14 are not "
    "correctly rounded, and a 310B's softmax. The label covers normal operands and results; the others follow IEEE "
    "754, as the documents imply.",
    kWithinOneUlp};
inline constexpr Behaviour kHalfExp{
    "half Exp", Evidence::kMeasured,
    "Correctly rounded. Reproduces 910B output on about 3,100 operands in [1, 10], and fits "
    "first-generation 910 output in [-10, 10]. Other operands are unobserved.",
    kWithinOneUlp};
inline constexpr Behaviour kFloatExp{
    "float Exp",
    Evidence::kAssumed,
    "A table of quadratics, up to 1 ULP from correct rounding. Reproduces a 310B's softmax, with operands in [-16, 0]. "
    "That chip has A2's Div, but no A2 output tests Exp. Subnormal results and overflow follow IEEE 754. "
    "The Ascend950 flushes such results.",
    {.kind = Bound::Kind::kFromCorrect, .may_flush = true}};
inline constexpr Behaviour kHalfLn{"half Ln", Evidence::kAssumed, "Correctly rounded. No device output tests it.",
                                   kWithinOneUlp};
inline constexpr Behaviour kFloatLn{"float Ln",
                                    Evidence::kAssumed,
                                    "Correctly rounded. No device output isolates it. That of a 310B suggests a table, "
                                    "whose error near 1 would be absolute.",
                                    {.kind = Bound::Kind::kFromCorrect, .absolute = 0x1p-26F}};
inline constexpr Behaviour kHalfSqrt{"half Sqrt", Evidence::kAssumed,
                                     "Correctly rounded. The vendor's table is 1 ULP higher for the largest half.",
                                     kWithinOneUlp};
inline constexpr Behaviour kFloatSqrt{"float Sqrt", Evidence::kAssumed,
                                      "Correctly rounded. The vendor's table is 1 ULP higher for the largest float.",
                                      kWithinOneUlp};
inline constexpr Behaviour kHalfReciprocal{
    "half Reciprocal", Evidence::kMeasured,
    "An estimate from 256 cells. Reproduces 910B output that covers 113 of them, and "
    "first-generation 910 output that covers all.",
    kNextHalfEstimate};
inline constexpr Behaviour kFloatReciprocal{"float Reciprocal", Evidence::kAssumed,
                                            "The estimate measured for half. It matches the one reported 910B value.",
                                            kNextFloatEstimate};
inline constexpr Behaviour kHalfRsqrt{"half Rsqrt", Evidence::kAssumed,
                                      "An estimate from 256 cells. It matches the five values that the vendor prints.",
                                      kNextHalfEstimate};
inline constexpr Behaviour kFloatRsqrt{"float Rsqrt", Evidence::kAssumed,
                                       "An estimate from 256 cells. It matches the two values reported from an A3.",
                                       kNextFloatEstimate};
inline constexpr Behaviour kCast{
    "Cast", Evidence::kDocumented,
    "The vendor defines each rounding mode and the clamping. Overflow of a float result under a "
    "directed mode is not stated, and follows IEEE 754."};
inline constexpr Behaviour kIntegralCast{
    "Cast from float to float",
    Evidence::kAssumed,
    "Values are documented. A negative value that rounds to zero is taken to give +0.",
    {Bound::Kind::kSignOfZero}};
inline constexpr Behaviour kUnclampedCast{"Cast from floating point without clamping",
                                          Evidence::kAssumed,
                                          "Keeps the low bits of the rounded value; infinity and NaN give 0.",
                                          {Bound::Kind::kOutOfRange}};
inline constexpr Behaviour kScaledCast{
    "Cast from int32 to half with a scale", Evidence::kAssumed,
    "Computed in float, as the vendor's code for the 950 does. A wider product would "
    "differ by at most 1 ULP.",
    kWiderInside};
inline constexpr Behaviour kWideMultiplyAdd{"multiply-add from half to float", Evidence::kDocumented,
                                            "An exact product and one rounding; fits all 256 printed values."};
inline constexpr Behaviour kHalfMultiplyAdd{"half multiply-add", Evidence::kDocumented,
                                            "Two roundings; fits all 512 printed values, where one rounding fits 404.",
                                            kWiderInside};
inline constexpr Behaviour kFloatMultiplyAdd{"float multiply-add", Evidence::kAssumed,
                                             "Two roundings, as for half. No printed value tells that from one.",
                                             kWiderInside};

inline constexpr Behaviour kArithmeticThenCast{
    "arithmetic with a cast", Evidence::kAssumed,
    "The value is rounded to the source type, and then cast to nearest even. The vendor does not say whether the first "
    "rounding happens.",
    kWiderInside};
inline constexpr Behaviour kDequantisingCast{"CastDequant to 8 bits", Evidence::kAssumed,
                                             "A float product, rounded to nearest even and clamped to 9 bits, plus the "
                                             "offset, as in the vendor's code for the 950.",
                                             kWiderInside};
inline constexpr Behaviour kComparison{
    "Compare", Evidence::kDocumented,
    "Every comparison with NaN is false, NE included, and +0 equals -0, as in the vendor's boundary tables."};
inline constexpr Behaviour kMaskedComparison{"Compare into the register under a mask",
                                             Evidence::kAssumed,
                                             "The bits of lanes outside the mask are taken to be 0.",
                                             {Bound::Kind::kInactiveBits}};
inline constexpr Behaviour kSelection{"Select", Evidence::kDocumented, "Copies the bits of one operand."};

inline constexpr Behaviour kSumTree{"sum tree", Evidence::kDocumented,
                                    "Neighbouring pairs, rounded at each node; fits the vendor's printed sums. A lane "
                                    "outside the mask is taken to add +0."};
inline constexpr Behaviour kHalfRunningSum{
    "half ReduceSum", Evidence::kMeasured,
    "A tree in each repeat, then the repeats in order, all in half. Reproduces 56 of 56 statistics from a 910B."};
inline constexpr Behaviour kFloatRunningSum{
    "float ReduceSum", Evidence::kDocumented,
    "A tree in each repeat, then the repeats in order. The running sum is taken to "
    "be of the element type, as measured for half."};
inline constexpr Behaviour kExtreme{
    "largest and smallest element", Evidence::kDocumented,
    "Exact; NaN propagates, and a tie gives the lowest index. The index of a NaN is taken to be that of the first."};
inline constexpr Behaviour kSortOrder{
    "sorting", Evidence::kDocumented,
    "Descending and stable. NaN is taken to come first, as one report from a 910B says, "
    "+0 before -0, and the spare bytes of a half record to be 0."};

inline constexpr Behaviour kAtomicFloatSum{
    "floating-point atomic add",
    Evidence::kAssumed,
    "The device does not fix the order of arrival. Here each addition rounds to nearest even, in the order of the "
    "serial schedule.",
    {Bound::Kind::kAnyOrder}};
inline constexpr Behaviour kAtomicExact{"exact atomics", Evidence::kDocumented,
                                        "Maxima, minima and integer sums that fit do not depend on their order."};

inline constexpr Behaviour kIntegerMmad{"integer Mmad", Evidence::kDocumented,
                                        "Exact. A sum that leaves int32 is taken to clamp after each fractal."};
inline constexpr Behaviour kHalfMmad{
    "half Mmad",
    Evidence::kAssumed,
    "One rounding for each 16 products. Reproduces every published 910B statistic that we "
    "found, but those leave the width of the block sum open: many widths of 25 bits or more fit.",
    {Bound::Kind::kBlockSums}};
inline constexpr Behaviour kBfloat16Mmad{"bfloat16 Mmad",
                                         Evidence::kAssumed,
                                         "One rounding for each 16 products, as for half. No device output tests it.",
                                         {Bound::Kind::kBlockSums}};
inline constexpr Behaviour kFloatMmad{
    "float Mmad",
    Evidence::kAssumed,
    "One rounding for each 4 products, by one third-party note. No device output tests it.",
    {Bound::Kind::kBlockSums}};
inline constexpr Behaviour kHf32Mmad{
    "HF32 Mmad",
    Evidence::kAssumed,
    "One rounding for each 8 products, which is the Cube's depth for HF32, on factors rounded to 11 fraction bits. The "
    "vendor's texts give no width for A2, and disagree on the second rounding mode.",
    {Bound::Kind::kBlockSums}};
inline constexpr Behaviour kFixpipeCast{"Fixpipe cast and ReLU", Evidence::kDocumented,
                                        "ReLU is exact, and the cast rounds to nearest even."};
inline constexpr Behaviour kFixpipeQuantisation{
    "Fixpipe quantisation", Evidence::kAssumed,
    "The word's fields are documented. The product is taken in float, as in the "
    "vendor's scripts; a wider one would differ by at most 1 ULP.",
    kWiderInside};
inline constexpr Behaviour kImageLoad{
    "LoadImageToLocal", Evidence::kAssumed,
    "Follows the vendor's software version for the Ascend950, which rounds each half step and the colour matrix to "
    "nearest. Unlike that version, it clamps and keeps each mean with its output channel."};
inline constexpr Behaviour kReorderedK{
    "Matmul with enableKdimReorderLoad",
    Evidence::kAssumed,
    "Sums in ascending k. The device starts each core at another k, which changes the last bits of floats.",
    {Bound::Kind::kAnyOrder}};

}  // namespace ascsim::chips::a2
