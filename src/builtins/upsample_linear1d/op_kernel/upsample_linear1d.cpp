// Resizes the last axis. Each output lies on the line between the two inputs that are nearest to it.
#include "../../resize/resize_kernel.h"

class LinearFilter {
 public:
  __aicore__ LinearFilter(const ResizeAxis& axis, uint32_t output) {
    const auto index = static_cast<float>(static_cast<int32_t>(output));
    const float unclamped = axis.aligns_corners != 0 ? axis.ratio * index : axis.ratio * (index + 0.5f) - 0.5f;
    const float position = unclamped > 0 ? unclamped : 0;
    const auto left = static_cast<int32_t>(position);
    const bool is_last = left + 1 >= static_cast<int32_t>(axis.in);
    window = is_last ? Window{axis.in - 1, axis.in} : Window{static_cast<uint32_t>(left), left + 2U};
    fraction_ = is_last ? 0 : position - static_cast<float>(left);
  }

  __aicore__ float Weight(uint32_t input) const { return input == window.begin ? 1 - fraction_ : fraction_; }

  Window window;

 private:
  float fraction_;
};

extern "C" __global__ __aicore__ void upsample_linear1d(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
  REGISTER_TILING_DEFAULT(ResizeTiling);
  GET_TILING_DATA_WITH_STRUCT(ResizeTiling, plan, tiling);
  AscendC::TPipe pipe;
  ResizeMatmul matmul;
  // The cube core serves the object from here on, and only the vector core goes further.
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &plan.matmul);
  ResizeKernel<DTYPE_X, LinearFilter>(pipe, matmul, workspace, plan).Run(x, y);
}
