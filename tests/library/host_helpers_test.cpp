// Small calls that tiling code makes.
#include <gmock/gmock.h>

#include "securec.h"
#include "tiling/platform/platform_ascendc.h"
#include "utils/log/asc_cpu_log.h"

namespace ascsim::test {
namespace {

TEST(HostHelpers, GiveTheFiguresOfA2) {
  const auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1");
  EXPECT_EQ(chip.GetSocVersion(), platform_ascendc::SocVersion::ASCEND910B);
  EXPECT_THAT((std::array{chip.GetCoreNumVector(), chip.GetVecRegLen(), chip.GetLibApiWorkSpaceSize(),
                          chip.GetResCubeGroupWorkSpaceSize(), chip.GetResGroupBarrierWorkSpaceSize()}),
              testing::ElementsAre(0, 256, 16 << 20, 1 << 20, 1 << 20));
  EXPECT_EQ(chip.CalcTschNumBlocks(7, 24, 48), 4U);
  EXPECT_EQ(chip.CalcTschNumBlocks(7, 0, 48), 7U);
}

TEST(HostHelpers, CopyOnlyWhatFits) {
  char text[6] = "abcde";
  EXPECT_EQ(memmove_s(text + 1, 4, text, 3), EOK);
  EXPECT_STREQ(text, "aabce");
  EXPECT_EQ(strncpy_s(text, 6, "uvwxyz", 2), EOK);
  EXPECT_STREQ(text, "uv");
  EXPECT_NE(memmove_s(text, 2, "xyz", 3), EOK);
  EXPECT_NE(strncpy_s(text, 6, "uvwxyz", 6), EOK);
}

TEST(HostHelpers, LogFromTheLevelThatTheEnvironmentSets) {
  setenv("ASCEND_GLOBAL_LOG_LEVEL", "2", 1);
  testing::internal::CaptureStderr();
  ASC_CPU_LOG_DEBUG("one");
  ASC_CPU_LOG_INFO("two");
  ASC_CPU_LOG_WARNING("three %d\n", 3);
  ASC_CPU_LOG_ERROR("four %s", "4");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::MatchesRegex("[^\n]*: three 3\n[^\n]*: four 4\n"));
  unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
}

}  // namespace
}  // namespace ascsim::test
