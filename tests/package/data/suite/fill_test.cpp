#include <gtest/gtest.h>

#include "ascsim/launch.h"
#include "kernel_operator.h"

__global__ __aicore__ void fill(GM_ADDR y, float value) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 64);
  AscendC::GlobalTensor<float> out;
  out.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + 16 * AscendC::GetBlockIdx());
  AscendC::Duplicate(buffer.Get<float>(), value, 16);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(out, buffer.Get<float>(), 16);
}

TEST(Fill, ReachesTheLastElement) {
  const ascsim::GlobalBuffer y("y", 32 * sizeof(float));
  const ascsim::LaunchResult result = ascsim::Launch({.blocks = 2}, [&] { fill(y.data(), 1.5F); });
  EXPECT_EQ(ascsim::Format(result.diagnostics), "");
  EXPECT_EQ(reinterpret_cast<const float*>(y.data())[31], 1.5F);
}
