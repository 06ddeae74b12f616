// The C API's calls for a cube core.
#pragma once

#include "basic/cube.h"
#include "pointers/api_cube_configs.h"
#include "pointers/api_cube_modes.h"
#include "pointers/api_scalar.h"
#include "pointers/cube_intrinsics.h"

// Copies

#define ASCSIM_IN(space) In(ascsim::Space::space)
#define ASCSIM_BURSTS \
  ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap
#define ASCSIM_SIZED ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t bytes
#define ASCSIM_COPY(to, from, ...) CopyBlocks(site, ascsim::Space::to, dst, ascsim::Space::from, src, __VA_ARGS__)

#define ASCSIM_FRACTAL_LOAD(name, to, from)                                                                       \
  ASCSIM_WITH_SYNC(name,                                                                                          \
                   (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t first, uint8_t repeats, uint16_t src_stride, \
                    uint16_t dst_gap),                                                                            \
                   ascsim::facade::LoadFractals(dst.ASCSIM_IN(to), src.ASCSIM_IN(from),                           \
                                                {first, repeats, src_stride, 0, dst_gap, false, 0}, site))

#define ASCSIM_L0_LOADS(l0, to)                                                                                        \
  ASCSIM_FRACTAL_LOAD(asc_copy_gm2##l0, to, kGm)                                                                       \
  ASCSIM_FRACTAL_LOAD(asc_copy_l12##l0, to, kL1)                                                                       \
  ASCSIM_WITH_SYNC(                                                                                                    \
      asc_copy_l12##l0##_trans,                                                                                        \
      (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap, \
       bool backwards, uint16_t dst_fractal_gap),                                                                      \
      ascsim::facade::LoadSquares(dst.ASCSIM_IN(to), src.ASCSIM_IN(kL1),                                               \
                                  {first, repeats, src_stride, dst_gap, dst_fractal_gap, backwards}, site))            \
  ASCSIM_WITH_SYNC(                                                                                                    \
      asc_copy_l12##l0,                                                                                                \
      (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t columns, uint16_t rows, uint16_t first_column,                 \
       uint16_t first_row, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, \
       uint8_t dilation_h, bool wider, bool taller, bool transpose, bool right_map, uint16_t channels),                \
      ascsim::facade::LoadWindows(dst.ASCSIM_IN(to), src.ASCSIM_IN(kL1),                                               \
                                  ascsim::facade::WindowParams{{},                                                     \
                                                               0,                                                      \
                                                               0,                                                      \
                                                               channels,                                               \
                                                               columns,                                                \
                                                               rows,                                                   \
                                                               first_column,                                           \
                                                               first_row,                                              \
                                                               stride_w,                                               \
                                                               stride_h,                                               \
                                                               filter_w,                                               \
                                                               filter_h,                                               \
                                                               dilation_w,                                             \
                                                               dilation_h,                                             \
                                                               transpose,                                              \
                                                               false,                                                  \
                                                               wider,                                                  \
                                                               taller,                                                 \
                                                               right_map},                                             \
                                  site))

#define ASCSIM_FILL(name, to)                                                               \
  ASCSIM_WITH_SYNC(                                                                         \
      name, (ASCSIM_POINTER dst, ASCSIM_NUMBER value, const asc_fill_value_config& config), \
      ascsim::pointers::Fill(site, dst.ASCSIM_IN(to), value, config.repeat, config.blk_num, config.dst_gap))

#define ASCSIM_FIXPIPE(name, to)                                                                                \
  ASCSIM_WITH_SYNC(                                                                                             \
      name,                                                                                                     \
      (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t columns, uint16_t rows, uint32_t dst_stride,            \
       uint16_t src_stride, uint8_t unit_flag, uint64_t mode, uint8_t relu, bool split, bool row_major),        \
      AscendC::DataCopyCO12DstParams params(columns, rows, dst_stride, src_stride,                              \
                                            ascsim::pointers::QuantModeOf(site, mode), relu, split, row_major); \
      params.unitFlag = unit_flag;                                                                              \
      ascsim::facade::CopyAccumulators(dst.ASCSIM_IN(to), src.ASCSIM_IN(kL0C), params, site))

#define ASCSIM_PADDED_LOAD(name)                                                                                       \
  ASCSIM_NOT_MODELLED(void, name, ASCSIM_POINTER, ASCSIM_POINTER, uint16_t, uint16_t, uint16_t, uint16_t, ASCSIM_SITE) \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER, ASCSIM_POINTER, uint32_t), ascsim::FailUnsupported(#name, site))

// clang-format off
ASCSIM_L0_LOADS(l0a, kL0A)
ASCSIM_L0_LOADS(l0b, kL0B)
ASCSIM_FILL(asc_fill_l0a, kL0A)
ASCSIM_FILL(asc_fill_l0b, kL0B)
ASCSIM_FILL(asc_fill_l1, kL1)
ASCSIM_FIXPIPE(asc_copy_l0c2gm, kGm)
ASCSIM_FIXPIPE(asc_copy_l0c2l1, kL1)
ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad1) ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad2) ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad3)
ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad4) ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad5) ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad6)
ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad7) ASCSIM_PADDED_LOAD(asc_copy_gm2l1_pad8)
    // clang-format on

    // The vendor overloads this name: most element types take a first fractal, a number of them and two strides, and
    // void takes bursts.
    ASCSIM_WITH_SYNC(asc_copy_gm2l1, (ASCSIM_BURSTS),
                     {
                       if (dst.type != src.type || dst.type == ascsim::DType::kOpaque ||
                           dst.type == ascsim::DType::kInt16 || dst.type == ascsim::DType::kUint16) {
                         ASCSIM_COPY(kL1, kGm, bursts, length, src_gap, dst_gap);
                       } else {
                         ascsim::facade::LoadFractals(
                             dst.ASCSIM_IN(kL1), src.ASCSIM_IN(kGm),
                             {bursts, static_cast<uint8_t>(length), src_gap, 0, dst_gap, false, 0}, site);
                       }
                     })
        ASCSIM_WITH_SYNC(asc_copy_gm2l1, (ASCSIM_SIZED), ASCSIM_COPY(kL1, kGm, 1, bytes / ascsim::kBlockBytes, 0, 0))
            ASCSIM_WITH_SYNC(asc_copy_l12gm, (ASCSIM_BURSTS), ASCSIM_COPY(kGm, kL1, bursts, length, src_gap, dst_gap))

                ASCSIM_WITH_SYNC(asc_copy_gm2l1_nd2nz,
                                 (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t matrices, uint16_t rows,
                                  uint16_t columns, uint16_t src_matrix_stride, uint16_t src_row_stride,
                                  uint16_t dst_strip_stride, uint16_t dst_row_stride, uint16_t dst_matrix_stride),
                                 ascsim::facade::CopyNdToNz(dst.ASCSIM_IN(kL1), src.ASCSIM_IN(kGm),
                                                            {matrices, rows, columns, src_matrix_stride, src_row_stride,
                                                             dst_strip_stride, dst_row_stride, dst_matrix_stride},
                                                            site))

                    ASCSIM_WITH_SYNC(asc_copy_l12l0b_sparse,
                                     (ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER indices, uint16_t first,
                                      uint8_t repeats),
                                     ascsim::facade::LoadSparse(dst.ASCSIM_IN(kL0B), src.ASCSIM_IN(kL1),
                                                                indices.ASCSIM_IN(kL1).As(ascsim::DType::kUint8),
                                                                {first, repeats, 0, 0, 0, false, 0}, site))

    // Bursts count the table's own units. The forms with a size pass it on in blocks, as the vendor's do.
    inline void asc_copy_l12bt(uint64_t table, ASCSIM_POINTER src, uint16_t widens, uint16_t bursts, uint16_t length,
                               uint16_t src_gap, uint16_t dst_gap, ASCSIM_SITE) {
  const ASCSIM_POINTER dst = reinterpret_cast<float*>(table);
  src.type = widens != 0 ? ascsim::DType::kFloat16 : dst.type;
  ASCSIM_COPY(kBiasTable, kL1, bursts, length, src_gap, dst_gap);
}
ASCSIM_WITH_SYNC(asc_copy_l12bt, (uint64_t table, ASCSIM_POINTER src, uint32_t bytes),
                 asc_copy_l12bt(table, src, 0, 1, bytes / ascsim::kBlockBytes, 0, 0, site))

inline void asc_copy_l12fb(ASCSIM_BURSTS, ASCSIM_SITE) {
  dst.type = src.type = ascsim::DType::kUint64;
  ASCSIM_COPY(kFixBuffer, kL1, bursts, length, src_gap, dst_gap);
}
ASCSIM_WITH_SYNC(asc_copy_l12fb, (ASCSIM_SIZED), asc_copy_l12fb(dst, src, 1, bytes / ascsim::kBlockBytes, 0, 0, site))

// Products

#define ASCSIM_MATRICES ASCSIM_POINTER c, ASCSIM_POINTER a, ASCSIM_POINTER b, uint16_t m, uint16_t k, uint16_t n
#define ASCSIM_MMAD(name, type)                                                                                     \
  ASCSIM_WITH_SYNC(name, (ASCSIM_MATRICES, uint8_t unit_flag, bool aligns_k, bool from_bias, bool from_zero),       \
                   Multiply(site, c, a, b, type, {m, n, k, unit_flag, from_bias, from_zero}, aligns_k))             \
  ASCSIM_WITH_SYNC(name,                                                                                            \
                   (ASCSIM_MATRICES, uint8_t feature_offset, uint8_t mask_offset, uint8_t unit_flag, bool aligns_k, \
                    bool offsets_weights, bool from_bias, bool from_zero),                                          \
                   if (feature_offset != 0 || mask_offset != 0 || offsets_weights)                                  \
                       ascsim::FailUnsupported(#name " with offsets", site);                                        \
                   name(c, a, b, m, k, n, unit_flag, aligns_k, from_bias, from_zero, site))
ASCSIM_MMAD(asc_mmad, a.type)
ASCSIM_MMAD(asc_mmad_s4, ascsim::DType::kInt4)
ASCSIM_WITH_SYNC(asc_mmad_sparse, (ASCSIM_MATRICES, uint8_t unit_flag, bool from_bias, bool from_zero),
                 Multiply(site, c, a, b, a.type, {m, n, k, unit_flag, from_bias, from_zero}, false,
                          ascsim::facade::Product::kSparse))

// Registers

inline void asc_set_l13d_size(uint64_t bytes) { AscendC::SetLoadDataBoundary(bytes); }

inline void asc_set_l0c_copy_params(uint16_t matrices, uint16_t src_stride, uint16_t dst_stride) {
  AscendC::SetFixpipeNz2ndFlag(matrices, src_stride, dst_stride);
}
inline uint64_t asc_get_l0c2gm_relu() { return 0; }  // The only value that the setter takes.
inline uint64_t asc_get_l0c2gm_prequant() {
  return ascsim::ThisCore().kind == ascsim::CoreKind::kCube ? ascsim::facade::ThisCoresSystemRegisters().fixpipe_words
                                                            : 0;
}
inline uint64_t asc_get_l0c2gm_unitflag() {
  return ascsim::ThisCore().kind == ascsim::CoreKind::kCube &&
                 ascsim::facade::ThisCoresSystemRegisters().fixpipe_clears_unit_flags
             ? 1
             : 0;
}

ASCSIM_WITH_SYNC(asc_copy_l12l0c, (ASCSIM_POINTER, ASCSIM_POINTER, uint16_t, uint16_t, uint16_t, uint16_t),
                 ascsim::FailUnsupported("asc_copy_l12l0c", site))
ASCSIM_WITH_SYNC(asc_load_image_to_cbuf,
                 (ASCSIM_POINTER, uint16_t, uint16_t, uint16_t, uint16_t, uint16_t, uint8_t, uint8_t, uint16_t,
                  uint16_t),
                 ascsim::FailUnsupported("asc_load_image_to_cbuf", site))

#undef ASCSIM_MMAD
#undef ASCSIM_MATRICES
#undef ASCSIM_PADDED_LOAD
#undef ASCSIM_FIXPIPE
#undef ASCSIM_FILL
#undef ASCSIM_L0_LOADS
#undef ASCSIM_FRACTAL_LOAD
#undef ASCSIM_COPY
#undef ASCSIM_SIZED
#undef ASCSIM_BURSTS
#undef ASCSIM_IN
