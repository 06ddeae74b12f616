#include "kernel_operator.h"

extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  AscendC::GlobalTensor<int32_t> in, out;
  in.SetGlobalBuffer((__gm__ int32_t*)x);
  out.SetGlobalBuffer((__gm__ int32_t*)y);
  if (TILING_KEY_IS(1)) {
    for (uint32_t i = 0; i < plan.count; ++i) {
      out.SetValue(i, 2 * in.GetValue(i));
    }
  }
  // More.
}
