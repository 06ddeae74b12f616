// The computations of the data sets that others recorded on devices. `kind` picks one.
#include "kernel_operator.h"

using namespace AscendC;

template <class T>
__aicore__ inline void Compute(GM_ADDR x, GM_ADDR y, GM_ADDR z, int32_t kind, int32_t count) {
  GlobalTensor<T> x_gm, y_gm, z_gm;
  x_gm.SetGlobalBuffer((__gm__ T*)x + GetBlockIdx() * count);
  y_gm.SetGlobalBuffer((__gm__ T*)y + GetBlockIdx() * count);
  z_gm.SetGlobalBuffer((__gm__ T*)z + GetBlockIdx() * count);
  const LocalTensor<T> a(TPosition::VECCALC, 0, count);
  const LocalTensor<T> b(TPosition::VECCALC, count * sizeof(T), count);
  DataCopy(a, x_gm, count);
  DataCopy(b, y_gm, count);
  PipeBarrier<PIPE_ALL>();
  if (kind == 0) {
    Div(a, a, b, count);
  } else {
    Exp(a, a, count);
    if (kind == 1) Reciprocal(b, a, count);
    if (kind == 2) Muls(b, b, T(-1), count);
    if (kind == 2) Exp(b, b, count);
    Sub(a, a, b, count);
    Muls(a, a, T(0.5), count);
  }
  PipeBarrier<PIPE_ALL>();
  DataCopy(z_gm, a, count);  // The store.
}

__global__ __vector__ void recorded(GM_ADDR x, GM_ADDR y, GM_ADDR z, int32_t kind, int32_t count) {
  kind == 0 ? Compute<float>(x, y, z, kind, count) : Compute<half>(x, y, z, kind, count);
}
