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

namespace hn = hwy::HWY_NAMESPACE;

template <class From, class To>
inline constexpr size_t kPlainStep = HWY_MAX(16, 64 / HWY_MAX(sizeof(From), sizeof(To)));

// In whole vectors. After memcpy's narrower stores, each load of a vector would have to wait.
template <class T, size_t kCount>
HWY_INLINE void LoadStep(T (&lanes)[kCount], const uint8_t* from) {
  constexpr size_t kBytes = sizeof(lanes);
  const hn::CappedTag<uint8_t, kBytes> d;
#pragma GCC unroll 8
  for (size_t at = 0; at < kBytes; at += hn::MaxLanes(d))
    hn::StoreU(hn::LoadU(d, from + at), d, reinterpret_cast<uint8_t*>(lanes) + at);
}

// Compilers store at most 32 bytes at a time, so a wider load would have to wait too.
template <class T, size_t kCount>
HWY_INLINE void StoreStep(const T (&lanes)[kCount], uint8_t* to) {
  constexpr size_t kBytes = sizeof(lanes);
  constexpr size_t kPiece = HWY_MIN(kBytes, 32);
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += kPiece)
    __builtin_memcpy(to + at, reinterpret_cast<const uint8_t*>(lanes) + at, kPiece);
}

// dst[i] = Op::Apply(x[i], y[i]). An operation of one operand ignores the second, or takes its options from it.
template <class From, class To, class Op>
void PlainLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  constexpr size_t kStep = kPlainStep<From, To>;
  From second[kStep];
  for (From& lane : second) lane = static_cast<From>(scalar);
  for (size_t at = 0; at < count; at += kStep) {
    From first[kStep];
    To results[kStep];
    LoadStep(first, x + at * sizeof(From));
    if (y != nullptr) LoadStep(second, y + at * sizeof(From));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
    for (size_t i = 0; i < kStep; ++i) results[i] = static_cast<To>(Op::Apply(first[i], second[i]));
    StoreStep(results, dst + at * sizeof(To));
  }
}

template <class From, class To, class Op>
inline constexpr Kernel kPlainKernel{PlainLoop<From, To, Op>, kPlainStep<From, To>};

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
