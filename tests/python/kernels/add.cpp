// The kernel that the guides' examples take for granted.
#include "kernel_operator.h"

using namespace AscendC;

struct AddTiling {
  uint32_t length;
  uint32_t tiles;
};

template <class T>
__global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddTiling tiling) {
  const uint32_t count = tiling.length / GetBlockNum() / tiling.tiles;
  GlobalTensor<T> x_gm, y_gm, z_gm;
  x_gm.SetGlobalBuffer((__gm__ T*)x);
  y_gm.SetGlobalBuffer((__gm__ T*)y);
  z_gm.SetGlobalBuffer((__gm__ T*)z);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> operands;
  TQue<TPosition::VECOUT, 1> sums;
  pipe.InitBuffer(operands, BUFFERS, 2 * count * sizeof(T));
  pipe.InitBuffer(sums, BUFFERS, count * sizeof(T));
  for (uint32_t tile = 0; tile < tiling.tiles; ++tile) {
    const uint32_t first = (GetBlockIdx() * tiling.tiles + tile) * count;
    LocalTensor<T> pair = operands.AllocTensor<T>();
    DataCopy(pair, x_gm[first], count);
    DataCopy(pair[count], y_gm[first], count);
    operands.EnQue(pair);
    pair = operands.DeQue<T>();
    LocalTensor<T> sum = sums.AllocTensor<T>();
    Add(sum, pair, pair[count], count);
    operands.FreeTensor(pair);
    sums.EnQue(sum);
    sum = sums.DeQue<T>();
    DataCopy(z_gm[first], sum, count);
    sums.FreeTensor(sum);
  }
}
