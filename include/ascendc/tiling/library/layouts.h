// Sizes of temporary buffers, and tilings, for the calls that move or sort elements. They are the vendor's figures.
#pragma once

#include "high_level/a950/sort_configs.h"
#include "tiling/library/classes.h"

namespace AscendC {

#define ASCSIM_PLATFORM const platform_ascendc::PlatformAscendC& platform
#define ASCSIM_SIZES uint32_t &most, uint32_t &least

void GetBroadCastMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& src, const TensorShape& dst, uint32_t type_bytes,
                               bool reuses_source, ASCSIM_SIZES);

void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, ASCSIM_SIZES);
void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t tmp_bytes, uint32_t type_bytes,
                   ascsim::op::PadTilingResult tiling);
void GetUnPadMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& shape, uint32_t type_bytes, ASCSIM_SIZES);
void UnPadTilingFunc(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes,
                     ascsim::op::UnPadTilingResult tiling);

bool GetTransDataMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& src, const TensorShape& dst, TensorDataType type,
                               const TransDataConfig& config, ASCSIM_SIZES);

// `layout` is the number of a TransposeType.
#define ASCSIM_TRANSPOSE_SIZES(Name)                                                                             \
  void Get##Name##MaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t layout, ASCSIM_SIZES);   \
  void Get##Name##TilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, uint32_t layout, \
                             ascsim::op::ConfusionTransposeTilingResult tiling);
ASCSIM_TRANSPOSE_SIZES(Transpose)
ASCSIM_TRANSPOSE_SIZES(ConfusionTranspose)
#undef ASCSIM_TRANSPOSE_SIZES
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes,
                                         ascsim::op::ConfusionTransposeTilingResult tiling);

// The Ascend950's way to size a sort. Programs that are written for both chips call it on A2 too.
void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType score, TensorDataType index, bool reuses_source,
                          const SortConfig& config, ASCSIM_SIZES);

uint32_t GetConcatTmpSize(ASCSIM_PLATFORM, uint32_t count, uint32_t type_bytes);
uint32_t GetSortTmpSize(ASCSIM_PLATFORM, uint32_t count, uint32_t type_bytes);
bool GetTopKMaxMinTmpSize(ASCSIM_PLATFORM, int32_t inner, int32_t rows, bool reuses_source, bool has_indices,
                          TopKMode mode, bool is_largest, uint32_t type_bytes, ASCSIM_SIZES);
// For the Ascend950's RADIX_SELECT, whatever algorithm `config` names. It returns false on A2.
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t rows, int32_t k, bool reuses_source, bool has_indices, TopKMode mode,
                          bool is_largest, TensorDataType type, const TopKConfig& config, ASCSIM_SIZES);
bool TopKTilingFunc(ASCSIM_PLATFORM, int32_t inner, int32_t rows, int32_t k, uint32_t type_bytes, bool has_indices,
                    TopKMode mode, bool is_largest, ascsim::op::TopkTilingResult tiling);

#undef ASCSIM_SIZES
#undef ASCSIM_PLATFORM

}  // namespace AscendC
