// Programs that do not wait for their streams.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Streams, ReportMemoryThatIsUsedWhileWorkIsPending) {
  const ScratchDir dir;
  const std::string path = SourceDir() / "tests/host/kernels/streams.asc";
  const Finished build = RunCli({"cc", path, "-g", "-O0"}, dir.path());
  ASSERT_EQ(build.status, 0) << build;
  const std::string source = ReadFile(path);
  const auto expect_silence = [&](const std::vector<std::string>& words, const char* setting = "ASCSIM_CHECK=on") {
    std::vector<std::string> command = {dir / "a.out"};
    command.insert(command.end(), words.begin(), words.end());
    const Finished run = Process(command, {}, {setting}).Wait();
    EXPECT_EQ(run.err, "") << words[0];
    EXPECT_EQ(run.status, 0) << words[0];
  };

  constexpr std::pair<const char*, const char*> kFaults[] = {
      {"vector", "its source is freed"},
      {"free", "its destination is freed"},
      {"array", "its source is freed"},
      {"unmap", "its source is freed or out of scope"},
      {"scope", "out of scope"},
      {"free-host", "aclrtFreeHost frees 256 bytes of host memory, which aclrtMemcpyAsync may still be reading"},
      {"overwrite", "its source is overwritten"},
      {"read", "the host uses its destination"},
      {"read-vector", "note: used here"},
      {"early-event", "aclrtMemsetAsync may still be pending"},
      {"exit", "the program ends without waiting"},
      {"force", "aclrtDestroyStreamForce may drop it"},
      {"wrong-stream", "aclrtMemcpy reads bytes [0, 256)"},
      {"input", "aclrtMemset writes bytes [0, 256)"},
      {"two-streams", "aclrtMemsetAsync on another stream may still be writing"},
  };
  for (const auto& [name, text] : kFaults) {
    const Finished faulty = Process({dir / "a.out", name}).Wait();
    SCOPED_TRACE(name);
    const auto line = 1 + std::ranges::count(source.substr(0, source.find(fmt::format("// {}\n", name))), '\n');
    EXPECT_THAT(faulty.err, AllOf(HasSubstr(fmt::format("streams.asc:{}: error: ", line)), HasSubstr(text)));
    EXPECT_EQ(faulty.err.find(" error: "), faulty.err.rfind(" error: ")) << faulty;
    EXPECT_EQ(faulty.status, 3);
    expect_silence({name, "fixed"});
  }

  const Finished freed = Process({dir / "a.out", "free-device"}).Wait();
  EXPECT_THAT(freed.err, AllOf(HasSubstr("warning: aclrtFree frees"), HasSubstr("Move may still be reading")));
  EXPECT_EQ(freed.status, 0);
  expect_silence({"free-device", "fixed"});

  const Finished poisoned = Process({dir / "a.out", "poison"}).Wait();
  EXPECT_THAT(poisoned.err, HasSubstr("warning: nothing waits for aclrtMemcpyAsync before aclrtDestroyStream"));
  EXPECT_EQ(poisoned.status, 1);
  expect_silence({"poison"}, "ASCSIM_SILENCE=stream-race");
  expect_silence({"read"}, "ASCSIM_CHECK=off");
  const Finished warned = Process({dir / "a.out", "vector"}, {}, {"ASCSIM_WARN=stream-race"}).Wait();
  EXPECT_THAT(warned.err, HasSubstr("warning: aclrtMemcpyAsync may still be pending"));
  EXPECT_EQ(warned.status, 0);

  for (const char* correct : {"round-trips", "apart", "default-stream"}) expect_silence({correct});
}

}  // namespace
}  // namespace ascsim::test
