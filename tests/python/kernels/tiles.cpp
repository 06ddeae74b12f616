// y = 2 * x in tiles. TILE and BUFFERS change only its speed.
#include "kernel_operator.h"

constexpr uint32_t TILE = 2048;
constexpr uint8_t BUFFERS = 2;

__global__ __aicore__ void tiles(GM_ADDR x, GM_ADDR y, uint32_t count) {
  using namespace AscendC;
  GlobalTensor<float> x_gm, y_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * count);
  y_gm.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * count);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, BUFFERS, TILE * sizeof(float));
  pipe.InitBuffer(out, BUFFERS, TILE * sizeof(float));
  for (uint32_t at = 0; at < count; at += TILE) {
    LocalTensor<float> input = in.AllocTensor<float>();
    DataCopy(input, x_gm[at], TILE);
    in.EnQue(input);
    input = in.DeQue<float>();
    LocalTensor<float> output = out.AllocTensor<float>();
    Muls(output, input, 2.0F, TILE);
    in.FreeTensor(input);
    out.EnQue(output);
    output = out.DeQue<float>();
    DataCopy(y_gm[at], output, TILE);
    out.FreeTensor(output);
  }
}
