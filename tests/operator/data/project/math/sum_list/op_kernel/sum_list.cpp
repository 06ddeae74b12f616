// A sibling's header, as it is named once operators are installed.
#include "../affine/typed.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void sum_list(GM_ADDR x, GM_ADDR size, GM_ADDR calls, GM_ADDR totals,
                                               GM_ADDR calls_out, GM_ADDR workspace, GM_ADDR tiling) {
#if TILING_KEY_VAR == 7
  GET_TILING_DATA(plan, tiling);
  ListTensorDesc list(x);
  GlobalTensor<DTYPE_TOTALS> sums = Typed<DTYPE_TOTALS>(totals);
  for (int i = 0; i < plan.count; ++i) {
    uint64_t sizes[8];
    TensorDesc<int32_t> member;
    member.SetShapeAddr(sizes);
    list.GetDesc(member, i);
    for (uint32_t j = 0; j < member.GetShape(0); ++j) {
      sums.SetValue(i, sums.GetValue(i) + plan.weights[i] * member.GetDataObj().GetValue(j));
    }
  }
  GlobalTensor<DTYPE_CALLS_REF> count = Typed<DTYPE_CALLS_REF>(calls_out);
  count.SetValue(0, count.GetValue(0) + list.GetSize());
#endif
}
