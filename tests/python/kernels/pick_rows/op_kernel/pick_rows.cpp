#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

extern "C" __global__ __aicore__ void pick_rows(GM_ADDR x, GM_ADDR rows, GM_ADDR gain, GM_ADDR calls, GM_ADDR y,
                                                GM_ADDR calls_out, GM_ADDR shapes, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  AscendC::ListTensorDesc list(x);
  for (int i = 0; i < plan.count; ++i) {
    ((__gm__ float*)y)[i] = *(__gm__ float*)gain * *list.GetDataPtr<float>(plan.rows[i]);
  }
  *(__gm__ float*)calls_out = *(__gm__ float*)calls + 1;
  ((__gm__ uint64_t*)shapes)[0] = 1;
  ((__gm__ uint64_t*)shapes)[1] = plan.count;
}
