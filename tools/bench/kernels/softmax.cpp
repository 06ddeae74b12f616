// Softmax of each row, in float. Rows are dealt to the blocks in turn.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void softmax(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t length) {
  GlobalTensor<float> x_gm;
  GlobalTensor<float> y_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x);
  y_gm.SetGlobalBuffer((__gm__ float*)y);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> inputs;
  TQue<TPosition::VECOUT, 2> outputs;
  TBuf<TPosition::VECCALC> scratch;
  pipe.InitBuffer(inputs, 2, length * sizeof(float));
  pipe.InitBuffer(outputs, 2, length * sizeof(float));
  pipe.InitBuffer(scratch, length * sizeof(float));
  const LocalTensor<float> work = scratch.Get<float>();

  for (uint64_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
    LocalTensor<float> in = inputs.AllocTensor<float>();
    DataCopy(in, x_gm[row * length], length);
    inputs.EnQue(in);
    in = inputs.DeQue<float>();
    LocalTensor<float> out = outputs.AllocTensor<float>();
    ReduceMax(work, in, work, length);
    Adds(out, in, -work.GetValue(0), length);
    inputs.FreeTensor(in);
    Exp(out, out, length);
    ReduceSum(work, out, work, length);
    Muls(out, out, 1 / work.GetValue(0), length);
    outputs.EnQue(out);
    out = outputs.DeQue<float>();
    DataCopy(y_gm[row * length], out, length);
    outputs.FreeTensor(out);
  }
}
