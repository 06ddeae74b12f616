// The C API's conversions of registers. A name is asc_<from>2<to>, and then up to three endings in this order: the
// rounding, _sat, and _v2 to _v4 for the second to the fourth narrow element of each wide lane.
#pragma once

#include "basic/scalar.h"
#include "pointers/a950/types.h"

namespace ascsim::pointers {

inline void Convert(reg::Value dst, reg::Value x, reg::Slot mask, AscendC::RoundMode mode, bool saturates, uint8_t part,
                    Site site) {
  reg::Compute({Opcode::kCast, mask, facade::RegisterCastMode(mode, saturates), part}, dst, x, {}, site);
}

}  // namespace ascsim::pointers

// clang-format off
#define ASCSIM_PART(name, part, From, To, mode, saturates) \
  inline void asc_##name(vector_##To& dst, const vector_##From& x, const vector_bool& mask, ASCSIM_SITE) { \
    ascsim::pointers::Convert(ascsim::facade::ValueOf(dst), ascsim::facade::ValueOf(x), mask.slot(), \
                              AscendC::RoundMode::CAST_##mode, saturates, part, site); \
  }

// Each of these three groups adds one kind of ending, and hands the name on.
#define ASCSIM_PARTS_1(name, ...) ASCSIM_PART(name, 0, __VA_ARGS__)
#define ASCSIM_PARTS_2(name, ...) ASCSIM_PART(name, 0, __VA_ARGS__) ASCSIM_PART(name##_v2, 1, __VA_ARGS__)
#define ASCSIM_PARTS_4(name, ...) \
  ASCSIM_PARTS_2(name, __VA_ARGS__) ASCSIM_PART(name##_v3, 2, __VA_ARGS__) ASCSIM_PART(name##_v4, 3, __VA_ARGS__)

#define ASCSIM_PLAIN(name, parts, ...) ASCSIM_PARTS_##parts(name, __VA_ARGS__, false)
#define ASCSIM_SAT(name, parts, ...) \
  ASCSIM_PLAIN(name, parts, __VA_ARGS__) ASCSIM_PARTS_##parts(name##_sat, __VA_ARGS__, true)

#define ASCSIM_UNROUNDED(name, sat, ...) ASCSIM_##sat(name, __VA_ARGS__, NONE)
#define ASCSIM_TO_EVEN(name, sat, ...) ASCSIM_##sat(name##_rn, __VA_ARGS__, RINT)
#define ASCSIM_NOT_TO_EVEN(name, sat, ...) \
  ASCSIM_##sat(name##_rna, __VA_ARGS__, ROUND) ASCSIM_##sat(name##_rd, __VA_ARGS__, FLOOR) \
  ASCSIM_##sat(name##_ru, __VA_ARGS__, CEIL) ASCSIM_##sat(name##_rz, __VA_ARGS__, TRUNC)
#define ASCSIM_ROUNDED(...) ASCSIM_TO_EVEN(__VA_ARGS__) ASCSIM_NOT_TO_EVEN(__VA_ARGS__)
#define ASCSIM_HYBRID(name, sat, ...) \
  ASCSIM_##sat(name##_rna, __VA_ARGS__, ROUND) ASCSIM_##sat(name##_rh, __VA_ARGS__, HYBRID)

// A row has the name, whether it has a twin that saturates, the number of parts, and the two registers' types.
ASCSIM_UNROUNDED(int4x22int16,     PLAIN, 4, s4x2, s16)
ASCSIM_UNROUNDED(int4x22half,      PLAIN, 4, s4x2, f16)
ASCSIM_UNROUNDED(int4x22bfloat16,  PLAIN, 4, s4x2, bf16)
ASCSIM_UNROUNDED(int82int16,       PLAIN, 2, s8,   s16)
ASCSIM_UNROUNDED(int82int32,       PLAIN, 4, s8,   s32)
ASCSIM_UNROUNDED(int82half,        PLAIN, 2, s8,   f16)
ASCSIM_UNROUNDED(uint82uint16,     PLAIN, 2, u8,   u16)
ASCSIM_UNROUNDED(uint82uint32,     PLAIN, 4, u8,   u32)
ASCSIM_UNROUNDED(uint82half,       PLAIN, 2, u8,   f16)
ASCSIM_UNROUNDED(int162uint8,      SAT,   2, s16,  u8)
ASCSIM_UNROUNDED(int162int32,      PLAIN, 2, s16,  s32)
ASCSIM_UNROUNDED(int162uint32,     PLAIN, 2, s16,  u32)
ASCSIM_ROUNDED  (int162half,       PLAIN, 1, s16,  f16)
ASCSIM_UNROUNDED(int162float,      PLAIN, 2, s16,  f32)
ASCSIM_UNROUNDED(uint162uint8,     SAT,   2, u16,  u8)
ASCSIM_UNROUNDED(uint162uint32,    PLAIN, 2, u16,  u32)
ASCSIM_UNROUNDED(int322uint8,      SAT,   4, s32,  u8)
ASCSIM_UNROUNDED(int322int16,      SAT,   2, s32,  s16)
ASCSIM_UNROUNDED(int322uint16,     SAT,   2, s32,  u16)
ASCSIM_UNROUNDED(int322int64,      PLAIN, 2, s32,  s64)
ASCSIM_ROUNDED  (int322float,      PLAIN, 1, s32,  f32)
ASCSIM_UNROUNDED(uint322uint8,     SAT,   4, u32,  u8)
ASCSIM_UNROUNDED(uint322int16,     SAT,   2, u32,  s16)
ASCSIM_UNROUNDED(uint322uint16,    SAT,   2, u32,  u16)
ASCSIM_UNROUNDED(int642int32,      SAT,   2, s64,  s32)
ASCSIM_ROUNDED  (int642float,      PLAIN, 2, s64,  f32)

ASCSIM_UNROUNDED(e1m2x22bfloat16,  PLAIN, 4, f4e1m2x2, bf16)
ASCSIM_UNROUNDED(e2m1x22bfloat16,  PLAIN, 4, f4e2m1x2, bf16)
ASCSIM_UNROUNDED(e4m32float,       PLAIN, 4, f8e4m3,   f32)
ASCSIM_UNROUNDED(e5m22float,       PLAIN, 4, f8e5m2,   f32)
ASCSIM_UNROUNDED(hif82half,        PLAIN, 2, hif8,     f16)
ASCSIM_UNROUNDED(hif82float,       PLAIN, 4, hif8,     f32)

ASCSIM_ROUNDED  (half2int4x2,      SAT,   4, f16,  s4x2)
ASCSIM_ROUNDED  (half2int8,        SAT,   2, f16,  s8)
ASCSIM_ROUNDED  (half2uint8,       SAT,   2, f16,  u8)
ASCSIM_ROUNDED  (half2int16,       SAT,   1, f16,  s16)
ASCSIM_ROUNDED  (half2int32,       PLAIN, 2, f16,  s32)
ASCSIM_HYBRID   (half2hif8,        SAT,   2, f16,  hif8)
ASCSIM_ROUNDED  (half2bfloat16,    PLAIN, 1, f16,  bf16)
ASCSIM_UNROUNDED(half2float,       PLAIN, 2, f16,  f32)
ASCSIM_ROUNDED  (bfloat162int32,   SAT,   2, bf16, s32)
ASCSIM_ROUNDED  (bfloat162e1m2x2,  PLAIN, 4, bf16, f4e1m2x2)
ASCSIM_ROUNDED  (bfloat162e2m1x2,  PLAIN, 4, bf16, f4e2m1x2)
ASCSIM_UNROUNDED(bfloat162float,   PLAIN, 2, bf16, f32)
ASCSIM_ROUNDED  (float2int16,      SAT,   2, f32,  s16)
ASCSIM_ROUNDED  (float2int32,      SAT,   1, f32,  s32)
ASCSIM_ROUNDED  (float2int64,      SAT,   2, f32,  s64)
ASCSIM_TO_EVEN  (float2e4m3,       SAT,   4, f32,  f8e4m3)
ASCSIM_TO_EVEN  (float2e5m2,       SAT,   4, f32,  f8e5m2)
ASCSIM_HYBRID   (float2hif8,       SAT,   4, f32,  hif8)
ASCSIM_ROUNDED  (float2bfloat16,   SAT,   2, f32,  bf16)
ASCSIM_ROUNDED  (float2half,       SAT,   2, f32,  f16)
ASCSIM_SAT      (float2half_ro,           2, f32,  f16, ODD)

// The vendor's code makes this _rn round up, whatever its manual says.
ASCSIM_NOT_TO_EVEN(bfloat162half,  SAT,   1, bf16, f16)
ASCSIM_SAT      (bfloat162half_rn,        1, bf16, f16, CEIL)
// clang-format on

#undef ASCSIM_HYBRID
#undef ASCSIM_ROUNDED
#undef ASCSIM_NOT_TO_EVEN
#undef ASCSIM_TO_EVEN
#undef ASCSIM_UNROUNDED
#undef ASCSIM_SAT
#undef ASCSIM_PLAIN
#undef ASCSIM_PARTS_4
#undef ASCSIM_PARTS_2
#undef ASCSIM_PARTS_1
#undef ASCSIM_PART

// Of one scalar.
#define ASCSIM_SCALAR(name, mode)                                                \
  inline int32_t name(float value, ASCSIM_SITE) {                                \
    return AscendC::Cast<float, int32_t, AscendC::RoundMode::mode>(value, site); \
  }
ASCSIM_SCALAR(asc_float2int32_rn, CAST_RINT)
ASCSIM_SCALAR(asc_float2int32_rna, CAST_ROUND)
ASCSIM_SCALAR(asc_float2int32_rd, CAST_FLOOR)
ASCSIM_SCALAR(asc_float2int32_ru, CAST_CEIL)
#undef ASCSIM_SCALAR
