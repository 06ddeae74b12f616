// The checks as users meet them: the examples of docs/reference/checks.md, the options, golden cases and gdb.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "ascsim/golden_case.h"
#include "ascsim/report.h"
#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::string CheckedSource(const char* name) { return SourceDir() / "tests/observers/check/kernels" / name; }

struct Example {
  std::string code;
  std::string faulty;
  std::string fixed;
};

std::vector<Example> DocumentedExamples() {
  std::vector<Example> examples;
  std::istringstream page(ReadFile(SourceDir() / "docs/reference/checks.md"));
  std::string heading;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("### ")) heading = line.substr(4);
    if (line != "```diff") continue;
    Example& example = examples.emplace_back(Example{heading, "", ""});
    while (std::getline(page, line) && line != "```") {
      if (line[0] != '+') example.faulty += line.substr(1) + '\n';
      if (line[0] != '-') example.fixed += line.substr(1) + '\n';
    }
  }
  return examples;
}

// All the examples in one program, which is built once.
class ExampleProgram {
 public:
  ExampleProgram() {
    std::string cases;
    for (size_t i = 0; i < examples.size(); ++i) {
      cases += fmt::format("case {}: {{\n{}}} break;\ncase {}: {{\n{}}} break;\n", 2 * i, examples[i].faulty, 2 * i + 1,
                           examples[i].fixed);
    }
    WriteFile(dir_ / "examples.h", cases);
    const Finished build = RunCli({"cc", CheckedSource("example_frame.cpp"), "-I.", "-g", "-O0"}, dir_.path());
    EXPECT_EQ(build.status, 0) << build;
  }

  std::vector<std::string> Command(std::string_view code, bool fixed = false) const {
    const auto index = std::ranges::find(examples, code, &Example::code) - examples.begin();
    return {dir_ / "a.out", std::to_string(2 * index + (fixed ? 1 : 0))};
  }

  // The cores take turns, so that racing ones do not race on the host too.
  static Finished Run(std::vector<std::string> command, std::vector<std::string> environment = {}) {
    environment.emplace_back("ASCSIM_THREADS=1");
    return Process(std::move(command), {}, std::move(environment)).Wait();
  }

  const std::vector<Example> examples = DocumentedExamples();

 private:
  ScratchDir dir_;
};

std::vector<nlohmann::json> JsonLines(const std::string& text) {
  std::vector<nlohmann::json> objects;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) objects.push_back(nlohmann::json::parse(line));
  return objects;
}

void ExpectEachExampleToShowItsCode(const ExampleProgram& program) {
  for (const Code code : AllCodes()) {
    if (code == Code::kTrap || code == Code::kInputWrite) continue;  // A program declares no inputs.
    if (code == Code::kStreamRace) continue;                         // Its example is host code.
    // These need SIMT threads. The tests of SIMT have their kernels.
    if (code == Code::kThreadRace || code == Code::kDivergentBarrier || code == Code::kLaunchBounds) continue;
    SCOPED_TRACE(Name(code));
    const std::vector<std::string> settings = {"ASCSIM_DIAGNOSTICS=json", "ASCSIM_WARN=empty-call"};
    const Finished faulty = ExampleProgram::Run(program.Command(Name(code)), settings);
    const std::vector<nlohmann::json> found = JsonLines(faulty.err);
    ASSERT_EQ(found.size(), 1U) << faulty;
    EXPECT_EQ(found[0]["code"], Name(code));
    EXPECT_EQ(faulty.status, found[0]["severity"] == "warning" ? 0 : 3);
    const Finished fixed = ExampleProgram::Run(program.Command(Name(code), true), settings);
    EXPECT_EQ(fixed.err, "");
    EXPECT_EQ(fixed.status, 0);
  }
}

void ExpectSeveritiesToFollowTheSettings(const ExampleProgram& program) {
  const auto outcome = [&](const char* code, std::vector<std::string> settings) {
    const Finished run = ExampleProgram::Run(program.Command(code), std::move(settings));
    const auto says = [&](const char* word) { return run.err.find(word) != std::string::npos; };
    return fmt::format("{} {}", says(": error: ") ? "error" : says(": warning: ") ? "warning" : "silent", run.status);
  };
  EXPECT_EQ(outcome("pipe-race", {"ASCSIM_SILENCE=overlap, pipe-race"}), "silent 0");
  EXPECT_EQ(outcome("pipe-race", {"ASCSIM_CHECK=off"}), "silent 0");
  EXPECT_EQ(outcome("core-race", {"ASCSIM_WARN=all"}), "warning 0");
  EXPECT_EQ(outcome("leftover-state", {"ASCSIM_SILENCE=all", "ASCSIM_ERROR=leftover-state"}), "error 3");
  EXPECT_EQ(outcome("deadlock", {"ASCSIM_SILENCE=deadlock"}), "error 3");
  EXPECT_EQ(outcome("empty-call", {"ASCSIM_ERROR=all"}), "silent 0");
  EXPECT_THAT(ExampleProgram::Run(program.Command("overlap"), {"ASCSIM_ERROR=race"}).err,
              HasSubstr("unknown diagnostic 'race'"));
}

void ExpectCopiesToTheHostToBeReviewed(const ExampleProgram& program) {
  std::vector<std::string> command = program.Command("pipe-race", true);
  command.emplace_back("2048");
  EXPECT_EQ(ExampleProgram::Run(command).err, "");
  command.back() = "2052";
  EXPECT_THAT(ExampleProgram::Run(command).err,
              AllOf(HasSubstr("example_frame.cpp:38: warning: aclrtMemcpy reads bytes [2048, 2052)"),
                    HasSubstr("[uninitialized]")));
}

void ExpectGdbToStopInTheKernel(const ExampleProgram& program) {
  EXPECT_EQ(ExampleProgram::Run(program.Command("pipe-race"), {"ASCSIM_BREAK=on"}).status, 3);
  if (!std::filesystem::exists("/usr/bin/gdb")) return;
  std::vector<std::string> command = {"/usr/bin/gdb", "-nx", "-batch", "-ex", "run", "-ex", "bt", "--args"};
  std::ranges::copy(program.Command("pipe-race"), std::back_inserter(command));
  const Finished session = ExampleProgram::Run(command, {"ASCSIM_BREAK=on"});
  EXPECT_THAT(session.err, HasSubstr("[pipe-race]"));
  EXPECT_THAT(session.out, AllOf(HasSubstr("\"AIV 0\" received signal SIGTRAP"),
                                 ::testing::ContainsRegex("in example \\([^)]*\\) at [./]*examples.h:")));
}

// One test, because each test is a process of its own and would build the program again.
TEST(Examples, ShowTheirCodesAndObeyTheOptions) {
  const ExampleProgram program;
  ASSERT_FALSE(HasFailure());
  ExpectEachExampleToShowItsCode(program);
  ExpectSeveritiesToFollowTheSettings(program);
  ExpectCopiesToTheHostToBeReviewed(program);
  ExpectGdbToStopInTheKernel(program);
}

class SharedOutput : public ::testing::Test {
 protected:
  // Two blocks and 32 elements.
  Finished Run(int pitch, int written, int copied, std::vector<std::string> flags = {}, const char* padding = "[]") {
    WriteFile(dir / "case.json", fmt::format(R"({{"kernel": "{}", "blocks": 2, "arguments": [
                  {{"output": "y", "dtype": "int32", "shape": [32], "padding": {}}}, {}, {}, {}]}})",
                                             CheckedSource("share.cpp"), padding, pitch, written, copied));
    flags.insert(flags.begin(), {"run", "case.json", "-o", "golden"});
    return RunCli(flags, dir.path());
  }
  GoldenCase Golden() const { return LoadGoldenCase(dir / "golden"); }
  int DiffWithCopy() const {
    SaveTensor(dir / "y.bin", Golden().outputs.at("y"));
    return RunCli({"diff", "golden", "y.bin"}, dir.path()).status;
  }

  const ScratchDir dir;
};

TEST_F(SharedOutput, UndefinedBytesFailTheDiffUnlessTheyArePadding) {
  const Finished run = Run(16, 6, 8);
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, AllOf(HasSubstr("share.cpp:12: error: DataCopy leaves undefined values in bytes [24, 32)"),
                             HasSubstr("share.cpp:12: error: bytes [32, 64) of 'y'")));
  EXPECT_THAT(Golden().undefined.at("y"), ElementsAre(ByteRange{24, 64}, ByteRange{88, 128}));
  EXPECT_EQ(DiffWithCopy(), 3);
  EXPECT_EQ(Run(16, 6, 8, {"--warn", "uninitialized"}).status, 1);

  EXPECT_EQ(Run(16, 6, 8, {}, "[[24, 64], [88, 128]]").err, "");
  EXPECT_EQ(DiffWithCopy(), 0);
  EXPECT_EQ(Run(16, 16, 16).err, "");
  EXPECT_THAT(Golden().undefined, IsEmpty());
}

TEST_F(SharedOutput, ARaceIsRunAgainOnTheSerialSchedule) {
  for (const bool silenced : {false, true}) {
    const Finished run = Run(8, 24, 24, {"--threads", "2", "--silence", silenced ? "core-race" : "overlap"});
    EXPECT_EQ(run.status, silenced ? 0 : 3) << run;
    const GoldenCase golden = Golden();
    EXPECT_TRUE(golden.serial_schedule);
    EXPECT_EQ(golden.findings.size(), silenced ? 0U : 1U);
    for (uint64_t i = 0; i < 32; ++i) EXPECT_EQ(golden.outputs.at("y").Bits(i), i < 8 ? 0U : 1U);
  }
  EXPECT_THAT(
      Run(8, 24, 24, {"--threads", "1", "--diagnostics", "json"}).err,
      AllOf(::testing::StartsWith(R"({"code":"core-race","severity":"error","file":")"), Not(HasSubstr("help:"))));
}

}  // namespace
}  // namespace ascsim::test
