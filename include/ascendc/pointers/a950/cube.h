// The C API's calls for the Ascend950's Cube and its memories. They take any arguments, and fail by name when they run.
#pragma once

#include "pointers/api_cube_configs.h"
#include "pointers/cube_intrinsics.h"

#define ASCSIM_CALL(name)                                                                          \
  template <typename... Arguments>                                                                 \
  __attribute__((noinline)) void name(const Arguments&...) {                                       \
    ascsim::FailUnsupported("the Cube's " #name, ascsim::SiteOfCall(__builtin_return_address(0))); \
  }
#define ASCSIM_TWINS(name) ASCSIM_CALL(name) ASCSIM_CALL(name##_sync)

// clang-format off
ASCSIM_TWINS(asc_copy_gm2l1) ASCSIM_TWINS(asc_copy_gm2l1_align) ASCSIM_TWINS(asc_copy_gm2l1_dn2nz)
ASCSIM_TWINS(asc_copy_gm2l1_nd2nz) ASCSIM_TWINS(asc_copy_l0c2gm) ASCSIM_TWINS(asc_copy_l0c2l1)
ASCSIM_TWINS(asc_copy_l0c2ub) ASCSIM_TWINS(asc_copy_l12bt) ASCSIM_TWINS(asc_copy_l12fb) ASCSIM_TWINS(asc_copy_l12l0a)
ASCSIM_TWINS(asc_copy_l12l0a_mx) ASCSIM_TWINS(asc_copy_l12l0a_transpose) ASCSIM_TWINS(asc_copy_l12l0b)
ASCSIM_TWINS(asc_copy_l12l0b_mx) ASCSIM_TWINS(asc_copy_l12l0b_trans) ASCSIM_TWINS(asc_copy_l12l0b_transpose)
ASCSIM_TWINS(asc_copy_l12ub) ASCSIM_TWINS(asc_copy_ub2l1) ASCSIM_TWINS(asc_fill_l1) ASCSIM_TWINS(asc_mmad)
ASCSIM_TWINS(asc_mmad_mx)

ASCSIM_CALL(asc_enable_fp8) ASCSIM_CALL(asc_enable_hf32) ASCSIM_CALL(asc_enable_hf32_trans)
ASCSIM_CALL(asc_enable_hif8) ASCSIM_CALL(asc_set_fp32_mode) ASCSIM_CALL(asc_set_gm2l1_loop1_stride)
ASCSIM_CALL(asc_set_gm2l1_loop2_stride) ASCSIM_CALL(asc_set_gm2l1_loop_size) ASCSIM_CALL(asc_set_gm2l1_nz_para)
ASCSIM_CALL(asc_set_gm2l1_pad) ASCSIM_CALL(asc_set_l0c2gm_channel_para) ASCSIM_CALL(asc_set_l0c2gm_config)
ASCSIM_CALL(asc_set_l0c2gm_lrelu_alpha) ASCSIM_CALL(asc_set_l0c2gm_nz2nd) ASCSIM_CALL(asc_set_l0c2gm_quant_post)
ASCSIM_CALL(asc_set_l0c2gm_relu_alpha) ASCSIM_CALL(asc_set_l0c_copy_prequant) ASCSIM_CALL(asc_set_l12l0_padding_val)
ASCSIM_CALL(asc_set_l13d_fmatrix) ASCSIM_CALL(asc_set_l13d_fmatrix_b) ASCSIM_CALL(asc_set_l13d_padding)
ASCSIM_CALL(asc_set_l13d_rpt) ASCSIM_CALL(asc_set_l3d_rpt_b) ASCSIM_CALL(asc_set_mmad_direction_m)
ASCSIM_CALL(asc_set_mmad_direction_n)
// clang-format on

#undef ASCSIM_TWINS
#undef ASCSIM_CALL
