// The dot product of each of 30 rows of a with each of b.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __cube__ void recorded_product(__gm__ half* a, __gm__ half* b, __gm__ half* c) {
  constexpr uint32_t kRows = 30, kDepth = 256, kSize = 32 * kDepth;
  GlobalTensor<half> a_gm, b_gm, c_gm;
  a_gm.SetGlobalBuffer(a);
  b_gm.SetGlobalBuffer(b);
  c_gm.SetGlobalBuffer(c);
  const LocalTensor<half> a1(TPosition::A1, 0, kSize), b1(TPosition::B1, 2 * kSize, kSize);
  const LocalTensor<half> a2(TPosition::A2, 0, kSize), b2(TPosition::B2, 0, kSize);
  const LocalTensor<float> sums(TPosition::CO1, 0, 32 * 32);
  const Nd2NzParams layout(1, kRows, kDepth, 0, kDepth, 32, 1, 0);
  DataCopy(a1, a_gm, layout);
  DataCopy(b1, b_gm, layout);
  PipeBarrier<PIPE_ALL>();
  for (uint32_t i = 0; i < 2; ++i) LoadData(a2[i * 16 * kDepth], a1[i * 256], LoadData2DParams(0, kDepth / 16, 2, 0, 0, false, 0));
  LoadData(b2, b1, LoadData2DParams(0, kSize / 256, 1, 0, 0, false, 0));
  PipeBarrier<PIPE_ALL>();
  Mmad(sums, a2, b2, MmadParams(kRows, kRows, kDepth, 0, false, true));
  PipeBarrier<PIPE_ALL>();
  FixpipeParamsV220 out(kRows, kRows, 32, kRows, false);
  out.quantPre = QuantMode_t::F322F16;
  Fixpipe(c_gm, sums, out);
}
