// The intrinsics for the copies and loads of the Ascend950's cube core. pointers/cube_intrinsics.h includes this.
#pragma once

#include "pointers/cube_intrinsics.h"
#include "pointers/strided_copies.h"

// The step after the quantisation of a copy from L0C. Its other modes are for other chips.
enum class QuantMode_post : uint8_t { NoConv };

namespace ascsim::pointers {

// Strides count bytes in GM. The register gives the rest.
inline void CopyToNz(Site site, Pointer dst, Pointer src, uint64_t src_stride, uint16_t rows, uint32_t columns,
                     uint64_t src_matrix_stride, bool packs_rows, bool from_columns) {
  const uint64_t config = facade::ThisCubesRegisters().nz_config;
  const auto field = [&](int index) { return static_cast<uint32_t>(config >> 16 * index & 0xFFFF); };
  const auto size = static_cast<uint32_t>(ByteSize(src.type, 1));
  if (src_stride % size != 0 || src_matrix_stride % size != 0)
    FailUnsupported("a stride in GM that splits an element", site);
  facade::CopyNdToNz(dst.In(Space::kL1), src.In(Space::kGm),
                     {field(0), rows, columns, src_matrix_stride / size, src_stride / size, field(2), field(1),
                      field(3) * kBlockBytes / size, packs_rows, from_columns},
                     site);
}

// `has_more` is whether the call asks for any step after the plain ReLU.
inline void CopyFromL0C(Site site, const Operand& dst, Pointer src, facade::AccumulatorCopy copy, uint64_t mode,
                        uint8_t relu, bool row_major, bool column_major, bool has_more) {
  if (relu > 1 || has_more) FailUnsupported("a copy from L0C with any step but quantisation and the plain ReLU", site);
  if (dst.type == DType::kOpaque) FailUnsupported("a copy from L0C to 4-bit integers", site);
  if (row_major && column_major) FailBadArgument("a copy from L0C takes only one of nz2nd_en and nz2dn_en", site);
  copy.layout = row_major      ? AscendC::CO2Layout::ROW_MAJOR
                : column_major ? AscendC::CO2Layout::COLUMN_MAJOR
                               : AscendC::CO2Layout::NZ;
  copy.mode = QuantModeOf(site, mode, VQS322BF16_PRE);
  copy.relu = relu != 0;
  facade::CopyAccumulatorsByRegisters(dst, src.In(Space::kL0C), copy, site);
}

// The kernel has divided an address in L0A or L0B by 16.
inline void LoadScales(Site site, Space beside, uint64_t dst, Pointer src, const facade::ScaleLoad& load) {
  facade::LoadScales(OperandAt(static_cast<uint32_t>(dst * 16), src.type, beside), src.In(Space::kL1), load, site);
}

}  // namespace ascsim::pointers

namespace ascsim::facade::builtin {

#define ASCSIM_ENDS pointers::Pointer dst, pointers::Pointer src
#define ASCSIM_BURSTS uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap

// Registers

inline void set_mte2_nz_para(uint64_t config) { ThisCubesRegisters().nz_config = config; }
inline void set_mte2_src_para(uint64_t stride) {
  ThisCubesRegisters().gm_fractal_stride = static_cast<int32_t>(stride);
}
inline void set_pad_val_outtol1(uint64_t bits) { ThisCubesRegisters().copy_pad_value = static_cast<uint32_t>(bits); }
inline void set_l3d_rpt_b(uint64_t config) { ThisCubesRegisters().strided_repeats[1] = StridedRepeatOf(config); }
inline void set_channel_para(uint64_t config) { ThisCubesRegisters().src_row_step = config >> 48; }
inline void set_loop3_para(uint64_t config) {
  AscendC::SetFixpipeNz2ndFlag(config & 0xFFFF, config >> 16 & 0xFFFF, config >> 32);
}

// Copies

inline void copy_gm_to_cbuf_align_v2(ASCSIM_ENDS, uint8_t /*sid*/, uint32_t bursts, uint32_t bytes,
                                     uint8_t left_padding, uint8_t right_padding, bool pads_with_constant,
                                     uint8_t /*hint*/, uint64_t src_stride, uint32_t dst_stride, ASCSIM_SITE) {
  pointers::LoadBurstsToL1(site, dst, src, {bursts, bytes, src_stride, dst_stride},
                           {left_padding, right_padding, pads_with_constant});
}

#define ASCSIM_TO_NZ(name, from_columns)                                                                        \
  inline void name(ASCSIM_ENDS, uint8_t /*sid*/, uint64_t src_stride, uint8_t /*hint*/, uint16_t rows,          \
                   uint32_t columns, uint64_t src_matrix_stride, bool packs_rows, ASCSIM_SITE) {                \
    pointers::CopyToNz(site, dst, src, src_stride, rows, columns, src_matrix_stride, packs_rows, from_columns); \
  }
ASCSIM_TO_NZ(copy_gm_to_cbuf_multi_nd2nz, false)
ASCSIM_TO_NZ(copy_gm_to_cbuf_multi_dn2nz, true)
#undef ASCSIM_TO_NZ

inline void copy_ubuf_to_cbuf(ASCSIM_ENDS, uint8_t /*sid*/, ASCSIM_BURSTS, ASCSIM_SITE) {
  pointers::CopyBlocks(site, Space::kL1, dst, Space::kUb, src, bursts, length, src_gap, dst_gap);
}
inline void copy_cbuf_to_ubuf(ASCSIM_ENDS, bool vector_core, ASCSIM_BURSTS, ASCSIM_SITE) {
  CopyToVectorCore(dst.In(Space::kUb), src.In(Space::kL1), {bursts, length, src_gap, dst_gap}, vector_core, site);
}
inline void copy_cbuf_to_bt(uint64_t table, pointers::Pointer src, uint16_t widens, ASCSIM_BURSTS, ASCSIM_SITE) {
  const pointers::Pointer dst = reinterpret_cast<float*>(table);
  if (src.type != DType::kBfloat16) src.type = widens != 0 ? DType::kFloat16 : dst.type;
  pointers::CopyBlocks(site, Space::kBiasTable, dst, Space::kL1, src, bursts, length, src_gap, dst_gap);
}
inline void copy_cbuf_to_fbuf(ASCSIM_ENDS, ASCSIM_BURSTS, ASCSIM_SITE) {
  dst.type = src.type = DType::kUint64;
  CopyUnitsToTable(dst.In(Space::kFixBuffer), src.In(Space::kL1), {bursts, length, src_gap, dst_gap},
                   kFixBufferUnit / 2, site);
}

// Loads

inline void load_gm_to_cbuf_2dv2(ASCSIM_ENDS, uint32_t first_m, uint32_t first_k, uint16_t dst_stride, uint16_t m_step,
                                 uint16_t k_step, uint8_t sid, uint8_t unpacking, uint8_t /*hint*/, ASCSIM_SITE) {
  const int32_t src_stride = ThisCubesRegisters().gm_fractal_stride;
  if (unpacking != 0) FailUnsupported("a load to L1 with decompression", site);
  if (src_stride == 0 && (k_step > 1 || first_k > 0))
    FailUnsupported("a 2-D load to L1 along k, before set_mte2_src_para has given its stride,", site);
  if (src.type == DType::kOpaque) dst.type = src.type = DType::kUint8;
  LoadGrid(dst.In(Space::kL1), src.In(Space::kGm),
           {first_m, first_k, m_step, k_step, src_stride, dst_stride, false, sid}, site);
}

#define ASCSIM_L0_LOADS(name, to)                                                                                \
  inline void name(ASCSIM_ENDS, uint16_t first_m, uint16_t first_k, uint8_t m_step, uint8_t k_step,              \
                   int16_t src_stride, uint16_t dst_stride, bool transposes, ASCSIM_SITE) {                      \
    LoadGrid(dst.In(Space::to), src.In(Space::kL1),                                                              \
             {first_m, first_k, m_step, k_step, src_stride, dst_stride, transposes, 0}, site);                   \
  }                                                                                                              \
  inline void name##_s4(ASCSIM_ENDS, uint16_t first_m, uint16_t first_k, uint8_t m_step, uint8_t k_step,         \
                        int16_t src_stride, uint16_t dst_stride, bool transposes, ASCSIM_SITE) {                 \
    if (BitWidth(src.type) != 4) dst.type = src.type = DType::kInt4;                                             \
    name(dst, src, first_m, first_k, m_step, k_step, src_stride, dst_stride, transposes, site);                  \
  }                                                                                                              \
  inline void name##_mx(uint64_t dst, pointers::Pointer src, uint16_t first_x, uint16_t first_y, uint8_t x_step, \
                        uint8_t y_step, uint16_t src_stride, uint16_t dst_stride, ASCSIM_SITE) {                 \
    pointers::LoadScales(site, Space::to, dst, src, {first_x, first_y, x_step, y_step, src_stride, dst_stride}); \
  }
ASCSIM_L0_LOADS(load_cbuf_to_ca, kL0A)
ASCSIM_L0_LOADS(load_cbuf_to_cb, kL0B)
#undef ASCSIM_L0_LOADS

inline void load_cbuf_to_cb_transpose(ASCSIM_ENDS, uint16_t first, uint8_t repeats, uint16_t src_stride,
                                      uint16_t dst_gap, bool backwards, uint16_t dst_fractal_gap,
                                      uint16_t src_fractal_gap, ASCSIM_SITE) {
  LoadSteppedSquares(
      dst.In(Space::kL0B), src.In(Space::kL1),
      {first, repeats, backwards ? -src_stride : src_stride, dst_gap + 1, dst_fractal_gap + 1, src_fractal_gap + 1},
      site);
}

// Products

inline void mad_mx(pointers::Pointer c, pointers::Pointer a, pointers::Pointer b, uint16_t m, uint16_t k, uint16_t n,
                   uint8_t unit_flag, bool disables_gemv, bool from_bias, bool from_zero, ASCSIM_SITE) {
  Multiply(site, c, a, b, a.type, {m, n, k, unit_flag, from_bias, from_zero}, disables_gemv, Product::kScaled);
}

#undef ASCSIM_BURSTS
#undef ASCSIM_ENDS

}  // namespace ascsim::facade::builtin
