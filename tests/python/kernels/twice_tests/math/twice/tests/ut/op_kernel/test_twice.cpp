#include "gtest/gtest.h"
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling);

namespace {

// Returns y[3]. TwiceTiling comes from the operator's tiling class, and LENGTH from the CMake file.
int32_t Launch(uint32_t count = LENGTH) {
  auto* x = static_cast<uint8_t*>(AscendC::GmAlloc(LENGTH * 4));
  auto* y = static_cast<uint8_t*>(AscendC::GmAlloc(LENGTH * 4));
  auto* workspace = static_cast<uint8_t*>(AscendC::GmAlloc(32));
  auto* tiling = static_cast<uint8_t*>(AscendC::GmAlloc(sizeof(TwiceTiling)));
  reinterpret_cast<int32_t*>(x)[3] = 21;
  reinterpret_cast<TwiceTiling*>(tiling)->count = count;
  ICPU_SET_TILING_KEY(1);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(twice, 1, x, y, workspace, tiling);
  return reinterpret_cast<int32_t*>(y)[3];
}

void CompareByScript(int32_t expected) {
  std::system("cp -r ../../../../math/twice/tests/ut/op_kernel/" DATA " .");
  std::system(("cd data && python3 compare.py >/dev/null " + std::to_string(Launch()) + " " + std::to_string(expected)).c_str());
}

}  // namespace

int Answer();
static_assert(DT_INT32 == 3 && FORMAT_ND == 2 && AscendC::AIV_TYPE == AscendC::AIV);

TEST(Kernel, Right) { EXPECT_EQ(Launch(), Answer()); }
TEST(Kernel, Wrong) { EXPECT_EQ(Launch(), 43); }
TEST(Kernel, ComparesNothing) { EXPECT_GT(Launch(), -(1 << 30)); }
TEST(Kernel, Overruns) { EXPECT_EQ(Launch(4096), 42); }
TEST(Kernel, RightByScript) { CompareByScript(42); }
TEST(Kernel, WrongByScript) { CompareByScript(43); }
TEST(Kernel, LacksAPackage) {
  std::system("python3 -c 'import no_such_package'");
  EXPECT_EQ(Launch(), 42);
}
TEST(Kernel, Tidies) { std::system("rm -r ../../../../math/twice/tests/ut/op_kernel/data"); }
