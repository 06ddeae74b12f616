// The installed tree, moved elsewhere, as users' CMake projects see it.
#include <gmock/gmock.h>

#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

class Installation : public testing::Test {
 protected:
  void SetUp() override {
#ifdef ASCSIM_SANITIZERS
    GTEST_SKIP() << "a user's project is not linked with the sanitizer's runtime";
#endif
    Succeed({"cmake", "--install", BinaryDir(), "--prefix", dir_ / "first"});
    std::filesystem::rename(dir_ / "first", prefix_);
  }

  std::string Succeed(std::vector<std::string> command) const {
    command.insert(command.begin(), "/usr/bin/env");
    const Finished finished = Process(std::move(command), dir_.path()).Wait();
    EXPECT_EQ(finished.status, 0) << finished;
    return finished.out;
  }

  void Build(const char* project) const {
    std::filesystem::copy(SourceDir() / "tests/package/data" / project, dir_ / "src");
    Succeed({"cmake", "-S", "src", "-B", "out", "-DCMAKE_PREFIX_PATH=" + prefix_.string()});
    Succeed({"cmake", "--build", "out"});
  }

  ScratchDir dir_;
  std::filesystem::path prefix_ = dir_ / "moved 目录";
};

TEST_F(Installation, BuildsAProjectForTheVendorsToolkit) {
  Build("drop_in");
  EXPECT_EQ(Succeed({"out/demo"}), "63\n");
  WriteFile(dir_ / "src/value.h", "constexpr int kValue = 8;\n");
  Succeed({"cmake", "--build", "out"});
  EXPECT_EQ(Succeed({"out/demo"}), "72\n");
}

TEST_F(Installation, ServesAGoogleTestSuiteWithItsOwnLibraries) {
  Build("suite");
  EXPECT_THAT(Succeed({"out/suite"}), HasSubstr("[  PASSED  ] 1 test"));
  const std::string libraries = Succeed({"ldd", prefix_ / "bin/ascsim"});
  EXPECT_THAT(libraries, HasSubstr("ascsim-bundled/libzip"));
  EXPECT_THAT(libraries, testing::Not(HasSubstr(BinaryDir().string())));
}

}  // namespace
}  // namespace ascsim::test
