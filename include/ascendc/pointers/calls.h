// What the raw intrinsics and the C API share. Their parameters erase the element type, so that one plain function
// stands for all of the vendor's overloads, and the instruction checks the types when it runs.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/language.h"

// In the order of ascsim::ExtremeLayout.
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace ascsim::pointers {

struct Pointer {
  constexpr Pointer(std::nullptr_t = nullptr) {}
  template <typename T>
  Pointer(T* pointer) : address(reinterpret_cast<uintptr_t>(pointer)), type(kDTypeOf<T>) {}

  // The operand in the memory that the call expects.
  Operand In(Space space) const;

  uintptr_t address = 0;
  DType type = DType::kOpaque;
};

struct Number {
  template <typename T, std::enable_if_t<kDTypeOf<T> != DType::kOpaque, int> = 0>
  Number(T value) : bits(BitsOf(value)), type(kDTypeOf<T>) {}

  // As C++ would convert it for a parameter of that type.
  uint64_t As(DType other) const;

  uint64_t bits;
  DType type;
};

struct VectorOp {
  Opcode opcode;
  uint8_t mode = 0;
  DType from = DType::kOpaque;  // Where the name gives the types.
  DType to = DType::kOpaque;
};

// The mode of an Adds that subtracts.
inline constexpr uint8_t kNegatedScalar = 1;

template <typename Mode>
constexpr VectorOp WithMode(Opcode opcode, Mode mode) {
  return {opcode, static_cast<uint8_t>(mode)};
}

// The strides are those of the destination and of each source. The mask comes from its register.
struct Steps {
  uint32_t repeats;
  uint16_t block[3];
  uint16_t repeat[3];
};

// The first `elements`, without gaps. As on the device, this leaves that number in the mask register.
struct Count {
  uint32_t elements;
};

void Vector(Site site, VectorOp op, const Steps& steps, Pointer dst, Pointer src0, Pointer src1 = {},
            Number scalar = 0);
void Vector(Site site, VectorOp op, Count count, Pointer dst, Pointer src0, Pointer src1 = {}, Number scalar = 0);

void MergeLists(Site site, Pointer dst, const Pointer (&lists)[4], const uint16_t (&lengths)[4], uint8_t repeats,
                bool stops_at_empty_list, uint8_t valid_lists);
void SetAddressRegister(ub_addr8_t which, const uint64_t* addresses);
void TransposeBlocks(Site site, DType type, ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                     uint16_t src_stride, bool dst_upper_half = false, bool src_upper_half = false);
void MoveCompareMask(Site site, Pointer memory, bool into_register);
int64_t ReadRegister(ResultRegister which, Site site);
uint64_t PackedArgumentsAddress(Site site);

// Lengths and gaps count blocks, or a table's own units.
void CopyBlocks(Site site, Space to, Pointer dst, Space from, Pointer src, uint16_t bursts, uint16_t length,
                uint16_t src_gap, uint16_t dst_gap);

// Between GM and UB. Lengths, and gaps in GM, count bytes.
void CopyBytes(Site site, Space to, Pointer dst, Pointer src, uint32_t element_bytes, uint16_t bursts, uint32_t length,
               uint8_t left_padding, uint8_t right_padding, uint32_t src_gap, uint32_t dst_gap);

inline Pointer UbAt(uint64_t address) {
  return reinterpret_cast<void*>(static_cast<uintptr_t>(static_cast<uint32_t>(address)));
}

}  // namespace ascsim::pointers

// The parameter lists that most vector calls come in. `last` is what runs after the instruction.

#define ASCSIM_POINTER ::ascsim::pointers::Pointer
#define ASCSIM_NUMBER ::ascsim::pointers::Number
#define ASCSIM_OP(...) (::ascsim::pointers::VectorOp{::ascsim::Opcode::__VA_ARGS__})
#define ASCSIM_OP_WITH(opcode, mode) (::ascsim::pointers::WithMode(::ascsim::Opcode::opcode, mode))
#define ASCSIM_STEPS(...) \
  ::ascsim::pointers::Steps { __VA_ARGS__ }

#define ASCSIM_STEPPED_UNARY(name, op)                                                                              \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, uint8_t repeats, uint16_t dst_block, uint16_t src_block, \
                   uint16_t dst_repeat, uint16_t src_repeat, ASCSIM_SITE) {                                         \
    Vector(site, op, ASCSIM_STEPS(repeats, {dst_block, src_block}, {dst_repeat, src_repeat}), dst, src);            \
  }

#define ASCSIM_STEPPED_SCALAR(name, op, last)                                                                         \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_NUMBER scalar, uint8_t repeats, uint16_t dst_block, \
                   uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat, ASCSIM_SITE) {                       \
    Vector(site, op, ASCSIM_STEPS(repeats, {dst_block, src_block}, {dst_repeat, src_repeat}), dst, src, {}, scalar);  \
    last;                                                                                                             \
  }

#define ASCSIM_BINARY_STRIDES                                                                                          \
  uint8_t repeats, uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat, \
      uint8_t src1_repeat
#define ASCSIM_BINARY_STEPS \
  ASCSIM_STEPS(repeats, {dst_block, src0_block, src1_block}, {dst_repeat, src0_repeat, src1_repeat})

#define ASCSIM_STEPPED_BINARY(name, op, last)                                                                          \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src0, ASCSIM_POINTER src1, ASCSIM_BINARY_STRIDES, ASCSIM_SITE) { \
    Vector(site, op, ASCSIM_BINARY_STEPS, dst, src0, src1);                                                            \
    last;                                                                                                              \
  }

#define ASCSIM_STEPPED_INTO_REGISTER(name, op, last)                                               \
  inline void name(ASCSIM_POINTER src0, ASCSIM_POINTER src1, ASCSIM_BINARY_STRIDES, ASCSIM_SITE) { \
    Vector(site, op, ASCSIM_BINARY_STEPS, {}, src0, src1);                                         \
    last;                                                                                          \
  }

#define ASCSIM_REDUCE_STRIDES uint8_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat
#define ASCSIM_REDUCE_STEPS ASCSIM_STEPS(repeats, {1, src_block}, {dst_repeat, src_repeat})

#define ASCSIM_STEPPED_REDUCTION(name, op)                                                       \
  inline void name(ASCSIM_POINTER dst, ASCSIM_POINTER src, ASCSIM_REDUCE_STRIDES, ASCSIM_SITE) { \
    Vector(site, op, ASCSIM_REDUCE_STEPS, dst, src);                                             \
  }

// Calls X(the intrinsic, the C API's name, the operation) for each conversion.
// clang-format off
#define ASCSIM_CONVERSION(X, raw, api, from, to, mode) \
  X(vconv_##raw, asc_##api, ASCSIM_OP(kCast, static_cast<uint8_t>(::ascsim::Rounding::mode), ::ascsim::DType::from, ::ascsim::DType::to))
#define ASCSIM_ROUNDED_CONVERSIONS(X, raw, api, from, to) \
  ASCSIM_CONVERSION(X, raw##r, api##_rn, from, to, kNearestEven) \
  ASCSIM_CONVERSION(X, raw##a, api##_rna, from, to, kNearestAway) \
  ASCSIM_CONVERSION(X, raw##f, api##_rd, from, to, kFloor) \
  ASCSIM_CONVERSION(X, raw##c, api##_ru, from, to, kCeil) \
  ASCSIM_CONVERSION(X, raw##z, api##_rz, from, to, kTrunc)
#define ASCSIM_ALL_CONVERSIONS(X, raw, api, from, to) \
  ASCSIM_CONVERSION(X, raw, api, from, to, kNone) ASCSIM_ROUNDED_CONVERSIONS(X, raw, api, from, to)
#define ASCSIM_FOR_EACH_CONVERSION(X) \
  ASCSIM_CONVERSION(X, s42f16, int42half, kInt4, kFloat16, kNone) \
  ASCSIM_CONVERSION(X, s82f16, int82half, kInt8, kFloat16, kNone) \
  ASCSIM_CONVERSION(X, u82f16, uint82half, kUint8, kFloat16, kNone) \
  ASCSIM_CONVERSION(X, s162f32, int162float, kInt16, kFloat32, kNone) \
  ASCSIM_CONVERSION(X, s322s16, int322int16, kInt32, kInt16, kNone) \
  ASCSIM_CONVERSION(X, s322s64, int322int64, kInt32, kInt64, kNone) \
  ASCSIM_CONVERSION(X, s642s32, int642int32, kInt64, kInt32, kNone) \
  ASCSIM_CONVERSION(X, f162f32, half2float, kFloat16, kFloat32, kNone) \
  ASCSIM_CONVERSION(X, bf162f32, bfloat162float, kBfloat16, kFloat32, kNone) \
  ASCSIM_CONVERSION(X, f322f16o, float2half_ro, kFloat32, kFloat16, kOdd) \
  ASCSIM_ALL_CONVERSIONS(X, s162f16, int162half, kInt16, kFloat16) \
  ASCSIM_ALL_CONVERSIONS(X, s322f32, int322float, kInt32, kFloat32) \
  ASCSIM_ALL_CONVERSIONS(X, f162s4, half2int4, kFloat16, kInt4) \
  ASCSIM_ALL_CONVERSIONS(X, f162s8, half2int8, kFloat16, kInt8) \
  ASCSIM_ALL_CONVERSIONS(X, f162u8, half2uint8, kFloat16, kUint8) \
  ASCSIM_ALL_CONVERSIONS(X, f322f16, float2half, kFloat32, kFloat16) \
  ASCSIM_ROUNDED_CONVERSIONS(X, s642f32, int642float, kInt64, kFloat32) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f162s16, half2int16, kFloat16, kInt16) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f162s32, half2int32, kFloat16, kInt32) \
  ASCSIM_ROUNDED_CONVERSIONS(X, bf162s32, bfloat162int32, kBfloat16, kInt32) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f322bf16, float2bfloat16, kFloat32, kBfloat16) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f322f32, float2float, kFloat32, kFloat32) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f322s16, float2int16, kFloat32, kInt16) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f322s32, float2int32, kFloat32, kInt32) \
  ASCSIM_ROUNDED_CONVERSIONS(X, f322s64, float2int64, kFloat32, kInt64)

// The same for the other calls with one source,
#define ASCSIM_FOR_EACH_UNARY(X) \
  X(vabs, asc_abs, ASCSIM_OP(kAbs)) X(vrelu, asc_relu, ASCSIM_OP(kRelu)) X(vnot, asc_not, ASCSIM_OP(kNot)) \
  X(vexp, asc_exp, ASCSIM_OP(kExp)) X(vln, asc_log, ASCSIM_OP(kLn)) X(vsqrt, asc_sqrt, ASCSIM_OP(kSqrt)) \
  X(vrsqrt, asc_rsqrt, ASCSIM_OP(kRsqrt)) X(vrec, asc_rcp, ASCSIM_OP(kReciprocal)) X(vcopy, asc_copy, ASCSIM_OP(kCopy)) \
  X(vconv_deq, asc_deq_int322half, ASCSIM_OP(kCast, 0, ::ascsim::DType::kInt32, ::ascsim::DType::kFloat16)) \
  X(vconv_deqs162b8l, asc_deq_int162b8_l, ASCSIM_OP(kCastDequant)) \
  X(vconv_deqs162b8h, asc_deq_int162b8_h, ASCSIM_OP(kCastDequant, ::ascsim::kIntoUpperHalves)) \
  X(vconv_vdeqs162b8l, asc_vdeq_int162b8_l, ASCSIM_OP(kCastDequant, ::ascsim::kScalePerLane)) \
  X(vconv_vdeqs162b8h, asc_vdeq_int162b8_h, ASCSIM_OP(kCastDequant, ::ascsim::kScalePerLane | ::ascsim::kIntoUpperHalves))

// with a source and a scalar,
#define ASCSIM_FOR_EACH_SCALAR(X) \
  X(vadds, asc_add_scalar, ASCSIM_OP(kAdds)) X(vmuls, asc_mul_scalar, ASCSIM_OP(kMuls)) \
  X(vmaxs, asc_max_scalar, ASCSIM_OP(kMaxs)) X(vmins, asc_min_scalar, ASCSIM_OP(kMins)) \
  X(vlrelu, asc_leakyrelu, ASCSIM_OP(kLeakyRelu)) X(vaxpy, asc_axpy, ASCSIM_OP(kAxpy)) \
  X(vshl, asc_shiftleft, ASCSIM_OP(kShiftLeft)) X(vshr, asc_shiftright, ASCSIM_OP(kShiftRight))

// with two sources,
#define ASCSIM_FOR_EACH_BINARY(X) \
  X(vadd, asc_add, ASCSIM_OP(kAdd)) X(vsub, asc_sub, ASCSIM_OP(kSub)) X(vmul, asc_mul, ASCSIM_OP(kMul)) \
  X(vdiv, asc_div, ASCSIM_OP(kDiv)) X(vmax, asc_max, ASCSIM_OP(kMax)) X(vmin, asc_min, ASCSIM_OP(kMin)) \
  X(vand, asc_and, ASCSIM_OP(kAnd)) X(vor, asc_or, ASCSIM_OP(kOr)) X(vsel, asc_select, ASCSIM_OP(kSelect)) \
  X(vaddrelu, asc_add_relu, ASCSIM_OP(kAddRelu)) X(vsubrelu, asc_sub_relu, ASCSIM_OP(kSubRelu)) \
  X(vmla, asc_fma, ASCSIM_OP(kMulAddDst)) X(vmadd, asc_mul_add, ASCSIM_OP(kFusedMulAdd)) \
  X(vmaddrelu, asc_mul_add_relu, ASCSIM_OP(kMulAddRelu)) \
  X(vmulconv_f162s8, asc_mul_cast_half2int8, ASCSIM_OP(kMulCast)) X(vmulconv_f162u8, asc_mul_cast_half2uint8, ASCSIM_OP(kMulCast))

// and for the reductions that have no mode.
#define ASCSIM_FOR_EACH_REDUCTION(X) \
  X(vcpadd, asc_pair_reduce_sum, ASCSIM_OP(kPairReduceSum)) X(vcgadd, asc_datablock_reduce_sum, ASCSIM_OP(kBlockReduceSum)) \
  X(vcgmax, asc_datablock_reduce_max, ASCSIM_OP(kBlockReduceMax)) X(vcgmin, asc_datablock_reduce_min, ASCSIM_OP(kBlockReduceMin)) \
  X(vcadd, asc_repeat_reduce_sum, ASCSIM_OP(kWholeReduceSum))

// Calls X(the name's ending, the comparison).
#define ASCSIM_FOR_EACH_COMPARISON(X) \
  X(lt, ::ascsim::Comparison::kLess) X(gt, ::ascsim::Comparison::kGreater) X(eq, ::ascsim::Comparison::kEqual) \
  X(le, ::ascsim::Comparison::kLessEqual) X(ge, ::ascsim::Comparison::kGreaterEqual) X(ne, ::ascsim::Comparison::kNotEqual)
// clang-format on
