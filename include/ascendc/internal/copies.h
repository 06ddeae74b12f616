// The vendor's internal calls for copies, on raw pointers.
#pragma once

#include "basic/composed_copy.h"
#include "basic/cube.h"
#include "internal/tensors.h"

namespace AscendC {

#define ASCSIM_COPY(Name, Call, to, from, Params)                 \
  template <typename T>                                           \
  void Name(T* dst, T* src, const Params& params, ASCSIM_SITE) {  \
    Call(ASCSIM_AT(to, dst), ASCSIM_AT(from, src), params, site); \
  }
ASCSIM_COPY(DataCopyGM2UBImpl, DataCopy, VECCALC, GM, DataCopyParams)
ASCSIM_COPY(DataCopyUB2GMImpl, DataCopy, GM, VECCALC, DataCopyParams)
ASCSIM_COPY(DataCopyUB2UBImpl, DataCopy, VECCALC, VECCALC, DataCopyParams)
ASCSIM_COPY(DataCopyGM2L1Impl, DataCopy, A1, GM, DataCopyParams)
ASCSIM_COPY(DataCopyL12GMImpl, DataCopy, GM, A1, DataCopyParams)
ASCSIM_COPY(DataCopyUB2L1Impl, DataCopy, TSCM, VECCALC, DataCopyParams)
ASCSIM_COPY(DataCopyGM2UBND2NZImpl, DataCopy, VECCALC, GM, Nd2NzParams)
ASCSIM_COPY(DataCopyGM2L1ND2NZImpl, DataCopy, A1, GM, Nd2NzParams)
ASCSIM_COPY(DataCopyUB2L1ND2NZImpl, DataCopy, TSCM, VECCALC, Nd2NzParams)
ASCSIM_COPY(DataCopyUB2GMNZ2NDImpl, DataCopy, GM, VECCALC, Nz2NdParamsFull)
ASCSIM_COPY(DataCopyPadUB2GMImpl, DataCopyPad, GM, VECCALC, DataCopyParams)
ASCSIM_COPY(DataCopyPadUB2GMImpl, DataCopyPad, GM, VECCALC, DataCopyExtParams)
#undef ASCSIM_COPY

template <typename T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyParams& params, const DataCopyPadParams& pad, ASCSIM_SITE) {
  DataCopyPad(ASCSIM_UB(dst), ASCSIM_AT(GM, src), params, pad, site);
}

template <typename T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad,
                          ASCSIM_SITE) {
  DataCopyPad(ASCSIM_UB(dst), ASCSIM_AT(GM, src), params, pad, site);
}

}  // namespace AscendC
