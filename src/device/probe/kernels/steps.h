// What the probe kernels can be asked to do.
#pragma once

#include <cstdint>

namespace probe {

enum Step : uint8_t {
  kEnd,
  kAbs,
  kRelu,
  kExp,
  kLn,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kMulAddDst,    // x * y + z
  kFusedMulAdd,  // x * z + y
  kAxpy,         // x * kAxpyFactor + z
  kCast,         // Plus the rounding mode.
};

enum Types : uint8_t {
  kHalfToHalf,
  kHalfToFloat,
  kHalfToInt8,
  kBfloat16ToFloat,
  kFloatToFloat,
  kFloatToHalf,
  kFloatToBfloat16,
  kFloatToInt32,
  kInt32ToFloat,
};

constexpr float kAxpyFactor = 1.2998046875F;  // Exact in half.
constexpr uint32_t kChunk = 2048;             // A vector probe has whole chunks of elements.

// Each Mmad is 16 x kDepth by kDepth x 16.
constexpr uint32_t kDepth = 64;

}  // namespace probe
