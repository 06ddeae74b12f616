// The bodies of the calls that every chip has, for one whose library is written over vector registers. Each runs
// inside Call::Run.
#pragma once

#include "high_level/filters.h"
#include "high_level/functions.h"
#include "high_level/normalization.h"
#include "high_level/quantization.h"
#include "high_level/reductions.h"
#include "high_level/softmax.h"
#include "library/high_level/value.h"

namespace ascsim::library::on_registers {

void Map(Call& call, const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y, uint32_t count,
         const MapOptions& options);
void Arange(const TensorArgument& dst, uint64_t first, uint64_t step, int32_t count);

void SumRows(Call& call, const TensorArgument& dst, const TensorArgument& src, const AscendC::SumParams& shape,
             DType accumulator);
void ReduceAxis(Call& call, const TensorArgument& dst, const TensorArgument& src, const uint32_t* shape,
                bool along_rows);
void ReduceXorSum(const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y, uint32_t count);
void CumSum(Call& call, const TensorArgument& dst, const TensorArgument& last_row, const TensorArgument& src,
            const AscendC::CumSumInfo& shape, const AscendC::CumSumConfig& config);

void Broadcast(Call& call, const TensorArgument& dst, const TensorArgument& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, uint32_t rank);

void DropOut(Call& call, const TensorArgument& dst, const TensorArgument& src, const TensorArgument& mask,
             float keep_probability, const AscendC::DropOutShapeInfo& shape, uint32_t mode);
void SelectByMask(const TensorArgument& dst, const TensorArgument& src, uint64_t scalar, const TensorArgument& mask,
                  const AscendC::SelectWithBytesMaskShapeInfo& shape, bool scalar_at_zeros);

void SoftMax(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const SoftMaxStatistics& statistics);
void SimpleSoftMax(Call& call, const TensorArgument& dst, const SoftMaxSource& src,
                   const SoftMaxStatistics& statistics);
void SoftmaxFlash(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step);
void SoftmaxFlashV2(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step);
void SoftmaxFlashV3(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step,
                    const AscendC::SoftMaxParams& params);
void SoftmaxGrad(Call& call, const TensorArgument& dst, const TensorArgument& grad, SoftMaxSource src, bool sums_only);

void LayerNorm(Call& call, const Normalization& norm, const Moments& out, const LayerNormTiling& tiling);
void LayerNorm(Call& call, const Normalization& norm, const TensorArgument& mean, const TensorArgument& spread,
               const AscendC::LayerNormPara& shape, const LayerNormSeparateTiling& tiling, bool gives_rstd);
void Normalize(Call& call, const Normalization& norm, const Moments& in, const TensorArgument& rstd,
               const AscendC::NormalizePara& shape);
void RmsNorm(Call& call, const Normalization& norm, const RmsNormTiling& tiling);
void DeepNorm(Call& call, const Normalization& norm, const Moments& out, const TensorArgument& residual, float alpha,
              const DeepNormTiling& tiling);
void BatchNorm(Call& call, const Normalization& norm, const Moments& out, const BatchNormTiling& tiling);
void GroupNorm(Call& call, const Normalization& norm, const Moments& out, const GroupNormTiling& tiling);
void LayerNormGrad(Call& call, const Normalization& norm, const Moments& in, const TensorArgument& dy,
                   const TensorArgument& normalized, const LayerNormGradTiling& tiling);
void LayerNormGradBeta(Call& call, const TensorArgument& d_gamma, const TensorArgument& d_beta,
                       const TensorArgument& normalized, const TensorArgument& dy,
                       const LayerNormGradBetaTiling& tiling);
void WelfordFinalize(Call& call, const Moments& out, const Moments& in, const TensorArgument& counts,
                     const AscendC::WelfordFinalizePara& params, bool is_corrected);

void AscendQuant(Call& call, const TensorArgument& dst, const TensorArgument& src, const Coefficient& scale,
                 const Coefficient& offset, uint32_t channels, uint32_t count,
                 const AscendC::AscendQuantConfig& config);
void AscendDequant(const TensorArgument& dst, const TensorArgument& src, const Value& scales, uint32_t rows,
                   uint32_t pitch);
void AscendAntiQuant(Call& call, const TensorArgument& dst, const TensorArgument& src, const Coefficient& offset,
                     const Coefficient& scale, uint32_t k, const AscendC::AntiQuantShapeInfo& shape,
                     bool is_transposed);

}  // namespace ascsim::library::on_registers
