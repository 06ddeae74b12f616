#include "kernel_operator.h"

extern "C" __global__ __aicore__ void describe_chip(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  AscendC::GlobalTensor<int32_t> facts;
  facts.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(y), 2);
  facts.SetValue(0, *reinterpret_cast<__gm__ int32_t*>(tiling));
  facts.SetValue(1, __NPU_ARCH__);
}
