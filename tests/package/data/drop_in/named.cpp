#include "acl/acl.h"

extern "C" __global__ __aicore__ void multiply(__gm__ int* y) { *y *= FACTOR; }

// In such a library, a launch takes any address as void*.
void Multiply(void* y) { multiply<<<1, nullptr, nullptr>>>(y); }
