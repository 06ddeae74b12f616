// Calls that only move elements: broadcasting, padding and changes of format.
#pragma once

#include "high_level/call.h"
#include "high_level/options.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

struct PadParams {
  PadParams() = default;
  PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  UnPadParams() = default;
  UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;  // A2 ignores it.
  uint16_t rightPad = 0;
};

template <typename T, typename U>
struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

enum class TransposeType : uint8_t;

}  // namespace AscendC

namespace ascsim::library {

struct Ncdhw {
  uint32_t n, c, d, h, w;
};

// Only declared, so that `get<0>(tuple)` parses and is then found by its argument.
template <int>
void get();

template <typename Tuple>
Ncdhw NcdhwOf(const Tuple& shape) {
  return {static_cast<uint32_t>(get<0>(shape)), static_cast<uint32_t>(get<1>(shape)),
          static_cast<uint32_t>(get<2>(shape)), static_cast<uint32_t>(get<3>(shape)),
          static_cast<uint32_t>(get<4>(shape))};
}

template <const AscendC::TransDataConfig& kConfig, typename Params>
Ncdhw NcdhwOf(const Params& params) {
  if constexpr (kConfig.srcFormat == AscendC::DataFormat::NCDHW) {
    return NcdhwOf(params.srcLayout.GetShape());
  } else {
    return NcdhwOf(params.dstLayout.GetShape());
  }
}

void Broadcast(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, int32_t rank, int32_t axis);
void Pad(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const AscendC::PadParams& params,
         const PadTiling& tiling);
void UnPad(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
           const AscendC::UnPadParams& params, const UnPadTiling& tiling);
void TransData(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
               const AscendC::TransDataConfig& config, const Ncdhw& shape);
void Transpose(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, AscendC::TransposeType type,
               const ConfusionTransposeTiling& tiling);

}  // namespace ascsim::library

namespace AscendC {

#define ASCSIM_BROADCAST(Name)                                                                \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dst_shape[], \
            const uint32_t src_shape[], const LocalTensor<uint8_t>& tmp = {}, ASCSIM_SITE) {  \
    ascsim::library::Broadcast({site, tmp}, dst, src, dst_shape, src_shape, dim, axis);       \
  }
ASCSIM_BROADCAST(Broadcast)
ASCSIM_BROADCAST(BroadCast)
#undef ASCSIM_BROADCAST

ASCSIM_OPTIONAL_TMP((template <typename T> void Pad),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params),
                    (const PadTiling& tiling), ascsim::library::Pad(caller, dst, src, params, tiling))

ASCSIM_OPTIONAL_TMP((template <typename T> void UnPad),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params),
                    (const UnPadTiling& tiling), ascsim::library::UnPad(caller, dst, src, params, tiling))

ASCSIM_OPTIONAL_TMP((template <const TransDataConfig& config, typename T, typename U, typename S> void TransData),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const TransDataParams<U, S>& params),
                    ascsim::library::TransData(caller, dst, src, ASCSIM_COPY_OF(config),
                                               ascsim::library::NcdhwOf<config>(params)))

#define ASCSIM_CONFUSION_TRANSPOSE(Name)                                                                         \
  ASCSIM_OPTIONAL_TMP((template <typename T> void Name), (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                      (TransposeType type, const ConfusionTransposeTiling& tiling),                              \
                      ascsim::library::Transpose(caller, dst, src, type, tiling))
ASCSIM_CONFUSION_TRANSPOSE(Transpose)
ASCSIM_CONFUSION_TRANSPOSE(ConfusionTranspose)
#undef ASCSIM_CONFUSION_TRANSPOSE

}  // namespace AscendC
