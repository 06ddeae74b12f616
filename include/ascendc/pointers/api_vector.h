// The C API's calls for A2's vector core.
#pragma once

#include "basic/compound.h"
#include "pointers/api_in_ub.h"

// Copies

ASCSIM_COPY_OF_BLOCKS(asc_copy_gm2ub, copy_gm_to_ubuf)
ASCSIM_COPY_OF_BLOCKS(asc_copy_ub2gm, copy_ubuf_to_gm)

#define ASCSIM_BYTE_COPY(name, to)                                                                                   \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t bursts, uint32_t length, uint8_t left_padding,   \
                   uint8_t right_padding, uint32_t src_gap, uint32_t dst_gap, ASCSIM_SITE) {                         \
    CopyBytes(site, ascsim::Space::to, dst, src, ByteSize(dst.type, 1), bursts, length, left_padding, right_padding, \
              src_gap, dst_gap);                                                                                     \
  }                                                                                                                  \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t bytes),                                   \
                   name(dst, src, 1, bytes, 0, 0, 0, 0, site))
ASCSIM_BYTE_COPY(asc_copy_gm2ub_align, kUb)
ASCSIM_BYTE_COPY(asc_copy_ub2gm_align, kGm)
#undef ASCSIM_BYTE_COPY

// Arithmetic, comparisons and reductions

#define ASCSIM_COUNT \
  ::ascsim::pointers::Count { count }
#define ASCSIM_THEN_SYNC pipe_barrier(PIPE_ALL, site)
#define ASCSIM_COUNTED_UNARY(name, op)                                             \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint32_t count), \
                   Vector(site, op, ASCSIM_COUNT, dst, src))
#define ASCSIM_UNARY(intrinsic, name, op) ASCSIM_STEPPED_UNARY(name, op) ASCSIM_COUNTED_UNARY(name, op)
#define ASCSIM_REDUCTION(intrinsic, name, op) ASCSIM_STEPPED_REDUCTION(name, op) ASCSIM_COUNTED_UNARY(name, op)
#define ASCSIM_SCALAR(intrinsic, name, op)                                                               \
  ASCSIM_STEPPED_SCALAR(name, op, )                                                                      \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_NUMBER scalar, uint32_t count), \
                   Vector(site, op, ASCSIM_COUNT, dst, src, {}, scalar))
#define ASCSIM_BINARY(intrinsic, name, op)                                                               \
  ASCSIM_STEPPED_BINARY(name, op, )                                                                      \
  ASCSIM_WITH_SYNC(name, (ASCSIM_POINTER dst, ASCSIM_POINTER src0, ASCSIM_POINTER src1, uint32_t count), \
                   Vector(site, op, ASCSIM_COUNT, dst, src0, src1))
#define ASCSIM_COMPARISONS(name, scalar_name, mode, last)                            \
  ASCSIM_STEPPED_INTO_REGISTER(name, ASCSIM_OP_WITH(kCompareToRegister, mode), last) \
  ASCSIM_STEPPED_BINARY(name, ASCSIM_OP_WITH(kCompare, mode), last)                  \
  ASCSIM_STEPPED_SCALAR(scalar_name, ASCSIM_OP_WITH(kCompareScalar, mode), last)
#define ASCSIM_COMPARISON(ending, mode)                           \
  ASCSIM_COMPARISONS(asc_##ending, asc_##ending##_scalar, mode, ) \
  ASCSIM_COMPARISONS(asc_##ending##_sync, asc_##ending##_scalar_sync, mode, ASCSIM_THEN_SYNC)
#define ASCSIM_EXTREMES(ending, order)                                                  \
  ASCSIM_REDUCTION(, asc_repeat_reduce_max_##ending, ASCSIM_OP(kWholeReduceMax, order)) \
  ASCSIM_REDUCTION(, asc_repeat_reduce_min_##ending, ASCSIM_OP(kWholeReduceMin, order))
// clang-format off
ASCSIM_FOR_EACH_CONVERSION(ASCSIM_UNARY)
ASCSIM_FOR_EACH_UNARY(ASCSIM_UNARY)
ASCSIM_FOR_EACH_SCALAR(ASCSIM_SCALAR)
ASCSIM_SCALAR(, asc_shiftright_round, ASCSIM_OP(kShiftRightRounded))
ASCSIM_SCALAR(, asc_sub_scalar, ASCSIM_OP(kAdds, ::ascsim::pointers::kNegatedScalar))
ASCSIM_FOR_EACH_BINARY(ASCSIM_BINARY)
ASCSIM_FOR_EACH_COMPARISON(ASCSIM_COMPARISON)
ASCSIM_FOR_EACH_REDUCTION(ASCSIM_REDUCTION)
ASCSIM_EXTREMES(value_index, VALUE_INDEX)
ASCSIM_EXTREMES(index_value, INDEX_VALUE)
ASCSIM_EXTREMES(only_value, ONLY_VALUE)
ASCSIM_EXTREMES(only_index, ONLY_INDEX)
// clang-format on

// Moving lanes

inline void asc_duplicate(ASCSIM_POINTER dst, ASCSIM_NUMBER value, uint8_t repeats, uint16_t dst_block,
                          uint16_t dst_repeat, ASCSIM_SITE) {
  vector_dup(dst, value, repeats, dst_block, 1, dst_repeat, 0, site);
}
ASCSIM_WITH_SYNC(asc_duplicate, (ASCSIM_POINTER dst, ASCSIM_NUMBER value, uint32_t count),
                 Vector(site, ASCSIM_OP(kDuplicate), ASCSIM_COUNT, dst, {}, {}, value))

inline void asc_gather(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER offsets, uint16_t dst_repeat,
                       uint8_t repeats, ASCSIM_SITE) {
  vgather(dst, offsets, src.address, dst_repeat, repeats, site);
}
ASCSIM_WITH_SYNC(asc_gather, (ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER offsets, uint32_t count),
                 Vector(site, ASCSIM_OP(kGather), ASCSIM_COUNT, dst, src, offsets))

inline void asc_reduce(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER bits, uint16_t repeats, uint8_t src_block,
                       uint8_t pattern, uint16_t src_repeat, uint8_t bits_repeat, ASCSIM_SITE) {
  vreducev2(dst, src, bits, repeats, src_block, pattern, src_repeat, bits_repeat, site);
}
ASCSIM_WITH_SYNC(asc_reduce, (ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER bits, uint32_t count),
                 Vector(site, ASCSIM_OP(kGatherMask), ASCSIM_COUNT, dst, src, bits))

ASCSIM_WITH_SYNC(asc_gather_datablock,
                 (ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER offsets, uint16_t dst_repeat,
                  uint8_t dst_block, uint8_t repeats),
                 vgatherb(dst, offsets, src.address, dst_repeat, dst_block, repeats, site))
ASCSIM_WITH_SYNC(asc_brcb,
                 (ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t dst_block, uint16_t dst_repeat, uint8_t repeats),
                 vbrcb(dst, src, dst_block, dst_repeat, repeats, site))
// The documents do not say what its strides do.
ASCSIM_NOT_MODELLED(void, asc_squeeze, ASCSIM_POINTER, ASCSIM_POINTER, ASCSIM_POINTER, uint8_t, uint8_t, uint8_t,
                    uint8_t, uint8_t, uint8_t, uint8_t, ASCSIM_SITE)

#undef ASCSIM_EXTREMES
#undef ASCSIM_COMPARISON
#undef ASCSIM_COMPARISONS
#undef ASCSIM_BINARY
#undef ASCSIM_SCALAR
#undef ASCSIM_REDUCTION
#undef ASCSIM_UNARY
#undef ASCSIM_COUNTED_UNARY
#undef ASCSIM_THEN_SYNC
#undef ASCSIM_COUNT

// Registers

inline void asc_set_mask_count(ASCSIM_SITE) { set_mask_count(site); }
inline void asc_set_mask_norm(ASCSIM_SITE) { set_mask_norm(site); }
inline void asc_set_vector_mask(uint64_t high, uint64_t low, ASCSIM_SITE) { set_vector_mask(high, low, site); }
inline void asc_set_cmp_mask(ASCSIM_POINTER src, ASCSIM_SITE) { set_cmpmask(src, site); }
inline void asc_get_cmp_mask(ASCSIM_POINTER dst, ASCSIM_SITE) { get_cmpmask(dst, site); }
inline int64_t asc_get_acc_val(ASCSIM_SITE) { return get_acc_val(site); }
inline int64_t asc_get_rsvd_count(ASCSIM_SITE) { return get_rsvd_cnt(site); }

template <typename T>
void asc_get_reduce_max_cnt(T& value, uint32_t& index, ASCSIM_SITE) {
  const auto both = static_cast<uint64_t>(get_max_min_cnt(site));
  value = ascsim::FromBits<T>(both);
  index = static_cast<uint32_t>(both >> 32);
}

template <typename T>
void asc_get_reduce_min_cnt(T& value, uint32_t& index, ASCSIM_SITE) {
  asc_get_reduce_max_cnt(value, index, site);
}

inline void asc_get_vms4_sr(uint16_t taken[4], ASCSIM_SITE) {
  const int64_t counts = get_vms4_sr(site);
  __builtin_memcpy(taken, &counts, sizeof(counts));
}

inline void asc_set_deq_scale(half scale, ASCSIM_SITE) { set_deqscale(scale, site); }
inline void asc_set_deq_scale(float scale, int16_t offset, bool is_signed, ASCSIM_SITE) {
  AscendC::SetDeqScale(scale, offset, is_signed, site);
}

// Scalar code writes `words`, so the vector pipe needs an event before it reads them.
inline void asc_set_deq_scale(uint64_t* words, const float* scales, const int16_t* offsets, const bool* signs,
                              ASCSIM_SITE) {
  const ascsim::Operand table = ASCSIM_POINTER(words).In(ascsim::Space::kUb);
  for (uint32_t i = 0; i < ASC_VDEQ_SIZE; ++i) {
    ascsim::facade::StoreScalar(table, i, ascsim::facade::DequantWord(scales[i], offsets[i], signs[i]), site);
  }
  set_deqscale(static_cast<uint32_t>(table.address) / ascsim::kBlockBytes, site);
}
