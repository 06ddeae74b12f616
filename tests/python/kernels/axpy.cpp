// One kernel for many tests, as compiling is most of their time.
#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

enum Mode : int32_t { kCompute, kFillUb, kOverrun, kSpin, kLeaveUnwritten };

struct Plan {
  uint32_t count;
  Mode mode;
};

// z = a * x + y, with `count` elements for each block.
__global__ __aicore__ void axpy(GM_ADDR x, GM_ADDR y, GM_ADDR z, float a, Plan plan) {
  const uint32_t first = GetBlockIdx() * plan.count;
  GlobalTensor<float> x_gm, y_gm, z_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x + first);
  y_gm.SetGlobalBuffer((__gm__ float*)y + first);
  z_gm.SetGlobalBuffer((__gm__ float*)z + first);
  TPipe pipe;
  TBuf<TPosition::VECCALC> left, right;
  pipe.InitBuffer(left, plan.count * sizeof(float));
  pipe.InitBuffer(right, plan.mode == kFillUb ? 192 * 1024 : plan.count * sizeof(float));
  const LocalTensor<float> sum = left.Get<float>();
  DataCopy(sum, x_gm[plan.mode == kOverrun ? 1 << 10 : 0], plan.count);
  if (plan.mode != kLeaveUnwritten) DataCopy(right.Get<float>(), y_gm, plan.count);
  PipeBarrier<PIPE_ALL>();
  do {
    Muls(sum, sum, a, plan.count);
  } while (plan.mode == kSpin);
  Add(sum, sum, right.Get<float>(), plan.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(z_gm, sum, plan.count);
}

// Two launches, through memory of its own: z = x + 2 * (3 * x + y).
void axpy_twice(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* z, Plan plan) {
  const size_t bytes = blocks * plan.count * sizeof(float);
  uint8_t* middle = nullptr;
  aclrtMalloc((void**)&middle, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(z, bytes, 0, bytes);
  ACLRT_LAUNCH_KERNEL(axpy)(blocks, stream, x, y, middle, 3.0F, plan);
  // clang-format off
  axpy<<<blocks, nullptr, stream>>>(middle, x, z, 2.0F, plan);
  // clang-format on
  aclrtFree(middle);
}
