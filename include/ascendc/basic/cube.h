// The Cube: loads into L1 and L0, Mmad, and Fixpipe.
#pragma once

#include "basic/cube_calls.h"
#include "basic/cube_group.h"
#include "basic/image_load.h"
#include "basic/pipe.h"
#include "basic/registers.h"

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;
constexpr uint16_t DEFAULT_C0_SIZE = ascsim::kBlockBytes;

// A queue in L1, for a Matmul object's operands.
template <TPosition pos, int32_t depth = 1, auto config = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, config>;

template <typename T, bool enableSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyNdToNz(dst.operand(), src.operand(), ascsim::facade::NzCopyOf(params, enableSmallC0), site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyNdToNz(dst.operand(), src.operand(), ascsim::facade::NzCopyOf(params), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& bursts,
                 const Nd2NzParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyBurstsToNz(dst.operand(), src.operand(),
                                 {bursts.blockCount, bursts.blockLen, bursts.srcStride, bursts.dstStride},
                                 ascsim::facade::NzCopyOf(params), site);
}

template <typename T, typename Bursts, std::enable_if_t<std::is_same_v<Bursts, DataCopyParams>, int> = 0>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bursts& bursts, const Nd2NzParams& params,
                 ASCSIM_SITE) {
  DataCopyPad(dst, src, DataCopyExtParams(bursts.blockCount, bursts.blockLen, bursts.srcStride, bursts.dstStride, 0),
              params, site);
}

template <typename T, typename U, template <typename> class Dst, template <typename> class Src, typename Enhanced,
          std::enable_if_t<std::is_same_v<Enhanced, DataCopyEnhancedParams>, int> = 0>
void DataCopy(const Dst<T>& dst, const Src<U>& src, const DataCopyParams& params, const Enhanced&, ASCSIM_SITE) {
  ascsim::facade::CopyBlocks(dst.operand(), src.operand(), params, site);
}

// A 16-bit bias on its way to the bias table.
template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params, ASCSIM_SITE) {
  ascsim::facade::CopyToTable(dst.operand(), src.operand(), params, site);
}

// For a caller that names one type twice. Nothing deduces these.
template <typename T, typename U>
void DataCopy(const LocalTensor<std::enable_if_t<std::is_same_v<T, U>, T>>& dst,
              const LocalTensor<std::enable_if_t<std::is_same_v<T, U>, U>>& src, const DataCopyParams& params,
              ASCSIM_SITE) {
  DataCopy(dst, src, params, site);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params, ASCSIM_SITE) {
  ascsim::facade::LoadFractals(dst.operand(), src.operand(), params, site);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params, ASCSIM_SITE) {
  ascsim::facade::LoadFractals(dst.operand(), src.operand(), params, site);
}

#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH != 3510
template <typename T, template <typename> class Source, typename Params,
          std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, int> = 0>
void LoadData(const LocalTensor<T>&, const Source<T>&, const Params&, ASCSIM_SITE) {
  ascsim::FailUnsupported("LoadData with LoadData2DParamsV2, which A2 does not have,", site);
}
#endif

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, ASCSIM_SITE) {
  ascsim::facade::LoadSquares(dst.operand(), src.operand(), params, site);
}

template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& indices,
                        const LoadData2DParams& params, ASCSIM_SITE) {
  ascsim::facade::LoadSparse(dst.operand(), src.operand(), indices.operand(), params, site);
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[4], FmatrixMode mode) {
  ascsim::facade::ThisCubesRegisters().maps[mode == FmatrixMode::FMATRIX_RIGHT ? 1 : 0] = {
      height, width, {pads[0], pads[1], pads[2], pads[3]}};
}

template <typename T>
void SetLoadDataPaddingValue(T value) {
  ascsim::facade::ThisCubesRegisters().pad_value = ascsim::BitsOf(value);
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
  ascsim::facade::ThisCubesRegisters().pad_value &= 0xFFFF;  // The vendor's code keeps no more, even of a float.
#endif
}

inline void SetLoadDataBoundary(uint32_t bytes, ASCSIM_SITE) { ascsim::facade::SetLoadBoundary(bytes, site); }
inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  ascsim::facade::ThisCubesRegisters().repeat = params;
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params, ASCSIM_SITE) {
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  ascsim::facade::LoadWindows(dst.operand(), src.operand(), params, site);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params, ASCSIM_SITE) {
  ascsim::facade::LoadWindows(dst.operand(), src.operand(), params, site);
}

template <typename T, typename U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, ASCSIM_SITE) {
  ascsim::facade::FillFractals(dst.operand(), params.repeatTimes, params.blockNum, params.dstGap,
                               ascsim::BitsOf(static_cast<PrimT<T>>(params.initValue)), site);
}

template <typename T, typename U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, ASCSIM_SITE) {
  InitConstValue(dst, params, site);
}

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params,
          ASCSIM_SITE) {
  ascsim::facade::MultiplyFractals(c.operand(), ascsim::facade::FactorOf(a), ascsim::facade::FactorOf(b), nullptr,
                                   params, ascsim::facade::kProductOf<U>, site);
}

template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
          const MmadParams& params, ASCSIM_SITE) {
  const ascsim::Operand initial = bias.operand();
  ascsim::facade::MultiplyFractals(c.operand(), ascsim::facade::FactorOf(a), ascsim::facade::FactorOf(b), &initial,
                                   params, ascsim::facade::kProductOf<U>, site);
}

template <typename T = int32_t, typename U = int8_t>
void MmadWithSparse(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<U>& b, const MmadParams& params,
                    ASCSIM_SITE) {
  ascsim::facade::MultiplyFractals(c.operand(), a.operand(), b.operand(), nullptr, params,
                                   ascsim::facade::Product::kSparse, site);
}

inline void SetHF32Mode(bool enable, ASCSIM_SITE) { SetCtrlSpr<46, 46>(enable ? 1 : 0, site); }
inline void SetHF32Mode(HF32Mode mode, ASCSIM_SITE) { SetHF32Mode(mode == HF32Mode::ENABLE, site); }
inline void SetHF32TransMode(bool other_mode, ASCSIM_SITE) { SetCtrlSpr<47, 47>(other_mode ? 1 : 0, site); }
inline void SetHF32TransMode(HF32TransMode mode, ASCSIM_SITE) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, site);
}

// The order in which Mmad produces its fractals changes only timing.
inline void SetMMLayoutTransform(bool row_major, ASCSIM_SITE) { SetCtrlSpr<51, 51>(row_major ? 1 : 0, site); }
inline void SetMMRowMajor(ASCSIM_SITE) { SetMMLayoutTransform(true, site); }
inline void SetMMColumnMajor(ASCSIM_SITE) { SetMMLayoutTransform(false, site); }

#define ASCSIM_FIXPIPE(Dst)                                                                                       \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                  \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params, ASCSIM_SITE) {      \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), nullptr, params, config.format, site);         \
  }                                                                                                               \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>           \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& words,                         \
               const FixpipeParamsV220& params, ASCSIM_SITE) {                                                    \
    const ascsim::Operand in_l1 = words.operand();                                                                \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), &in_l1, params, config.format, site);          \
  }                                                                                                               \
  template <typename T, typename U, typename S>                                                                   \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParams<S>& params, ASCSIM_SITE) {       \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), nullptr, params, site);                        \
  }                                                                                                               \
  template <typename T, typename U, typename S, typename V>                                                       \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& words,                         \
               const FixpipeParams<V>& params, ASCSIM_SITE) {                                                     \
    const ascsim::Operand in_l1 = words.operand();                                                                \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), &in_l1, params, site);                         \
  }                                                                                                               \
  template <typename T, typename U>                                                                               \
  void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, ASCSIM_SITE) { \
    ascsim::facade::CopyAccumulators(dst.operand(), src.operand(), params, site);                                 \
  }
ASCSIM_FIXPIPE(GlobalTensor)
ASCSIM_FIXPIPE(LocalTensor)
#undef ASCSIM_FIXPIPE

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t src_stride, Nd2NzParams::Count dst_stride) {
  ascsim::facade::CubeRegisters& registers = ascsim::facade::ThisCubesRegisters();
  registers.matrices = matrices;
  registers.src_matrix_stride = src_stride;
  registers.dst_matrix_stride = dst_stride;
}

inline void SetFixpipePreQuantFlag(uint64_t word) { ascsim::facade::ThisCubesRegisters().word = word; }

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& words, bool clear_unit_flags = false, ASCSIM_SITE) {
  if (setRelu) ascsim::FailUnsupported("a ReLU slope for each column", site);
  ascsim::facade::ThisCubesRegisters().words = words.operand();
  if (clear_unit_flags) ascsim::facade::ClearUnitFlags();
}

// A2 reserves the first argument.
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& words, bool clear_unit_flags = false, ASCSIM_SITE) {
  SetFixPipeConfig(words, clear_unit_flags, site);
}

}  // namespace AscendC
