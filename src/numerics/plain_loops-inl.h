// Loops over plain C++ on one lane. The compiler vectorises a step, as its length is fixed and its arrays are its own.
//
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_PLAIN_LOOPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_PLAIN_LOOPS_INL_H
#undef ASCSIM_NUMERICS_PLAIN_LOOPS_INL_H
#else
#define ASCSIM_NUMERICS_PLAIN_LOOPS_INL_H
#endif

#include <hwy/highway.h>

#include "numerics/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

template <class From, class To>
inline constexpr size_t kPlainStep = HWY_MAX(16, 64 / HWY_MAX(sizeof(From), sizeof(To)));

// dst[i] = Op::Apply(x[i], y[i]). An operation of one operand ignores the second, or takes its options from it.
template <class From, class To, class Op>
void PlainLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  constexpr size_t kStep = kPlainStep<From, To>;
  From second[kStep];
  for (From& lane : second) lane = static_cast<From>(scalar);
  for (size_t at = 0; at < count; at += kStep) {
    From first[kStep];
    To results[kStep];
    __builtin_memcpy(first, x + at * sizeof(From), sizeof(first));
    if (y != nullptr) __builtin_memcpy(second, y + at * sizeof(From), sizeof(second));
    for (size_t i = 0; i < kStep; ++i) results[i] = static_cast<To>(Op::Apply(first[i], second[i]));
    __builtin_memcpy(dst + at * sizeof(To), results, sizeof(results));
  }
}

template <class From, class To, class Op>
inline constexpr Kernel kPlainKernel{PlainLoop<From, To, Op>, kPlainStep<From, To>};

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
