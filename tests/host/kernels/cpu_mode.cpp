#include <cstdio>

#include "tikicpulib.h"

struct Plan {
  int32_t rows;
  int32_t sizes[2];
};

template <int kScale>
__global__ __aicore__ void keyed(GM_ADDR y, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(2, KERNEL_TYPE_AIC_ONLY);
  GET_TILING_DATA_MEMBER(Plan, sizes, sizes, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(Plan, plan, tiling);
  COPY_TILING_WITH_ARRAY(int32_t, 2, plan->sizes, copy);
  auto* result = reinterpret_cast<__gm__ int32_t*>(y);
  result[0] = TILING_KEY_IS(2) ? kScale * sizes[1] : TILING_KEY_LIST(0, 1) ? plan->rows + (*copy)[0] : -1;
  result[1] = static_cast<int32_t>(ascsim::ThisCore().kernel_type);
}

int main() {
  auto* y = static_cast<int32_t*>(AscendC::GmAlloc(8));
  auto* plan = static_cast<Plan*>(AscendC::GmAlloc(sizeof(Plan)));
  *plan = {5, {6, 7}};
  const auto run = [&] {
    ICPU_RUN_KF(keyed<10>, 1, (uint8_t*)y, (uint8_t*)plan);
    std::printf("%d %d\n", y[0], y[1]);
  };
  run();
  ICPU_SET_TILING_KEY(2);
  run();
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  run();
  AscendC::GmFree(y);
  AscendC::GmFree(plan);
}
