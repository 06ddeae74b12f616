// The Ascend950's scalar unit: atomics, and arithmetic on half and bfloat16_t.
#pragma once

#include "a950/operands.h"
#include "ascsim/kernel/simt_math.h"

namespace ascsim {

// Two numbers of one type give that type. Float is wide enough for each result to be rounded as if only once. With any
// other operand, they are floats.
#define ASCSIM_SHORT_FLOAT_OPERATOR(symbol, op)                                                                   \
  template <int kExponentBits>                                                                                    \
  constexpr ShortFloat<kExponentBits> operator symbol(ShortFloat<kExponentBits> x, ShortFloat<kExponentBits> y) { \
    using T = ShortFloat<kExponentBits>;                                                                          \
    if (__builtin_is_constant_evaluated() || !simt::math::IsInThread()) return T(float{x} symbol float{y});       \
    return T::FromBits(simt::math::Apply(simt::math::ShortOp::op, kDTypeOf<T>, x.bits(), y.bits(), 0));           \
  }
ASCSIM_SHORT_FLOAT_OPERATOR(+, kAdd)
ASCSIM_SHORT_FLOAT_OPERATOR(-, kSub)
ASCSIM_SHORT_FLOAT_OPERATOR(*, kMul)
ASCSIM_SHORT_FLOAT_OPERATOR(/, kDiv)
#undef ASCSIM_SHORT_FLOAT_OPERATOR

}  // namespace ascsim

namespace AscendC {

// Each returns what the element held.
#define ASCSIM_SCALAR_ATOMIC(Name, op)                                                                         \
  template <typename T>                                                                                        \
  T Name(T* address, T value, ASCSIM_SITE) {                                                                   \
    return ascsim::FromBits<T>(ascsim::facade::UpdateAtomically(site, address, ascsim::kDTypeOf<T>,            \
                                                                ascsim::AtomicOp::op, ascsim::BitsOf(value))); \
  }
ASCSIM_SCALAR_ATOMIC(AtomicAdd, kAdd)
ASCSIM_SCALAR_ATOMIC(AtomicMax, kMax)
ASCSIM_SCALAR_ATOMIC(AtomicMin, kMin)
ASCSIM_SCALAR_ATOMIC(AtomicExch, kNone)
#undef ASCSIM_SCALAR_ATOMIC

template <typename T>
T AtomicCas(T* address, T expected, T value, ASCSIM_SITE) {
  const uint64_t bits = ascsim::BitsOf(expected);
  return ascsim::FromBits<T>(ascsim::facade::UpdateAtomically(site, address, ascsim::kDTypeOf<T>,
                                                              ascsim::AtomicOp::kNone, ascsim::BitsOf(value), &bits));
}

// So that x / divisor is (x + the upper half of x * magic) >> shift.
template <typename T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor, ASCSIM_SITE) {
  static_assert(std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>, "it takes uint32_t or uint64_t");
  if (divisor == 0) ascsim::FailBadArgument("GetUintDivMagicAndShift: the divisor is 0", site);
  __extension__ using Wide = unsigned __int128;
  for (shift = 0; Wide{1} << shift < divisor;) ++shift;
  magic = static_cast<T>((((Wide{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1);
}

template <int cycles = 1>
void Nop() {}

}  // namespace AscendC

constexpr int32_t get_repeat_ceiling(int32_t count, int32_t lanes) { return (count + lanes - 1) / lanes; }
