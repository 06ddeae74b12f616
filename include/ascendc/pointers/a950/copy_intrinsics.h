// The intrinsics for the Ascend950's copies between GM and UB. Lengths and strides count bytes.
#pragma once

#include "pointers/intrinsics.h"
#include "pointers/strided_copies.h"

inline void copy_gm_to_ubuf_align_v2(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint8_t /*sid*/, uint16_t bursts,
                                     uint32_t length, uint8_t left_padding, uint8_t right_padding,
                                     bool pads_with_constant, uint8_t /*cache_mode*/, uint64_t src_stride,
                                     uint32_t dst_stride, ASCSIM_SITE) {
  LoadBursts(site, dst, src, {bursts, length, src_stride, dst_stride},
             {left_padding, right_padding, pads_with_constant});
}

inline void copy_ubuf_to_gm_align_v2(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint8_t /*sid*/, uint16_t bursts,
                                     uint32_t length, uint8_t /*cache_mode*/, uint64_t dst_stride, uint32_t src_stride,
                                     ASCSIM_SITE) {
  StoreBursts(site, dst, src, {bursts, length, dst_stride, src_stride});
}
