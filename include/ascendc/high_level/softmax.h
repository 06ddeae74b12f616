// The SoftMax family, along the last axis. A statistic has one block for each row, filled with that row's number.
#pragma once

#include "high_level/call.h"
#include "high_level/softmax_passes.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode output_mode = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(columns), mode(output_mode) {}

  bool isCheckTiling;
  uint32_t oriSrcM;
  uint32_t oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375;
};

}  // namespace AscendC

namespace ascsim::library {

// The source, and all that says which rows it has.
struct SoftMaxSource {
  template <typename T, typename Tiling>
  SoftMaxSource(const AscendC::LocalTensor<T>& src, const Tiling& tiled, const AscendC::SoftMaxShapeInfo& given,
                bool basic_block, bool nz, const AscendC::SoftmaxConfig& configured = AscendC::SOFTMAX_DEFAULT_CFG)
      : tensor(src),
        tensor_shape(src.GetShapeInfo()),
        shape(given),
        tiling{tiled.srcM, tiled.srcK, tiled.splitM, tiled.rangeM * tiled.splitM + tiled.tailM},
        is_basic_block(basic_block),
        is_nz(nz),
        config(configured) {}

  TensorArgument tensor;
  AscendC::ShapeInfo tensor_shape;
  AscendC::SoftMaxShapeInfo shape;
  struct {
    uint32_t rows;
    uint32_t columns;
    uint32_t rows_per_pass;
    uint32_t rows_in_passes;
  } tiling;
  bool is_basic_block;
  bool is_nz;
  AscendC::SoftmaxConfig config;
};

struct SoftMaxStatistics {
  TensorArgument sum = {};
  TensorArgument max = {};
  TensorArgument mean = {};  // For SoftmaxFlashV3.
};

// One block of columns in an online softmax. The first block has nothing `before`.
struct FlashStep {
  bool is_update;
  SoftMaxStatistics before;
  SoftMaxStatistics after;
  TensorArgument rescale;         // What the results of the earlier blocks must be multiplied by.
  TensorArgument block_max = {};  // Of these columns alone.
};

// For SoftMax and LogSoftMax, which write the statistics, and for SimpleSoftMax, which reads them.
void SoftMax(CallId id, const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src,
             const SoftMaxStatistics& statistics);
void SoftmaxFlash(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step);
void SoftmaxFlashV2(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step);
void SoftmaxFlashV3(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step,
                    const AscendC::SoftMaxParams& params);
void SoftmaxGrad(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& grad,
                 const SoftMaxSource& src, bool sums_only);
bool AdjustSoftMaxRes(const Caller& caller, const TensorArgument& results, const TensorArgument& max, uint32_t from,
                      double to, const AscendC::SoftMaxShapeInfo& shape, bool is_nz, bool has_dense_max);

}  // namespace ascsim::library

namespace AscendC {

#define ASCSIM_TENSOR const ascsim::library::TensorArgument&
#define ASCSIM_TILING_AND_SHAPE const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}
#define ASCSIM_LAYOUT_OPTIONS \
  bool isBasicBlock = false, bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG
#define ASCSIM_SOURCE \
  { src, tiling, shape, isBasicBlock, isDataFormatNZ, ASCSIM_COPY_OF(config) }

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false, ASCSIM_LAYOUT_OPTIONS> void SoftMax),
                    (const LocalTensor<T>& dst, ASCSIM_TENSOR sum, ASCSIM_TENSOR max, const LocalTensor<T>& src),
                    (ASCSIM_TILING_AND_SHAPE),
                    ascsim::library::SoftMax(ascsim::library::CallId::kSoftMax, caller, dst, ASCSIM_SOURCE, {sum, max}))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
                               const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
                     void SoftMax),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (ASCSIM_TILING_AND_SHAPE),
                    ascsim::library::SoftMax(ascsim::library::CallId::kSoftMax, caller.Lending(isReuseSource), dst,
                                             {src, tiling, shape, isBasicBlock, false, ASCSIM_COPY_OF(config)}, {}))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false, ASCSIM_LAYOUT_OPTIONS> void SimpleSoftMax),
                    (const LocalTensor<T>& dst, ASCSIM_TENSOR sum, ASCSIM_TENSOR max, const LocalTensor<T>& src),
                    (ASCSIM_TILING_AND_SHAPE),
                    ascsim::library::SoftMax(ascsim::library::CallId::kSimpleSoftMax, caller, dst, ASCSIM_SOURCE,
                                             {sum, max}))

ASCSIM_WITH_TMP((template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false> void LogSoftMax),
                (const LocalTensor<T>& dst, ASCSIM_TENSOR sum, ASCSIM_TENSOR max, const LocalTensor<T>& src),
                (const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
                ascsim::library::SoftMax(ascsim::library::CallId::kLogSoftMax, caller, dst,
                                         {src, tiling, shape, false, isDataFormatNZ}, {sum, max}))

#define ASCSIM_FLASH_TENSORS                                                                    \
  ASCSIM_TENSOR sum, ASCSIM_TENSOR max, const LocalTensor<T>&src, const LocalTensor<T>&rescale, \
      ASCSIM_TENSOR sum_before, ASCSIM_TENSOR max_before

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false, bool isBasicBlock = false> void SoftmaxFlash),
                    (const LocalTensor<T>& dst, ASCSIM_FLASH_TENSORS),
                    (const SoftMaxTiling& tiling, bool is_update = false, const SoftMaxShapeInfo& shape = {}),
                    ascsim::library::SoftmaxFlash(caller, dst, {src, tiling, shape, isBasicBlock, false},
                                                  {is_update, {sum_before, max_before}, {sum, max}, rescale}))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isUpdate = false, bool isReuseSource = false, ASCSIM_LAYOUT_OPTIONS>
                     void SoftmaxFlashV2),
                    (const LocalTensor<T>& dst, ASCSIM_FLASH_TENSORS), (ASCSIM_TILING_AND_SHAPE),
                    ascsim::library::SoftmaxFlashV2(caller, dst, ASCSIM_SOURCE,
                                                    {isUpdate, {sum_before, max_before}, {sum, max}, rescale}))

ASCSIM_OPTIONAL_TMP(
    (template <typename T, bool isUpdate = false, bool isReuseSource = false, ASCSIM_LAYOUT_OPTIONS>
     void SoftmaxFlashV2),
    (const LocalTensor<T>& dst, const LocalTensor<T>& block_max, const LocalTensor<T>& sum, const LocalTensor<T>& max,
     const LocalTensor<T>& src, const LocalTensor<T>& rescale, const LocalTensor<T>& sum_before,
     const LocalTensor<T>& max_before),
    (ASCSIM_TILING_AND_SHAPE),
    ascsim::library::SoftmaxFlashV2(caller, dst, ASCSIM_SOURCE,
                                    {isUpdate, {sum_before, max_before}, {sum, max}, rescale, block_max}))

ASCSIM_OPTIONAL_TMP(
    (template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false, ASCSIM_LAYOUT_OPTIONS>
     void SoftmaxFlashV3),
    (const LocalTensor<T>& dst, const LocalTensor<U>& mean, ASCSIM_TENSOR sum, ASCSIM_TENSOR max,
     const LocalTensor<T>& src, const LocalTensor<T>& rescale, ASCSIM_TENSOR mean_before, ASCSIM_TENSOR sum_before,
     ASCSIM_TENSOR max_before),
    (const SoftMaxTiling& tiling, const SoftMaxParams& params),
    const SoftMaxShapeInfo shape = {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};
    ascsim::library::SoftmaxFlashV3(caller, dst, {src, tiling, shape, false, false},
                                    {isUpdate, {sum_before, max_before, mean_before}, {sum, max, mean}, rescale},
                                    params))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false> void SoftmaxGrad),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
                    (const SoftMaxTiling& tiling, bool is_front = false, const SoftMaxShapeInfo& shape = {}),
                    ascsim::library::SoftmaxGrad(ascsim::library::CallId::kSoftmaxGrad, caller, dst, grad,
                                                 {src, tiling, shape, false, isDataFormatNZ}, is_front))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
                     void SoftmaxGradFront),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
                    (ASCSIM_TILING_AND_SHAPE),
                    ascsim::library::SoftmaxGrad(ascsim::library::CallId::kSoftmaxGradFront, caller, dst, grad,
                                                 {src, tiling, shape, isBasicBlock, isDataFormatNZ}, true))

#undef ASCSIM_FLASH_TENSORS
#undef ASCSIM_SOURCE
#undef ASCSIM_LAYOUT_OPTIONS
#undef ASCSIM_TILING_AND_SHAPE
#undef ASCSIM_TENSOR

template <typename T1, typename T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& results, const LocalTensor<T2>& max, uint32_t from, T1 to,
                      const SoftMaxShapeInfo& shape, ASCSIM_SITE) {
  return ascsim::library::AdjustSoftMaxRes({site}, results, max, from, static_cast<double>(to), shape, isDataFormatNZ,
                                           stepSizeMode != 0 && !isDataFormatNZ);
}

// Kernels call this in constant expressions.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t source_bytes,
                                                 uint32_t statistic_bytes, uint32_t tmp_bytes,
                                                 bool /*is_update*/ = false, bool is_basic_block = false,
                                                 bool is_nz = false, bool has_dense_statistics = false) {
  const uint32_t rows = shape.srcM;
  const uint32_t statistic = ONE_BLK_SIZE / statistic_bytes;
  const bool in_blocks = is_basic_block && !is_nz && shape.srcK % 64 == 0 && rows % 8 == 0;
  const uint32_t widened = source_bytes == 2 ? shape.srcK + (in_blocks ? 0 : statistic) : 0;
  uint32_t pass = tmp_bytes / 4 / (is_nz ? 48 + shape.srcK : statistic + 64 + widened);
  if (in_blocks) pass = ascsim::library::BasicBlockPass(rows, shape.srcK, pass < rows ? pass : rows);
  pass = ascsim::library::AlignedPass(rows, pass, has_dense_statistics ? ONE_BLK_SIZE / source_bytes : 8);
  return ascsim::library::SoftMaxPasses(rows, shape.srcK, statistic, pass);
}

}  // namespace AscendC
