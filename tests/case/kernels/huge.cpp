// Each block marks the start of its share. The offset is computed in 32 bits, and wraps from 4 GiB on.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void huge(GM_ADDR y, uint32_t share) {
  AscendC::GlobalTensor<int8_t> y_gm;
  y_gm.SetGlobalBuffer((__gm__ int8_t*)y + static_cast<uint32_t>(AscendC::GetBlockIdx()) * share);
  y_gm.SetValue(0, AscendC::GetBlockIdx());
}
