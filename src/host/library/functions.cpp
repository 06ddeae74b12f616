#include "tiling/library/functions.h"

#include "host/library/shapes.h"

namespace AscendC {
namespace {

using namespace ascsim::op::sizing;

// The buffer holds `tensors` copies of one pass, and the shortest pass is a repeat.
void SizesOfCopies(uint32_t tensors, uint32_t source_bytes, uint32_t& most, uint32_t& least) {
  least = tensors * kRepeat;
  most = tensors * std::max(source_bytes, kRepeat);
}

uint32_t ByWidth(uint32_t type_bytes, uint32_t narrow, uint32_t wide) { return type_bytes == kFloat ? wide : narrow; }

uint32_t SelectBytes(const TensorShape& src0, const TensorShape& src1, const TensorShape& mask,
                     uint32_t mask_type_bytes, bool reuses_mask, uint32_t longest_pass) {
  const TensorShape& src = ElementsOf(src0) > 1 ? src0 : src1;
  const uint32_t work =
      std::max(4 * kRepeat, 2 * Padded(std::min(ElementsOf(src), longest_pass), kBlock) + 2 * kRepeat);
  const bool copies_mask = !reuses_mask && LastAxis(mask) > 1 && LastAxis(mask) != LastAxis(src);
  return work + (copies_mask ? Padded(ElementsOf(src) * mask_type_bytes, kBlock) : 0);
}

}  // namespace

#define ASCSIM_FACTOR_SIZE(Name, narrow, wide)                                                   \
  void Get##Name##TmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra) { \
    tensors = ByWidth(type_bytes, narrow, wide);                                                 \
    extra = 0;                                                                                   \
  }
#define ASCSIM_COPY_SIZES(function, narrow, wide, reused)                                                             \
  void function(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most, uint32_t& least) { \
    const std::array<uint32_t, 2> wide_by_reuse = {wide, reused};                                                     \
    SizesOfCopies(ByWidth(type_bytes, narrow, wide_by_reuse[reuses_source ? 1 : 0]), ElementsOf(shape) * type_bytes,  \
                  most, least);                                                                                       \
  }
#define ASCSIM_TMP_SIZES(Name, narrow, wide, reused) \
  ASCSIM_FACTOR_SIZE(Name, narrow, wide)             \
  ASCSIM_COPY_SIZES(Get##Name##MaxMinTmpSize, narrow, wide, reused)
ASCSIM_TMP_FACTORS(ASCSIM_TMP_SIZES)

ASCSIM_COPY_SIZES(GetAxpyMaxMinTmpSize, 4, 0, 0)
ASCSIM_COPY_SIZES(GetSiluTmpSize, 0, 0, 0)
ASCSIM_COPY_SIZES(GetSwishTmpSize, 0, 0, 0)

ASCSIM_FACTOR_SIZE(Acosh, 2, 1)
ASCSIM_FACTOR_SIZE(Axpy, 4, 1)
ASCSIM_FACTOR_SIZE(Clamp, 1, 1)
ASCSIM_FACTOR_SIZE(Exp, 8, 3)
ASCSIM_FACTOR_SIZE(Lgamma, 13, 8)
ASCSIM_FACTOR_SIZE(Log2, 2, 0)
ASCSIM_FACTOR_SIZE(SwiGLU, 6, 0)
#undef ASCSIM_TMP_SIZES
#undef ASCSIM_COPY_SIZES
#undef ASCSIM_FACTOR_SIZE

void GetLgammaMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                            uint32_t& least) {
  SizesOfCopies(ByWidth(type_bytes, 26, reuses_source ? 7 : 8), ElementsOf(shape) * type_bytes, most, least);
  if (IsOnRegisters()) most = least = ElementsOf(shape) * kFloat;
}

void GetDigammaTmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra) {
  tensors = IsOnRegisters() ? ByWidth(type_bytes, 4, 0) : ByWidth(type_bytes, 16, 7);
  extra = 0;
}

void GetDigammaMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                             uint32_t& least) {
  const uint32_t tensors = IsOnRegisters() ? ByWidth(type_bytes, 4, 0) : ByWidth(type_bytes, 16, reuses_source ? 6 : 7);
  SizesOfCopies(tensors, ElementsOf(shape) * type_bytes, most, least);
  if (IsOnRegisters()) least = most;
}

void GetAcoshMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool, uint32_t& most, uint32_t& least) {
  const uint32_t tensors = ByWidth(type_bytes, 2, 1);
  least = tensors * kRepeat;
  most = std::max(tensors * ElementsOf(shape), kRepeat) * type_bytes;
}

void GetClampMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool, uint32_t& most, uint32_t& least) {
  least = ByWidth(type_bytes, 128, 64);
  most = std::max(ElementsOf(shape), least);
}

void GetLog2MaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool, uint32_t& most, uint32_t& least) {
  SizesOfCopies(ByWidth(type_bytes, 1, 0), ElementsOf(shape) * kFloat, most, least);
}

bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                         uint32_t& least) {
  SizesOfCopies(ByWidth(type_bytes, 4, reuses_source ? 2 : 3), ElementsOf(shape) * kFloat, most, least);
  return true;
}

void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& shape, uint32_t type_bytes,
                           bool, uint32_t& most, uint32_t& least) {
  SizesOfCopies(ByWidth(type_bytes, 1, 0), ElementsOf(shape) * type_bytes, most, least);
}

void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t type_bytes, uint32_t& tensors,
                                 uint32_t& extra) {
  tensors = ByWidth(type_bytes, 1, 0);
  extra = 0;
}

void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool is_integer, uint32_t type_bytes,
                                 uint32_t& tensors, uint32_t& extra) {
  if (IsOnRegisters()) {
    tensors = is_integer ? 0 : ByWidth(type_bytes, 6, 3);
    extra = 0;
    return;
  }
  const uint32_t scalars = base_is_tensor && exponent_is_tensor ? 0 : 1;
  tensors = is_integer ? 6 + scalars : ByWidth(type_bytes, 14, 4 + scalars);
  extra = is_integer ? 0 : kRepeat;
}

void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool is_integer, uint32_t type_bytes,
                           bool, uint32_t& most, uint32_t& least) {
  const auto is_tensor = [](const TensorShape& shape) { return shape.GetDimNum() != 1 || shape.GetDim(0) != 1; };
  uint32_t tensors = 0;
  uint32_t extra = 0;
  GetPowerTmpBufferFactorSize(is_tensor(base), is_tensor(exponent), is_integer, type_bytes, tensors, extra);
  const auto bytes = [&](uint32_t pass) { return tensors * std::max(pass, kRepeatFloats) * type_bytes + extra; };
  const uint32_t count = ElementsOf(is_tensor(base) ? base : exponent);
  least = bytes(0);
  most = bytes(count);
  if (IsOnRegisters()) most = least = tensors * count * type_bytes;
}

void GetReGluMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool, uint32_t& most, uint32_t& least) {
  SizesOfCopies(ByWidth(type_bytes, 6, 1), ByWidth(type_bytes, ElementsOf(shape) * type_bytes, 0), most, least);
}

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least, bool) {
  SizesOfCopies(ByWidth(type_bytes, 6, 0), ElementsOf(shape) * type_bytes, most, least);
}

uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t) {
  return 3 * std::max(ElementsOf(shape) * kFloat, kRepeat);
}

uint32_t GetGeluMinTmpSize(const TensorShape&, uint32_t) { return 3 * kRepeat; }

void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least) {
  most = GetGeluMaxTmpSize(shape, type_bytes);
  least = GetGeluMinTmpSize(shape, type_bytes);
}

void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                                  uint32_t& least) {
  most = least = (reuses_source ? 2 : 3) * std::max(ElementsOf(shape) * type_bytes, kRepeat);
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t, bool) {
  return 2 * std::max(ElementsOf(shape) * kFloat, kRepeat);
}

uint32_t GetDropOutMinTmpSize(const TensorShape&, uint32_t, bool) { return 2 * kRepeat; }

void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                             uint32_t& least) {
  most = GetDropOutMaxTmpSize(shape, type_bytes, reuses_source);
  least = GetDropOutMinTmpSize(shape, type_bytes, reuses_source);
}

#define ASCSIM_SELECT_PARAMETERS \
  const TensorShape &src0, const TensorShape &src1, uint32_t, const TensorShape &mask, uint32_t mask_bytes, bool reuses
#define ASCSIM_SELECT_SIZES(Name)                                                            \
  uint32_t Get##Name##MaxTmpSize(ASCSIM_SELECT_PARAMETERS) {                                 \
    return SelectBytes(src0, src1, mask, mask_bytes, reuses, UINT32_MAX);                    \
  }                                                                                          \
  uint32_t Get##Name##MinTmpSize(ASCSIM_SELECT_PARAMETERS) {                                 \
    return SelectBytes(src0, src1, mask, mask_bytes, reuses, 4096);                          \
  }                                                                                          \
  void Get##Name##MaxMinTmpSize(ASCSIM_SELECT_PARAMETERS, uint32_t& most, uint32_t& least) { \
    most = Get##Name##MaxTmpSize(src0, src1, 0, mask, mask_bytes, reuses);                   \
    least = Get##Name##MinTmpSize(src0, src1, 0, mask, mask_bytes, reuses);                  \
  }
ASCSIM_SELECT_SIZES(Select)
ASCSIM_SELECT_SIZES(SelectWithBytesMask)
#undef ASCSIM_SELECT_SIZES
#undef ASCSIM_SELECT_PARAMETERS

void GetAscendQuantMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t& most, uint32_t& least) {
  least = 2 * kRepeat;
  most = std::max(Padded(2 * ElementsOf(shape), kBlock), least);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& tensors, uint32_t& extra) {
  tensors = 2;
  extra = 0;
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t& most, uint32_t& least) {
  const uint32_t scales_and_slack = LastAxis(shape) + kBlockFloats + kRepeatFloats;
  least = (LastAxis(shape) + scales_and_slack) * kFloat;
  most = (ElementsOf(shape) + scales_and_slack) * kFloat;
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& shape, uint32_t& tensors, uint32_t& extra) {
  const bool is_matrix = shape.GetDimNum() == 2;
  tensors = extra = 0;
  if (!is_matrix && shape.GetDimNum() != 1) return;
  tensors = is_matrix ? 1 : 2;
  extra = kBlockFloats + kRepeatFloats + (is_matrix ? LastAxis(shape) : 0);
}

// Only a result in bfloat16_t goes through floats.
void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scale, bool is_transposed,
                                           TensorDataType, TensorDataType to, uint32_t& tensors, uint32_t& extra) {
  const uint32_t scales = ElementsOf(scale);
  tensors = extra = 0;
  if (to == ge::DT_FLOAT16) return;
  if (scales <= 1) {
    tensors = 1;
  } else {
    extra = is_transposed ? scales * (kRepeat + 2 * kBlock) : 2 * scales * kFloat + Axes<1>(shape)[0] * kRepeat;
  }
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& shape, const TensorShape& scale, bool is_transposed,
                                     TensorDataType from, TensorDataType to, uint32_t& most, uint32_t& least) {
  uint32_t tensors = 0;
  uint32_t extra = 0;
  GetAscendAntiQuantTmpBufferFactorSize(shape, scale, is_transposed, from, to, tensors, extra);
  most = tensors * ElementsOf(shape) * kFloat + extra;
  least = tensors * 4 * kRepeat + extra;
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& shape, const TensorShape& scale, bool is_transposed,
                                      TensorDataType from, TensorDataType to) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetAscendAntiQuantMaxMinTmpSize(shape, scale, is_transposed, from, to, most, least);
  return most;
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& shape, const TensorShape& scale, bool is_transposed,
                                      TensorDataType from, TensorDataType to) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetAscendAntiQuantMaxMinTmpSize(shape, scale, is_transposed, from, to, most, least);
  return least;
}

}  // namespace AscendC
