// Resizes the last two axes with a triangle filter, which widens when it shrinks an axis so that nothing aliases.
#include "../../resize/resize_kernel.h"

class TriangleFilter {
 public:
  __aicore__ TriangleFilter(const ResizeAxis& axis, uint32_t output)
      : centre_(axis.ratio * (static_cast<float>(static_cast<int32_t>(output)) + 0.5f)) {
    const float radius = axis.ratio > 1 ? axis.ratio : 1;
    slope_ = 1 / radius;
    window.begin = Clamp(centre_ - radius + 0.5f, 0, axis.in - 1);
    window.end = Clamp(centre_ + radius + 0.5f, window.begin + 1, axis.in);
    for (uint32_t input = window.begin; input < window.end; ++input) total_ += Height(input);
  }

  __aicore__ float Weight(uint32_t input) const { return total_ > 0 ? Height(input) / total_ : 0; }

  Window window;

 private:
  __aicore__ static uint32_t Clamp(float position, int32_t least, int32_t most) {
    const auto index = static_cast<int32_t>(position);
    return index < least ? least : index > most ? most : index;
  }

  __aicore__ float Height(uint32_t input) const {
    const float distance = (static_cast<float>(static_cast<int32_t>(input)) - centre_ + 0.5f) * slope_;
    const float height = 1 - (distance < 0 ? -distance : distance);
    return height > 0 ? height : 0;
  }

  float centre_;
  float slope_;
  float total_ = 0;
};

extern "C" __global__ __aicore__ void upsample_bilinear2d_aa(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
  REGISTER_TILING_DEFAULT(ResizeTiling);
  GET_TILING_DATA_WITH_STRUCT(ResizeTiling, plan, tiling);
  AscendC::TPipe pipe;
  ResizeMatmul matmul;
  // The cube core serves the object from here on, and only the vector core goes further.
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &plan.matmul);
  ResizeKernel<DTYPE_X, TriangleFilter>(pipe, matmul, workspace, plan).Run(x, y);
}
