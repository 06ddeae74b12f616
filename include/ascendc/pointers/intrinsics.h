// The common intrinsics of the vendor's compiler for the vector unit, copies, events and registers.
#pragma once

#include "ascsim/kernel/queues.h"
#include "basic/scalar.h"
#include "pointers/calls.h"

// Events and barriers

inline void set_flag(pipe_t from, pipe_t to, int32_t id, ASCSIM_SITE) {
  ascsim::SetEvent({static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)}, id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id, ASCSIM_SITE) {
  ascsim::WaitEvent({static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)}, id, site);
}
inline void pipe_barrier(pipe_t pipe, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kPipeBarrier, site, 0, 0, static_cast<ascsim::Pipe>(pipe));
}
inline void dsb(mem_dsb_t memory, ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kDataBarrier, site, memory); }

// Bits 4 and 5 hold the mode, and bits 8 to 11 the flag.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kCrossCoreSet, site, config >> 8 & 15, config >> 4 & 3,
                       static_cast<ascsim::Pipe>(pipe));
}
inline void wait_flag_dev(int64_t flag, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kCrossCoreWait, site, flag);
}

#define __builtin_cce_dcci dcci
inline void dcci(ASCSIM_POINTER address, uint64_t lines, uint64_t memory = CACHELINE_ALL, ASCSIM_SITE) {
  ascsim::facade::FlushCache(address.In(ascsim::Space::kGm), lines == ENTIRE_DATA_CACHE, memory == CACHELINE_UB, site);
}

// Registers

inline int64_t get_block_idx() { return ascsim::ThisCore().block; }
inline int64_t get_block_num() { return ascsim::ThisCore().blocks; }
inline int64_t get_subblockid() { return ascsim::ThisCore().sub_block; }
inline int64_t get_subblockdim() { return ascsim::ThisCore().sub_blocks; }

// An offset as an address. A vector core gets one that its scalar code can use too.
inline uint64_t get_imm(uint64_t offset) {
  ascsim::ExposeBuffer(0);
  return ascsim::ThisCore().kind == ascsim::CoreKind::kVector ? ascsim::LocalAddress(ascsim::Space::kUb, offset)
                                                              : offset;
}
inline uint64_t get_para_base(ASCSIM_SITE) { return ascsim::pointers::PackedArgumentsAddress(site); }

inline int64_t get_ctrl() { return static_cast<int64_t>(ascsim::ControlRegister()); }
inline void set_ctrl(uint64_t value, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetControl, site, value, ~uint64_t{0});
}
inline uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t{1} << (index & 63); }
inline uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t{1} << (index & 63)); }

inline void set_mask_count(ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kSetMaskMode, site, 1); }
inline void set_mask_norm(ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kSetMaskMode, site, 0); }
inline void set_vector_mask(uint64_t high, uint64_t low, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetMask, site, low, high);
}
inline void set_mov_pad_val(uint64_t bits, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetPadValue, site, bits);
}

// A whole number is the register's bits, and any other is a half.
inline void set_deqscale(ASCSIM_NUMBER scale, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetDeqScale, site,
                       IsFloat(scale.type) ? scale.As(ascsim::DType::kFloat16) : scale.bits);
}

#define ASCSIM_SETTER(name, opcode, value)                                                    \
  inline void name(ASCSIM_SITE) {                                                             \
    ascsim::IssueControl(ascsim::Opcode::opcode, site, static_cast<uint64_t>(ascsim::value)); \
  }
ASCSIM_SETTER(set_atomic_none, kSetAtomicOp, AtomicOp::kNone)
ASCSIM_SETTER(set_atomic_add, kSetAtomicOp, AtomicOp::kAdd)
ASCSIM_SETTER(set_atomic_max, kSetAtomicOp, AtomicOp::kMax)
ASCSIM_SETTER(set_atomic_min, kSetAtomicOp, AtomicOp::kMin)
ASCSIM_SETTER(set_atomic_s8, kSetAtomicType, DType::kInt8)
ASCSIM_SETTER(set_atomic_s16, kSetAtomicType, DType::kInt16)
ASCSIM_SETTER(set_atomic_s32, kSetAtomicType, DType::kInt32)
ASCSIM_SETTER(set_atomic_f16, kSetAtomicType, DType::kFloat16)
ASCSIM_SETTER(set_atomic_bf16, kSetAtomicType, DType::kBfloat16)
ASCSIM_SETTER(set_atomic_f32, kSetAtomicType, DType::kFloat32)
#undef ASCSIM_SETTER

inline void set_cmpmask(ASCSIM_POINTER src, ASCSIM_SITE) { MoveCompareMask(site, src, true); }
inline void get_cmpmask(ASCSIM_POINTER dst, ASCSIM_SITE) { MoveCompareMask(site, dst, false); }
inline int64_t get_acc_val(ASCSIM_SITE) { return ascsim::pointers::ReadRegister(ascsim::ResultRegister::kSum, site); }
inline int64_t get_max_min_cnt(ASCSIM_SITE) {
  return ascsim::pointers::ReadRegister(ascsim::ResultRegister::kExtreme, site);
}
inline int64_t get_rsvd_cnt(ASCSIM_SITE) {
  return ascsim::pointers::ReadRegister(ascsim::ResultRegister::kSelected, site);
}
inline int64_t get_vms4_sr(ASCSIM_SITE) {
  return ascsim::pointers::ReadRegister(ascsim::ResultRegister::kMerged, site);
}
inline void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses) {
  ascsim::pointers::SetAddressRegister(which, addresses);
}

// Copies

#define ASCSIM_BLOCK_COPY(name, to, from)                                                                     \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint8_t /*sid*/, uint16_t bursts, uint16_t length, \
                   uint16_t src_gap, uint16_t dst_gap, ASCSIM_SITE) {                                         \
    CopyBlocks(site, ascsim::Space::to, dst, ascsim::Space::from, src, bursts, length, src_gap, dst_gap);     \
  }
ASCSIM_BLOCK_COPY(copy_gm_to_ubuf, kUb, kGm)
ASCSIM_BLOCK_COPY(copy_ubuf_to_gm, kGm, kUb)
ASCSIM_BLOCK_COPY(copy_ubuf_to_ubuf, kUb, kUb)
#undef ASCSIM_BLOCK_COPY

#define ASCSIM_BYTE_COPY(name, to, element_bytes)                                                                     \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint8_t /*sid*/, uint16_t bursts, uint32_t length,         \
                   uint8_t left_padding, uint8_t right_padding, uint32_t src_gap, uint32_t dst_gap, ASCSIM_SITE) {    \
    CopyBytes(site, ascsim::Space::to, dst, src, element_bytes, bursts, length, left_padding, right_padding, src_gap, \
              dst_gap);                                                                                               \
  }
ASCSIM_BYTE_COPY(copy_gm_to_ubuf_align_b8, kUb, 1)
ASCSIM_BYTE_COPY(copy_gm_to_ubuf_align_b16, kUb, 2)
ASCSIM_BYTE_COPY(copy_gm_to_ubuf_align_b32, kUb, 4)
ASCSIM_BYTE_COPY(copy_ubuf_to_gm_align_b8, kGm, 1)
ASCSIM_BYTE_COPY(copy_ubuf_to_gm_align_b16, kGm, 2)
ASCSIM_BYTE_COPY(copy_ubuf_to_gm_align_b32, kGm, 4)
#undef ASCSIM_BYTE_COPY

// The vector unit

#define ASCSIM_UNARY(name, api_name, op) ASCSIM_STEPPED_UNARY(name, op)
#define ASCSIM_SCALAR(name, api_name, op) ASCSIM_STEPPED_SCALAR(name, op, )
#define ASCSIM_BINARY(name, api_name, op) ASCSIM_STEPPED_BINARY(name, op, )
#define ASCSIM_REDUCTION(name, api_name, op) ASCSIM_STEPPED_REDUCTION(name, op)
#define ASCSIM_COMPARISON(ending, mode)                                                   \
  ASCSIM_STEPPED_INTO_REGISTER(vcmp_##ending, ASCSIM_OP_WITH(kCompareToRegister, mode), ) \
  ASCSIM_STEPPED_BINARY(vcmpv_##ending, ASCSIM_OP_WITH(kCompare, mode), )                 \
  ASCSIM_STEPPED_SCALAR(vcmpvs_##ending, ASCSIM_OP_WITH(kCompareScalar, mode), )
#define ASCSIM_RELU_CONVERSION(name, opcode)                                                            \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src0, ASCSIM_POINTER src1, ASCSIM_BINARY_STRIDES, \
                   bool upper_halves, ASCSIM_SITE) {                                                    \
    if (upper_halves) ascsim::FailUnsupported(#name " into the upper halves of blocks", site);          \
    Vector(site, ASCSIM_OP(opcode), ASCSIM_BINARY_STEPS, dst, src0, src1);                              \
  }
// clang-format off
ASCSIM_FOR_EACH_CONVERSION(ASCSIM_UNARY)
ASCSIM_FOR_EACH_UNARY(ASCSIM_UNARY)
ASCSIM_FOR_EACH_SCALAR(ASCSIM_SCALAR)
ASCSIM_FOR_EACH_BINARY(ASCSIM_BINARY)
ASCSIM_FOR_EACH_REDUCTION(ASCSIM_REDUCTION)
ASCSIM_FOR_EACH_COMPARISON(ASCSIM_COMPARISON)
ASCSIM_RELU_CONVERSION(vaddreluconv_f162s8, kAddReluCast)
ASCSIM_RELU_CONVERSION(vaddreluconv_f322f16, kAddReluCast)
ASCSIM_RELU_CONVERSION(vaddreluconv_s162s8, kAddReluCast)
ASCSIM_RELU_CONVERSION(vsubreluconv_f162s8, kSubReluCast)
ASCSIM_RELU_CONVERSION(vsubreluconv_f322f16, kSubReluCast)
ASCSIM_RELU_CONVERSION(vsubreluconv_s162s8, kSubReluCast)
// clang-format on
#undef ASCSIM_RELU_CONVERSION
#undef ASCSIM_COMPARISON
#undef ASCSIM_REDUCTION
#undef ASCSIM_BINARY
#undef ASCSIM_SCALAR
#undef ASCSIM_UNARY

inline void vshr(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_NUMBER distance, uint8_t repeats, uint16_t dst_block,
                 uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat, bool rounds, ASCSIM_SITE) {
  Vector(site, rounds && IsSignedInteger(dst.type) ? ASCSIM_OP(kShiftRightRounded) : ASCSIM_OP(kShiftRight),
         ASCSIM_STEPS(repeats, {dst_block, src_block}, {dst_repeat, src_repeat}), dst, src, {}, distance);
}

inline void vector_dup(ASCSIM_POINTER dst, ASCSIM_NUMBER value, uint8_t repeats, uint16_t dst_block,
                       uint16_t /*src_block*/, uint16_t dst_repeat, uint16_t /*src_repeat*/, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kDuplicate), ASCSIM_STEPS(repeats, {dst_block}, {dst_repeat}), dst, {}, {}, value);
}

// In mode 1, `src1` has the bits and the compare register the scalar. In mode 2 that register has the bits' address.
inline void vsel(ASCSIM_POINTER dst, ASCSIM_POINTER src0, ASCSIM_POINTER src1, ASCSIM_BINARY_STRIDES, uint8_t mode,
                 ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kSelect, mode), ASCSIM_BINARY_STEPS, dst, src0, src1);
}

// `accumulates` adds all repeats up, into the register that get_acc_val reads.
inline void vcadd(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_REDUCE_STRIDES, bool accumulates, ASCSIM_SITE) {
  Vector(site, accumulates ? ASCSIM_OP(kReduceSum) : ASCSIM_OP(kWholeReduceSum), ASCSIM_REDUCE_STEPS, dst, src);
}
inline void vcmax(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_REDUCE_STRIDES, Order_t order, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP_WITH(kWholeReduceMax, order), ASCSIM_REDUCE_STEPS, dst, src);
}
inline void vcmin(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_REDUCE_STRIDES, Order_t order, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP_WITH(kWholeReduceMin, order), ASCSIM_REDUCE_STEPS, dst, src);
}

inline void vbrcb(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint16_t dst_block, uint16_t dst_repeat, uint8_t repeats,
                  ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kBrcb), ASCSIM_STEPS(repeats, {dst_block, 1}, {dst_repeat, 8}), dst, src);
}
// The base need not lie on a block.
inline void vgather(ASCSIM_POINTER dst, ASCSIM_POINTER offsets, uint64_t base, uint16_t dst_repeat, uint8_t repeats,
                    ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kGather), ASCSIM_STEPS(repeats, {1, 1, 1}, {dst_repeat, 8, 8}), dst,
         ascsim::pointers::UbAt(base - base % ascsim::kBlockBytes), offsets, base % ascsim::kBlockBytes);
}
inline void vgatherb(ASCSIM_POINTER dst, ASCSIM_POINTER offsets, uint64_t base, uint16_t dst_repeat, uint8_t dst_block,
                     uint8_t repeats, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kGatherBlocks), ASCSIM_STEPS(repeats, {dst_block, 1, 1}, {dst_repeat, 8, 8}), dst,
         ascsim::pointers::UbAt(base), offsets);
}
inline void vreducev2(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_POINTER bits, uint16_t repeats, uint8_t src_block,
                      uint8_t pattern, uint16_t src_repeat, uint8_t bits_repeat, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kGatherMask, pattern), ASCSIM_STEPS(repeats, {1, src_block, 1}, {8, src_repeat, bits_repeat}),
         dst, src, bits);
}
inline void vtranspose(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kTranspose), ASCSIM_STEPS(1, {1, 1}, {8, 8}), dst, src);
}

inline void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride, bool dst_upper_half, bool src_upper_half, ASCSIM_SITE) {
  ascsim::pointers::TransposeBlocks(site, ascsim::DType::kUint8, dst, src, repeats, dst_stride, src_stride,
                                    dst_upper_half, src_upper_half);
}
inline void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                                  uint16_t src_stride, ASCSIM_SITE) {
  ascsim::pointers::TransposeBlocks(site, ascsim::DType::kUint16, dst, src, repeats, dst_stride, src_stride);
}
inline void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                                  uint16_t src_stride, ASCSIM_SITE) {
  ascsim::pointers::TransposeBlocks(site, ascsim::DType::kUint32, dst, src, repeats, dst_stride, src_stride);
}

inline void vbitsort(ASCSIM_POINTER dst, ASCSIM_POINTER scores, ASCSIM_POINTER indices, uint8_t repeats, ASCSIM_SITE) {
  Vector(site, ASCSIM_OP(kSort32), ASCSIM_STEPS(repeats, {1, 1, 1}, {8, 8, 8}), dst, scores, indices);
}

template <typename T>
void vmrgsort4(T* dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1, uint16_t length2,
               uint16_t length3, bool stops_at_empty_list, uint8_t valid_lists, ASCSIM_SITE) {
  ascsim::pointers::MergeLists(site, dst, {lists[0], lists[1], lists[2], lists[3]},
                               {length0, length1, length2, length3}, repeats, stops_at_empty_list, valid_lists);
}
