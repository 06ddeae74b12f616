#include "kernel_operator.h"

extern "C" __global__ __aicore__ void weigh(GM_ADDR x, GM_ADDR x_out, GM_ADDR weights, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  for (int i = 0; i < plan.count; ++i) ((__gm__ float*)x_out)[i] = ((__gm__ float*)x)[i] + 1;
  for (int i = 0; i < 14; ++i) ((__gm__ float*)weights)[i] = plan.weights[i];
}
