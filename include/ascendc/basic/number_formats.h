// The vendor's names for the Ascend950's own element types.
#pragma once

#include "ascsim/kernel/more_numbers.h"

using float8_e4m3_t = ascsim::Float8E4m3;
using float8_e5m2_t = ascsim::Float8E5m2;
using float8_e8m0_t = ascsim::Float8E8m0;
using float4_e2m1x2_t = ascsim::Float4E2m1;
using float4_e1m2x2_t = ascsim::Float4E1m2;
using hifloat8_t = ascsim::Hifloat8;
using int4x2_t = ascsim::Int4Pair;

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

using complex32 = ascsim::Complex32;
using complex64 = ascsim::Complex64;

namespace AscendC {

using ::fp8_e8m0_t;
using ascsim::Complex;

struct mx_fp8_e4m3_t {};
struct mx_fp8_e5m2_t {};
struct mx_fp8_e8m0_t {};

// Of a pair of 4-bit floats, it takes the low one.
template <typename T, typename U = float,
          typename = std::enable_if_t<std::is_same_v<T, ascsim::TinyFloat<ascsim::kDTypeOf<T>>>>>
constexpr U Cast(T value) {
  return static_cast<U>(static_cast<float>(value));
}

}  // namespace AscendC
