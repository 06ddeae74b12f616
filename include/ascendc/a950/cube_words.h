// The Cube's parameters as the words that its instructions take.
#pragma once

#include "basic/cube_params.h"

#define ASCSIM_WORD(n)                                   \
  void SetConfig##n(uint64_t word) { words_[n] = word; } \
  uint64_t GetConfig##n() const { return words_[n]; }

#define ASCSIM_FIELD(Name, Type, word, low, bits)                                           \
  void Set##Name(Type value) {                                                              \
    constexpr uint64_t kMask = ((uint64_t{1} << (bits)) - 1) << (low);                      \
    words_[word] = (words_[word] & ~kMask) | (static_cast<uint64_t>(value) << (low)&kMask); \
  }                                                                                         \
  Type Get##Name() const { return static_cast<Type>(words_[word] >> (low) & ((uint64_t{1} << (bits)) - 1)); }

namespace AscendC {

class Load2DBitModeParam {
 public:
  Load2DBitModeParam() = default;
  Load2DBitModeParam(const LoadData2DParamsV2& params) {
    SetMStartPosition(params.mStartPosition);
    SetKStartPosition(params.kStartPosition);
    SetMStep(params.mStep);
    SetKStep(params.kStep);
    SetSrcStride(params.srcStride);
    SetDstStride(params.dstStride);
    SetIfTranspose(params.ifTranspose);
  }

  ASCSIM_WORD(0)
  ASCSIM_WORD(1)
  ASCSIM_FIELD(MStartPosition, uint32_t, 0, 0, 16)
  ASCSIM_FIELD(KStartPosition, uint32_t, 0, 16, 16)
  ASCSIM_FIELD(MStep, uint16_t, 0, 32, 8)
  ASCSIM_FIELD(KStep, uint16_t, 0, 40, 8)
  ASCSIM_FIELD(SrcStride, int32_t, 1, 0, 16)
  ASCSIM_FIELD(DstStride, uint16_t, 1, 16, 16)
  ASCSIM_FIELD(IfTranspose, bool, 2, 0, 1)

  LoadData2DParamsV2 Unpacked() const {
    return {GetMStartPosition(), GetKStartPosition(), GetMStep(), GetKStep(), static_cast<int16_t>(GetSrcStride()),
            GetDstStride(),      GetIfTranspose(),    0};
  }

 private:
  uint64_t words_[3] = {};
};

class Load3DBitModeParam {
 public:
  Load3DBitModeParam() = default;
  Load3DBitModeParam(const ascsim::facade::WindowParams& params) {
    SetKExtension(params.kExtension);
    SetMExtension(params.mExtension);
    SetKStartPt(params.kStartPt);
    SetMStartPt(params.mStartPt);
    SetStrideW(params.strideW);
    SetStrideH(params.strideH);
    SetFilterW(params.filterW);
    SetFilterH(params.filterH);
    SetDilationFilterW(params.dilationFilterW);
    SetDilationFilterH(params.dilationFilterH);
    SetFilterSizeW(params.filterSizeW);
    SetFilterSizeH(params.filterSizeH);
    SetFMatrixCtrl(params.fMatrixCtrl);
    SetChannelSize(params.channelSize);
    SetTranspose(params.enTranspose);
  }

  ASCSIM_WORD(0)
  ASCSIM_WORD(1)
  ASCSIM_FIELD(KExtension, uint16_t, 0, 0, 16)
  ASCSIM_FIELD(MExtension, uint16_t, 0, 16, 16)
  ASCSIM_FIELD(KStartPt, uint16_t, 0, 32, 16)
  ASCSIM_FIELD(MStartPt, uint16_t, 0, 48, 16)
  ASCSIM_FIELD(StrideW, uint8_t, 1, 0, 6)
  ASCSIM_FIELD(StrideH, uint8_t, 1, 6, 6)
  ASCSIM_FIELD(FilterW, uint8_t, 1, 12, 8)
  ASCSIM_FIELD(FilterH, uint8_t, 1, 20, 8)
  ASCSIM_FIELD(DilationFilterW, uint8_t, 1, 28, 8)
  ASCSIM_FIELD(DilationFilterH, uint8_t, 1, 36, 8)
  ASCSIM_FIELD(FilterSizeW, bool, 1, 44, 1)
  ASCSIM_FIELD(FilterSizeH, bool, 1, 45, 1)
  ASCSIM_FIELD(Transpose, bool, 1, 46, 1)
  ASCSIM_FIELD(FMatrixCtrl, bool, 1, 47, 1)
  ASCSIM_FIELD(ChannelSize, uint16_t, 1, 48, 16)

  ascsim::facade::WindowParams Unpacked() const {
    // clang-format off
    return {{}, 0, 0, GetChannelSize(), GetKExtension(), GetMExtension(), GetKStartPt(), GetMStartPt(), GetStrideW(),
            GetStrideH(), GetFilterW(), GetFilterH(), GetDilationFilterW(), GetDilationFilterH(), GetTranspose(), false,
            GetFilterSizeW(), GetFilterSizeH(), GetFMatrixCtrl()};
    // clang-format on
  }

 private:
  uint64_t words_[2] = {};
};

// The vendor's fields have the height in the low bits, where its other calls put the width.
class SetFMatrixBitModeParams {
 public:
  SetFMatrixBitModeParams() = default;
  SetFMatrixBitModeParams(const ascsim::facade::WindowParams& params) {
    SetL1H(params.l1H);
    SetL1W(params.l1W);
    SetPadList(params.padList);
  }

  ASCSIM_WORD(0)
  ASCSIM_FIELD(L1H, uint16_t, 0, 0, 16)
  ASCSIM_FIELD(L1W, uint16_t, 0, 16, 16)
  ASCSIM_FIELD(Pads, uint32_t, 0, 32, 32)
  void SetPadList(const uint8_t pads[4]) { SetPads(pads[0] | pads[1] << 8 | pads[2] << 16 | uint32_t{pads[3]} << 24); }

 private:
  uint64_t words_[1] = {};
};

class MmadBitModeParams {
 public:
  MmadBitModeParams() = default;
  MmadBitModeParams(const MmadParams& params) {
    SetM(params.m);
    SetK(params.k);
    SetN(params.n);
    SetUnitFlag(params.unitFlag);
    SetDisableGemv(params.disableGemv);
    SetCmatrixSource(params.cmatrixSource);
    SetCmatrixInitVal(params.cmatrixInitVal);
  }

  ASCSIM_WORD(0)
  ASCSIM_FIELD(M, uint16_t, 0, 0, 12)
  ASCSIM_FIELD(K, uint16_t, 0, 12, 12)
  ASCSIM_FIELD(N, uint16_t, 0, 24, 12)
  ASCSIM_FIELD(UnitFlag, uint8_t, 0, 55, 2)
  ASCSIM_FIELD(DisableGemv, bool, 0, 61, 1)
  ASCSIM_FIELD(CmatrixSource, bool, 0, 62, 1)
  ASCSIM_FIELD(CmatrixInitVal, bool, 0, 63, 1)

  MmadParams Unpacked() const {
    MmadParams params(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
    params.disableGemv = GetDisableGemv();
    return params;
  }

 private:
  uint64_t words_[1] = {};
};

}  // namespace AscendC

#undef ASCSIM_FIELD
#undef ASCSIM_WORD
