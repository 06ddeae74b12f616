// The kernel's own C++ on awkward numbers. tests/case/scalar_test.cpp names these lines.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void scalar(__gm__ int32_t* y, int32_t a, int32_t b, float f) {
  y[0] = a / b + 1;
  y[1] = a + b;
  y[2] = static_cast<int32_t>(f);
  y[3] = static_cast<uint16_t>(a) % static_cast<uint64_t>(b);
  const uint8_t repeats = a;
  y[4] = repeats;
  y[5] = 1 << b;
}
