// The parameters of the Cube's calls that only the Ascend950 has.
#pragma once

#include "basic/cube_params.h"

namespace AscendC {

struct Dn2NzParams {
  Dn2NzParams() = default;
  Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t src_matrix_stride,
              uint64_t src_column_stride, uint16_t dst_strip_stride, uint16_t dst_row_stride,
              uint32_t dst_matrix_stride)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(src_matrix_stride),
        srcDValue(src_column_stride),
        dstNzC0Stride(dst_strip_stride),
        dstNzNStride(dst_row_stride),
        dstNzMatrixStride(dst_matrix_stride) {}

  uint16_t dnNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

// x runs along m or n, and y along k.
struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  LoadData2DMxParams(uint16_t first_x, uint16_t first_y, uint8_t x_step, uint8_t y_step, uint16_t src_stride,
                     uint16_t dst_stride)
      : xStartPosition(first_x),
        yStartPosition(first_y),
        xStep(x_step),
        yStep(y_step),
        srcStride(src_stride),
        dstStride(dst_stride) {}

  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

// Unlike the older form, it counts fractals and not squares.
struct LoadData2dTransposeParamsV2 {
  LoadData2dTransposeParamsV2() = default;
  LoadData2dTransposeParamsV2(uint16_t start, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                              uint16_t dst_fractal_gap, uint16_t src_fractal_gap, uint8_t backwards = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_fractal_gap),
        srcFracGap(src_fractal_gap),
        addrMode(backwards) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint16_t srcFracGap = 0;
  uint8_t addrMode = 0;  // The vendor's code does not pass it on.
};

struct LoadDataRepeatParamWithStride {
  LoadDataRepeatParamWithStride() = default;
  LoadDataRepeatParamWithStride(uint16_t stride, uint8_t repeats, uint8_t along_k, uint16_t dst_stride)
      : repeatStride(stride), repeatTime(repeats), repeatMode(along_k), dstStride(dst_stride) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;
};

struct Nz2NdParams {
  Nz2NdParams() = default;
  Nz2NdParams(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride)
      : ndNum(matrices), srcNdStride(src_stride), dstNdStride(dst_stride) {}

  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
  Nz2DnParams() = default;
  Nz2DnParams(uint16_t matrices, uint16_t src_stride, uint32_t dst_stride, uint16_t src_row_step)
      : dnNum(matrices), srcNzMatrixStride(src_stride), dstDnMatrixStride(dst_stride), srcNzC0Stride(src_row_step) {}

  uint16_t dnNum = 1;
  uint16_t srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format>
struct TransformParams {
  using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                    std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };
enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride)
      : nSize(columns), mSize(rows), srcStride(src_stride), dstStride(dst_stride) {}

  // The vendor's code for this chip reads none of these four.
  ReluMode preReluMode = ReluMode::NO_RELU;
  ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
  uint64_t reluScalar = 0;
  uint64_t vectorRelu = 0;

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  uint8_t dualDstCtl = 0;
  bool subBlockId = false;
  typename TransformParams<format>::PARAMS params{};
  bool isChannelSplit = false;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
  using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

}  // namespace AscendC
