#include "kernel_operator.h"

using namespace AscendC;

// Each block fills `written` elements with its number, and copies `copied` of them to its share of y.
extern "C" __global__ __aicore__ void share(GM_ADDR output, int32_t pitch, int32_t written, int32_t copied) {
  GlobalTensor<int32_t> y;
  y.SetGlobalBuffer((__gm__ int32_t*)output);
  LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 64);
  Duplicate(tile, static_cast<int32_t>(GetBlockIdx()), written);
  PipeBarrier<PIPE_ALL>();
  DataCopy(y[pitch * GetBlockIdx()], tile, copied);
}
