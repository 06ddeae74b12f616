// Launches under the host's limits. Each runs in a child process, as a limit is for the whole of it.
#include "base/limits.h"

#include <sys/resource.h>

#include <fstream>

#include "support/kernel.h"

namespace ascsim::test {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;

// A field of /proc/self/status, in bytes.
uint64_t InUse(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) continue;
  uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

[[noreturn]] void ExitAfter(int kind, uint64_t limit, const std::function<bool()>& work) {
  const rlimit both = {limit, limit};
  setrlimit(kind, &both);
  try {
    _exit(work() ? 0 : 1);
  } catch (const Error& error) {
    std::fputs(error.what(), stderr);
    _exit(2);
  }
}

bool UseUb(uint32_t blocks, bool meet) {
  LaunchConfig config = Blocks(blocks);
  config.run.threads = 8;
  const LaunchResult result = Launch(config, [&] {
    AscendC::Duplicate(Ub<float>(8), 1.0F, 8);
    if (meet) AscendC::SyncAll();
  });
  return result.diagnostics.empty();
}

class LimitsDeathTest : public testing::Test {
 protected:
  void SetUp() override {
#ifdef ASCSIM_SANITIZERS
    GTEST_SKIP() << "a sanitizer needs the address space";
#endif
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
};

TEST_F(LimitsDeathTest, OnTheAddressSpaceIsEnoughOrIsNamed) {
  const auto launch = [](uint32_t blocks) {
    ExitAfter(RLIMIT_AS, InUse("VmSize:") + 1024 * kMebibyte, [&] { return UseUb(blocks, true); });
  };
  EXPECT_EXIT(launch(2), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(launch(48), testing::ExitedWithCode(2), "the address space is limited to [0-9]+ KiB .ulimit -v.");
}

TEST_F(LimitsDeathTest, OnThreadsStopsOnlyALaunchThatNeedsThemAll) {
  const auto launch = [](bool meet) {
    ExitAfter(RLIMIT_DATA, InUse("VmData:") + 15 * kMebibyte, [&] { return UseUb(48, meet); });
  };
  EXPECT_EXIT(launch(false), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(launch(true), testing::ExitedWithCode(2), "cannot start a thread.*ulimit -d");
}

TEST_F(LimitsDeathTest, OnFileSizeRaisesNoSignal) {
  const auto allocate = [](uint64_t bytes) {
    ExitAfter(RLIMIT_FSIZE, 1000 * 1024,
              [&] { return *GlobalBuffer("workspace", bytes, BufferRole::kWorkspace).data() == kPoisonByte; });
  };
  EXPECT_EXIT(allocate(32 * kMebibyte), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(allocate(2048 * kMebibyte), testing::ExitedWithCode(2), "limited to 1000 KiB .ulimit -f.");
}

TEST_F(LimitsDeathTest, OnProcessesIsNamedForTheCompiler) {
  const auto names_it = [] {
    return LimitsBehind("g++: vfork: Resource temporarily unavailable").find("limited to 77 (ulimit -u)") !=
               std::string::npos &&
           LimitsBehind("k.cpp:3: error: expected ';'").empty();
  };
  EXPECT_EXIT(ExitAfter(RLIMIT_NPROC, 77, names_it), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ascsim::test
