// The C API's copies between GM and UB. Unlike A2's, their lengths count bytes, and they have strides and not gaps.
#pragma once

#include "pointers/a950/copy_intrinsics.h"
#include "pointers/api_in_ub.h"
#include "pointers/strided_copies.h"

// clang-format off
enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_KEEP = 4, NOTALLOC_CLEAN, NOTALLOC_DROP
};
// clang-format on
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

union asc_ndim_pad_count_config {
  uint64_t config = 0;
  struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
};

namespace ascsim::pointers {

// A mode of the L2 cache, or its number. It changes timing only, and those from 4 on take no room in L2.
template <typename Mode>
struct CacheHint {
  CacheHint(Mode mode) : CacheHint(static_cast<uint8_t>(mode)) {}
  CacheHint(uint8_t number) { facade::HintL2OfNextCopy((number & 4) != 0); }
};

inline uint16_t ShortLength(uint32_t bytes, Site site) {
  if (bytes > UINT16_MAX)
    FailBadArgument(
        "the vendor's asc_copy_gm2ub and asc_copy_ub2gm keep only the low 16 bits of the size; use their _align forms "
        "for 65536 bytes or more",
        site);
  return static_cast<uint16_t>(bytes);
}

}  // namespace ascsim::pointers

inline void asc_copy_gm2ub_align(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t bursts, uint32_t length,
                                 uint8_t left_padding, uint8_t right_padding, bool pads_with_constant,
                                 ascsim::pointers::CacheHint<asc_load_l2_cache_mode> /*hint*/, uint64_t src_stride,
                                 uint32_t dst_stride, ASCSIM_SITE) {
  copy_gm_to_ubuf_align_v2(dst, src, 0, bursts, length, left_padding, right_padding, pads_with_constant, 0, src_stride,
                           dst_stride, site);
}

inline void asc_copy_ub2gm_align(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t bursts, uint32_t length,
                                 ascsim::pointers::CacheHint<asc_store_l2_cache_mode> /*hint*/, uint64_t dst_stride,
                                 uint32_t src_stride, ASCSIM_SITE) {
  copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, length, 0, dst_stride, src_stride, site);
}

// In both directions, GM's stride comes first.
#define ASCSIM_COPIES(name, Call)                                                                                \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t bursts, uint16_t length, uint16_t gm_stride, \
                   uint16_t ub_stride, ASCSIM_SITE) {                                                            \
    dst.type = src.type = ascsim::DType::kUint8;                                                                 \
    Call(site, dst, src, {bursts, length, gm_stride, ub_stride});                                                \
  }                                                                                                              \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t bytes),                               \
                   name(dst, src, 1, ascsim::pointers::ShortLength(bytes, site), 0, 0, site))                    \
  ASCSIM_WITH_SYNC(name##_align, (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t bytes),                       \
                   Call(site, dst, src, {1, bytes, 0, 0}))
ASCSIM_COPIES(asc_copy_gm2ub, LoadBursts)
ASCSIM_COPIES(asc_copy_ub2gm, StoreBursts)
#undef ASCSIM_COPIES

inline void asc_set_gm2ub_pad(uint32_t bits, ASCSIM_SITE) { set_mov_pad_val(bits, site); }

#define ASCSIM_LOOPS(route, to)                                                                       \
  inline void asc_set_##route##_loop_size(uint64_t inner, uint64_t outer, ASCSIM_SITE) {              \
    ascsim::pointers::SetLoopCounts(site, ascsim::Space::to, inner, outer);                           \
  }                                                                                                   \
  inline void asc_set_##route##_loop1_stride(uint64_t src_stride, uint64_t dst_stride, ASCSIM_SITE) { \
    ascsim::pointers::SetLoopStrides(site, ascsim::Space::to, 0, src_stride, dst_stride);             \
  }                                                                                                   \
  inline void asc_set_##route##_loop2_stride(uint64_t src_stride, uint64_t dst_stride, ASCSIM_SITE) { \
    ascsim::pointers::SetLoopStrides(site, ascsim::Space::to, 1, src_stride, dst_stride);             \
  }
ASCSIM_LOOPS(gm2ub, kUb)
ASCSIM_LOOPS(ub2gm, kGm)
#undef ASCSIM_LOOPS

// Along up to five axes. Everything counts elements.

// The register has 20 bits for the destination's stride.
#define ASCSIM_AXIS(axis)                                                                  \
  inline void asc_set_ndim_loop##axis##_stride(uint64_t dst_stride, uint64_t src_stride) { \
    ascsim::MultiCopyAxis& strides = ascsim::pointers::MultiCopyRegisters().axes[axis];    \
    strides.dst_stride = dst_stride & 0xFFFFF;                                             \
    strides.src_stride = src_stride;                                                       \
  }
ASCSIM_AXIS(0)
ASCSIM_AXIS(1)
ASCSIM_AXIS(2)
ASCSIM_AXIS(3)
ASCSIM_AXIS(4)
#undef ASCSIM_AXIS

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& counts) {
  for (uint32_t i = 1; i < ascsim::MultiCopyInstruction::kMaxRank; ++i) {
    ascsim::MultiCopyAxis& axis = ascsim::pointers::MultiCopyRegisters().axes[i];
    axis.left_padding = static_cast<uint8_t>(counts.config >> (16 * i - 16));
    axis.right_padding = static_cast<uint8_t>(counts.config >> (16 * i - 8));
  }
}

inline void asc_set_ndim_pad_value(ASCSIM_NUMBER value) {
  ascsim::pointers::MultiCopyRegisters().pad_value = value.bits;
}

inline void asc_ndim_copy_gm2ub(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t size0, uint32_t size1, uint32_t size2,
                                uint32_t size3, uint32_t size4, uint8_t left_padding, uint8_t right_padding,
                                bool pads_with_constant, ascsim::pointers::CacheHint<asc_load_l2_cache_mode> /*hint*/,
                                ASCSIM_SITE) {
  CopyAlongAxes(site, dst, src, {size0, size1, size2, size3, size4}, {left_padding, right_padding, pads_with_constant});
}

inline void asc_ndim_copy_dci(ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kRefreshMultiCopy, site); }
