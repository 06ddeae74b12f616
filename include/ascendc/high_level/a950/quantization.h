// The Ascend950's scaling by tensor, channel, token or group.
#pragma once

#include "high_level/quantization.h"

namespace ascsim::library {

// Which elements of a matrix share a scale and an offset. The first four are in the order of QuantizePolicy.
enum class Sharing : uint8_t { kAll, kColumn, kRow, kPartOfRow, kPartOfColumn };

struct Scaling {
  TensorArgument dst;
  TensorArgument src;
  Coefficient scale;
  Coefficient offset;
  Sharing sharing;
  uint32_t count;
  uint32_t columns;
  uint32_t group;
  AscendC::RoundMode rounding = AscendC::RoundMode::CAST_RINT;
};

// `id` is one of the six calls of this header.
void ScaleByPolicy(CallId id, const Caller& caller, const Scaling& given);

template <int32_t kAxis, typename Policy>
constexpr Sharing SharingOf(Policy policy) {
  if (policy == Policy::PER_GROUP) return kAxis == 1 ? Sharing::kPartOfRow : Sharing::kPartOfColumn;
  return policy == Policy::PER_TOKEN ? Sharing::kRow : static_cast<Sharing>(policy);
}

template <bool kIsUsed, typename T>
Coefficient OffsetIf(const T& offset) {
  if constexpr (kIsUsed) return offset;
  return {};
}

}  // namespace ascsim::library

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
enum class DequantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
enum class AntiQuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
// clang-format off
enum class AscendQuantPolicy : int32_t {
  PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP,
};
enum class AscendDeQuantPolicy : int32_t { PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
enum class AscendAntiQuantPolicy : int32_t {
  PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP,
};
// clang-format on

// `kDim` is the axis along which a group runs.
struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};
struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};
struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

// `m` rows of `n` elements. Where there is a `calCount`, it gives the number of rows instead.
#define ASCSIM_SCALING_PARAMS(Plain, Counted) \
  struct Plain {                              \
    uint32_t m;                               \
    uint32_t n;                               \
    uint32_t groupSize = 0;                   \
  };                                          \
  struct Counted {                            \
    uint32_t m;                               \
    uint32_t n;                               \
    uint32_t calCount;                        \
    uint32_t groupSize = 0;                   \
  };
ASCSIM_SCALING_PARAMS(QuantizeParams, AscendQuantParam)
ASCSIM_SCALING_PARAMS(DequantizeParams, AscendDeQuantParam)
ASCSIM_SCALING_PARAMS(AntiQuantizeParams, AscendAntiQuantParam)
#undef ASCSIM_SCALING_PARAMS

#define ASCSIM_TENSORS const LocalTensor<Dst>&dst, const LocalTensor<Src>&src
#define ASCSIM_SCALE(Name, has_offset, sharing, count, ...)                                                       \
  ascsim::library::ScaleByPolicy(ascsim::library::CallId::k##Name, caller,                                        \
                                 {dst, src, scale, ascsim::library::OffsetIf<has_offset>(offset), sharing, count, \
                                  params.n, params.groupSize, __VA_ARGS__})
#define ASCSIM_CHECK_AXIS(policy)                                                                            \
  static_assert(policy != std::decay_t<decltype(policy)>::PER_GROUP || config.kDim == 0 || config.kDim == 1, \
                "kDim must be 0 or 1")

#define ASCSIM_HEAD(Name)                                                                            \
  template <const Name##Config& config, typename Dst, typename Src, typename Scale, typename Offset> \
  void Name
#define ASCSIM_BODY(Name, ...)                                                                                     \
  ASCSIM_CHECK_AXIS(config.policy);                                                                                \
  ASCSIM_SCALE(Name, config.hasOffset, ascsim::library::SharingOf<config.kDim>(config.policy), params.m* params.n, \
               __VA_ARGS__)
ASCSIM_OPTIONAL_TMP((ASCSIM_HEAD(Quantize)), (ASCSIM_TENSORS),
                    (const Scale& scale, const Offset& offset, const QuantizeParams& params),
                    ASCSIM_BODY(Quantize, config.roundMode))
ASCSIM_OPTIONAL_TMP((ASCSIM_HEAD(Dequantize)), (ASCSIM_TENSORS, const Scale& scale, const Offset& offset),
                    (const DequantizeParams& params), static_assert(!config.hasOffset, "Dequantize takes no offset");
                    ASCSIM_BODY(Dequantize, {}))
ASCSIM_OPTIONAL_TMP((ASCSIM_HEAD(AntiQuantize)), (ASCSIM_TENSORS, const Scale& scale, const Offset& offset),
                    (const AntiQuantizeParams& params), ASCSIM_BODY(AntiQuantize, {}))
#undef ASCSIM_BODY
#undef ASCSIM_HEAD

#define ASCSIM_BODY(Name, has_offset, sharing, ...)                                                                 \
  using Policy = std::decay_t<decltype(policy)>;                                                                    \
  static_assert(policy == Policy::PER_TOKEN || policy == Policy::PER_GROUP, #Name " takes PER_TOKEN or PER_GROUP"); \
  ASCSIM_CHECK_AXIS(policy);                                                                                        \
  ASCSIM_SCALE(Name, has_offset, sharing, params.calCount, __VA_ARGS__)
#define ASCSIM_QUANT(Offset)                                                                              \
  ASCSIM_OPTIONAL_TMP(                                                                                    \
      (template <typename Dst, typename Src, typename Scale, bool isReuseSource = false,                  \
                 const AscendQuantConfig & config, const AscendQuantPolicy & policy>                      \
       void AscendQuant),                                                                                 \
      (ASCSIM_TENSORS), (const LocalTensor<Scale>& scale, Offset offset, const AscendQuantParam& params), \
      ASCSIM_BODY(AscendQuant, config.hasOffset, ascsim::library::SharingOf<config.kDim>(policy), config.roundMode))
ASCSIM_QUANT(const LocalTensor<Scale>&)
ASCSIM_QUANT(Scale)
#undef ASCSIM_QUANT

// This one ignores its offset, whatever its config says.
ASCSIM_OPTIONAL_TMP((template <typename Dst, typename Src, typename Scale, const AscendDeQuantConfig& config,
                               const AscendDeQuantPolicy& policy>
                     void AscendDequant),
                    (ASCSIM_TENSORS, const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset),
                    (const AscendDeQuantParam& params),
                    ASCSIM_BODY(AscendDequant, false, ascsim::library::SharingOf<config.kDim>(policy), {}))

ASCSIM_OPTIONAL_TMP((template <typename Dst, typename Src, typename Scale, const AscendAntiQuantConfig& config,
                               const AscendAntiQuantPolicy& policy>
                     void AscendAntiQuant),
                    (ASCSIM_TENSORS, const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset),
                    (const AscendAntiQuantParam& params),
                    constexpr int32_t kAxis = config.isTranspose ? 1 - config.kDim : config.kDim;
                    constexpr auto kSharing = config.isTranspose && policy == AscendAntiQuantPolicy::PER_TOKEN
                                                  ? ascsim::library::Sharing::kColumn
                                                  : ascsim::library::SharingOf<kAxis>(policy);
                    ASCSIM_BODY(AscendAntiQuant, config.hasOffset, kSharing, {}))
#undef ASCSIM_BODY
#undef ASCSIM_CHECK_AXIS
#undef ASCSIM_SCALE
#undef ASCSIM_TENSORS

}  // namespace AscendC
