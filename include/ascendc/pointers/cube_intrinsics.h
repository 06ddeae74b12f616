// The intrinsics of the vendor's compiler for a cube core.
#pragma once

#include "basic/builtins.h"
#include "basic/cube.h"
#include "pointers/calls.h"

namespace ascsim::pointers {

// A whole number is a bit pattern, and any other is rounded to its own 16-bit type or else to half.
inline void Fill(Site site, const Operand& dst, Number value, uint32_t repeats, uint32_t blocks, uint32_t gap) {
  const DType pattern = !IsFloat(value.type)             ? DType::kUint32
                        : value.type == DType::kBfloat16 ? value.type
                                                         : DType::kFloat16;
  facade::FillFractals(dst.As(pattern), repeats, blocks, gap, value.As(pattern), site);
}

inline QuantMode_t QuantModeOf(Site site, uint64_t mode) {
  if (mode > VREQ8) FailBadArgument("give the quantisation mode by its name in QuantMode_t, and not as a number", site);
  return static_cast<QuantMode_t>(mode);
}

inline void Multiply(Site site, Pointer c, Pointer a, Pointer b, DType type, AscendC::MmadParams params, bool aligns_k,
                     bool sparse = false) {
  params.kDirectionAlign = aligns_k;
  facade::MultiplyFractals(c.In(Space::kL0C), a.In(Space::kL0A).As(type), b.In(Space::kL0B).As(type), nullptr, params,
                           sparse, site);
}

}  // namespace ascsim::pointers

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
#define ASCSIM_WINDOWS(name, to, element)                                                                           \
  inline void name(ASCSIM_ENDS, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,         \
                   uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,      \
                   uint8_t dilation_h, bool wider, bool taller, bool transposes, bool right_map, uint16_t channels, \
                   ASCSIM_SITE) {                                                                                   \
    const WindowParams params = {{},         0,        0,        channels, columns,  rows,       first_column,      \
                                 first_row,  stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h,        \
                                 transposes, false,    wider,    taller,   right_map};                              \
    LoadWindows(dst.In(Space::to).As(element), src.In(Space::kL1).As(element), params, site);                       \
  }
#define ASCSIM_FILL(name, to)                                                                                      \
  inline void name(pointers::Pointer dst, uint64_t config, ASCSIM_NUMBER value, ASCSIM_SITE) {                     \
    pointers::Fill(site, dst.In(Space::to), value, config & 0x7FFF, config >> 16 & 0x7FFF, config >> 32 & 0x7FFF); \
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
ASCSIM_WINDOWS(img2colv2_cbuf_to_ca, kL0A, src.type)
ASCSIM_WINDOWS(img2colv2_cbuf_to_cb, kL0B, src.type)
ASCSIM_WINDOWS(img2colv2_cbuf_to_ca_s4, kL0A, DType::kInt4)
ASCSIM_FILL(create_ca_matrix, kL0A)
ASCSIM_FILL(create_cb_matrix, kL0B)
ASCSIM_FILL(create_cbuf_matrix, kL1)
ASCSIM_FILL(create_ca_matrix_bf16, kL0A)
ASCSIM_FILL(create_cb_matrix_bf16, kL0B)
ASCSIM_FILL(create_cbuf_matrix_bf16, kL1)
ASCSIM_FIXPIPE(copy_matrix_cc_to_gm, kGm)
ASCSIM_FIXPIPE(copy_matrix_cc_to_cbuf, kL1)
#undef ASCSIM_FIXPIPE
#undef ASCSIM_FILL
#undef ASCSIM_WINDOWS
#undef ASCSIM_SQUARES
#undef ASCSIM_FROM_L1
#undef ASCSIM_FROM_GM
#undef ASCSIM_FRACTALS

// Products

#define ASCSIM_PRODUCT \
  uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k, bool from_bias, bool from_zero
inline void mad(pointers::Pointer c, pointers::Pointer a, pointers::Pointer b, ASCSIM_PRODUCT, ASCSIM_SITE) {
  Multiply(site, c, a, b, a.type, {m, n, k, unit_flag, from_bias, from_zero}, aligns_k);
}
inline void mad_s4(pointers::Pointer c, pointers::Pointer a, pointers::Pointer b, ASCSIM_PRODUCT, ASCSIM_SITE) {
  Multiply(site, c, a, b, DType::kInt4, {m, n, k, unit_flag, from_bias, from_zero}, aligns_k);
}
inline void mad(pointers::Pointer c, pointers::Pointer a, pointers::Pointer b, uint64_t bias, ASCSIM_PRODUCT,
                ASCSIM_SITE) {
  AscendC::MmadParams params(m, n, k, unit_flag, from_bias, from_zero);
  params.kDirectionAlign = aligns_k;
  const Operand start =
      pointers::Pointer(reinterpret_cast<void*>(bias)).In(from_bias ? Space::kBiasTable : Space::kL0C).As(c.type);
  MultiplyFractals(c.In(Space::kL0C), a.In(Space::kL0A), b.In(Space::kL0B), &start, params, false, site);
}
#undef ASCSIM_PRODUCT

// Registers

// From the lowest bits on: the width, the height, and four paddings of a byte each.
#define ASCSIM_FEATURE_MAP(name, side)                                                             \
  inline void name(uint64_t config) {                                                              \
    uint8_t pads[4];                                                                               \
    for (int i = 0; i < 4; ++i) pads[i] = config >> (32 + 8 * i) & 0xFF;                           \
    AscendC::SetFmatrix(config >> 16 & 0xFFFF, config & 0xFFFF, pads, AscendC::FmatrixMode::side); \
  }
ASCSIM_FEATURE_MAP(set_fmatrix, FMATRIX_LEFT)
ASCSIM_FEATURE_MAP(set_fmatrix_b, FMATRIX_RIGHT)
#undef ASCSIM_FEATURE_MAP

inline void set_padding(ASCSIM_NUMBER value) { AscendC::SetLoadDataPaddingValue(value.bits); }
inline void set_l1_3d_size(uint64_t bytes) { AscendC::SetLoadDataBoundary(bytes); }
inline void set_l3d_rpt(uint64_t config) {
  AscendC::SetLoadDataRepeat(AscendC::LoadDataRepeatParam(config & 0xFFFF, config >> 16 & 0xFF, config >> 24 & 1));
}
inline void set_nd_para(uint64_t config) {
  AscendC::SetFixpipeNz2ndFlag(config & 0xFFFF, config >> 16 & 0xFFFF, config >> 32 & 0xFFFF);
}
inline void set_quant_pre(uint64_t word) { AscendC::SetFixpipePreQuantFlag(word); }

// The lowest byte places the ReLU slopes in the Fixpipe buffer, and the next one the quantisation words.
inline void set_fpc(uint64_t config, ASCSIM_SITE) {
  if ((config & 0xFF) != 0) FailUnsupported("a ReLU slope for each column", site);
  const uint8_t words = config >> 8 & 0xFF;
  const bool clears_unit_flags = config >> 63 != 0;
  ThisCubesRegisters().words =
      OperandAt(uintptr_t{words} * TableUnit(Space::kFixBuffer), DType::kUint64, Space::kFixBuffer);
  if (clears_unit_flags) ClearUnitFlags();
  ThisCoresSystemRegisters().fixpipe_words = words;
  ThisCoresSystemRegisters().fixpipe_clears_unit_flags = clears_unit_flags;
}

#undef ASCSIM_BURSTS
#undef ASCSIM_ENDS

}  // namespace ascsim::facade::builtin
