// The C API's calls for the Ascend950's Cube and its memories.
#pragma once

#include "pointers/api_cube_configs.h"
#include "pointers/api_cube_modes.h"
#include "pointers/cube_intrinsics.h"

#define ASCSIM_ENDS ASCSIM_POINTER dst, ASCSIM_POINTER src
#define ASCSIM_BURSTS uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap
#define ASCSIM_BLOCKS(bytes) 1, (bytes) / ascsim::kBlockBytes, 0, 0, site

// clang-format off

// Copies into L1

ASCSIM_WITH_SYNC(asc_copy_gm2l1, (ASCSIM_ENDS, uint32_t bursts, uint32_t length, uint8_t padding, uint64_t, uint32_t),
  if (padding != 0) ascsim::FailUnsupported("asc_copy_gm2l1 with a pad_func_mode", site);
  if (bursts > 1) ascsim::FailUnsupported("asc_copy_gm2l1 of several bursts, whose strides are not documented,", site);
  ascsim::facade::CopyRun(dst.In(ascsim::Space::kL1), src.In(ascsim::Space::kGm),
                          uint64_t{bursts} * length * ascsim::kBlockBytes, site))
ASCSIM_WITH_SYNC(asc_copy_gm2l1,
  (ASCSIM_ENDS, uint32_t first_m, uint32_t first_k, uint16_t dst_stride, uint16_t m_step, uint16_t k_step,
   uint8_t unpacking, uint8_t hint),
  load_gm_to_cbuf_2dv2(dst, src, first_m, first_k, dst_stride, m_step, k_step, 0, unpacking, hint, site))
ASCSIM_WITH_SYNC(asc_copy_gm2l1_align,
  (ASCSIM_ENDS, uint32_t bursts, uint32_t bytes, uint8_t left, uint8_t right, bool pads_with_constant, uint8_t hint,
   uint64_t src_stride, uint32_t dst_stride),
  copy_gm_to_cbuf_align_v2(dst, src, 0, bursts, bytes, left, right, pads_with_constant, hint, src_stride, dst_stride,
                           site))

#define ASCSIM_TO_NZ(layout)                                                                                         \
  ASCSIM_WITH_SYNC(asc_copy_gm2l1_##layout,                                                                          \
    (ASCSIM_ENDS, uint64_t stride, uint8_t hint, uint16_t rows, uint32_t columns, uint64_t matrix_stride, bool packs), \
    copy_gm_to_cbuf_multi_##layout(dst, src, 0, stride, hint, rows, columns, matrix_stride, packs, site))
ASCSIM_TO_NZ(nd2nz)
ASCSIM_TO_NZ(dn2nz)
#undef ASCSIM_TO_NZ

inline void asc_copy_ub2l1(ASCSIM_ENDS, ASCSIM_BURSTS, ASCSIM_SITE) {
  copy_ubuf_to_cbuf(dst, src, 0, bursts, length, src_gap, dst_gap, site);
}
ASCSIM_WITH_SYNC(asc_copy_ub2l1, (ASCSIM_ENDS, uint32_t bytes), asc_copy_ub2l1(dst, src, ASCSIM_BLOCKS(bytes)))

ASCSIM_WITH_SYNC(asc_fill_l1, (ASCSIM_POINTER dst, ASCSIM_NUMBER value, const asc_fill_value_config& config),
  create_cbuf_matrix(dst, config.config, value, site))

// Copies out of L1. The forms with a size pass it on in blocks, as the vendor's do.

ASCSIM_WITH_SYNC(asc_copy_l12ub, (ASCSIM_ENDS, bool vector_core, ASCSIM_BURSTS),
  copy_cbuf_to_ubuf(dst, src, vector_core, bursts, length, src_gap, dst_gap, site))

inline void asc_copy_l12bt(uint64_t table, ASCSIM_POINTER src, uint16_t widens, ASCSIM_BURSTS, ASCSIM_SITE) {
  copy_cbuf_to_bt(table, src, widens, bursts, length, src_gap, dst_gap, site);
}
ASCSIM_WITH_SYNC(asc_copy_l12bt, (uint64_t table, ASCSIM_POINTER src, uint32_t bytes),
  asc_copy_l12bt(table, src, 0, ASCSIM_BLOCKS(bytes)))

inline void asc_copy_l12fb(ASCSIM_ENDS, ASCSIM_BURSTS, ASCSIM_SITE) {
  copy_cbuf_to_fbuf(dst, src, bursts, length, src_gap, dst_gap, site);
}
ASCSIM_WITH_SYNC(asc_copy_l12fb, (ASCSIM_ENDS, uint32_t bytes), asc_copy_l12fb(dst, src, ASCSIM_BLOCKS(bytes)))

#define ASCSIM_GRID(name, call, transposes)                                                                            \
  ASCSIM_WITH_SYNC(name,                                                                                               \
    (ASCSIM_ENDS, uint16_t m, uint16_t k, uint8_t m_step, uint8_t k_step, int16_t src_stride, uint16_t dst_stride),    \
    call(dst, src, m, k, m_step, k_step, src_stride, dst_stride, transposes, site))
#define ASCSIM_L0_LOADS(l0, side)                                                                                      \
  ASCSIM_GRID(asc_copy_l12##l0, load_cbuf_to_##side, false)                                                            \
  ASCSIM_GRID(asc_copy_l12##l0##_transpose, load_cbuf_to_##side, true)                                                 \
  ASCSIM_WITH_SYNC(asc_copy_l12##l0##_mx,                                                                              \
    (uint64_t dst, ASCSIM_POINTER src, uint16_t x, uint16_t y, uint8_t x_step, uint8_t y_step, uint16_t src_stride,    \
     uint16_t dst_stride),                                                                                             \
    load_cbuf_to_##side##_mx(dst, src, x, y, x_step, y_step, src_stride, dst_stride, site))                            \
  ASCSIM_WITH_SYNC(asc_copy_l12##l0,                                                                                   \
    (ASCSIM_ENDS, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row, uint8_t stride_w,        \
     uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool wider,         \
     bool taller, bool transposes, bool right_map, uint16_t channels),                                                 \
    img2colv2_cbuf_to_##side(dst, src, columns, rows, first_column, first_row, stride_w, stride_h, filter_w, filter_h, \
                             dilation_w, dilation_h, wider, taller, transposes, right_map, channels, site))
ASCSIM_L0_LOADS(l0a, ca)
ASCSIM_L0_LOADS(l0b, cb)
#undef ASCSIM_L0_LOADS
#undef ASCSIM_GRID

ASCSIM_WITH_SYNC(asc_copy_l12l0b_trans,
  (ASCSIM_ENDS, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap, uint16_t dst_fractal_gap,
   uint16_t src_fractal_gap),
  load_cbuf_to_cb_transpose(dst, src, first, repeats, src_stride, dst_gap, false, dst_fractal_gap, src_fractal_gap,
                            site))

// Products

#define ASCSIM_MMAD(name, call)                                                                                        \
  ASCSIM_WITH_SYNC(name,                                                                                               \
    (ASCSIM_POINTER c, ASCSIM_POINTER a, ASCSIM_POINTER b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,      \
     bool disables_gemv, bool from_bias, bool from_zero),                                                              \
    call(c, a, b, m, k, n, unit_flag, disables_gemv, from_bias, from_zero, site))
ASCSIM_MMAD(asc_mmad, mad)
ASCSIM_MMAD(asc_mmad_mx, mad_mx)
#undef ASCSIM_MMAD

// Copies out of L0C

#define ASCSIM_SHAPE ASCSIM_ENDS, uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride
#define ASCSIM_STAGES                                                                                                \
  uint8_t clips, uint8_t unit_flag, uint64_t mode, uint8_t relu, bool splits, bool row_major, uint64_t later_mode,   \
  uint8_t later_relu, bool clips_later, uint8_t combines, bool unscales, bool pads
#define ASCSIM_FIXPIPE(to, halves, vector_core, broadcasts, column_major)                                            \
  CopyFromL0C(site, dst.In(ascsim::Space::to), src,                                                                  \
              {columns, rows, src_stride, dst_stride, {}, {}, false, unit_flag, splits, halves, vector_core}, mode,  \
              relu, row_major, column_major,                                                                         \
              (clips | later_mode | later_relu | combines) != 0 || clips_later || unscales || pads || (broadcasts))
ASCSIM_WITH_SYNC(asc_copy_l0c2gm, (ASCSIM_SHAPE, uint8_t /*hint*/, ASCSIM_STAGES, bool broadcasts, bool column_major),
  ASCSIM_FIXPIPE(kGm, 0, 0, broadcasts, column_major))
ASCSIM_WITH_SYNC(asc_copy_l0c2l1, (ASCSIM_SHAPE, uint8_t /*hint*/, ASCSIM_STAGES, bool broadcasts, bool column_major),
  ASCSIM_FIXPIPE(kL1, 0, 0, broadcasts, column_major))
ASCSIM_WITH_SYNC(asc_copy_l0c2l1, (ASCSIM_SHAPE, ASCSIM_STAGES), ASCSIM_FIXPIPE(kL1, 0, 0, false, false))
ASCSIM_WITH_SYNC(asc_copy_l0c2ub,
  (ASCSIM_SHAPE, uint8_t halves, bool vector_core, ASCSIM_STAGES, bool broadcasts, bool column_major),
  ASCSIM_FIXPIPE(kUb, halves, vector_core, broadcasts, column_major))
#undef ASCSIM_FIXPIPE
#undef ASCSIM_STAGES
#undef ASCSIM_SHAPE

// clang-format on

#undef ASCSIM_BLOCKS
#undef ASCSIM_BURSTS
#undef ASCSIM_ENDS

// Registers

// The factors' types already say which 8-bit float they are.
inline void asc_enable_fp8(ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetControl, site, 0, uint64_t{1} << 45);
}
inline void asc_enable_hif8(ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetControl, site, uint64_t{1} << 45, uint64_t{1} << 45);
}

inline void asc_set_gm2l1_nz_para(uint64_t config) { set_mte2_nz_para(config); }
inline void asc_set_gm2l1_pad(uint32_t bits) { set_pad_val_outtol1(bits); }
inline void asc_set_gm2l1_loop_size(uint64_t inner, uint64_t outer) {
  ascsim::facade::ThisCubesRegisters().copy_loops[0].count = inner;
  ascsim::facade::ThisCubesRegisters().copy_loops[1].count = outer;
}

#define ASCSIM_LOOP(number)                                                                   \
  inline void asc_set_gm2l1_loop##number##_stride(uint64_t src_stride, uint64_t dst_stride) { \
    auto& loop = ascsim::facade::ThisCubesRegisters().copy_loops[(number)-1];                 \
    loop = {loop.count, src_stride, dst_stride};                                              \
  }
ASCSIM_LOOP(1)
ASCSIM_LOOP(2)
#undef ASCSIM_LOOP

inline void asc_set_l3d_rpt_b(uint64_t config) { set_l3d_rpt_b(config); }
inline void asc_set_l12l0_padding_val(uint64_t config, ASCSIM_SITE) {
  if (config >> 32 != 0) ascsim::FailUnsupported("asc_set_l12l0_padding_val with a value for each channel", site);
  set_padding(config);
}

inline void asc_set_l0c2gm_nz2nd(uint64_t matrices, uint64_t src_stride, uint64_t dst_stride) {
  set_loop3_para(dst_stride << 32 | src_stride << 16 | matrices);
}
inline void asc_set_l0c2gm_channel_para(uint64_t config) { set_channel_para(config); }

ASCSIM_NOT_MODELLED(void, asc_set_l0c2gm_relu_alpha, uint64_t, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(void, asc_set_l0c2gm_quant_post, uint64_t, ASCSIM_SITE)
