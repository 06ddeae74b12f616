#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/tensor.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = ascsim::TransposeInstruction::kBlocks;

// Transpose takes the first and the last three. The others belong to the high-level library.
enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
#endif
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

}  // namespace AscendC

namespace ascsim::facade {

// The lists are left to fill.
inline TransposeInstruction BlockListTranspose(const AscendC::TransDataTo5HDParams& params, Site site) {
  return {{Opcode::kTransDataTo5HD, site},
          {},
          {},
          params.repeatTimes,
          params.dstRepStride,
          params.srcRepStride,
          params.dstHighHalf,
          params.srcHighHalf};
}

void TransposeAtAddresses(Site site, DType type, const uint64_t* dst, const uint64_t* src,
                          const AscendC::TransDataTo5HDParams& params);
void TransposeTensor(Site site, const Operand& dst, const Operand& src, const Operand& work = {},
                     const AscendC::TransposeParamsExt& params = {});

}  // namespace ascsim::facade

namespace AscendC {

// 16 by 16 elements.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_SITE) {
  ascsim::facade::TransposeTensor(site, dst.operand(), src.operand());
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
               const TransposeParamsExt& params, ASCSIM_SITE) {
  ascsim::facade::TransposeTensor(site, dst.operand(), src.operand(), work.operand(), params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params,
                    ASCSIM_SITE) {
  ascsim::TransposeInstruction transpose = ascsim::facade::BlockListTranspose(params, site);
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    transpose.dst[i] = dst[i].operand();
    transpose.src[i] = src[i].operand();
  }
  ascsim::Issue(transpose);
}

// Lists of addresses from GetPhyAddr.
template <typename T>
void TransDataTo5HD(const uint64_t dst[], const uint64_t src[], const TransDataTo5HDParams& params, ASCSIM_SITE) {
  ascsim::facade::TransposeAtAddresses(site, ascsim::kDTypeOf<T>, dst, src, params);
}

// The same lists, in UB.
template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, ASCSIM_SITE) {
  uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    lists[0][i] = dst.GetValue(i, site);
    lists[1][i] = src.GetValue(i, site);
  }
  TransDataTo5HD<T>(lists[0], lists[1], params, site);
}

}  // namespace AscendC
