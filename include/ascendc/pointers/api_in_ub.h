// The C API's calls on UB that every chip has in the same form.
#pragma once

#include "pointers/api_scalar.h"

#define ASCSIM_COPY_OF_BLOCKS(name, intrinsic)                                                                 \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t bursts, uint16_t length, uint16_t src_gap, \
                   uint16_t dst_gap, ASCSIM_SITE) {                                                            \
    intrinsic(dst, src, 0, bursts, length, src_gap, dst_gap, site);                                            \
  }                                                                                                            \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t bytes),                             \
                   intrinsic(dst, src, 0, 1, bytes / ascsim::kBlockBytes, 0, 0, site))
ASCSIM_COPY_OF_BLOCKS(asc_copy_ub2ub, copy_ubuf_to_ubuf)

inline void asc_set_copy_pad_val(ASCSIM_NUMBER value, ASCSIM_SITE) { set_mov_pad_val(value.bits, site); }

ASCSIM_WITH_SYNC(asc_transpose, (ASCSIM_POINTER dst, ASCSIM_POINTER src), vtranspose(dst, src, site))
ASCSIM_WITH_SYNC(asc_transto5hd_b8,
                 (ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride, uint16_t src_stride,
                  bool dst_upper_half, bool src_upper_half),
                 scatter_vnchwconv_b8(dst, src, repeats, dst_stride, src_stride, dst_upper_half, src_upper_half, site))
ASCSIM_WITH_SYNC(asc_transto5hd_b16,
                 (ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride, uint16_t src_stride),
                 scatter_vnchwconv_b16(dst, src, repeats, dst_stride, src_stride, site))
ASCSIM_WITH_SYNC(asc_transto5hd_b32,
                 (ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride, uint16_t src_stride),
                 scatter_vnchwconv_b32(dst, src, repeats, dst_stride, src_stride, site))
ASCSIM_WITH_SYNC(asc_bitsort, (ASCSIM_POINTER dst, ASCSIM_POINTER scores, ASCSIM_POINTER indices, int32_t repeats),
                 vbitsort(dst, scores, indices, repeats, site))

template <typename T>
void asc_mrgsort4(T* dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1, uint16_t length2,
                  uint16_t length3, bool stops_at_empty_list, uint8_t valid_lists, ASCSIM_SITE) {
  vmrgsort4(dst, lists, repeats, length0, length1, length2, length3, stops_at_empty_list, valid_lists, site);
}

template <typename T>
void asc_mrgsort4_sync(T* dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1, uint16_t length2,
                       uint16_t length3, bool stops_at_empty_list, uint8_t valid_lists, ASCSIM_SITE) {
  vmrgsort4(dst, lists, repeats, length0, length1, length2, length3, stops_at_empty_list, valid_lists, site);
  pipe_barrier(PIPE_ALL, site);
}

template <typename T>
void asc_set_va_reg(ub_addr8_t which, T* const* pointers) {
  uint64_t addresses[8];
  for (int i = 0; i < 8; ++i) addresses[i] = reinterpret_cast<uintptr_t>(pointers[i]);
  set_va_reg_sb(which, addresses);
}
