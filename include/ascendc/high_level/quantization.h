// Scaling to and from integers.
#pragma once

#include "basic/cast.h"
#include "high_level/call.h"

namespace AscendC {

// Counts that are not zero replace those of the call.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales, uint32_t tmp_bytes)
      : calcCount(elements), offsetCount(offsets), scaleCount(scales), workLocalSize(tmp_bytes) {}

  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;

  // Only the Ascend950's forms with a policy read these.
  constexpr AscendQuantConfig(uint32_t elements, uint32_t offsets, uint32_t scales, uint32_t tmp_bytes, bool has_offset,
                              int32_t axis, RoundMode rounding)
      : calcCount(elements),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(tmp_bytes),
        hasOffset(has_offset),
        kDim(axis),
        roundMode(rounding) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t axis = 1, RoundMode rounding = RoundMode::CAST_RINT)
      : AscendQuantConfig(0, 0, 0, 0, has_offset, axis, rounding) {}

  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

// `m` rows of `n` elements, of which the first `calCount` are scaled.
struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace ascsim::library {

// A scale or an offset: one number, or a tensor with one for each channel, or nothing.
struct Coefficient {
  Coefficient() = default;
  template <typename T>
  Coefficient(const AscendC::LocalTensor<T>& channels)
      : is_given(true), tensor(channels), shape(channels.GetShapeInfo()) {}
  template <typename T>
  Coefficient(T value) : is_given(true), number(static_cast<float>(value)) {}

  bool is_given = false;
  float number = 0;
  TensorArgument tensor;
  AscendC::ShapeInfo shape;
};

void AscendQuant(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const Coefficient& scale,
                 const Coefficient& offset, uint32_t channels, uint32_t count,
                 const AscendC::AscendQuantConfig& config);
// `count` elements of the source take part.
void AscendDequant(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const Coefficient& scale,
                   AscendC::DequantParams shape, uint32_t count, AscendC::DeQuantMode mode);
void AscendAntiQuant(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
                     const Coefficient& offset, const Coefficient& scale, uint32_t k,
                     const AscendC::AntiQuantShapeInfo& shape, bool is_transposed);

}  // namespace ascsim::library

namespace AscendC {

// `counts` are the parameters that a shorter form takes from the sizes of the tensors.
#define ASCSIM_QUANT(coefficients, counts, channels, all_channels)                                                 \
  ASCSIM_OPTIONAL_TMP(                                                                                             \
      (ASCSIM_QUANT_HEAD), (const LocalTensor<ASCSIM_QUANT_RESULT>& dst, const LocalTensor<T>& src),               \
      (ASCSIM_UNWRAP coefficients, ASCSIM_UNWRAP counts),                                                          \
      ascsim::library::AscendQuant(caller, dst, src, scale, offset, channels, count, ASCSIM_QUANT_CONFIG))         \
  ASCSIM_OPTIONAL_TMP(                                                                                             \
      (ASCSIM_QUANT_HEAD), (const LocalTensor<ASCSIM_QUANT_RESULT>& dst, const LocalTensor<T>& src), coefficients, \
      ascsim::library::AscendQuant(caller, dst, src, scale, offset, all_channels, src.GetSize(), ASCSIM_QUANT_CONFIG))
#define ASCSIM_QUANT_FORMS                                                                                          \
  ASCSIM_QUANT((float scale, float offset), (uint32_t count), 0, 0)                                                 \
  ASCSIM_QUANT((const LocalTensor<T>& scale, T offset), (uint32_t scales, uint32_t count), scales, scale.GetSize()) \
  ASCSIM_QUANT((const LocalTensor<T>& scale, const LocalTensor<T>& offset),                                         \
               (uint32_t scales, uint32_t, uint32_t count), scales, scale.GetSize())

#define ASCSIM_QUANT_RESULT int8_t
#define ASCSIM_QUANT_CONFIG config
#define ASCSIM_QUANT_HEAD                                                                                       \
  template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG> \
  void AscendQuant
ASCSIM_QUANT_FORMS
#undef ASCSIM_QUANT_HEAD
#undef ASCSIM_QUANT_CONFIG
#undef ASCSIM_QUANT_RESULT

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#define ASCSIM_QUANT_RESULT Byte
#define ASCSIM_QUANT_CONFIG ASCEND_QUANT_DEFAULT_CFG
#define ASCSIM_QUANT_HEAD                                          \
  template <typename Byte, typename T, bool isReuseSource = false> \
  void AscendQuant
ASCSIM_QUANT_FORMS
#undef ASCSIM_QUANT_HEAD
#undef ASCSIM_QUANT_CONFIG
#undef ASCSIM_QUANT_RESULT
#endif
#undef ASCSIM_QUANT_FORMS
#undef ASCSIM_QUANT

#define ASCSIM_DEQUANT_HEAD                                                                          \
  template <typename dstT, typename scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW> \
  void AscendDequant
#define ASCSIM_DEQUANT_TENSORS const LocalTensor<dstT>&dst, const LocalTensor<int32_t>&src
ASCSIM_OPTIONAL_TMP((ASCSIM_DEQUANT_HEAD), (ASCSIM_DEQUANT_TENSORS, const LocalTensor<scaleT>& scale),
                    (DequantParams shape),
                    ascsim::library::AscendDequant(caller, dst, src, scale, shape, shape.m* shape.n, mode))
ASCSIM_OPTIONAL_TMP((ASCSIM_DEQUANT_HEAD), (ASCSIM_DEQUANT_TENSORS, scaleT scale), (DequantParams shape),
                    ascsim::library::AscendDequant(caller, dst, src, scale, shape, shape.m* shape.n, mode))
ASCSIM_OPTIONAL_COUNT((ASCSIM_DEQUANT_HEAD), (ASCSIM_DEQUANT_TENSORS, const LocalTensor<scaleT>& scale), src,
                      ascsim::library::AscendDequant(caller, dst, src, scale, {0, scale.GetSize(), scale.GetSize()},
                                                     count, mode))
#undef ASCSIM_DEQUANT_TENSORS
#undef ASCSIM_DEQUANT_HEAD

#define ASCSIM_ANTIQUANT(FORMS, coefficients, offset)                                          \
  FORMS((template <typename In, typename Out, bool isTranspose> void AscendAntiQuant),         \
        (const LocalTensor<Out>& dst, const LocalTensor<In>& src, ASCSIM_UNWRAP coefficients), \
        (uint32_t k, const AntiQuantShapeInfo& shape = {}),                                    \
        ascsim::library::AscendAntiQuant(caller, dst, src, offset, scale, k, shape, isTranspose))
ASCSIM_ANTIQUANT(ASCSIM_OPTIONAL_TMP, (const LocalTensor<Out>& offset, const LocalTensor<Out>& scale), offset)
ASCSIM_ANTIQUANT(ASCSIM_OPTIONAL_TMP, (Out offset, Out scale), offset)
ASCSIM_ANTIQUANT(ASCSIM_WITH_TMP, (const LocalTensor<Out>& scale), {})
ASCSIM_ANTIQUANT(ASCSIM_WITH_TMP, (Out scale), {})
#undef ASCSIM_ANTIQUANT

}  // namespace AscendC
