// The same features in a program built by `ascsim cc`, and the gdb printers.
#include <gmock/gmock.h>

#include "ascsim/tensor.h"
#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

void ExpectSettingsToWork(const ScratchDir& dir) {
  const auto run = [&](std::vector<std::string> settings) {
    return Process({dir / "square"}, dir.path(), std::move(settings)).Wait();
  };
  EXPECT_EQ(run({}).err, "");

  const Finished all = run({"ASCSIM_EXPLAIN=out0[2]", "ASCSIM_PRECISION=on", "ASCSIM_TRACE=trace.jsonl",
                            "ASCSIM_TRACE_LINE=square.asc:17", "ASCSIM_DUMP=square.asc:17"});
  EXPECT_EQ(all.status, 0);
  EXPECT_THAT(all.err,
              AllOf(HasSubstr("#1   square.asc:26[2] = inf (half 0x7C00)"),
                    HasSubstr("infinity is born: #2, Mul at square.asc:17"), HasSubstr("input: square.asc:25[2]"),
                    HasSubstr("square.asc:17  Mul half"), HasSubstr("dumped 1 tensor")));
  EXPECT_THAT(ReadFile(dir / "trace.jsonl"),
              AllOf(StartsWith(R"({"launch":1,"core":"0")"), HasSubstr(R"("name":"Mul")")));
  EXPECT_EQ(LoadTensor(dir / "dumps/square.asc_17_core0_0.npy").Bits(1), 0x4400);

  const Finished trapped = run({"ASCSIM_TRAP=nan,inf"});
  EXPECT_EQ(trapped.status, 3);
  EXPECT_THAT(trapped.err, HasSubstr("square.asc:17: error: infinite, overflowed at element 2"));

  const std::pair<const char*, const char*> kAnswers[] = {
      {"ASCSIM_EXPLAIN=square.asc:26@uint8[3]", "square.asc:26[3] = 68"},
      {"ASCSIM_EXPLAIN=y[2]", "no launch wrote 'y'; the last wrote out0 (square.asc:26)"},
      {"ASCSIM_EXPLAIN=out0[20]", "nothing wrote square.asc:26[20]"},
      {"ASCSIM_EXPLAIN=out0[32]", "out0[32] is out of range"},
      {"ASCSIM_EXPLAIN=out0[1,2]", "takes one index"},
      {"ASCSIM_TRACE=absent/trace.txt", "cannot write absent/trace.txt"},
  };
  for (const auto& [setting, answer] : kAnswers) EXPECT_THAT(run({setting}).err, HasSubstr(answer));
}

TEST(InspectedProgram, ObeysItsEnvironmentAndPrintsInGdb) {
  const ScratchDir dir;
  const Finished build =
      RunCli({"cc", "-O0", "-g", SourceDir() / "tests/observers/trace/kernels/square.asc", "-o", "square"}, dir.path());
  ASSERT_EQ(build.status, 0) << build;
  ExpectSettingsToWork(dir);

  if (Process({"/usr/bin/env", "gdb", "-nx", "-batch", "-ex", "run", "/bin/true"}).Wait().status != 0)
    GTEST_SKIP() << "needs a gdb that can run programs";
  std::vector<std::string> gdb = {"/usr/bin/env", "gdb", "-nx", "-batch", "-x", SourceDir() / "tools/gdb/printers.py",
                                  dir / "square"};
  for (const char* command : {"set print elements 4", "break square.asc:17", "run", "info locals"})
    gdb.insert(gdb.end(), {"-ex", command});
  const Finished session = Process(gdb).Wait();
  constexpr const char* kElements = " = {0.1 (0x2E66), -2 (0xC000), 300 (0x5CB0), 65504 (0x7BFF)...}";
  EXPECT_THAT(
      session.out,
      AllOf(HasSubstr(std::string("tile = LocalTensor<half> of 16 at UB+64") + kElements),
            HasSubstr("x_gm = GlobalTensor<half> of 16 at 0x"), HasSubstr("y_gm = GlobalTensor<half> of unknown size"),
            HasSubstr("unset = GlobalTensor<half> with no memory"), HasSubstr("of 32 at UB+64 = {102, 46, 0, -64...}"),
            HasSubstr("LocalTensor<int4b_t> of 64 at UB+64 = {6, 6, -2, 2...}"), HasSubstr("coarse = -3.14 (0xC049)")))
      << session;
}

}  // namespace
}  // namespace ascsim::test
