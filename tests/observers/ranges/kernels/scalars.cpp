// Values that have ranges pass through the kernel's own C++. x and y have 16 rows of 64, and `form` picks the way.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __mix__(0, 1) void scalars(GM_ADDR x, GM_ADDR y, GM_ADDR spare, int form) {
  GlobalTensor<float> x_gm, y_gm, spare_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x);
  y_gm.SetGlobalBuffer((__gm__ float*)y);
  spare_gm.SetGlobalBuffer((__gm__ float*)spare);
  const LocalTensor<float> in(TPosition::VECCALC, 0, 1024), out(TPosition::VECCALC, 4096, 1024);
  const LocalTensor<float> rough(TPosition::VECCALC, 8192, 1024), line(TPosition::VECCALC, 12288, 64);
  if (GetBlockIdx() == 1) {  // This core computes nothing, and reads the other's results.
    SyncAll();
    for (int i = 0; i < 1024; ++i) ((__gm__ float*)y)[i] = ((__gm__ float*)spare)[i] * 3;
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(y_gm);
    return;
  }
  DataCopy(in, x_gm, 1024);
  PipeBarrier<PIPE_ALL>();
  Abs(rough, in, 1024);
  Adds(rough, rough, 1.0F, 1024);
  Rsqrt(rough, rough, 1024);
  Duplicate(out, 0.0F, 1024);
  PipeBarrier<PIPE_ALL>();
  DataCopy(spare_gm, rough, 1024);
  PipeBarrier<PIPE_ALL>();
  if (form == 7) return SyncAll();
  const auto* pointer = (__ubuf__ float*)rough.GetPhyAddr();
  for (int row = 0; row < 16; ++row) {
    const LocalTensor<float> to = out[row * 64], from = in[row * 64];
    if (form == 0) Muls(to, from, sqrt(rough.GetValue(row)), 64);
    if (form == 1) Muls(to, from, 1 + pointer[row], 64);
    if (form == 2) Muls(to, from, 1 / spare_gm.GetValue(row), 64);
    // One read pulls up, and the other down.
    if (form == 3) Muls(to, from, rough.GetValue(row) / rough.GetValue(row + 64), 64);
    if (form == 4) {  // All rows meet in one sum, with both signs.
      Muls(line, from, rough.GetValue(row), 64);
      Add(out, out, line, 64);
    }
    if (form == 5) {
      for (int i = row * 64; i < row * 64 + 64; ++i) out.SetValue(i, pointer[i] > 0.75F ? 2 : 3);
    }
    if (form == 6) {
      for (int i = row * 64; i < row * 64 + 64; ++i) out.SetValue(i, 1 / rough.GetValue(i));
    }
    PipeBarrier<PIPE_ALL>();
  }
  DataCopy(y_gm, out, 1024);
}
