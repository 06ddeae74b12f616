#include <gmock/gmock.h>

#include "ascsim/suite.h"
#include "base/fail.h"
#include "base/files.h"
#include "support/cli.h"
#include "support/errors.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kEchoCase = R"({
  "kernel": "KERNEL", "tiling_key": 18446744073709551615, "rule": "ulp:2",
  "arguments": [
    {"output": "seen", "dtype": "int64", "shape": [11], "generate": "constant:40", "padding": [[80, 88]]},
    {"list": [{"input": "a", "dtype": "int4", "shape": [5]}, {"input": "b", "dtype": "int8", "values": [-3, 4]}]},
    null, {"workspace": "1K", "offset": 512}, -128, {"scalar": "1.5"},
    {"struct": {"axes": [{"kind": 1}, {"size": 5000000000}], "table": [[1, 2], [3, 4]]}}]})";

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

class Cases : public testing::Test {
 protected:
  Cases() { options_.compile.cache_dir = TestCacheDir(); }

  static std::string EchoText() {
    return Replaced(std::string(kEchoCase), "KERNEL", (SourceDir() / "tests/case/kernels/echo.cpp").string());
  }

  GoldenCase RunText(const std::string& text) const {
    WriteFile(dir_ / "echo.json", text);
    return RunCase(LoadCaseFile(dir_ / "echo.json", options_), options_);
  }

  ScratchDir dir_;
  CaseOptions options_;
};

TEST_F(Cases, EveryKindOfArgumentReachesTheKernel) {
  EXPECT_THAT(BitsOfTensor(RunText(EchoText()).outputs.at("seen")),
              testing::ElementsAre(41, 5, -3, 1, 512, -128, 0x3E00, 9, 5000000000, 3, UINT64_MAX));
}

TEST_F(Cases, AFileFromAWindowsEditorGivesTheSameCase) {
  std::string saved = "\xEF\xBB\xBF// A comment.\r\n";
  for (const char c : EchoText()) saved += c == '\n' ? " /* More. */\r\n" : std::string(1, c);
  EXPECT_EQ(CaseHash(RunText(saved)), CaseHash(RunText(EchoText())));
}

TEST_F(Cases, AnInputAndItsFileNeverChangeEachOther) {
  constexpr size_t kBytes = (80 << 20) + 88;  // GM shares the pages of so large an input.
  std::string counts(kBytes, 0);
  counts.front() = counts.back() = 40;
  WriteFile(dir_ / "seen.bin", counts);
  WriteFile(dir_ / "echo.json",
            Replaced(EchoText(), R"("shape": [11], "generate": "constant:40")", R"("file": "seen.bin")"));
  const Case setup = LoadCaseFile(dir_ / "echo.json", options_);
  const auto expect_a_right_run = [&] {
    const GoldenCase golden = RunCase(setup, options_);
    const Tensor& input = golden.setup.inputs[0].tensor;
    EXPECT_EQ(golden.outputs.at("seen").Bits(0), 41);
    EXPECT_TRUE(std::string_view(reinterpret_cast<const char*>(input.data()), input.byte_size()) == counts);
  };
  expect_a_right_run();
  EXPECT_TRUE(MapFile(dir_ / "seen.bin").view() == counts);
  std::filesystem::resize_file(dir_ / "seen.bin", 0);
  expect_a_right_run();
}

TEST_F(Cases, MistakesAreNamed) {
  const std::array<const char*, 3> mistakes[] = {
      {R"("tiling_key")", R"("tilingKey")", "did you mean 'tiling_key'?"},
      {R"("rule")", R"("seed": 1, "seed": 2, "rule")", "\"seed\" stands twice"},
      {R"("rule")", R"("blocks": -1, "rule")", "blocks: -1 is out of range"},
      {R"("rule")", R"("soc": "Ascend1", "rule")", "unknown chip"},
      {R"("rule")", "'rule'", "plain double quotes"},
      {"-128", "-Infinity", "write NaN and infinity as text"},
      {"-128", R"("0x80")", "0x80 is out of range for int8"},
      {"ulp:2", "roughly", "roughly"},
      {R"("input": "a")", R"("input": "../a")", "cannot name a tensor"},
      {R"("input": "a")", R"("input": "b")", "two inputs are named 'b'"},
      {R"("dtype": "int4", )", "", "arguments[1].list[0]: 'dtype' is missing"},
      {"[80, 88]", "[80, 96]", "not within the 88 bytes"},
      {"null", R"({"same_as": "c"})", "neither an input nor an output"},
      {"null", "3", "argument 3 (absent) of echo: the kernel takes an address in GM"},
      {"-128", "128", "argument 5 (small) of echo: 128 is out of range for int8"},
      {"-128", "null", "takes a scalar of type int8_t"},
      {"int64", "float64", "pointer to int64_t, and 'seen' is float64"},
      {"null, ", "", "takes 7 arguments, and the case gives 6"},
      {"[3, 4]", "[3, 4, 5]", "table[1] holds 2"},
      {R"("kind")", R"("knid")", "field axes[0].knid"},
      {R"({"struct": {"axes": [{"kind": 1}, {"size": 5000000000}], "table": [[1, 2], [3, 4]]}})",
       R"({"struct_hex": "0102"})", "a struct of 56 bytes, and the case gives 2"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(ErrorOf([&] { RunText(Replaced(EchoText(), mistake[0], mistake[1])); }), HasSubstr(mistake[2]));
  }
  EXPECT_THAT(ErrorOf([&] { RunText(std::string("\xFF\xFE{\0}\0", 6)); }), HasSubstr("UTF-16"));
}

TEST_F(Cases, SavingKeepsEverything) {
  GoldenCase golden = RunText(EchoText());
  golden.setup.op = {"echo", {{"axis", "1"}}};
  golden.setup.references["seen"] = Tensor(DType::kFloat64, {11});
  golden.setup.evidence["another chip"] = Evidence::kAssumed;
  golden.undefined["seen"] = {{8, 16}};
  golden.origin = {true, {{"toolkit", "9.1"}}};
  golden.serial_schedule = true;
  golden.findings = {{Code::kOverlap,
                      Severity::kWarning,
                      {golden.source_dir / "echo.cpp", 3},
                      "text",
                      "context",
                      {{{IncludeDir() / "ascendc/x.h", 4}, "note"}},
                      "help"}};
  SaveGoldenCase(golden, dir_ / "first");
  const GoldenCase loaded = LoadGoldenCase(dir_ / "first");
  SaveGoldenCase(loaded, dir_ / "again");
  const std::string index = ReadFile(dir_ / "again/case.json");
  EXPECT_EQ(index, ReadFile(dir_ / "first/case.json"));
  for (const char* kept : {"\"axis\"", "references", "another chip", "[[8,16]]", "[[80,88]]", "\"device\"", "ulp:2",
                           "reference_schedule", "\"kernel/echo.cpp\"", "<ascsim>/ascendc/x.h"}) {
    EXPECT_THAT(index, HasSubstr(kept));
  }
  EXPECT_EQ(CaseHash(Replay(loaded, {options_, true})), CaseHash(golden));
}

TEST_F(Cases, ChangedFilesAndNewerVersionsAreRefused) {
  const GoldenCase golden = RunText(EchoText());
  const std::array<const char*, 4> edits[] = {{"case.json", "\"version\": 1", "\"version\": 2", "format version 2"},
                                              {"case.json", "\"-128\"", "\"-127\"", "case.json: the index has changed"},
                                              {"kernel/echo.cpp", "+ 1", "+ 2", "echo.cpp has changed"},
                                              {"inputs/b.npy", "\xFD\x04", "\xFD\x05", "b.npy has changed"},
                                              {"case.json", "ulp:2", "exact", "(no error)"}};
  for (const auto& [file, from, to, message] : edits) {
    std::filesystem::remove_all(dir_ / "c");
    SaveGoldenCase(golden, dir_ / "c");
    WriteFile(dir_ / "c" / file, Replaced(ReadFile(dir_ / "c" / file), from, to));
    EXPECT_THAT(ErrorOf([&] { LoadGoldenCase(dir_ / "c"); }), HasSubstr(message));
  }
}

// The first release wrote this case. It is never to be regenerated.
TEST_F(Cases, VersionOneStillOpensAndReplays) {
  const std::filesystem::path folder = SourceDir() / "tests/case/data/version1";
  const GoldenCase golden = LoadGoldenCase(folder);
  EXPECT_THAT(ReadFile(folder / "case.json"), HasSubstr(CaseHash(golden)));
  EXPECT_EQ(CaseHash(Replay(golden, {options_, true})), CaseHash(golden));
}

}  // namespace
}  // namespace ascsim::test
