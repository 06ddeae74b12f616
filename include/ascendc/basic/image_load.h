// Loading an image into L1, through the pre-processing unit (AIPP).
#pragma once

#include "basic/tensor.h"

namespace AscendC {

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <typename T>
struct AippPaddingParams {
  uint32_t paddingMode = 0;
  T paddingValueCh0 = T(0), paddingValueCh1 = T(0), paddingValueCh2 = T(0), paddingValueCh3 = T(0);
};

struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
  half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
  uint32_t dtcRoundMode = 0;  // A2 ignores it.
};

template <typename T>
struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;
  T cPaddingValue = T(0);
};

struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
  int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
  int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
  uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T>
struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
  LoadImageToLocalParams() = default;
  LoadImageToLocalParams(uint16_t width, uint16_t height, uint16_t first_column, uint16_t first_row,
                         uint16_t source_width, uint8_t top, uint8_t bottom, uint16_t left, uint16_t right)
      : horizSize(width),
        vertSize(height),
        horizStartPos(first_column),
        vertStartPos(first_row),
        srcHorizSize(source_width),
        topPadSize(top),
        botPadSize(bottom),
        leftPadSize(left),
        rightPadSize(right) {}

  uint16_t horizSize = 0;
  uint16_t vertSize = 0;
  uint16_t horizStartPos = 0;
  uint16_t vertStartPos = 0;
  uint16_t srcHorizSize = 0;
  uint8_t topPadSize = 0;
  uint8_t botPadSize = 0;
  uint16_t leftPadSize = 0;
  uint16_t rightPadSize = 0;
  uint8_t sid = 0;
};

}  // namespace AscendC

namespace ascsim::facade {

// What SetAippFunctions holds for later loads. Padding values are the bits of a `result`.
struct ImageSource {
  Operand pixels;
  Operand chroma;
  AscendC::AippInputFormat format{};
  DType result = DType::kOpaque;
  AscendC::AippParams<uint64_t> steps;
};

void SetImageSource(const ImageSource& source);
void LoadImage(const Operand& dst, const AscendC::LoadImageToLocalParams& params, Site site);

template <typename U>
AscendC::AippParams<uint64_t> WithPaddingAsBits(const AscendC::AippParams<U>& steps) {
  const AscendC::AippPaddingParams<U>& border = steps.paddingParams;
  return {{border.paddingMode, BitsOf(border.paddingValueCh0), BitsOf(border.paddingValueCh1),
           BitsOf(border.paddingValueCh2), BitsOf(border.paddingValueCh3)},
          steps.swapParams,
          steps.singleLineParams,
          steps.dtcParams,
          {steps.cPaddingParams.cPaddingMode, BitsOf(steps.cPaddingParams.cPaddingValue)},
          steps.cscParams};
}

}  // namespace ascsim::facade

namespace AscendC {

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& luma, const GlobalTensor<T>& chroma, AippInputFormat format,
                      const AippParams<U>& steps) {
  ascsim::facade::SetImageSource(
      {luma.operand(), chroma.operand(), format, ascsim::kDTypeOf<U>, ascsim::facade::WithPaddingAsBits(steps)});
}

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& pixels, AippInputFormat format, const AippParams<U>& steps) {
  SetAippFunctions(pixels, GlobalTensor<T>(), format, steps);
}

template <typename T>
void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& params, ASCSIM_SITE) {
  ascsim::facade::LoadImage(dst.operand(), params, site);
}

}  // namespace AscendC
