#include "kernel_operator.h"

extern "C" __global__ __aicore__ void affine(GM_ADDR marker, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  *marker = plan.marker;
}
