#include "kernel_operator.h"

__global__ __vector__ void divide(GM_ADDR x, GM_ADDR y) {
  AscendC::GlobalTensor<float> x_gm, y_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x);
  y_gm.SetGlobalBuffer((__gm__ float*)y);
  const AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 16);
  AscendC::DataCopy(tile, x_gm, 16);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::Div(tile, tile, tile[8], 8);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(y_gm, tile, 8);
}
