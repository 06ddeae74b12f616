// The C API's names for the register types.
#pragma once

#include "pointers/a950/intrinsics.h"

using vector_int4x2_t = vector_s4x2;
using vector_int8_t = vector_s8;
using vector_int16_t = vector_s16;
using vector_int32_t = vector_s32;
using vector_int64_t = vector_s64;
using vector_uint8_t = vector_u8;
using vector_uint16_t = vector_u16;
using vector_uint32_t = vector_u32;
using vector_uint64_t = vector_u64;
using vector_fp4x2_e1m2_t = vector_f4e1m2x2;
using vector_fp4x2_e2m1_t = vector_f4e2m1x2;
using vector_fp8_e4m3fn_t = vector_f8e4m3;
using vector_fp8_e5m2_t = vector_f8e5m2;
using vector_fp8_e8m0_t = vector_f8e8m0;
using vector_hifloat8_t = vector_hif8;
using vector_bfloat16_t = vector_bf16;
using vector_half = vector_f16;
using vector_float = vector_f32;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
using addr_reg = vector_address;
using iter_reg = vector_address;

// The register of a call that is a template on its element type.
#define ASCSIM_VECTOR ::AscendC::Reg::RegTensor<T>

constexpr int64_t asc_get_vf_len() { return ascsim::reg::kBytes; }
