// The intrinsics for the copies and loads of A2's cube core. cube_intrinsics.h includes this.
#pragma once

#include "pointers/cube_intrinsics.h"

namespace ascsim::facade::builtin {

#define ASCSIM_ENDS pointers::Pointer dst, pointers::Pointer src
#define ASCSIM_BURSTS uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap

// Copies

inline void copy_gm_to_cbuf(ASCSIM_ENDS, uint8_t /*sid*/, ASCSIM_BURSTS, pad_t padding, ASCSIM_SITE) {
  if (padding != PAD_NONE) FailUnsupported("copy_gm_to_cbuf with padding", site);
  pointers::CopyBlocks(site, Space::kL1, dst, Space::kGm, src, bursts, length, src_gap, dst_gap);
}
inline void copy_cbuf_to_gm(ASCSIM_ENDS, uint8_t /*sid*/, ASCSIM_BURSTS, ASCSIM_SITE) {
  pointers::CopyBlocks(site, Space::kGm, dst, Space::kL1, src, bursts, length, src_gap, dst_gap);
}
inline void copy_cbuf_to_bt(uint64_t table, pointers::Pointer src, uint16_t widens, ASCSIM_BURSTS, ASCSIM_SITE) {
  const pointers::Pointer dst = reinterpret_cast<float*>(table);
  src.type = widens != 0 ? DType::kFloat16 : dst.type;
  pointers::CopyBlocks(site, Space::kBiasTable, dst, Space::kL1, src, bursts, length, src_gap, dst_gap);
}
inline void copy_cbuf_to_fbuf(ASCSIM_ENDS, ASCSIM_BURSTS, ASCSIM_SITE) {
  dst.type = src.type = DType::kUint64;
  pointers::CopyBlocks(site, Space::kFixBuffer, dst, Space::kL1, src, bursts, length, src_gap, dst_gap);
}

#define ASCSIM_ND_TO_NZ(name)                                                                                        \
  inline void name(ASCSIM_ENDS, uint8_t /*sid*/, uint16_t matrices, uint16_t rows, uint16_t columns,                 \
                   uint16_t src_matrix, uint16_t src_row, uint16_t dst_strip, uint16_t dst_row, uint16_t dst_matrix, \
                   ASCSIM_SITE) {                                                                                    \
    CopyNdToNz(dst.In(Space::kL1), src.In(Space::kGm),                                                               \
               {matrices, rows, columns, src_matrix, src_row, dst_strip, dst_row, dst_matrix}, site);                \
  }
ASCSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8)
ASCSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16)
ASCSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s)
#undef ASCSIM_ND_TO_NZ

// Loads. `element` is the type of the elements, where the name gives it.

#define ASCSIM_FRACTALS uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap
#define ASCSIM_FROM_GM(name, to)                                                                                      \
  inline void name(ASCSIM_ENDS, ASCSIM_FRACTALS, uint8_t sid, uint8_t direction, ASCSIM_SITE) {                       \
    LoadFractals(dst.In(Space::to), src.In(Space::kGm), {first, repeats, src_stride, sid, dst_gap, false, direction}, \
                 site);                                                                                               \
  }
#define ASCSIM_FROM_L1(name, to, element)                                                                        \
  inline void name(ASCSIM_ENDS, ASCSIM_FRACTALS, uint8_t sid, bool transposes, uint8_t direction, ASCSIM_SITE) { \
    LoadFractals(dst.In(Space::to).As(element), src.In(Space::kL1).As(element),                                  \
                 {first, repeats, src_stride, sid, dst_gap, transposes, direction}, site);                       \
  }
#define ASCSIM_SQUARES(name, to, element)                                                                \
  inline void name(ASCSIM_ENDS, ASCSIM_FRACTALS, uint8_t direction, uint16_t fractal_gap, ASCSIM_SITE) { \
    LoadSquares(dst.In(Space::to).As(element), src.In(Space::kL1).As(element),                           \
                {first, repeats, src_stride, dst_gap, fractal_gap, direction}, site);                    \
  }
#define ASCSIM_FIXPIPE(name, to)                                                                                     \
  inline void name(ASCSIM_ENDS, uint8_t /*sid*/, uint16_t columns, uint16_t rows, uint32_t dst_stride,               \
                   uint16_t src_stride, uint8_t unit_flag, uint64_t mode, uint8_t relu, bool splits, bool row_major, \
                   ASCSIM_SITE) {                                                                                    \
    AscendC::DataCopyCO12DstParams params(columns, rows, dst_stride, src_stride, pointers::QuantModeOf(site, mode),  \
                                          relu, splits, row_major);                                                  \
    params.unitFlag = unit_flag;                                                                                     \
    CopyAccumulators(dst.In(Space::to), src.In(Space::kL0C), params, site);                                          \
  }
ASCSIM_FROM_GM(load_gm_to_ca, kL0A)
ASCSIM_FROM_GM(load_gm_to_cb, kL0B)
ASCSIM_FROM_GM(load_gm_to_cbuf, kL1)
ASCSIM_FROM_L1(load_cbuf_to_ca, kL0A, src.type)
ASCSIM_FROM_L1(load_cbuf_to_cb, kL0B, src.type)
ASCSIM_FROM_L1(load_cbuf_to_ca_s4, kL0A, DType::kInt4)
ASCSIM_FROM_L1(load_cbuf_to_cb_s4, kL0B, DType::kInt4)
ASCSIM_SQUARES(load_cbuf_to_ca_transpose, kL0A, src.type)
ASCSIM_SQUARES(load_cbuf_to_cb_transpose, kL0B, src.type)
ASCSIM_SQUARES(load_cbuf_to_cb_transpose_s4, kL0B, DType::kInt4)
ASCSIM_FIXPIPE(copy_matrix_cc_to_gm, kGm)
ASCSIM_FIXPIPE(copy_matrix_cc_to_cbuf, kL1)
#undef ASCSIM_FIXPIPE
#undef ASCSIM_SQUARES
#undef ASCSIM_FROM_L1
#undef ASCSIM_FROM_GM
#undef ASCSIM_FRACTALS

#undef ASCSIM_BURSTS
#undef ASCSIM_ENDS

}  // namespace ascsim::facade::builtin
