#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "graph/operator.h"
#include "platform/platform_infos_def.h"
#include "tiling_call.h"

TEST(Tiling, Right) { EXPECT_EQ(CountFromTiling(24), 24); }
TEST(Tiling, Wrong) { EXPECT_EQ(CountFromTiling(24), 25) << "<b>&"; }
TEST(Tiling, Dies) { std::raise(SIGABRT); }
TEST(Tiling, UsesAGraph) { ge::Operator().GetInputsSize(); }
TEST(Tiling, Hangs) { pause(); }
TEST(Tiling, Skips) { GTEST_SKIP(); }
TEST(Tiling, DISABLED_Off) {}
TEST(Tiling, WrongOnThisChip) {
  fe::PlatFormInfos().SetPlatformRes("version", {{"Short_SoC_version", "Ascend910_93"}});
  EXPECT_EQ(CountFromTiling(24), 25);
}
TEST(Tiling, WrongOnAnotherChip) {
  fe::PlatFormInfos().SetPlatformRes("version", {{"Short_SoC_version", "Ascend950"}});
  EXPECT_EQ(CountFromTiling(24), 25);
}
TEST(Tiling, RightAgain) { EXPECT_EQ(CountFromTiling(8), 8); }
