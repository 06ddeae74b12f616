// Sizes of temporary buffers for the Ascend950's Quantize and its kin. They are the vendor's, though no buffer is used.
#pragma once

#include "tiling/library/classes.h"

namespace AscendC {

#define ASCSIM_SIZES uint32_t &most, uint32_t &least
#define ASCSIM_FACTORS uint32_t &tensors, uint32_t &extra

void GetQuantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, ASCSIM_SIZES);
void GetQuantizeTmpBufferFactorSize(ASCSIM_FACTORS);
void GetDequantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, ASCSIM_SIZES);
void GetDequantizeTmpBufferFactorSize(const TensorShape& shape, ASCSIM_FACTORS);
void GetAntiQuantizeMaxMinTmpSize(const TensorShape& shape, const TensorShape& scale, bool is_transposed,
                                  TensorDataType from, TensorDataType to, ASCSIM_SIZES);
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scale, TensorDataType from,
                                        TensorDataType to, ASCSIM_FACTORS);

#undef ASCSIM_FACTORS
#undef ASCSIM_SIZES

}  // namespace AscendC
