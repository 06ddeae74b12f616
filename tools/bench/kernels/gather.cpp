// y[i] = table[indices[i]] by the Ascend950's SIMT threads. An index outside the table gives 0. Each block takes a run
// of the elements, and its threads stride through that.
#include "kernel_operator.h"

constexpr uint32_t kThreads = 1024;

__simt_vf__ __launch_bounds__(kThreads) inline void GatherRun(__gm__ const float* table, __gm__ const int32_t* indices,
                                                              __gm__ float* y, uint32_t entries, uint32_t count) {
  for (uint32_t i = threadIdx.x; i < count; i += blockDim.x) {
    const auto index = static_cast<uint32_t>(indices[i]);
    y[i] = index < entries ? table[index] : 0.0F;
  }
}

extern "C" __global__ __vector__ void gather(GM_ADDR table, GM_ADDR indices, GM_ADDR y, uint32_t entries,
                                             uint32_t count) {
  const uint64_t begin = uint64_t{count} * AscendC::GetBlockIdx() / AscendC::GetBlockNum();
  const uint64_t end = uint64_t{count} * (AscendC::GetBlockIdx() + 1) / AscendC::GetBlockNum();
  asc_vf_call<GatherRun>(dim3(kThreads), (__gm__ const float*)table, (__gm__ const int32_t*)indices + begin,
                         (__gm__ float*)y + begin, entries, static_cast<uint32_t>(end - begin));
}
