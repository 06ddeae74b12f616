#include "kernel_operator.h"

#if __NPU_ARCH__ == 3510
#define READ_PLAN REGISTER_TILING_DEFAULT(AnotherChipsTiling)
#endif

// Neither the template nor the launch is used.
template <int kMode>
__global__ __aicore__ void affine(GM_ADDR marker, GM_ADDR workspace, GM_ADDR tiling) {}
// clang-format off
void Launch(GM_ADDR marker) { affine<<<1, nullptr, nullptr>>>(marker); }
// clang-format on

extern "C" __global__ __aicore__ void affine(GM_ADDR marker, GM_ADDR workspace, GM_ADDR tiling) {
#ifdef FIRST
  FIRST;
#endif
  GET_TILING_DATA(plan, tiling);
  if (AscendC::GetBlockIdx() == 0) *marker = plan.marker;
}
