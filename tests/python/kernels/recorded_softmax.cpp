// The library's SoftMax on 64 rows of 256.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void recorded_softmax(GM_ADDR x, GM_ADDR y) {
  constexpr uint32_t kRows = 64, kLength = 256;
  GlobalTensor<float> x_gm, y_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x);
  y_gm.SetGlobalBuffer((__gm__ float*)y);
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kRows * kLength * sizeof(float));
  const LocalTensor<float> values = buffer.Get<float>();
  DataCopy(values, x_gm, kRows * kLength);
  PipeBarrier<PIPE_ALL>();
  SoftMax(values, values, SoftMaxTiling(), {kRows, kLength, kRows, kLength});
  PipeBarrier<PIPE_ALL>();
  DataCopy(y_gm, values, kRows * kLength);
}
