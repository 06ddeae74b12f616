extern "C" __global__ __aicore__ void multiply(__gm__ int* y) { *y *= FACTOR; }
