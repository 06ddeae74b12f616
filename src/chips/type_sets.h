// Short names for the rows of instruction sets.
#pragma once

#include "isa/type_set.h"

namespace ascsim::chips {

inline constexpr isa::TypeSet kHalf = {DType::kFloat16};
inline constexpr isa::TypeSet kFloat = {DType::kFloat32};
inline constexpr isa::TypeSet kBfloat = {DType::kBfloat16};
inline constexpr isa::TypeSet kS4 = {DType::kInt4};
inline constexpr isa::TypeSet kS8 = {DType::kInt8};
inline constexpr isa::TypeSet kU8 = {DType::kUint8};
inline constexpr isa::TypeSet kS16 = {DType::kInt16};
inline constexpr isa::TypeSet kU16 = {DType::kUint16};
inline constexpr isa::TypeSet kS32 = {DType::kInt32};
inline constexpr isa::TypeSet kU32 = {DType::kUint32};
inline constexpr isa::TypeSet kS64 = {DType::kInt64};
inline constexpr isa::TypeSet kU64 = {DType::kUint64};
inline constexpr isa::TypeSet kBool = {DType::kBool};
inline constexpr isa::TypeSet kDouble = {DType::kFloat64};
inline constexpr isa::TypeSet kE4m3 = {DType::kFloat8E4m3};
inline constexpr isa::TypeSet kE5m2 = {DType::kFloat8E5m2};
inline constexpr isa::TypeSet kHif8 = {DType::kHifloat8};
inline constexpr isa::TypeSet kE8m0 = {DType::kFloat8E8m0};
inline constexpr isa::TypeSet kE2m1 = {DType::kFloat4E2m1};
inline constexpr isa::TypeSet kE1m2 = {DType::kFloat4E1m2};
inline constexpr isa::TypeSet kC32 = {DType::kComplex32};
inline constexpr isa::TypeSet kC64 = {DType::kComplex64};

inline constexpr isa::TypeSet kFloats = kHalf | kFloat;
inline constexpr isa::TypeSet kBytes = kS8 | kU8;
inline constexpr isa::TypeSet kIntegers16 = kS16 | kU16;
inline constexpr isa::TypeSet kIntegers32 = kS32 | kU32;
inline constexpr isa::TypeSet kFloats8 = kE4m3 | kE5m2 | kHif8 | kE8m0;
inline constexpr isa::TypeSet kFloats4 = kE2m1 | kE1m2;

// Bits of Signature::roundings.
constexpr uint8_t ModeBit(Rounding rounding) { return 1 << static_cast<int>(rounding); }
inline constexpr uint8_t kNoMode = ModeBit(Rounding::kNone);
inline constexpr uint8_t kOddMode = ModeBit(Rounding::kOdd);
inline constexpr uint8_t kTruncMode = ModeBit(Rounding::kTrunc);
inline constexpr uint8_t kFiveModes = ModeBit(Rounding::kNearestEven) | ModeBit(Rounding::kFloor) |
                                      ModeBit(Rounding::kCeil) | ModeBit(Rounding::kNearestAway) | kTruncMode;

}  // namespace ascsim::chips
