// The parameters of the Cube's calls.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/kernel/numbers.h"

// A mode whose name starts with V takes one quantisation word for each column.
// clang-format off
enum QuantMode_t {
  NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8,
  // Code for several chips names these. A call fails with one that its chip lacks.
  DEQS16, VDEQS16, REQ4, VREQ4, QF162B8_PRE, VQF162B8_PRE, QF162S4_PRE, VQF162S4_PRE, QF162S16_PRE, VQF162S16_PRE,
  QF322F16_PRE, VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE, QF322F32_PRE, VQF322F32_PRE, QF322FP8_PRE, VQF322FP8_PRE,
  QF322HIF8_PRE, VQF322HIF8_PRE, QF322HIF8_PRE_HYBRID, VQF322HIF8_PRE_HYBRID, QS322BF16_PRE, VQS322BF16_PRE,
};
// clang-format on

enum pad_t { PAD_NONE };

// The compiler's names for the values of unitFlag.
enum : uint8_t { UFMode0, UFMode1, UFMode2, UFMode3 };

namespace AscendC {

using ::QuantMode_t;

// clang-format off
enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR, BLOCK_MODE_SMALL_CHANNEL, BLOCK_MODE_DEPTHWISE,
};
// clang-format on
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// For copies between L0C and UB, which A2 does not have. Every other copy ignores it.
struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  DataCopyEnhancedParams(BlockMode blocks, DeqScale scale, uint64_t word, uint8_t store_mode, bool relu, pad_t padding,
                         uint64_t pad_value)
      : blockMode(blocks),
        deqScale(scale),
        deqValue(word),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(padding),
        padValue(pad_value) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

struct Nd2NzParams {
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
  using Count = uint32_t;
  using Stride = uint64_t;
#else
  using Count = uint16_t;
  using Stride = uint16_t;
#endif

  Nd2NzParams() = default;
  Nd2NzParams(uint16_t matrices, uint16_t rows, Count columns, Stride src_matrix_stride, Stride src_row_stride,
              uint16_t dst_strip_stride, uint16_t dst_row_stride, Count dst_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix_stride),
        srcDValue(src_row_stride),
        dstNzC0Stride(dst_strip_stride),
        dstNzNStride(dst_row_stride),
        dstNzMatrixStride(dst_matrix_stride) {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  Count dValue = 0;
  Stride srcNdMatrixStride = 0;
  Stride srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  Count dstNzMatrixStride = 0;
};

struct LoadData2DParams {
  LoadData2DParams() = default;
  LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t src_stride, uint8_t unused, uint16_t dst_gap,
                   bool transpose, uint8_t backwards)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(src_stride),
        sid(unused),
        dstGap(dst_gap),
        ifTranspose(transpose),
        addrMode(backwards) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// The Ascend950's form. Kernels for both chips name it in functions that they do not call on A2.
struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  LoadData2DParamsV2(uint32_t first_m, uint32_t first_k, uint16_t m_step, uint16_t k_step, int32_t src_stride,
                     uint16_t dst_stride, bool transpose, uint8_t stream)
      : mStartPosition(first_m),
        kStartPosition(first_k),
        mStep(m_step),
        kStep(k_step),
        srcStride(src_stride),
        dstStride(dst_stride),
        ifTranspose(transpose),
        sid(stream) {}

  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                            uint16_t dst_fractal_gap, uint8_t backwards = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_fractal_gap),
        addrMode(backwards) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

}  // namespace AscendC

namespace ascsim::facade {

// LoadData3DParamsV2 without its typed padding value.
struct WindowParams {
  uint8_t padList[4] = {};  // Left, right, top, bottom.
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

}  // namespace ascsim::facade

namespace AscendC {

template <typename Element>
struct LoadData3DParamsV2 : ascsim::facade::WindowParams {
  // An 8-bit float is given as its bits.
  using T = std::conditional_t<ascsim::IsFloat(ascsim::kDTypeOf<Element>) && sizeof(Element) == 1, uint8_t, Element>;

  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t pads[4], uint16_t height, uint16_t width, uint16_t channels, uint16_t columns,
                     uint16_t rows, uint16_t first_column, uint16_t first_row, uint8_t stride_w, uint8_t stride_h,
                     uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool transpose,
                     bool small_k, T pad_value, bool wider = false, bool taller = false, bool right_map = false)
      // clang-format off
      : WindowParams{{pads[0], pads[1], pads[2], pads[3]}, height, width, channels, columns, rows, first_column,
                     first_row, stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h, transpose, small_k,
                     wider, taller, right_map},
        // clang-format on
        padValue(pad_value) {}

  T padValue = T(0);
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  LoadData3DParamsV2Pro(uint16_t channels, bool transpose, bool small_k, bool wider, bool taller, bool right_map,
                        uint64_t extents, uint64_t filter)
      : channelSize(channels),
        enTranspose(transpose),
        enSmallK(small_k),
        filterSizeW(wider),
        filterSizeH(taller),
        fMatrixCtrl(right_map),
        extConfig(extents),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;                  // From the low end: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t filterConfig = 0x010101010101;  // A byte each: strides, filter sizes and dilations, width first.
};

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool map = true, bool padding = true) : isSetFMatrix(map), isSetPadding(padding) {}

  bool isSetFMatrix;
  bool isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t along_k)
      : repeatStride(stride), repeatTime(repeats), repeatMode(along_k) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint8_t reserved = 0;
};

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
  InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue = T(0);
};

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias, bool from_zero)
      : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero) {}
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulate, int32_t, bool, bool, bool)
      : m(rows), n(columns), k(depth), isBias(accumulate) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  // A2 ignores these.
  bool disableGemv = false;
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false, bool /*enableFixVal*/ = false)
      : format(layout), isToUB(to_ub) {}

  CO2Layout format;
  bool isToUB;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t src_stride, uint32_t dst_stride, bool relu,
                    QuantMode_t mode = NoQuant, int64_t word = 0, uint16_t matrices = 1, uint16_t src_matrix_stride = 0,
                    uint16_t dst_matrix_stride = 0, uint8_t unit_flag = 0, bool split = false)
      : nSize(columns),
        mSize(rows),
        srcStride(src_stride),
        dstStride(dst_stride),
        quantPre(mode),
        deqScalar(word),
        ndNum(matrices),
        srcNdStride(src_matrix_stride),
        dstNdStride(dst_matrix_stride),
        reluEn(relu),
        unitFlag(unit_flag),
        isChannelSplit(split) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct QuantParams {
  QuantParams() = default;
  QuantParams(QuantMode_t mode, uint64_t word = 0) : quantPre(mode), deqScalar(word) {}

  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
};

}  // namespace AscendC

namespace ascsim::facade {

struct RowMajorParams {
  RowMajorParams() = default;
  RowMajorParams(bool enabled, uint16_t matrices, uint16_t src_stride, uint16_t dst_stride, uint16_t columns)
      : nz2ndEn(enabled), ndNum(matrices), srcNdStride(src_stride), dstNdStride(dst_stride), originalNSize(columns) {}

  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

// Fixpipe's older parameters, which count strips of 16 columns and the gaps between them.
struct StripParams {
  StripParams() = default;
  StripParams(uint16_t strips, uint16_t blocks, uint16_t src_gap, uint32_t dst_gap)
      : cburstNum(strips), burstLen(blocks), dstStride(dst_gap), srcStride(src_gap) {}

  uint16_t cburstNum = 1;
  uint16_t burstLen = 1;   // Blocks of a strip in L0C.
  uint32_t dstStride = 0;  // Blocks, or with nz2ndEn the elements of a row.
  uint16_t srcStride = 0;  // Fractals.
  AscendC::QuantParams quantParams;
  bool reluEn = false;
  RowMajorParams nz2ndParams;
  uint8_t unitFlag = 0;
};

}  // namespace ascsim::facade

namespace AscendC {

#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH != 3510
using Nz2NdParams = ascsim::facade::RowMajorParams;
#endif

template <typename T = int32_t>
struct FixpipeParams : ascsim::facade::StripParams {
  using StripParams::StripParams;
};

// Fixpipe as a DataCopy, which takes the rest of its parameters from registers.
struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride, QuantMode_t mode,
                        uint8_t relu, bool split, bool row_major)
      : nSize(columns),
        mSize(rows),
        dstStride(dst_stride),
        srcStride(src_stride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(split),
        nz2ndEn(row_major) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC
