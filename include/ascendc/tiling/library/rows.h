// Sizes of temporary buffers, and tilings, for the SoftMax family, normalisation and reductions. They are the vendor's
// figures for A2. A tiling is all zeros if the buffer is too small for one pass.
#pragma once

#include "tiling/library/classes.h"

namespace AscendC {

#define ASCSIM_ROWS const TensorShape &shape, uint32_t type_bytes
#define ASCSIM_SIZES uint32_t &most, uint32_t &least

// The last axis is a row.
uint32_t GetSoftMaxMaxTmpSize(ASCSIM_ROWS, bool reuses_source);
uint32_t GetSoftMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source);
void SoftMaxTilingFunc(ASCSIM_ROWS, uint32_t tmp_bytes, ascsim::op::SoftMaxTilingResult tiling);
bool IsBasicBlockInSoftMax(ascsim::op::SoftMaxTilingResult tiling, uint32_t type_bytes = 2);

uint32_t GetLogSoftMaxMaxTmpSize(ASCSIM_ROWS, bool reuses_source);
uint32_t GetLogSoftMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source);
void LogSoftMaxTilingFunc(ASCSIM_ROWS, uint32_t tmp_bytes, ascsim::op::LogSoftMaxTilingResult tiling);

uint32_t GetSoftMaxFlashMaxTmpSize(ASCSIM_ROWS, bool is_update, bool reuses_source);
uint32_t GetSoftMaxFlashMinTmpSize(ASCSIM_ROWS, bool is_update, bool reuses_source);
void SoftMaxFlashTilingFunc(ASCSIM_ROWS, uint32_t tmp_bytes, ascsim::op::SoftMaxTilingResult tiling,
                            bool is_update = false);

uint32_t GetSoftMaxFlashV2MaxTmpSize(ASCSIM_ROWS, uint32_t statistic_bytes, bool is_update, bool is_basic_block = false,
                                     bool has_dense_statistics = false);
uint32_t GetSoftMaxFlashV2MinTmpSize(ASCSIM_ROWS, uint32_t statistic_bytes, bool is_update, bool is_basic_block = false,
                                     bool has_dense_statistics = false);
void SoftMaxFlashV2TilingFunc(ASCSIM_ROWS, uint32_t statistic_bytes, uint32_t tmp_bytes,
                              ascsim::op::SoftMaxTilingResult tiling, bool is_update, bool is_basic_block = false,
                              bool has_dense_statistics = false);

void GetSoftMaxFlashV3MaxMinTmpSize(ASCSIM_ROWS, uint32_t statistic_bytes, ASCSIM_SIZES, bool is_update,
                                    bool is_basic_block = false);
void SoftMaxFlashV3TilingFunc(ASCSIM_ROWS, uint32_t statistic_bytes, uint32_t tmp_bytes,
                              ascsim::op::SoftMaxTilingResult tiling, bool is_update, bool is_basic_block = false);

uint32_t GetSoftMaxGradMaxTmpSize(ASCSIM_ROWS, bool is_front, bool reuses_source);
uint32_t GetSoftMaxGradMinTmpSize(ASCSIM_ROWS, bool is_front, bool reuses_source);
void SoftMaxGradTilingFunc(ASCSIM_ROWS, uint32_t tmp_bytes, ascsim::op::SoftMaxTilingResult tiling,
                           bool is_front = false);

#define ASCSIM_NORM_TILING const TensorShape &shape, uint32_t tmp_bytes, uint32_t type_bytes, bool reuses_source

// The shape is {B, S, H, H without padding}.
void GetLayerNormMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, ASCSIM_SIZES);
void GetLayerNormNDTilingInfo(ASCSIM_NORM_TILING, ascsim::op::LayerNormTilingResult tiling);
void GetLayerNormNDTillingInfo(ASCSIM_NORM_TILING, ascsim::op::LayerNormTilingResult tiling);
void GetLayerNormGradMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, ASCSIM_SIZES);
void GetLayerNormGradNDTilingInfo(ASCSIM_NORM_TILING, ascsim::op::LayerNormGradTilingResult tiling);
void GetLayerNormGradBetaMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, ASCSIM_SIZES);
void GetLayerNormGradBetaNDTilingInfo(ASCSIM_NORM_TILING, ascsim::op::LayerNormGradBetaTilingResult tiling);

// The shape is {rows, columns}.
void GetLayerNormMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, bool computes_rstd, bool only_output, ASCSIM_SIZES);
void GetLayerNormNDTilingInfo(ASCSIM_NORM_TILING, bool computes_rstd, ascsim::op::LayerNormSeparateTilingResult tiling);
void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gamma_bytes, uint32_t type_bytes, bool reuses_source,
                               bool computes_rstd, bool only_output, ASCSIM_SIZES);
void GetWelfordUpdateMaxMinTmpSize(ASCSIM_ROWS, uint32_t statistic_bytes, bool reuses_source, bool is_in_place,
                                   ASCSIM_SIZES);
void GetWelfordFinalizeMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, ASCSIM_SIZES);

// The shape is {N, C, H, W}.
void GetGroupNormMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, uint32_t groups, ASCSIM_SIZES);
void GetGroupNormNDTilingInfo(ASCSIM_NORM_TILING, uint32_t groups, ascsim::op::GroupNormTilingResult tiling);
#undef ASCSIM_NORM_TILING

// The shapes are {B, S, H}, with and without padding. These return false for a shape that the call does not take.
#define ASCSIM_NORM_TILING \
  const TensorShape &shape, const TensorShape &original, uint32_t tmp_bytes, uint32_t type_bytes
bool GetRmsNormMaxMinTmpSize(ASCSIM_ROWS, ASCSIM_SIZES, bool is_basic_block = false);
bool GetRmsNormTilingInfo(ASCSIM_NORM_TILING, ascsim::op::RmsNormTilingResult tiling, bool is_basic_block = false);
bool GetDeepNormMaxMinTmpSize(ASCSIM_ROWS, bool reuses_source, bool is_basic_block, ASCSIM_SIZES);
bool GetDeepNormTilingInfo(ASCSIM_NORM_TILING, bool reuses_source, bool is_basic_block,
                           ascsim::op::DeepNormTilingResult tiling);
bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t type_bytes,
                               bool reuses_source, ASCSIM_SIZES, bool is_basic_block = false);
bool GetBatchNormNDTilingInfo(ASCSIM_NORM_TILING, bool reuses_source, ascsim::op::BatchNormTilingResult tiling,
                              bool is_basic_block = false);
#undef ASCSIM_NORM_TILING

void GetSumMaxMinTmpSize(uint32_t columns, uint32_t type_bytes, bool reuses_source, ASCSIM_SIZES);
void GetMeanMaxMinTmpSize(uint32_t columns, uint32_t type_bytes, uint32_t sum_bytes, bool reuses_source, ASCSIM_SIZES);
void GetMeanTmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra);
void GetCumSumMaxMinTmpSize(ASCSIM_ROWS, bool is_last_axis, bool reuses_source, ASCSIM_SIZES);

#define ASCSIM_AXIS_REDUCTIONS(X) X(Sum) X(Mean) X(Prod) X(Max) X(Min) X(Any) X(All)
#define ASCSIM_REDUCTION_SIZES(Name)                                                                        \
  void GetReduce##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, \
                                      bool is_padded, bool reuses_source, ASCSIM_SIZES);
ASCSIM_AXIS_REDUCTIONS(ASCSIM_REDUCTION_SIZES)
#undef ASCSIM_REDUCTION_SIZES

#undef ASCSIM_SIZES
#undef ASCSIM_ROWS

}  // namespace AscendC
