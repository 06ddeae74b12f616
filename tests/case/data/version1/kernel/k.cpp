// The kernel of a case that the first release wrote.
#include "basic/tiling_macros.h"

struct Line {
  int32_t count;
  int32_t slope;
};

__global__ __aicore__ void line(__gm__ int8_t* x, __gm__ int32_t* y, __gm__ uint8_t*, int16_t offset, Line plan) {
  for (int32_t i = 0; i < plan.count; ++i) y[i] = plan.slope * x[i] + offset;
}
