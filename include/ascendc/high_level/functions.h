// Mathematical functions and activations, element by element.
#pragma once

#include "high_level/call.h"

namespace ascsim::library {

// What some functions take besides tensors.
struct MapOptions {
  bool reuses_source = false;
  double scalar = 0;  // Holds any half, float or int32_t exactly. For Power it stands in for a missing tensor.
  bool high_precision = false;
  bool high_performance = false;
  bool other_algorithm = false;  // The one that is not the default of its `config`.
};

// dst[i] = function(x[i], y[i]) for the first `count` elements.
void Map(CallId function, const Caller& caller, const TensorArgument& dst, const TensorArgument& x,
         const TensorArgument& y, uint32_t count, const MapOptions& options);

// `first` and `step` are the bits of elements.
void Arange(const Caller& caller, const TensorArgument& dst, uint64_t first, uint64_t step, int32_t count);

}  // namespace ascsim::library

#define ASCSIM_MAP(id, x, y, ...) \
  ascsim::library::Map(ascsim::library::CallId::id, caller, dst, x, y, count, {__VA_ARGS__})

#define ASCSIM_UNARY_FUNCTION(Name)                                                    \
  ASCSIM_OPTIONAL_COUNT((template <typename T, bool isReuseSource = false> void Name), \
                        (const LocalTensor<T>& dst, const LocalTensor<T>& src), src,   \
                        ASCSIM_MAP(k##Name, src, {}, isReuseSource))

#define ASCSIM_BINARY_FUNCTION(Name, id)                                                                           \
  ASCSIM_OPTIONAL_COUNT((template <typename T, bool isReuseSource = false> void Name),                             \
                        (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0, \
                        ASCSIM_MAP(id, src0, src1, isReuseSource))

#define ASCSIM_CLAMP(Name)                                                                               \
  ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false> void Name),                     \
                      (const LocalTensor<T>& dst, const LocalTensor<T>& src), (T limit, uint32_t count), \
                      ASCSIM_MAP(k##Name, src, {}, isReuseSource, static_cast<double>(limit)))

#define ASCSIM_GELU(Name)                                                                                          \
  ASCSIM_OPTIONAL_TMP((template <typename T, bool highPrecision = false, bool highPerformance = false> void Name), \
                      (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),                    \
                      ASCSIM_MAP(k##Name, src, {}, false, 0, highPrecision, highPerformance))

namespace AscendC {

ASCSIM_UNARY_FUNCTION(Floor)
ASCSIM_UNARY_FUNCTION(Ceil)
ASCSIM_UNARY_FUNCTION(Trunc)
ASCSIM_UNARY_FUNCTION(Round)
ASCSIM_UNARY_FUNCTION(Frac)
ASCSIM_UNARY_FUNCTION(Sign)
ASCSIM_UNARY_FUNCTION(Tan)
ASCSIM_UNARY_FUNCTION(Asin)
ASCSIM_UNARY_FUNCTION(Acos)
ASCSIM_UNARY_FUNCTION(Sinh)
ASCSIM_UNARY_FUNCTION(Cosh)
ASCSIM_UNARY_FUNCTION(Asinh)
ASCSIM_UNARY_FUNCTION(Acosh)
ASCSIM_UNARY_FUNCTION(Atanh)
ASCSIM_UNARY_FUNCTION(Log)
ASCSIM_UNARY_FUNCTION(Log2)
ASCSIM_UNARY_FUNCTION(Log10)
ASCSIM_UNARY_FUNCTION(Erfc)
ASCSIM_UNARY_FUNCTION(Lgamma)
ASCSIM_UNARY_FUNCTION(Digamma)
ASCSIM_UNARY_FUNCTION(Sigmoid)

ASCSIM_BINARY_FUNCTION(Xor, kXor)
ASCSIM_BINARY_FUNCTION(GeGLU, kGeGlu)
ASCSIM_BINARY_FUNCTION(ReGlu, kReGlu)

ASCSIM_CLAMP(ClampMax)
ASCSIM_CLAMP(ClampMin)

ASCSIM_GELU(Gelu)
ASCSIM_GELU(FasterGelu)
ASCSIM_GELU(FasterGeluV2)

// The Ascend950 has these with a `config`.
#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH != 3510
ASCSIM_UNARY_FUNCTION(Sin)
ASCSIM_UNARY_FUNCTION(Cos)
ASCSIM_UNARY_FUNCTION(Atan)
ASCSIM_UNARY_FUNCTION(Tanh)
ASCSIM_UNARY_FUNCTION(Erf)
ASCSIM_BINARY_FUNCTION(Fmod, kFmod)
ASCSIM_BINARY_FUNCTION(Power, kPower)

ASCSIM_OPTIONAL_COUNT((template <typename T, bool isReuseSource = false> void Power),
                      (const LocalTensor<T>& dst, const LocalTensor<T>& base, const T& exponent), base,
                      ASCSIM_MAP(kPower, base, {}, isReuseSource, static_cast<double>(exponent)))

ASCSIM_OPTIONAL_COUNT((template <typename T, bool isReuseSource = false> void Power),
                      (const LocalTensor<T>& dst, const T& base, const LocalTensor<T>& exponent), exponent,
                      ASCSIM_MAP(kPower, {}, exponent, isReuseSource, static_cast<double>(base)))
#endif

ASCSIM_OPTIONAL_TMP((template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false> void Exp),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),
                    ASCSIM_MAP(kExp, src, {}, isReuseSource, taylorExpandLevel))

ASCSIM_WITH_TMP((template <typename T, typename U, bool isReuseSource = false> void Axpy),
                (const LocalTensor<T>& dst, const LocalTensor<U>& src, U factor), (uint32_t count),
                ASCSIM_MAP(kAxpy, src, dst, false, static_cast<double>(factor)))

ASCSIM_OPTIONAL_COUNT((template <typename T, bool isReuseSource = false> void SwiGLU),
                      (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta),
                      src0, ASCSIM_MAP(kSwiGlu, src0, src1, false, beta))

template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  ascsim::library::Map(ascsim::library::CallId::kSilu, {site}, dst, src, {}, count, {false, 1});
}

template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, T beta, ASCSIM_SITE) {
  ascsim::library::Map(ascsim::library::CallId::kSwish, {site}, dst, src, {}, count,
                       {false, static_cast<double>(beta)});
}

template <typename T>
void Arange(const LocalTensor<T>& dst, T first, T step, int32_t count, ASCSIM_SITE) {
  ascsim::library::Arange({site}, dst, ascsim::BitsOf(first), ascsim::BitsOf(step), count);
}

template <typename T>
void ArithProgression(const LocalTensor<T>& dst, T first, T step, int32_t count, ASCSIM_SITE) {
  Arange(dst, first, step, count, site);
}

}  // namespace AscendC

#undef ASCSIM_GELU
#undef ASCSIM_CLAMP
#undef ASCSIM_BINARY_FUNCTION
#undef ASCSIM_UNARY_FUNCTION
#undef ASCSIM_MAP
