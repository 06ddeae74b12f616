// The C API's register calls that compute. Each row gives a name, and the call of AscendC::Reg that it is.
#pragma once

#include "pointers/a950/types.h"

#define ASCSIM_ANY ::AscendC::Reg::DefaultType

// V may also be vector_bool, where the call has such a form.
#define ASCSIM_UNARY(name, ...)                                         \
  template <typename V>                                                 \
  void name(V& dst, const V& x, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::__VA_ARGS__(dst, x, mask, site);                      \
  }
#define ASCSIM_ROUNDING(name, mode) ASCSIM_UNARY(name, Truncate<ASCSIM_ANY, AscendC::RoundMode::mode>)
ASCSIM_UNARY(asc_abs, Abs)
ASCSIM_UNARY(asc_neg, Neg)
ASCSIM_UNARY(asc_not, Not)
ASCSIM_UNARY(asc_relu, Relu)
ASCSIM_UNARY(asc_exp, Exp)
ASCSIM_UNARY(asc_ln, Ln)
ASCSIM_UNARY(asc_sqrt, Sqrt)
ASCSIM_UNARY(asc_reduce_max, ReduceMax)
ASCSIM_UNARY(asc_reduce_min, ReduceMin)
ASCSIM_UNARY(asc_reduce_max_datablock, ReduceMaxWithDataBlock)
ASCSIM_UNARY(asc_reduce_min_datablock, ReduceMinWithDataBlock)
ASCSIM_UNARY(asc_pair_reduce_sum, PairReduceSum)
ASCSIM_ROUNDING(asc_rint, CAST_RINT)
ASCSIM_ROUNDING(asc_round, CAST_ROUND)
ASCSIM_ROUNDING(asc_floor, CAST_FLOOR)
ASCSIM_ROUNDING(asc_ceil, CAST_CEIL)
ASCSIM_ROUNDING(asc_trunc, CAST_TRUNC)
#undef ASCSIM_ROUNDING
#undef ASCSIM_UNARY

#define ASCSIM_BINARY(name, Call)                                                   \
  template <typename V>                                                             \
  void name(V& dst, const V& x, const V& y, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Call(dst, x, y, mask, site);                                      \
  }
ASCSIM_BINARY(asc_add, Add)
ASCSIM_BINARY(asc_sub, Sub)
ASCSIM_BINARY(asc_mul, Mul)
ASCSIM_BINARY(asc_div, Div)
ASCSIM_BINARY(asc_max, Max)
ASCSIM_BINARY(asc_min, Min)
ASCSIM_BINARY(asc_and, And)
ASCSIM_BINARY(asc_or, Or)
ASCSIM_BINARY(asc_xor, Xor)
ASCSIM_BINARY(asc_abs_sub, AbsSub)
ASCSIM_BINARY(asc_prelu, Prelu)
ASCSIM_BINARY(asc_madd, MulDstAdd)
#undef ASCSIM_BINARY

#define ASCSIM_SCALAR(name, Call, Scalar)                                             \
  template <typename V>                                                               \
  void name(V& dst, const V& x, Scalar value, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Call(dst, x, value, mask, site);                                    \
  }
ASCSIM_SCALAR(asc_add_scalar, Adds, typename V::ActualT)
ASCSIM_SCALAR(asc_mul_scalar, Muls, typename V::ActualT)
ASCSIM_SCALAR(asc_max_scalar, Maxs, typename V::ActualT)
ASCSIM_SCALAR(asc_min_scalar, Mins, typename V::ActualT)
ASCSIM_SCALAR(asc_leakyrelu, LeakyRelu, typename V::ActualT)
ASCSIM_SCALAR(asc_axpy, Axpy, typename V::ActualT)
ASCSIM_SCALAR(asc_shiftleft_scalar, ShiftLefts, int16_t)
ASCSIM_SCALAR(asc_shiftright_scalar, ShiftRights, int16_t)
#undef ASCSIM_SCALAR

#define ASCSIM_SHIFT(name, Call)                                                                                     \
  template <typename T>                                                                                              \
  void name(ASCSIM_VECTOR& dst, const ASCSIM_VECTOR& x,                                                              \
            const AscendC::Reg::RegTensor<std::make_signed_t<T>>& distances, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Call(dst, x, distances, mask, site);                                                               \
  }
ASCSIM_SHIFT(asc_shiftleft, ShiftLeft)
ASCSIM_SHIFT(asc_shiftright, ShiftRight)
#undef ASCSIM_SHIFT

#define ASCSIM_COMPARISON(name, mode)                                                                             \
  template <typename V>                                                                                           \
  void name(vector_bool& dst, const V& x, const V& y, const vector_bool& mask, ASCSIM_SITE) {                     \
    AscendC::Reg::Compare<ASCSIM_ANY, AscendC::CMPMODE::mode>(dst, x, y, mask, site);                             \
  }                                                                                                               \
  template <typename V>                                                                                           \
  void name##_scalar(vector_bool& dst, const V& x, typename V::ActualT y, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Compares<ASCSIM_ANY, AscendC::CMPMODE::mode>(dst, x, y, mask, site);                            \
  }
ASCSIM_COMPARISON(asc_lt, LT)
ASCSIM_COMPARISON(asc_gt, GT)
ASCSIM_COMPARISON(asc_eq, EQ)
ASCSIM_COMPARISON(asc_le, LE)
ASCSIM_COMPARISON(asc_ge, GE)
ASCSIM_COMPARISON(asc_ne, NE)
#undef ASCSIM_COMPARISON

#define ASCSIM_WITH_CARRY(name, Call)                                                                   \
  template <typename V>                                                                                 \
  void name(vector_bool& carry, V& dst, const V& x, const V& y, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Call(carry, dst, x, y, mask, site);                                                   \
  }                                                                                                     \
  template <typename V>                                                                                 \
  void name##c(vector_bool& carry, V& dst, const V& x, const V& y, const vector_bool& carry_in,         \
               const vector_bool& mask, ASCSIM_SITE) {                                                  \
    AscendC::Reg::Call##C(carry, dst, x, y, carry_in, mask, site);                                      \
  }
ASCSIM_WITH_CARRY(asc_add, Add)
ASCSIM_WITH_CARRY(asc_sub, Sub)
#undef ASCSIM_WITH_CARRY

template <typename V>
void asc_mull(V& low, V& high, const V& x, const V& y, const vector_bool& mask, ASCSIM_SITE) {
  AscendC::Reg::Mull(low, high, x, y, mask, site);
}

// Each of these takes the even halves, and its second version the odd ones.
#define ASCSIM_FUSED(version, layout)                                                                          \
  template <typename V>                                                                                        \
  void asc_exp_sub##version(vector_float& dst, const V& x, const V& y, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::ExpSub<float, ASCSIM_ANY, AscendC::Reg::RegLayout::layout>(dst, x, y, mask, site);           \
  }                                                                                                            \
  inline void asc_muls##version(vector_half& dst, const vector_float& x, float value, const vector_bool& mask, \
                                ASCSIM_SITE) {                                                                 \
    AscendC::Reg::MulsCast<half, float, float, AscendC::Reg::RegLayout::layout>(dst, x, value, mask, site);    \
  }
ASCSIM_FUSED(, ZERO)
ASCSIM_FUSED(_v2, ONE)
#undef ASCSIM_FUSED

namespace ascsim::pointers {

// Integers of 16 bits sum to 32.
template <typename T>
using SumsOf =
    AscendC::Reg::RegTensor<std::conditional_t<std::is_same_v<T, int16_t>, int32_t,
                                               std::conditional_t<std::is_same_v<T, uint16_t>, uint32_t, T>>>;

}  // namespace ascsim::pointers

#define ASCSIM_SUM(name, Call)                                                                                \
  template <typename T>                                                                                       \
  void name(ascsim::pointers::SumsOf<T>& dst, const ASCSIM_VECTOR& x, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Call(dst, x, mask, site);                                                                   \
  }
ASCSIM_SUM(asc_reduce_sum, ReduceSum)
ASCSIM_SUM(asc_reduce_sum_datablock, ReduceSumWithDataBlock)
#undef ASCSIM_SUM

#define ASCSIM_HISTOGRAM(name, bins, type)                                                                \
  inline void name(vector_uint16_t& dst, const vector_uint8_t& x, const vector_bool& mask, ASCSIM_SITE) { \
    AscendC::Reg::Histograms<uint8_t, uint16_t, AscendC::Reg::HistogramsBinType::bins,                    \
                             AscendC::Reg::HistogramsType::type>(dst, x, mask, site);                     \
  }
ASCSIM_HISTOGRAM(asc_frequency_histogram_bin0, BIN0, FREQUENCY)
ASCSIM_HISTOGRAM(asc_frequency_histogram_bin1, BIN1, FREQUENCY)
ASCSIM_HISTOGRAM(asc_cumulative_histogram_bin0, BIN0, ACCUMULATE)
ASCSIM_HISTOGRAM(asc_cumulative_histogram_bin1, BIN1, ACCUMULATE)
#undef ASCSIM_HISTOGRAM

template <typename V>
void asc_arange(V& dst, typename V::ActualT first, ASCSIM_SITE) {
  AscendC::Reg::Arange(dst, first, site);
}

template <typename V>
void asc_arange_descend(V& dst, typename V::ActualT last, ASCSIM_SITE) {
  AscendC::Reg::Arange<ASCSIM_ANY, AscendC::Reg::IndexOrder::DECREASE_ORDER>(dst, last, site);
}

#undef ASCSIM_ANY
