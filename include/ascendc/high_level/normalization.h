// The normalisation family. Statistics have one element for each row.
#pragma once

#include "high_level/call.h"
#include "high_level/options.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM = {};
inline constexpr NormalizeConfig NLCFG_NOBETA = {ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool in_place) : isInplace(in_place) {}
  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection = 0;  // Only the Ascend950 reads it.
};

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool corrected) : isCorrection(corrected) {}
  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};
#define ASCSIM_FINALIZE_OPTIONS bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG
#define ASCSIM_IS_CORRECTED config.isCorrection
#else
#define ASCSIM_FINALIZE_OPTIONS bool isReuseSource = false
#define ASCSIM_IS_CORRECTED false
#endif

}  // namespace AscendC

namespace ascsim::library {

struct Moments {
  TensorArgument mean;
  TensorArgument variance;
};

// dst = normalised src * gamma + beta. A missing gamma or beta is left out.
struct Normalization {
  TensorArgument dst;
  TensorArgument src;
  TensorArgument gamma;
  TensorArgument beta;
  float epsilon;
};

void LayerNorm(const Caller& caller, const Normalization& norm, const Moments& out, const LayerNormTiling& tiling);
void LayerNorm(const Caller& caller, const Normalization& norm, const TensorArgument& mean, const TensorArgument& rstd,
               const AscendC::LayerNormPara& shape, const LayerNormSeparateTiling& tiling, bool gives_rstd);
void Normalize(const Caller& caller, const Normalization& norm, const Moments& in, const TensorArgument& rstd,
               const AscendC::NormalizePara& shape);
void RmsNorm(const Caller& caller, const Normalization& norm, const RmsNormTiling& tiling, bool is_basic_block);
void DeepNorm(const Caller& caller, const Normalization& norm, const Moments& out, const TensorArgument& residual,
              float alpha, const DeepNormTiling& tiling, bool is_basic_block);
void BatchNorm(const Caller& caller, const Normalization& norm, const Moments& out, const BatchNormTiling& tiling,
               bool is_basic_block);
void GroupNorm(const Caller& caller, const Normalization& norm, const Moments& out, const GroupNormTiling& tiling);

// `norm.dst` gets the gradient of the source.
void LayerNormGrad(const Caller& caller, const Normalization& norm, const Moments& in, const TensorArgument& dy,
                   const TensorArgument& normalized, const LayerNormGradTiling& tiling, AscendC::DataFormat format);
void LayerNormGradBeta(const Caller& caller, const TensorArgument& d_gamma, const TensorArgument& d_beta,
                       const TensorArgument& normalized, const TensorArgument& dy,
                       const LayerNormGradBetaTiling& tiling);

// In these two, what goes in as a variance is a sum of squared deviations.
void WelfordUpdate(const Caller& caller, const Moments& out, const Moments& in, const TensorArgument& src,
                   const AscendC::WelfordUpdateParam& params, bool keeps_the_rest);
void WelfordFinalize(const Caller& caller, const Moments& out, const Moments& in, const TensorArgument& counts,
                     const AscendC::WelfordFinalizePara& params, bool is_corrected);

}  // namespace ascsim::library

namespace AscendC {

#define ASCSIM_NORM_TENSORS                                                                                     \
  const LocalTensor<T>&dst, const LocalTensor<T>&mean, const LocalTensor<T>&variance, const LocalTensor<T>&src, \
      const LocalTensor<T>&gamma, const LocalTensor<T>&beta
#define ASCSIM_CONFIGURED_NORM                                              \
  {                                                                         \
    dst, src, config.isNoGamma ? ascsim::library::TensorArgument() : gamma, \
        config.isNoBeta ? ascsim::library::TensorArgument() : beta, epsilon \
  }

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false> void LayerNorm), (ASCSIM_NORM_TENSORS),
                    (T epsilon, const LayerNormTiling& tiling),
                    ascsim::library::LayerNorm(caller.Lending(isReuseSource),
                                               {dst, src, gamma, beta, static_cast<float>(epsilon)}, {mean, variance},
                                               tiling))

ASCSIM_OPTIONAL_TMP(
    (template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
     void LayerNorm),
    (const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
     const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon),
    (const LayerNormPara& shape, const LayerNormSeparateTiling& tiling),
    ascsim::library::LayerNorm(caller, ASCSIM_CONFIGURED_NORM, mean, rstd, shape, tiling, config.isOutputRstd))

ASCSIM_OPTIONAL_TMP(
    (template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
     void Normalize),
    (const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
     const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
     const LocalTensor<U>& beta),
    (float epsilon, const NormalizePara& shape),
    ascsim::library::Normalize(caller, ASCSIM_CONFIGURED_NORM, {mean, variance}, rstd, shape))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isBasicBlock = false> void RmsNorm),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma),
                    (T epsilon, const RmsNormTiling& tiling),
                    ascsim::library::RmsNorm(caller, {dst, src, gamma, {}, static_cast<float>(epsilon)}, tiling,
                                             isBasicBlock))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSrc = false, bool isBasicBlock = false> void DeepNorm),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
                     const LocalTensor<T>& src, const LocalTensor<T>& residual, const LocalTensor<T>& beta,
                     const LocalTensor<T>& gamma),
                    (T alpha, T epsilon, const DeepNormTiling& tiling),
                    ascsim::library::DeepNorm(caller.Lending(isReuseSrc),
                                              {dst, src, gamma, beta, static_cast<float>(epsilon)}, {mean, variance},
                                              residual, static_cast<float>(alpha), tiling, isBasicBlock))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false, bool isBasicBlock = false> void BatchNorm),
                    (ASCSIM_NORM_TENSORS), (T epsilon, const BatchNormTiling& tiling),
                    ascsim::library::BatchNorm(caller, {dst, src, gamma, beta, static_cast<float>(epsilon)},
                                               {mean, variance}, tiling, isBasicBlock))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false> void GroupNorm), (ASCSIM_NORM_TENSORS),
                    (T epsilon, const GroupNormTiling& tiling),
                    ascsim::library::GroupNorm(caller.Lending(isReuseSource),
                                               {dst, src, gamma, beta, static_cast<float>(epsilon)}, {mean, variance},
                                               tiling))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false> void LayerNormGrad),
                    (const LocalTensor<T>& dx, const LocalTensor<T>& normalized, const LocalTensor<T>& dy,
                     const LocalTensor<T>& src, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                     const LocalTensor<T>& gamma),
                    (T epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& shape = {}),
                    ascsim::library::LayerNormGrad(caller.Lending(isReuseSource),
                                                   {dx, src, gamma, {}, static_cast<float>(epsilon)}, {mean, variance},
                                                   dy, normalized, tiling, shape.dataFormat))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false> void LayerNormGradBeta),
                    (const LocalTensor<T>& d_gamma, const LocalTensor<T>& d_beta, const LocalTensor<T>& normalized,
                     const LocalTensor<T>& dy),
                    (const LayerNormGradBetaTiling& tiling),
                    ascsim::library::LayerNormGradBeta(caller.Lending(isReuseSource), d_gamma, d_beta, normalized, dy,
                                                       tiling))

#define ASCSIM_WELFORD_TENSORS(U)                                                              \
  const LocalTensor<U>&mean, const LocalTensor<U>&variance, const LocalTensor<U>&means_before, \
      const LocalTensor<U>&squares_before

ASCSIM_OPTIONAL_TMP((template <typename T, typename U, bool isReuseSource = false,
                               const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
                     void WelfordUpdate),
                    (ASCSIM_WELFORD_TENSORS(U), const LocalTensor<T>& src), (const WelfordUpdateParam& params),
                    ascsim::library::WelfordUpdate(caller.Lending(isReuseSource), {mean, variance},
                                                   {means_before, squares_before}, src, params, config.isInplace))

ASCSIM_OPTIONAL_TMP((template <ASCSIM_FINALIZE_OPTIONS> void WelfordFinalize), (ASCSIM_WELFORD_TENSORS(float)),
                    (const WelfordFinalizePara& params),
                    ascsim::library::WelfordFinalize(caller, {mean, variance}, {means_before, squares_before}, {},
                                                     params, ASCSIM_IS_CORRECTED))

ASCSIM_OPTIONAL_TMP((template <ASCSIM_FINALIZE_OPTIONS> void WelfordFinalize),
                    (ASCSIM_WELFORD_TENSORS(float), const LocalTensor<int32_t>& counts),
                    (const WelfordFinalizePara& params),
                    ascsim::library::WelfordFinalize(caller, {mean, variance}, {means_before, squares_before}, counts,
                                                     params, ASCSIM_IS_CORRECTED))

#undef ASCSIM_IS_CORRECTED
#undef ASCSIM_FINALIZE_OPTIONS
#undef ASCSIM_WELFORD_TENSORS
#undef ASCSIM_CONFIGURED_NORM
#undef ASCSIM_NORM_TENSORS

}  // namespace AscendC
