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

inline QuantMode_t QuantModeOf(Site site, uint64_t mode, QuantMode_t last = VREQ8) {
  if (mode > last) FailBadArgument("give the quantisation mode by its name in QuantMode_t, and not as a number", site);
  return static_cast<QuantMode_t>(mode);
}

// The instruction has one bit, which is kDirectionAlign on A2 and disableGemv on the Ascend950.
inline void Multiply(Site site, Pointer c, Pointer a, Pointer b, DType type, AscendC::MmadParams params, bool bit,
                     facade::Product kind = facade::Product::kPlain) {
  params.kDirectionAlign = params.disableGemv = bit;
  const Operand right = b.In(Space::kL0B);
  facade::MultiplyFractals(c.In(Space::kL0C), a.In(Space::kL0A).As(type), type == a.type ? right : right.As(type),
                           nullptr, params, kind, site);
}

}  // namespace ascsim::pointers

namespace ascsim::facade::builtin {

#define ASCSIM_ENDS pointers::Pointer dst, pointers::Pointer src

// Loads. `element` is the type of the elements, where the name gives it.

#define ASCSIM_WINDOWS(name, to, element)                                                                           \
  inline void name(ASCSIM_ENDS, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,         \
                   uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,      \
                   uint8_t dilation_h, bool wider, bool taller, bool transposes, bool right_map, uint16_t channels, \
                   ASCSIM_SITE) {                                                                                   \
    const WindowParams params = {{},         0,        0,        channels, columns,  rows,       first_column,      \
                                 first_row,  stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h,        \
                                 transposes, false,    wider,    taller,   right_map};                              \
    LoadStridedWindows(dst.In(Space::to).As(element), src.In(Space::kL1).As(element), params, site);                \
  }
#define ASCSIM_FILL(name, to)                                                                                      \
  inline void name(pointers::Pointer dst, uint64_t config, ASCSIM_NUMBER value, ASCSIM_SITE) {                     \
    pointers::Fill(site, dst.In(Space::to), value, config & 0x7FFF, config >> 16 & 0x7FFF, config >> 32 & 0x7FFF); \
  }
ASCSIM_WINDOWS(img2colv2_cbuf_to_ca, kL0A, src.type)
ASCSIM_WINDOWS(img2colv2_cbuf_to_cb, kL0B, src.type)
ASCSIM_WINDOWS(img2colv2_cbuf_to_ca_s4, kL0A, DType::kInt4)
ASCSIM_FILL(create_ca_matrix, kL0A)
ASCSIM_FILL(create_cb_matrix, kL0B)
ASCSIM_FILL(create_cbuf_matrix, kL1)
ASCSIM_FILL(create_ca_matrix_bf16, kL0A)
ASCSIM_FILL(create_cb_matrix_bf16, kL0B)
ASCSIM_FILL(create_cbuf_matrix_bf16, kL1)
#undef ASCSIM_FILL
#undef ASCSIM_WINDOWS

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
  params.kDirectionAlign = params.disableGemv = aligns_k;
  const Operand start =
      pointers::Pointer(reinterpret_cast<void*>(bias)).In(from_bias ? Space::kBiasTable : Space::kL0C).As(c.type);
  MultiplyFractals(c.In(Space::kL0C), a.In(Space::kL0A), b.In(Space::kL0B), &start, params, Product::kPlain, site);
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

inline void set_padding(ASCSIM_NUMBER value) { ThisCubesRegisters().pad_value = value.bits; }
inline void set_l1_3d_size(uint64_t bytes, ASCSIM_SITE) { SetLoadBoundary(bytes, site); }
inline CubeRegisters::StridedRepeat StridedRepeatOf(uint64_t config) {
  return {AscendC::LoadDataRepeatParam(config & 0xFFFF, config >> 16 & 0xFF, config >> 24 & 1),
          static_cast<uint16_t>(config >> 32), static_cast<uint16_t>(config >> 48)};
}
inline void set_l3d_rpt(uint64_t config) {
  ThisCubesRegisters().strided_repeats[0] = StridedRepeatOf(config);
#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH != 3510
  AscendC::SetLoadDataRepeat(StridedRepeatOf(config).repeat);
#endif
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
  ThisCubesRegisters().words = OperandAt(uintptr_t{words} * kFixBufferUnit, DType::kUint64, Space::kFixBuffer);
  if (clears_unit_flags) ClearUnitFlags();
  ThisCoresSystemRegisters().fixpipe_words = words;
  ThisCoresSystemRegisters().fixpipe_clears_unit_flags = clears_unit_flags;
}

#undef ASCSIM_ENDS

}  // namespace ascsim::facade::builtin

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "pointers/a950/cube_intrinsics.h"
#else
#include "pointers/a2_cube_intrinsics.h"
#endif
