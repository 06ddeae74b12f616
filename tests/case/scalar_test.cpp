// The host compiler's checks of a kernel's own C++.
#include <gmock/gmock.h>

#include "base/files.h"
#include "support/cli.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

GoldenCase RunScalar(const char* a, const char* b, const char* f, bool sanitize) {
  Case setup{.kernel = {{.files = {SourceDir() / "tests/case/kernels/scalar.cpp"}}}};
  setup.outputs = {{"y", DType::kInt32, {6}}};
  setup.arguments = {Argument::OfTensor("y"), Argument::OfScalar(a), Argument::OfScalar(b), Argument::OfScalar(f)};
  CaseOptions options = TestCaseOptions();
  options.compile.sanitize = sanitize;
  return RunCase(setup, options);
}

MATCHER_P4(IsFinding, code, severity, line, text, "") {
  *result_listener << Format(arg);
  return arg.code == code && arg.severity == severity && arg.where.line == static_cast<uint32_t>(line) &&
         testing::Value(arg.text, text);
}

void ExpectDivisionsByZero(const GoldenCase& result) {
  EXPECT_THAT(result.findings,
              ElementsAre(IsFinding(Code::kDivideByZero, Severity::kError, 5, "integer division by zero"),
                          IsFinding(Code::kDivideByZero, Severity::kError, 8, "integer division by zero")));
  EXPECT_EQ(result.outputs.at("y").Bits(4), 7U);  // The kernel went on.
}

TEST(ScalarChecks, DivisionByZeroThatReachesAnOutputIsAnError) {
  ExpectDivisionsByZero(RunScalar("7", "0", "1", false));
  EXPECT_THAT(RunScalar("7", "2", "1", false).findings, IsEmpty());
}

TEST(ScalarChecks, AResultThatDependsOnTheHostIsAnError) {
  EXPECT_THAT(RunScalar("7", "2", "3e9", false).findings,
              ElementsAre(IsFinding(Code::kScalarFault, Severity::kError, 7, "3000000000 does not fit in 'int'")));
  EXPECT_THAT(
      RunScalar("7", "32", "1", false).findings,
      ElementsAre(IsFinding(Code::kScalarFault, Severity::kError, 11, "shifting 1 by 32 is out of range for 'int'")));
}

TEST(ScalarChecks, OverflowWrapsAndIsReportedOnlyWithSanitize) {
  EXPECT_THAT(RunScalar("2147483647", "2", "1", false).findings, IsEmpty());
  EXPECT_THAT(RunScalar("7", "2", "2e9", true).findings, IsEmpty());
  const GoldenCase result = RunScalar("2147483647", "2", "3e9", true);
  EXPECT_THAT(result.findings,
              ElementsAre(IsFinding(Code::kScalarFault, Severity::kError, 6,
                                    testing::AnyOf("2147483647 + 2 overflows 'int'", "2 + 2147483647 overflows 'int'")),
                          IsFinding(Code::kScalarFault, Severity::kError, 7, "3000000000 does not fit in 'int'"),
                          IsFinding(Code::kScalarFault, Severity::kWarning, 9, testing::_)));
  EXPECT_EQ(result.outputs.at("y").Bits(1), 0x80000001U);
}

TEST(ScalarChecks, SanitizeAlsoSeesNarrowing) {
  ExpectDivisionsByZero(RunScalar("7", "0", "1", true));
  EXPECT_THAT(RunScalar("256", "2", "1", true).findings,
              ElementsAre(IsFinding(Code::kScalarFault, Severity::kWarning, 9,
                                    testing::StartsWith("256 does not fit in 'const uint8_t'"))));
}

TEST(ChosenBlocks, ShowAnOffsetThatWrapsOnEightGibibytes) {
  const ScratchDir dir;
  WriteFile(dir / "huge.json", R"({"kernel": ")" + (SourceDir() / "tests/case/kernels/huge.cpp").string() + R"(",
      "blocks": 32, "arguments": [{"output": "y", "dtype": "int8", "shape": [32, 268435456]}, 268435456]})");
  const Finished wrapped = RunCli({"run", dir / "huge.json", "--blocks", "0,16-17"});
  EXPECT_EQ(wrapped.status, 3) << wrapped;
  EXPECT_THAT(wrapped.err, testing::HasSubstr("[core-race]"));
  const Finished below = RunCli({"run", dir / "huge.json", "--blocks", "0,15"});
  EXPECT_EQ(below.status, 0) << below;
  EXPECT_EQ(below.err, "");
  EXPECT_THAT(RunCli({"run", dir / "huge.json", "--blocks", "32"}).err, testing::HasSubstr("blocks 0 to 31"));
  EXPECT_THAT(RunCli({"run", dir / "huge.json", "--blocks", "3-"}).err, testing::HasSubstr("must be a list of blocks"));
}

}  // namespace
}  // namespace ascsim::test
