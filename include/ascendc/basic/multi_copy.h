// The Ascend950's own data movement: the multi-dimensional DataCopy, compact bursts and loop mode.
#pragma once

#include "ascsim/kernel/multi_copy.h"
#include "basic/data_copy.h"

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;  // If set, these replace the padding of every axis.
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};

// Innermost axis first, in elements.
template <uint8_t dim>
struct NdDmaLoopInfo {
  static_assert(dim >= 1 && dim <= ascsim::MultiCopyInstruction::kMaxRank, "DataCopy takes 1 to 5 dimensions");

  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <typename T, uint8_t dim>
struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig;

// The earlier spellings.
using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <typename T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;
inline constexpr NdDmaConfig kDefaultMultiCopyConfig;

template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, dim>& params, ASCSIM_SITE) {
  ascsim::MultiCopyInstruction copy{
      {ascsim::Opcode::kMultiCopy, site},  dst.operand(), src.operand(), sizeof(T), config.isNearestValueMode,
      ascsim::BitsOf(params.constantValue)};
  const auto padding = [](uint16_t all, uint16_t own) { return all != NdDmaConfig::unsetPad ? all : own; };
  const NdDmaLoopInfo<dim>& loops = params.loopInfo;
  for (uint8_t i = 0; i < dim; ++i) {
    copy.axes[i] = {loops.loopSrcStride[i], loops.loopDstStride[i], loops.loopSize[i],
                    padding(config.loopLpSize, loops.loopLpSize[i]), padding(config.loopRpSize, loops.loopRpSize[i])};
  }
  ascsim::Issue(copy);
}

inline void NdDmaDci(ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kRefreshMultiCopy, site); }

enum class PaddingMode : uint8_t { Normal, Compact };

template <typename T, PaddingMode mode>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& pad, ASCSIM_SITE) {
  if (mode == PaddingMode::Normal) return DataCopyPad(dst, src, params, pad, site);
  ascsim::Issue(ascsim::CopyInstruction{{ascsim::Opcode::kCompactCopy, site},
                                        dst.operand(),
                                        src.operand(),
                                        params.blockCount,
                                        params.blockLen,
                                        params.srcStride,
                                        0,
                                        0,
                                        0,
                                        sizeof(PrimT<T>),
                                        pad.isPad,
                                        ascsim::BitsOf(pad.paddingValue)});
}

template <typename T, PaddingMode mode>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params, ASCSIM_SITE) {
  if (mode == PaddingMode::Normal) return DataCopyPad(dst, src, params, site);
  ascsim::Issue(ascsim::CopyInstruction{{ascsim::Opcode::kCompactCopy, site},
                                        dst.operand(),
                                        src.operand(),
                                        params.blockCount,
                                        params.blockLen,
                                        0,
                                        params.dstStride});
}

template <typename T, PaddingMode mode>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, ASCSIM_SITE) {
  DataCopyPad<T, mode>(
      dst, src, DataCopyExtParams(params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0),
      {pad.isPad, pad.leftPadding, pad.rightPadding, ascsim::FromBits<PrimT<T>>(pad.paddingValue)}, site);
}

template <typename T, PaddingMode mode>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCSIM_SITE) {
  DataCopyPad<T, mode>(
      dst, src, DataCopyExtParams(params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0), site);
}

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type, ASCSIM_SITE) {
  ascsim::Issue(ascsim::LoopModeInstruction{{ascsim::Opcode::kSetLoopMode, site},
                                            type == DataCopyMVType::UB_TO_OUT,
                                            {{params.loop1Size, params.loop1SrcStride, params.loop1DstStride},
                                             {params.loop2Size, params.loop2SrcStride, params.loop2DstStride}}});
}

inline void ResetLoopModePara(DataCopyMVType type, ASCSIM_SITE) { SetLoopModePara({1, 1}, type, site); }

}  // namespace AscendC
