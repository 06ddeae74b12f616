// Modes of the control registers that outlast a kernel.
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.

TEST(LeftoverModes, Hf32) {
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "HF32 on", Blocks(1, KernelType::kCube), [](bool fixed) {
    BLAMED(SetHF32Mode(true));
    SetHF32TransMode(true);  // It means nothing once HF32 is off.
    if (fixed) SetHF32Mode(false);
  });
}

TEST(LeftoverModes, Saturation) {
  EXPECT_TRUE(RunKernel([] { SetSaturationFlag<SaturationMode::FLOAT>(true); }).diagnostics.empty());
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "wrapping of casts", Blocks(1), [](bool fixed) {
    const bool before = GetSaturationFlag<SaturationMode::CAST>();
    BLAMED(SetSaturationFlag<SaturationMode::CAST>(false));
    if (fixed) SetSaturationFlag<SaturationMode::CAST>(before);
  });
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "saturation of integers", Blocks(1), [](bool fixed) {
    BLAMED(SetCtrlSpr<53, 53>(1));
    if (fixed) SetCtrlSpr<53, 53>(0);
  });
}

}  // namespace
}  // namespace ascsim::test
