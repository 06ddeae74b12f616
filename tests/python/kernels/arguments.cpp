// Takes every kind of argument. Its last result is never written.
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

struct Pair {
  int8_t low;
  int64_t high;
};

extern "C" __global__ __vector__ void arguments(GM_ADDR list, GM_ADDR absent, __gm__ int64_t* total, GM_ADDR seen,
                                                int16_t small, half gain, Pair by_value, GM_ADDR workspace,
                                                GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(Pair, in_gm, tiling);
  AscendC::ListTensorDesc members(list);
  *reinterpret_cast<__gm__ int64_t*>(workspace) = OFFSET;
  const int64_t values[] = {members.GetDataPtr<int32_t>(1)[2],
                            absent == nullptr,
                            small,
                            static_cast<int64_t>(static_cast<float>(gain) * 2),
                            by_value.high,
                            in_gm.high,
                            TILING_KEY_IS(5) ? *reinterpret_cast<__gm__ int64_t*>(workspace) : 0};
  for (int i = 0; i < 7; ++i) reinterpret_cast<__gm__ int64_t*>(seen)[i] = values[i];
  *total += 1;
}

int main() { return 1; }
