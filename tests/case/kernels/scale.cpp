// One kernel for many tests, as compiling is most of their time. `mode` picks what it does.
#include "kernel_operator.h"
#include "scale_tiling.h"

using namespace AscendC;

enum Mode : int32_t { kAdd, kIllegalCast, kFillUb, kOverrun };

#define DEFINE_ENTRY(name) \
  template <class T>       \
  __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, __gm__ T* z, Mode mode, GM_ADDR tiling)

DEFINE_ENTRY(scale) {
  REGISTER_TILING_DEFAULT(ScaleTiling);
  GET_TILING_DATA(plan, tiling);
  const uint32_t first = GetBlockIdx() * plan.count;
  GlobalTensor<T> x_gm, y_gm, z_gm;
  x_gm.SetGlobalBuffer((__gm__ T*)x + first);
  y_gm.SetGlobalBuffer((__gm__ T*)y + first);
  z_gm.SetGlobalBuffer(z + first);
  TPipe pipe;
  TBuf<TPosition::VECCALC> a_buffer, b_buffer;
  pipe.InitBuffer(a_buffer, plan.count * sizeof(T));
  pipe.InitBuffer(b_buffer, mode == kFillUb ? 192 * 1024 : plan.count * sizeof(T));
  const LocalTensor<T> a = a_buffer.Get<T>();
  const LocalTensor<T> b = b_buffer.Get<T>();
  DataCopy(a, x_gm[mode == kOverrun ? 1 << 10 : 0], plan.count);
  DataCopy(b, y_gm, plan.count);
  PipeBarrier<PIPE_ALL>();
  if (mode == kIllegalCast) Cast(b_buffer.Get<int8_t>(), a, RoundMode::CAST_RINT, plan.count);
  Add(a, a, b, plan.count);
  Muls(a, a, plan.gain.factors[1] * kExtraGain, plan.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(z_gm, a, plan.count);
}
