// The committed cases guard against change. The other tests of this folder say whether the results are right.
#include <set>

#include "ascsim/suite.h"
#include "builtins/builtins.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

std::filesystem::path GoldenData() { return SourceDir() / "golden_data"; }

std::map<std::filesystem::path, std::string> HashesBelow(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::string> hashes;
  for (const auto& path : FindCases(folder)) hashes[path.lexically_relative(folder)] = CaseHash(LoadGoldenCase(path));
  return hashes;
}

TEST(GoldenData, Replays) {
  const Finished finished = RunCli({"regress", GoldenData()});
  EXPECT_EQ(finished.status, 0) << finished;
}

// This also covers the generators and the tilings, which a replay does not run.
TEST(GoldenData, IsWhatItsSuiteWrites) {
  const ScratchDir scratch;
  const Finished finished = RunCli({"sweep", GoldenData() / "suite.json", "-o", scratch.path()});
  ASSERT_EQ(finished.status, 0) << finished;
  EXPECT_EQ(HashesBelow(scratch.path()), HashesBelow(GoldenData()));
}

TEST(GoldenData, IsSmallAndHasEveryBuiltinWithNoFinding) {
  uint64_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(GoldenData())) {
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  }
  EXPECT_LT(bytes, 5'000'000U);
  std::set<std::string> operators;
  for (const auto& path : FindCases(GoldenData())) {
    const GoldenCase golden = LoadGoldenCase(path);
    operators.insert(golden.setup.kernel.sources.builtin);
    EXPECT_EQ(Format(golden.findings), "") << path;
  }
  EXPECT_THAT(operators, testing::ElementsAreArray(BuiltinOperators()));
}

TEST(GoldenData, NeedsNoCompiler) {
  if (!exists(BinaryDir() / "lib/ascsim")) GTEST_SKIP() << "needs the target ascsim_operators";
  const ScratchDir scratch;
  const Finished finished = RunCli({"sweep", GoldenData() / "suite.json", "-o", scratch / "cases"}, {},
                                   {"ASCSIM_CXX=" + (scratch / "no_compiler").string()});
  EXPECT_EQ(finished.status, 0) << finished;
}

}  // namespace
}  // namespace ascsim::test
