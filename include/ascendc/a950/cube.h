// The Cube's calls that only the Ascend950 has.
#pragma once

#include "a950/cube_params.h"
#include "a950/cube_words.h"
#include "ascsim/kernel/shared_buffer.h"
#include "basic/cube.h"
#include "basic/number_formats.h"
#include "pointers/cube_intrinsics.h"
#include "refused/refusal.h"

namespace ascsim::facade {

template <>
inline constexpr DType kScaledTypeOf<AscendC::mx_fp8_e4m3_t> = DType::kFloat8E4m3;
template <>
inline constexpr DType kScaledTypeOf<AscendC::mx_fp8_e5m2_t> = DType::kFloat8E5m2;

template <AscendC::CO2Layout kLayout>
AccumulatorCopy AccumulatorCopyOf(const AscendC::FixpipeParamsArch3510<kLayout>& p) {
  AccumulatorCopy copy = {p.nSize,  p.mSize,    p.srcStride,      p.dstStride,  kLayout,      p.quantPre,
                          p.reluEn, p.unitFlag, p.isChannelSplit, p.dualDstCtl, p.subBlockId, p.deqScalar};
  if constexpr (kLayout == AscendC::CO2Layout::ROW_MAJOR) {
    copy.matrices = p.params.ndNum;
    copy.src_matrix_rows = p.params.srcNdStride;
    copy.dst_matrix_stride = p.params.dstNdStride;
  } else if constexpr (kLayout == AscendC::CO2Layout::COLUMN_MAJOR) {
    copy.matrices = p.params.dnNum;
    copy.src_matrix_rows = p.params.srcNzMatrixStride;
    copy.dst_matrix_stride = p.params.dstDnMatrixStride;
    copy.src_row_step = p.params.srcNzC0Stride;
  }
  return copy;
}

// The device goes by the flag, and not by the tensor's position.
inline void RequireFixpipeConfig(const Operand& dst, bool to_ub, Site site) {
  if (dst.space != Space::kGm && (dst.space == Space::kUb) != to_ub)
    FailBadArgument("Fixpipe: the config's isToUB must be true for a destination in UB, and false for one in L1", site);
}

// With a bias, the vendor's code clears the flag in the caller's own parameters.
inline AscendC::MmadParams WithBias(AscendC::MmadBitModeParams& params) {
  params.SetCmatrixInitVal(false);
  return params.Unpacked();
}

// Only an argument of exactly this type takes the overload, so braces still mean the usual parameters.
template <typename Given, typename Wanted>
using IfExactly = std::enable_if_t<std::is_same_v<Given, Wanted>, int>;

}  // namespace ascsim::facade

namespace AscendC {

inline void* GetSsbufBaseAddr() { return reinterpret_cast<void*>(ascsim::SharedBufferAddress(0)); }

// Copies

template <typename T, bool enableSmallC0 = false, typename Params, ascsim::facade::IfExactly<Params, Dn2NzParams> = 0>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& p, ASCSIM_SITE) {
  ascsim::facade::CopyNdToNz(dst.operand(), src.operand(),
                             {p.dnNum, p.nValue, p.dValue, p.srcDnMatrixStride, p.srcDValue, p.dstNzC0Stride,
                              p.dstNzNStride, p.dstNzMatrixStride, enableSmallC0, true},
                             site);
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyToVectorCore(dst.operand(), src.operand(), params, subBlockId, site);
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  const auto blocks = static_cast<uint16_t>(ascsim::facade::BytesOf<PrimT<T>>(count) / ascsim::kBlockBytes);
  DataCopyL1ToUB<T, subBlockId>(dst, src, DataCopyParams(1, blocks, 0, 0), site);
}

// Loads

template <typename T, template <typename> class Source>
void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParamsV2& params, ASCSIM_SITE) {
  ascsim::facade::LoadGrid(dst.operand(), src.operand(), params, site);
}

template <typename T, typename U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& p, ASCSIM_SITE) {
  ascsim::facade::LoadGrid(ascsim::facade::FactorOf(dst), src.operand(), params, site);
  ascsim::facade::LoadScales(dst.operand(), scales.operand(),
                             {p.xStartPosition, p.yStartPosition, p.xStep, p.yStep, p.srcStride, p.dstStride}, site);
}

template <TPosition DstPos, TPosition SrcPos, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& params, ASCSIM_SITE) {
  ascsim::facade::LoadGrid(dst.operand(), src.operand(), params.Unpacked(), site);
}

template <TPosition DstPos, TPosition SrcPos, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& params, ASCSIM_SITE) {
  ascsim::facade::LoadStridedWindows(dst.operand(), src.operand(), params.Unpacked(), site);
}

template <typename T, typename Params, ascsim::facade::IfExactly<Params, LoadData2dTransposeParamsV2> = 0>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& p, ASCSIM_SITE) {
  ascsim::facade::LoadSteppedSquares(
      dst.operand(), src.operand(),
      {p.startIndex, p.repeatTimes, p.srcStride, p.dstGap + 1, p.dstFracGap + 1, p.srcFracGap + 1}, site);
}

inline void SetFmatrix(const SetFMatrixBitModeParams& params, FmatrixMode mode) {
  (mode == FmatrixMode::FMATRIX_LEFT ? set_fmatrix : set_fmatrix_b)(params.GetConfig0());
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& p) {
  ascsim::facade::ThisCubesRegisters().strided_repeats[0] = {{p.repeatStride, p.repeatTime, p.repeatMode}, p.dstStride};
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params,
                        ASCSIM_SITE) {
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  ascsim::facade::LoadStridedWindows(dst.operand(), src.operand(), params, site);
}

// Products

template <typename T, typename U, typename S>
void MmadMx(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params,
            ASCSIM_SITE) {
  ascsim::facade::MultiplyFractals(c.operand(), a.operand(), b.operand(), nullptr, params,
                                   ascsim::facade::Product::kScaled, site);
}

template <typename T, typename U, typename S, typename V>
void MmadMx(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
            const MmadParams& params, ASCSIM_SITE) {
  const ascsim::Operand initial = bias.operand();
  ascsim::facade::MultiplyFractals(c.operand(), a.operand(), b.operand(), &initial, params,
                                   ascsim::facade::Product::kScaled, site);
}

#define ASCSIM_WITH_WORDS(Name)                                                                                    \
  template <typename T, typename U, typename S, typename Params,                                                   \
            ascsim::facade::IfExactly<Params, MmadBitModeParams> = 0>                                              \
  void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const Params& params,       \
            ASCSIM_SITE) {                                                                                         \
    Name(c, a, b, params.Unpacked(), site);                                                                        \
  }                                                                                                                \
  template <typename T, typename U, typename S, typename V>                                                        \
  void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias, \
            MmadBitModeParams& params, ASCSIM_SITE) {                                                              \
    Name(c, a, b, bias, ascsim::facade::WithBias(params), site);                                                   \
  }
ASCSIM_WITH_WORDS(Mmad)
ASCSIM_WITH_WORDS(MmadMx)
#undef ASCSIM_WITH_WORDS

#define ASCSIM_FIXPIPE(Dst)                                                                                            \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                       \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParamsArch3510<config.format>& params,       \
               ASCSIM_SITE) {                                                                                          \
    ascsim::facade::RequireFixpipeConfig(dst.operand(), config.isToUB, site);                                          \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), nullptr, ascsim::facade::AccumulatorCopyOf(params), \
                                     site);                                                                            \
  }                                                                                                                    \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                       \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& words,                       \
               const FixpipeParamsArch3510<config.format>& params, ASCSIM_SITE) {                                      \
    const ascsim::Operand in_l1 = words.operand();                                                                     \
    ascsim::facade::RequireFixpipeConfig(dst.operand(), config.isToUB, site);                                          \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), &in_l1, ascsim::facade::AccumulatorCopyOf(params),  \
                                     site);                                                                            \
  }
ASCSIM_FIXPIPE(GlobalTensor)
ASCSIM_FIXPIPE(LocalTensor)
#undef ASCSIM_FIXPIPE

// The vendor declares these for this chip too, and its code refuses them.
#define ASCSIM_ELSEWHERE(Name) \
  template <typename...>       \
  ASCSIM_REFUSAL(void, Name, #Name ", which the Ascend950 does not have,")
ASCSIM_ELSEWHERE(LoadDataUnzip)
ASCSIM_ELSEWHERE(LoadUnzipIndex)
ASCSIM_ELSEWHERE(SetFixPipeAddr)
ASCSIM_ELSEWHERE(SetFixPipeClipRelu)
#undef ASCSIM_ELSEWHERE

}  // namespace AscendC
