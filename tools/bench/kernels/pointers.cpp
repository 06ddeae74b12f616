// Loops over raw pointers. Each makes two accesses for each of `count` steps, and `count` is a power of two.
#include "kernel_operator.h"

__global__ __vector__ void in_order(__gm__ float* x, __gm__ float* y, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) y[i] = x[i] * 2 + 1;
}

__global__ __vector__ void in_ub(__gm__ float*, __gm__ float*, uint32_t count) {
  constexpr uint32_t kTile = 4096;
  __ubuf__ float x[kTile], y[kTile];
  for (uint32_t i = 0; i < kTile; ++i) x[i] = 1;
  for (uint32_t tile = 0; tile < count / kTile; ++tile) {
    for (uint32_t i = 0; i < kTile; ++i) y[i] = x[i] * 2 + 1;
    AscendC::PipeBarrier<PIPE_ALL>();
  }
}

__global__ __vector__ void shuffled(__gm__ float* x, __gm__ float* y, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) y[i] = x[i * 40503 & (count - 1)];
}

__global__ __vector__ void with_gaps(__gm__ float* x, __gm__ float* y, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) y[2 * i] = x[2 * i];
}

// Each row of the matrix is a page.
__global__ __vector__ void by_columns(__gm__ float* x, __gm__ float* y, uint32_t count) {
  constexpr uint32_t kColumns = 1024;
  for (uint32_t column = 0; column < kColumns; ++column) {
    for (uint32_t i = column; i < count; i += kColumns) y[i] = x[i];
  }
}
