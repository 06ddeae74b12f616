// The vendor's internal calls for the Cube, most of them on raw pointers.
#pragma once

#include "internal/tensors.h"
#include "pointers/cube_intrinsics.h"

namespace AscendC {

#define ASCSIM_LOAD(Name, Call, to, from, Params)                 \
  template <typename T>                                           \
  void Name(T* dst, T* src, const Params& params, ASCSIM_SITE) {  \
    Call(ASCSIM_AT(to, dst), ASCSIM_AT(from, src), params, site); \
  }
ASCSIM_LOAD(LoadData2DL12L0ACal, LoadData, A2, A1, LoadData2DParams)
ASCSIM_LOAD(LoadData2DL12L0BCal, LoadData, B2, B1, LoadData2DParams)
ASCSIM_LOAD(LoadData2DGM2L0ACal, LoadData, A2, GM, LoadData2DParams)
ASCSIM_LOAD(LoadData2DGM2L0BCal, LoadData, B2, GM, LoadData2DParams)
ASCSIM_LOAD(LoadData2DGM2L1Cal, LoadData, A1, GM, LoadData2DParams)
ASCSIM_LOAD(LoadData2DL12L0ATransposeCal, LoadDataWithTranspose, A2, A1, LoadData2dTransposeParams)
ASCSIM_LOAD(LoadData2DL12L0BTransposeCal, LoadDataWithTranspose, B2, B1, LoadData2dTransposeParams)
ASCSIM_LOAD(LoadData3DV2L12L0ACal, LoadData, A2, A1, LoadData3DParamsV2Pro)
ASCSIM_LOAD(LoadData3DV2L12L0BCal, LoadData, B2, B1, LoadData3DParamsV2Pro)
#undef ASCSIM_LOAD

// Unlike LoadData, these leave the registers of the map and of the padding as they are.
template <typename T>
void LoadData3DV2L12L0ACal(T* dst, T* src, const LoadData3DParamsV2<T>& params, ASCSIM_SITE) {
  ascsim::facade::LoadWindows(ASCSIM_AT(A2, dst).operand(), ASCSIM_AT(A1, src).operand(), params, site);
}
template <typename T>
void LoadData3DV2L12L0BCal(T* dst, T* src, const LoadData3DParamsV2<T>& params, ASCSIM_SITE) {
  ascsim::facade::LoadWindows(ASCSIM_AT(B2, dst).operand(), ASCSIM_AT(B1, src).operand(), params, site);
}

template <typename T>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params, ASCSIM_SITE) {
  LoadData(dst, src, params, site);
}
template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params,
                  ASCSIM_SITE) {
  LoadData<T, config>(dst, src, params, site);
}
template <typename T>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params,
                  ASCSIM_SITE) {
  LoadData(dst, src, params, site);
}

template <typename T, typename U, typename S>
void MmadCal(T* c, U* a, S* b, const MmadParams& params, ASCSIM_SITE) {
  Mmad(ASCSIM_AT(CO1, c), ASCSIM_AT(A2, a), ASCSIM_AT(B2, b), params, site);
}
template <typename T, typename U, typename S>
void MmadCal(T* c, U* a, S* b, uint64_t bias, const MmadParams& params, bool from_bias, ASCSIM_SITE) {
  mad(c, a, b, bias, params.m, params.k, params.n, params.unitFlag, params.kDirectionAlign, from_bias,
      params.cmatrixInitVal, site);
}
template <typename T, typename U, typename S>
void MmadImpl(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params,
              ASCSIM_SITE) {
  Mmad(c, a, b, params, site);
}
template <typename T, typename U, typename S, typename V>
void MmadImpl(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
              const MmadParams& params, ASCSIM_SITE) {
  Mmad(c, a, b, bias, params, site);
}

#define ASCSIM_FIXPIPE(Name, to)                                                \
  template <typename T, typename U>                                             \
  void Name(T* dst, U* src, const DataCopyCO12DstParams& params, ASCSIM_SITE) { \
    DataCopy(ASCSIM_AT(to, dst), ASCSIM_AT(CO1, src), params, site);            \
  }
ASCSIM_FIXPIPE(DataCopyL0C2GMImpl, GM)
ASCSIM_FIXPIPE(DataCopyL0C2L1Impl, A1)
#undef ASCSIM_FIXPIPE

#define ASCSIM_FILL(Name, position)                                       \
  template <typename T>                                                   \
  void Name(T* dst, const InitConstValueParams<T>& params, ASCSIM_SITE) { \
    InitConstValue(ASCSIM_AT(position, dst), params, site);               \
  }
ASCSIM_FILL(InitL1BufferCal, A1)
ASCSIM_FILL(InitL0ANzMatrixCal, A2)
ASCSIM_FILL(InitL0BNzMatrixCal, B2)
#undef ASCSIM_FILL

inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t pads[4]) {
  SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT);
}
inline void Load3DSetFMatrixBCal(uint16_t height, uint16_t width, const uint8_t pads[4]) {
  SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_RIGHT);
}
template <typename T>
void Load3DSetPaddingCal(T value) {
  SetLoadDataPaddingValue(value);
}
inline void SetLoadDataRepeatCal(const LoadDataRepeatParam& params) { SetLoadDataRepeat(params); }
inline void SetLoadDataBoundaryCal(uint32_t bytes) { SetLoadDataBoundary(bytes); }
inline void SetNdParaImpl(uint64_t config) { set_nd_para(config); }
inline void SetQuantPreImpl(uint64_t word) { set_quant_pre(word); }
inline void SetFpcImpl(uint64_t config, ASCSIM_SITE) { set_fpc(config, site); }

template <typename T, bool setRelu = false>
void SetFixPipeConfigImpl(const LocalTensor<T>& words, bool clear_unit_flags = false, ASCSIM_SITE) {
  SetFixPipeConfig<T, setRelu>(words, clear_unit_flags, site);
}
template <typename T>
void SetFixPipeConfigImpl(const LocalTensor<T>& slopes, const LocalTensor<T>& words, bool clear_unit_flags = false,
                          ASCSIM_SITE) {
  SetFixPipeConfig(slopes, words, clear_unit_flags, site);
}

}  // namespace AscendC
