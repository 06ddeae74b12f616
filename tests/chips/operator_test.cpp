#include <gmock/gmock.h>

#include <cstring>

#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

TEST(AtlasA3, RunsAnOperatorThatIsRegisteredForIt) {
  const ScratchDir scratch;
  const auto golden = [&](const std::string& name, const std::vector<std::string>& flags) {
    std::vector<std::string> arguments = {
        "golden", SourceDir() / "tests/chips/data/describe_chip", "--input", "x=int32:2", "-o", scratch / name};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return RunCli(arguments);
  };
  const auto facts = [&](const std::string& name) {
    std::array<int32_t, 2> values{};
    const std::string file = ReadFile(scratch / name / "outputs/y.npy");
    std::memcpy(values.data(), file.data() + file.size() - sizeof(values), sizeof(values));
    return values;
  };
  const Finished usual = golden("usual", {});
  ASSERT_EQ(usual.status, 0) << usual;
  EXPECT_THAT(ReadFile(scratch / "usual/case.json"), testing::HasSubstr("Ascend910_9391"));
  EXPECT_THAT(facts("usual"), testing::ElementsAre(48, 2201));

  ASSERT_EQ(golden("small", {"--soc", "Ascend910_9362"}).status, 0);
  EXPECT_THAT(facts("small"), testing::ElementsAre(40, 2201));

  EXPECT_THAT(golden("other", {"--soc", "Ascend910B1"}).err, testing::HasSubstr("not for ascend910b"));
}

}  // namespace
}  // namespace ascsim::test
