#pragma once

#include <cstdint>

namespace AscendC {

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  static constexpr uint8_t kMostDimensions = 8;

  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t original_rank, const uint32_t original_sizes[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    for (uint8_t i = 0; i < rank && i < kMostDimensions; ++i) shape[i] = sizes[i];
    for (uint8_t i = 0; i < original_rank && i < kMostDimensions; ++i) originalShape[i] = original_sizes[i];
  }
  ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint32_t shape[kMostDimensions] = {};
  uint32_t originalShape[kMostDimensions] = {};
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (uint8_t i = 0; i < info.shapeDim && i < ShapeInfo::kMostDimensions; ++i) size *= info.shape[i];
  return size;
}

}  // namespace AscendC
