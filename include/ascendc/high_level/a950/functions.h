// The element-wise calls that only the Ascend950 has, and those that take a `config` there.
#pragma once

#include "high_level/a950/configs.h"
#include "high_level/a950/runtime.h"
#include "high_level/functions.h"

namespace ascsim::facade {

// A tensor of T, or a scalar.
template <typename T, typename Given>
library::Source SourceOf(const Given& given) {
  if constexpr (std::is_same_v<Given, AscendC::LocalTensor<T>>) {
    return given;
  } else {
    static_assert(std::is_same_v<Given, T>, "the tensors and the scalars of this call have one element type");
    return {kDTypeOf<T>, BitsOf(given)};
  }
}

// For LogicalAnds and LogicalOrs, whose sources may change places.
template <int kScalarIndex, typename T, typename Other>
void MapWithScalar(library::CallId id, Site site, const library::TensorArgument& dst, uint32_t count,
                   const AscendC::LocalTensor<T>& x, const Other& y) {
  static_assert(kScalarIndex == 0 || kScalarIndex == 1, "scalarTensorIndex is 0 or 1");
  library::Source sources[] = {x, SourceOf<T>(y)};
  if (!std::is_same_v<Other, T>) sources[kScalarIndex].kind = library::Source::Kind::kFirstElement;
  library::MapSources(id, {site}, dst, count, sources[0], sources[1]);
}

template <int kScalarIndex, typename T>
void MapWithScalar(library::CallId id, Site site, const library::TensorArgument& dst, uint32_t count, const T& x,
                   const AscendC::LocalTensor<T>& y) {
  MapWithScalar<kScalarIndex>(id, site, dst, count, y, x);
}

}  // namespace ascsim::facade

#define ASCSIM_MAP_SOURCES(Name, caller, ...) \
  ascsim::library::MapSources(ascsim::library::CallId::k##Name, caller, dst, count, __VA_ARGS__)

#define ASCSIM_CONFIGURED(Name, kDefault, parameters, sized, x, y, scalar)                                  \
  ASCSIM_OPTIONAL_COUNT(                                                                                    \
      (template <typename T, bool isReuseSource = false, const Name##Config& config = kDefault> void Name), \
      (const LocalTensor<T>& dst, ASCSIM_UNWRAP parameters), sized,                                         \
      ascsim::library::Map(ascsim::library::CallId::k##Name, caller, dst, x, y, count,                      \
                           {isReuseSource, static_cast<double>(scalar), false, false, config.algo != kDefault.algo}))

#define ASCSIM_CONFIGURED_UNARY(Name, kDefault) \
  ASCSIM_CONFIGURED(Name, kDefault, (const LocalTensor<T>& src), src, src, {}, 0)

#define ASCSIM_BITWISE(Name, kDefault)                                                                         \
  template <const Name##Config& config = kDefault, typename T>                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count, \
            ASCSIM_SITE) {                                                                                     \
    ASCSIM_MAP_SOURCES(Name, {site}, src0, src1);                                                              \
  }

#define ASCSIM_LOGICAL(Name, kDefault)                                                                         \
  template <const Name##Config& config = kDefault, typename T, typename U>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, uint32_t count, \
            ASCSIM_SITE) {                                                                                     \
    ASCSIM_MAP_SOURCES(Name, {site}, src0, src1);                                                              \
  }

#define ASCSIM_LOGICAL_WITH_SCALAR(Name, kDefault)                                                                    \
  template <const Name##Config& config = kDefault, typename T, typename U, typename S>                                \
  void Name(const LocalTensor<T>& dst, const U& src0, const S& src1, uint32_t count, ASCSIM_SITE) {                   \
    ascsim::facade::MapWithScalar<config.scalarTensorIndex>(ascsim::library::CallId::k##Name, site, dst, count, src0, \
                                                            src1);                                                    \
  }

#define ASCSIM_CLASSIFY(Name, kDefault)                                                                     \
  ASCSIM_OPTIONAL_TMP((template <const Name##Config& config = kDefault, typename T, typename U> void Name), \
                      (const LocalTensor<T>& dst, const LocalTensor<U>& src), (uint32_t count),             \
                      ASCSIM_MAP_SOURCES(Name, caller, src))

namespace AscendC {

ASCSIM_CONFIGURED_UNARY(Sin, defaultSinConfig)
ASCSIM_CONFIGURED_UNARY(Cos, defaultCosConfig)
ASCSIM_CONFIGURED_UNARY(Atan, defaultAtanConfig)
ASCSIM_CONFIGURED_UNARY(Tanh, DEFAULT_TANH_CONFIG)
ASCSIM_CONFIGURED_UNARY(Erf, defaultErfConfig)
ASCSIM_CONFIGURED(Fmod, DEFAULT_FMOD_CONFIG, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0, src0, src1,
                  config.iterationNum)
ASCSIM_CONFIGURED(Power, defaultPowerConfig, (const LocalTensor<T>& base, const LocalTensor<T>& exponent), base, base,
                  exponent, 0)
ASCSIM_CONFIGURED(Power, defaultPowerConfig, (const LocalTensor<T>& base, const T& exponent), base, base, {}, exponent)
ASCSIM_CONFIGURED(Power, defaultPowerConfig, (const T& base, const LocalTensor<T>& exponent), exponent, {}, exponent,
                  base)

ASCSIM_BITWISE(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG)
ASCSIM_BITWISE(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG)
ASCSIM_BITWISE(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG)
ASCSIM_LOGICAL(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG)
ASCSIM_LOGICAL(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG)
ASCSIM_LOGICAL(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG)
ASCSIM_LOGICAL_WITH_SCALAR(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG)
ASCSIM_LOGICAL_WITH_SCALAR(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG)
ASCSIM_CLASSIFY(IsNan, DEFAULT_IS_NAN_CONFIG)
ASCSIM_CLASSIFY(IsInf, DEFAULT_IS_INF_CONFIG)

template <typename T, typename U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  ASCSIM_MAP_SOURCES(IsFinite, {site}, src);
}

template <const BitwiseNotConfig& config = DEFAULT_BITWISE_NOT_CONFIG, typename T>
void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  ASCSIM_MAP_SOURCES(BitwiseNot, {site}, src);
}

template <const LogicalNotConfig& config = DEFAULT_LOGICAL_NOT_CONFIG, typename T, typename U>
void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, ASCSIM_SITE) {
  ASCSIM_MAP_SOURCES(LogicalNot, {site}, src);
}

template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, typename T, typename U, typename S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& least, const S& most, uint32_t count,
           ASCSIM_SITE) {
  ASCSIM_MAP_SOURCES(Clamp, {site}, src, ascsim::facade::SourceOf<T>(least), ascsim::facade::SourceOf<T>(most));
}

template <typename T, typename U, typename S, typename V>
void Where(const LocalTensor<T>& dst, const U& yes, const S& no, const LocalTensor<V>& condition, uint32_t count,
           ASCSIM_SITE) {
  static_assert(std::is_same_v<V, bool>, "the condition is a tensor of bool");
  ASCSIM_MAP_SOURCES(Where, {site}, ascsim::facade::SourceOf<T>(yes), ascsim::facade::SourceOf<T>(no), condition);
}

ASCSIM_OPTIONAL_COUNT((template <typename T, bool isReuseSource = false> void Hypot),
                      (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0,
                      ASCSIM_MAP_SOURCES(Hypot, caller, src0, src1))

ASCSIM_OPTIONAL_TMP((template <const RintConfig& config = DEFAULT_RINT_CONFIG, typename T> void Rint),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),
                    ASCSIM_MAP_SOURCES(Rint, caller, src))

ASCSIM_OPTIONAL_TMP((template <const FmaConfig& config = DEFAULT_FMA_CONFIG, typename T> void Fma),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                     const LocalTensor<T>& src2),
                    (uint32_t count), ASCSIM_MAP_SOURCES(Fma, caller, src0, src1, src2))

ASCSIM_OPTIONAL_TMP((template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, typename T> void SinCos),
                    (const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src),
                    (uint32_t count), ascsim::library::SinCos(caller, sines, cosines, src, count))

}  // namespace AscendC

#undef ASCSIM_CLASSIFY
#undef ASCSIM_LOGICAL_WITH_SCALAR
#undef ASCSIM_LOGICAL
#undef ASCSIM_BITWISE
#undef ASCSIM_CONFIGURED_UNARY
#undef ASCSIM_CONFIGURED
#undef ASCSIM_MAP_SOURCES
