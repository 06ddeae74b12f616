// The sizes for calls that only a chip with vector registers has.
#include "ascsim/soc.h"
#include "chips/library.h"
#include "host/library/shapes.h"
#include "tiling/library/a950.h"
#include "tiling/library/functions.h"
#include "tiling/library/scaling.h"

bool ascsim::op::sizing::IsOnRegisters() {
  return platform_ascendc::PlatformAscendCManager::GetInstance()->soc().architecture->library->loops_over_registers;
}

namespace AscendC {
namespace {

using namespace ascsim::op::sizing;

// A reduced angle is two words, and a block of the bits of 1 / pi comes before them.
uint32_t ReducedAngleBytes(const TensorShape& shape) { return 2 * kFloat * Padded(ElementsOf(shape), 32) + kBlock; }

void ReducedAngleFactors(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra) {
  tensors = type_bytes == kFloat ? 2 : 4;
  extra = type_bytes == kFloat ? kBlock : 0;
}

}  // namespace

#define ASCSIM_NO_TMP(Name)                                                                                   \
  void Get##Name##MaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape&, uint32_t, bool, \
                                uint32_t& most, uint32_t& least) {                                            \
    most = least = 0;                                                                                         \
  }                                                                                                           \
  void Get##Name##TmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t, uint32_t& tensors,  \
                                      uint32_t& extra) {                                                      \
    tensors = extra = 0;                                                                                      \
  }
ASCSIM_CALLS_WITHOUT_TMP(ASCSIM_NO_TMP)
#undef ASCSIM_NO_TMP

void GetHypotMaxMinTmpSize(const TensorShape&, uint32_t, bool, uint32_t& most, uint32_t& least) { most = least = 0; }
void GetHypotTmpBufferFactorSize(uint32_t, uint32_t& tensors, uint32_t& extra) { tensors = extra = 0; }

void GetQuantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least) {
  GetAscendQuantMaxMinTmpSize(shape, type_bytes, most, least);
}
void GetQuantizeTmpBufferFactorSize(uint32_t& tensors, uint32_t& extra) {
  GetAscendQuantTmpBufferFactorSize(tensors, extra);
}

void GetDequantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least) {
  GetAscendDequantMaxMinTmpSize(shape, type_bytes, most, least);
}
void GetDequantizeTmpBufferFactorSize(const TensorShape& shape, uint32_t& tensors, uint32_t& extra) {
  GetAscendDequantTmpBufferFactorSize(shape, tensors, extra);
}

void GetAntiQuantizeMaxMinTmpSize(const TensorShape&, const TensorShape&, bool, TensorDataType, TensorDataType,
                                  uint32_t& most, uint32_t& least) {
  most = least = 0;
}
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape&, const TensorShape&, TensorDataType, TensorDataType,
                                        uint32_t& tensors, uint32_t& extra) {
  tensors = extra = 0;
}

#define ASCSIM_ANGLE_SIZES(Name, First, reduces)                                                                   \
  void Get##Name##MaxMinTmpSize([[maybe_unused]] const First& first, const TensorShape& shape, uint32_t, bool,     \
                                uint32_t& most, uint32_t& least) {                                                 \
    most = least = (reduces) ? ReducedAngleBytes(shape) : 0;                                                       \
  }                                                                                                                \
  void Get##Name##TmpBufferFactorSize([[maybe_unused]] const First& first, uint32_t type_bytes, uint32_t& tensors, \
                                      uint32_t& extra) {                                                           \
    tensors = extra = 0;                                                                                           \
    if (reduces) ReducedAngleFactors(type_bytes, tensors, extra);                                                  \
  }
ASCSIM_ANGLE_SIZES(Sin, SinConfig, first.algo == SinAlgo::RADIAN_REDUCTION)
ASCSIM_ANGLE_SIZES(Cos, CosConfig, first.algo == CosAlgo::RADIAN_REDUCTION)
ASCSIM_ANGLE_SIZES(SinCos, platform_ascendc::PlatformAscendC, true)
#undef ASCSIM_ANGLE_SIZES

}  // namespace AscendC
