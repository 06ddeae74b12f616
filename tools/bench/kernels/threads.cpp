// SIMT functions of the Ascend950. Each kernel takes `count` steps in all.
#include "kernel_operator.h"

constexpr uint32_t kThreads = 1024;

__simt_vf__ inline void AddOne(__gm__ const float* x, __gm__ const float* y, __gm__ float* z) {
  z[threadIdx.x] = x[threadIdx.x] + y[threadIdx.x];
}

__simt_vf__ inline void AddStrided(__gm__ const float* x, __gm__ const float* y, __gm__ float* z, uint32_t count) {
  for (uint32_t i = threadIdx.x; i < count; i += blockDim.x) z[i] = x[i] + y[i];
}

__simt_vf__ __launch_bounds__(2048) inline void Wait(uint32_t turns) {
  for (uint32_t turn = 0; turn < turns; ++turn) asc_syncthreads();
}

__simt_vf__ inline void Exchange(uint32_t turns) {
  uint32_t value = threadIdx.x;
  for (uint32_t turn = 0; turn < turns; turn += 4)
    value = asc_shfl_xor(asc_shfl_xor(asc_shfl_xor(asc_shfl_xor(value, 1), 2), 4), 8);
}

__simt_vf__ inline void Count(__gm__ float* z, uint32_t turns) {
  for (uint32_t turn = 0; turn < turns; ++turn) asc_atomic_add(reinterpret_cast<__gm__ int32_t*>(z) + turn, 1);
}

__global__ __vector__ void add(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t count) {
  for (uint32_t i = 0; i < count; i += kThreads) asc_vf_call<AddOne>(dim3(kThreads), x + i, y + i, z + i);
}

__global__ __vector__ void strided(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t count) {
  asc_vf_call<AddStrided>(dim3(kThreads), x, y, z, count);
}

__global__ __vector__ void barrier256(__gm__ float*, __gm__ float*, __gm__ float*, uint32_t count) {
  asc_vf_call<Wait>(dim3(256), count / 256);
}

__global__ __vector__ void barrier2048(__gm__ float*, __gm__ float*, __gm__ float*, uint32_t count) {
  asc_vf_call<Wait>(dim3(2048), count / 2048);
}

__global__ __vector__ void shuffle(__gm__ float*, __gm__ float*, __gm__ float*, uint32_t count) {
  asc_vf_call<Exchange>(dim3(kThreads), count / kThreads);
}

__global__ __vector__ void atomic(__gm__ float*, __gm__ float*, __gm__ float* z, uint32_t count) {
  asc_vf_call<Count>(dim3(kThreads), z, count / kThreads);
}
