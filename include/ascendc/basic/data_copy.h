// DataCopy and DataCopyPad, in their forms without a change of layout.
#pragma once

#include "basic/tensor.h"

namespace AscendC {

// Lengths and gaps count blocks for DataCopy. For DataCopyPad, the length and the gap in GM count bytes.
struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

struct DataCopyExtParams {
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
  using Gap = int64_t;
#else
  using Gap = uint32_t;
#endif

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, Gap src_gap, Gap dst_gap, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0;
  Gap dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
      : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue = T();
};

// Its padding value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

}  // namespace AscendC

namespace ascsim::facade {

// The bias table and the Fixpipe buffer count in units of their own.
constexpr bool IsTable(Space space) { return space == Space::kBiasTable || space == Space::kFixBuffer; }
inline constexpr uint32_t kFixBufferUnit = 128;
void CopyToTable(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params, Site site);
void CopyRunToTable(const Operand& dst, const Operand& src, uint64_t bytes, Site site);

inline void CopyRun(const Operand& dst, const Operand& src, uint64_t bytes, Site site) {
  if (IsTable(dst.space)) return CopyRunToTable(dst, src, bytes, site);
  Issue(CopyInstruction{{Opcode::kDataCopy, site}, dst, src, 1, bytes});
}

inline void CopyBlocks(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params, Site site) {
  if (IsTable(dst.space)) return CopyToTable(dst, src, params, site);
  const auto gap = [](const Operand& side, int64_t blocks) {
    return side.space == Space::kGm ? blocks * kBlockBytes : blocks;
  };
  Issue(CopyInstruction{{Opcode::kDataCopy, site},
                        dst,
                        src,
                        params.blockCount,
                        uint64_t{params.blockLen} * kBlockBytes,
                        gap(src, params.srcStride),
                        gap(dst, params.dstStride)});
}

template <typename Params, typename Pad = AscendC::DataCopyPadParams>
void CopyBytes(const Operand& dst, const Operand& src, const Params& params, Site site, uint32_t element_bytes = 1,
               const Pad& pad = {}) {
  Issue(CopyInstruction{{Opcode::kDataCopyPad, site},
                        dst,
                        src,
                        params.blockCount,
                        params.blockLen,
                        params.srcStride,
                        params.dstStride,
                        pad.leftPadding,
                        pad.rightPadding,
                        element_bytes,
                        pad.isPad,
                        BitsOf(pad.paddingValue)});
}

}  // namespace ascsim::facade

namespace AscendC {

#define ASCSIM_DATA_COPY(Dst, Src)                                                                         \
  template <typename T>                                                                                    \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params, ASCSIM_SITE) {         \
    ascsim::facade::CopyBlocks(dst.operand(), src.operand(), params, site);                                \
  }                                                                                                        \
  template <typename T>                                                                                    \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count, ASCSIM_SITE) {                       \
    ascsim::facade::CopyRun(dst.operand(), src.operand(), ascsim::facade::BytesOf<PrimT<T>>(count), site); \
  }
ASCSIM_DATA_COPY(LocalTensor, GlobalTensor)
ASCSIM_DATA_COPY(GlobalTensor, LocalTensor)
ASCSIM_DATA_COPY(LocalTensor, LocalTensor)
#undef ASCSIM_DATA_COPY

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, ASCSIM_SITE) {
  ascsim::facade::CopyBytes(dst.operand(), src.operand(), params, site, sizeof(PrimT<T>), pad);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& pad, ASCSIM_SITE) {
  ascsim::facade::CopyBytes(dst.operand(), src.operand(), params, site, sizeof(PrimT<T>), pad);
}

// For a TensorTrait, with the padding's type named too.
template <typename T, typename U>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<U>>& pad, ASCSIM_SITE) {
  DataCopyPad<T>(dst, src, params, pad, site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyBytes(dst.operand(), src.operand(), params, site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyBytes(dst.operand(), src.operand(), params, site);
}

template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T value, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetPadValue, site, ascsim::BitsOf(value));
}

}  // namespace AscendC
