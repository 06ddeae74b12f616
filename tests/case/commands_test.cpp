// `ascsim run` and `ascsim regress`, through the real program.
#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "ascsim/golden_case.h"
#include "base/fail.h"
#include "base/files.h"
#include "support/cli.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string ScaleCase(const std::filesystem::path& source, int mode = 0,
                      std::string_view x = R"("shape": [16], "generate": "iota")") {
  return fmt::format(R"({{
    "kernel": {{"source": "{}", "entry": "scale<float>"}}, "blocks": 2,
    "arguments": [{{"input": "x", "dtype": "float32", {}}}, {{"same_as": "x"}},
                  {{"output": "z", "dtype": "float32", "shape": "2x8"}}, {},
                  {{"tiling": {{"count": 8, "gain": {{"factors": [0, 1.5]}}}}}}]}})",
                     source.string(), x, mode);
}

class Commands : public testing::Test {
 protected:
  static std::filesystem::path Kernel() { return SourceDir() / "tests/case/kernels/scale.cpp"; }

  Finished Ascsim(std::vector<std::string> arguments) const { return RunCli(std::move(arguments), dir_.path()); }

  Finished RunText(const std::string& text, const std::string& output = "cases/a") const {
    WriteFile(dir_ / "case.json", text);
    return Ascsim({"run", "case.json", "-o", output});
  }

  std::vector<std::string> Listing(const std::string& folder) const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(dir_ / folder))
      names.push_back(entry.path().filename());
    return names;
  }

  ScratchDir dir_;
};

testing::Matcher<Finished> Ends(int status, const testing::Matcher<std::string>& err,
                                const testing::Matcher<std::string>& out = testing::_) {
  return AllOf(testing::Field(&Finished::status, status), testing::Field(&Finished::err, err),
               testing::Field(&Finished::out, out));
}

TEST_F(Commands, RunWritesACaseThatHoldsTheRightValues) {
  ASSERT_THAT(RunText(ScaleCase(Kernel())), Ends(0, ""));
  std::vector<double> expected(16);
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = 3.0 * i;
  const Tensor z = LoadTensor(dir_ / "cases/a/outputs/z.npy");
  EXPECT_EQ(z.shape(), (Shape{2, 8}));
  EXPECT_EQ(BitsOfTensor(z), BitsOfTensor(TensorOfValues(DType::kFloat32, expected)));
  EXPECT_THAT(ReadFile(dir_ / "cases/a/case.json"),
              AllOf(HasSubstr("08000000000000000000c03f"), testing::Not(HasSubstr("\"/"))));
}

TEST_F(Commands, EachFailureNamesItsCauseAndLeavesTheEarlierCase) {
  ASSERT_THAT(RunText(ScaleCase(Kernel())), Ends(0, ""));
  const std::string hash = CaseHash(LoadGoldenCase(dir_ / "cases/a"));
  WriteFile(dir_ / "broken.cpp", "__global__ void scale(int n) {\n  undeclared(n);\n}\n");
  WriteFile(dir_ / "short.bin", std::string(60, '\0'));
  const std::tuple<std::string, int, std::vector<std::string>> failures[] = {
      {R"({"kernel": "broken.cpp", "arguments": [1]})", 2, {"broken.cpp:2:", "undeclared"}},
      {"{\n\"kernel\": \"k.cpp\",\n}", 2, {"case.json", "line 3", "remove the comma"}},
      {ScaleCase(Kernel(), 0, R"("shape": [16], "file": "short.bin")"), 2, {"short.bin", "60", "64"}},
      {ScaleCase(Kernel(), 0, R"("shape": [1000000, 1000000])"), 2, {"--max-bytes"}},
      {ScaleCase("absent.cpp"), 2, {"no source file", "absent.cpp"}},
      {ScaleCase(Kernel(), 1), 3, {"scale.cpp:", "Cast", "float", "int8", "[bad-argument]"}},
      {ScaleCase(Kernel(), 2), 3, {"scale.cpp:", "UB", "[out-of-memory]"}}};
  for (const auto& [text, status, words] : failures) {
    for (const char* output : {"cases/a", "cases/new"}) {
      const Finished run = RunText(text, output);
      for (const std::string& word : words) EXPECT_THAT(run, Ends(status, HasSubstr(word)));
    }
  }
  EXPECT_THAT(Listing("cases"), testing::ElementsAre("a"));
  EXPECT_EQ(CaseHash(LoadGoldenCase(dir_ / "cases/a")), hash);
}

TEST_F(Commands, AnErrorThatLetsTheKernelFinishIsRecorded) {
  ASSERT_THAT(RunText(ScaleCase(Kernel(), 3)), Ends(3, HasSubstr("[out-of-bounds]")));
  const GoldenCase golden = LoadGoldenCase(dir_ / "cases/a");
  ASSERT_FALSE(golden.findings.empty());
  EXPECT_EQ(golden.findings[0].where.file, std::filesystem::canonical(dir_ / "cases/a/kernel/scale.cpp"));
}

TEST_F(Commands, AnInterruptedRunLeavesTheEarlierCase) {
  ASSERT_THAT(RunText(ScaleCase(Kernel())), Ends(0, ""));
  WriteFile(dir_ / "large.json", ScaleCase(Kernel(), 0, R"("shape": [16000000], "generate": "zeros")"));
  for (const int signal : {SIGINT, SIGKILL}) {
    Process run({CliFile(), "run", "large.json", "-o", "cases/a"}, dir_.path());
    // Stop it while it writes the new case beside the old one.
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (Listing("cases").size() == 1 && std::chrono::steady_clock::now() < give_up) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    run.Signal(signal);
    EXPECT_THAT(run.Wait().status, testing::AnyOf(128 + signal, 0));
    EXPECT_THAT(Ascsim({"regress", "cases"}), Ends(0, "", HasSubstr("1 case: 1 passed")));
    ASSERT_THAT(RunText(ScaleCase(Kernel())), Ends(0, ""));
    EXPECT_THAT(Listing("cases"), testing::ElementsAre("a"));
  }
}

TEST_F(Commands, RunKeepsAFolderThatIsNoCase) {
  WriteFile(dir_ / "mine/case.json", ScaleCase(Kernel()));
  EXPECT_THAT(Ascsim({"run", "mine/case.json", "-o", "mine"}), Ends(2, HasSubstr("not a golden case")));
  EXPECT_EQ(ReadFile(dir_ / "mine/case.json"), ScaleCase(Kernel()));
}

TEST_F(Commands, RegressFollowsEditsAndMoves) {
  // Raw pointers spare this test the facade's compile time.
  WriteFile(dir_ / "src/k.cpp", "#include \"../common/value.h\"\n__global__ void k(int* y) { *y = kValue; }\n");
  WriteFile(dir_ / "common/value.h", "constexpr int kValue = 1;\n");
  for (const char* name : {"cases/a", "cases/deep/b"}) {
    ASSERT_THAT(
        RunText(R"({"kernel": "src/k.cpp", "arguments": [{"output": "y", "dtype": "int32", "shape": 1}]})", name),
        Ends(0, ""));
  }
  EXPECT_THAT(Ascsim({"regress", "cases"}), Ends(0, "", AllOf(HasSubstr("unchanged"), HasSubstr("2 passed"))));
  EXPECT_THAT(Ascsim({"regress", "cases", "--shard", "2/2"}),
              Ends(0, "", AllOf(HasSubstr("deep/b"), HasSubstr("1 passed"))));
  EXPECT_THAT(Ascsim({"regress", "cases", "--shard", "0/2"}), Ends(2, HasSubstr("from 1 to N")));
  EXPECT_THAT(Ascsim({"regress", "src"}), Ends(2, HasSubstr("no golden case")));

  WriteFile(dir_ / "common/value.h", "constexpr int kValue = 2;\n");
  EXPECT_THAT(Ascsim({"regress", "cases", "--junit", "r.xml"}), Ends(1, "", HasSubstr("edits in common/value.h")));
  EXPECT_THAT(ReadFile(dir_ / "r.xml"), HasSubstr("<failure"));
  EXPECT_THAT(Ascsim({"regress", "cases", "--stored-sources"}), Ends(0, "", HasSubstr("stored copy")));
  EXPECT_THAT(Ascsim({"regress", "cases", "--update"}), Ends(0, "", HasSubstr("2 updated")));
  EXPECT_THAT(Ascsim({"regress", "cases", "--update"}), Ends(0, "", HasSubstr("0 updated")));
  EXPECT_EQ(LoadTensor(dir_ / "cases/a/outputs/y.npy").Bits(0), 2U);

  const ScratchDir elsewhere;
  const std::filesystem::path moved = elsewhere / "far/away";
  std::filesystem::create_directory(moved.parent_path());
  std::filesystem::rename(dir_ / "cases/a", moved);
  EXPECT_THAT(Ascsim({"regress", moved}), Ends(2, HasSubstr("cannot find the case's sources")));
  EXPECT_THAT(Ascsim({"regress", moved, "--stored-sources"}), Ends(0, "", HasSubstr("stored copy")));
  EXPECT_THAT(Ascsim({"regress", moved, "--source-root", ".", "--update"}), Ends(0, "", HasSubstr("1 updated")));
  EXPECT_THAT(Ascsim({"regress", moved}), Ends(0, "", HasSubstr("unchanged")));
  EXPECT_EQ(CaseHash(LoadGoldenCase(moved)), CaseHash(LoadGoldenCase(dir_ / "cases/deep/b")));

  std::filesystem::remove(dir_ / "cases/deep/b/case.json");
  EXPECT_THAT(Ascsim({"regress", "cases"}), Ends(2, HasSubstr("has no case.json")));
}

TEST_F(Commands, UsageErrorsExitWithTwo) {
  EXPECT_EQ(Ascsim({}).status, 2);
  EXPECT_EQ(Ascsim({"run", "--no-such-flag"}).status, 2);
  EXPECT_THAT(Ascsim({"--version"}), Ends(0, "", HasSubstr(ASCSIM_VERSION)));
  for (const char* command : {"cc", "run", "regress"})
    EXPECT_THAT(Ascsim({command, "--help"}), Ends(0, "", HasSubstr("Example:")));
}

}  // namespace
}  // namespace ascsim::test
