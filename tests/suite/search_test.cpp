// Sweeps of data/scale_rows, whose attribute `fault` plants one fault. Each starts from a call that passes.
#include "ascsim/case_diff.h"
#include "ascsim/inspect.h"
#include "ascsim/suite.h"
#include "base/fail.h"
#include "base/files.h"
#include "operator/fixtures.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

enum Fault : uint8_t { kNoFault, kLosesTail, kLosesLastUnderRareKey, kDrifts, kTraps, kTilingNeverEnds };

constexpr int64_t kKernelsTile = 208;

std::filesystem::path ScaleRows() { return SourceDir() / "tests/suite/data/scale_rows"; }
std::string ScaleRowsKernel() { return ScaleRows() / "op_kernel/scale_rows.cpp"; }

Sweep SweepWith(Fault fault, const char* input = "x=float32:{rows}x{n}") {
  Sweep sweep{{ScaleRows()}, {{input}, {}, {fmt::format("fault={}", int{fault})}}};
  if (sweep.call.inputs[0].ends_with("{rows}x{n}")) sweep.variables = {{"rows", {"2"}}, {"n", {"8"}}};
  return sweep;
}

SweepOptions Searching(uint32_t jobs = 0) { return {.jobs = jobs, .search = true, .search_budget = 80}; }

OperatorCall CallWith(Fault fault, int64_t rows, int64_t columns) {
  return {{{"x", DType::kFloat32, Shape{rows, columns}}}, {}, {{"fault", std::to_string(fault)}}};
}

uint32_t LineMarked(const std::string& mark) {
  const std::string text = ReadFile(ScaleRowsKernel());
  return 1 + std::count(text.data(), &text.at(text.find("// line: " + mark)), '\n');
}

// Those of the marked lines that some case reached. All of them have to be known.
std::vector<std::string> ReachedMarks(const OperatorCoverage& coverage) {
  std::vector<std::string> reached;
  for (const char* mark : {"common", "rare", "half", "negate", "dead key", "template"}) {
    if (std::ranges::max(coverage.lines.at(ScaleRowsKernel()).at(LineMarked(mark))) > 0) reached.emplace_back(mark);
  }
  return reached;
}

TEST(SweepSearch, FindsALengthOnePastATileAndShrinksIt) {
  const ScratchDir scratch;
  const SweepReport report = RunSweeps({SweepWith(kLosesTail)}, scratch.path(), Searching());
  EXPECT_EQ(report.cases.at(0).status, ExitStatus::kSuccess);
  EXPECT_EQ(report.status(), ExitStatus::kKernelFault);
  ASSERT_EQ(report.failures.size(), 1U) << Format(report);
  const SweepFailure& failure = report.failures[0];
  EXPECT_THAT(failure.smallest.inputs, ElementsAre("x=float32:1x209"));
  EXPECT_EQ(failure.element, "y[0,207]");
  EXPECT_THAT(Inspector::Load(failure.folder, {}).Explain(failure.element).steps, testing::Not(IsEmpty()));
  EXPECT_EQ(RegressCase(failure.folder).status(), ExitStatus::kKernelFault);

  // The fault is in Row, which sees only the length of a row. Fewer elements mean a shorter row, and all those pass.
  const Operator op = Operator::Load({ScaleRows()});
  CaseOptions options = CaseOptions::FromEnvironment();
  options.compile.loaded = MakeLoadedImages();
  for (int64_t columns = 1; columns <= kKernelsTile + 2; ++columns)
    EXPECT_EQ(Judge(op.Run(CallWith(kLosesTail, 1, columns), options)).passed(), columns != kKernelsTile + 1)
        << columns;
}

TEST(SweepSearch, FindsAFaultBehindARareKeyAndShrinksIt) {
  const ScratchDir scratch;
  const SweepReport report = RunSweeps({SweepWith(kLosesLastUnderRareKey)}, scratch.path(), Searching());
  ASSERT_EQ(report.failures.size(), 1U) << Format(report);
  EXPECT_THAT(report.failures[0].smallest.inputs, ElementsAre("x=float32:5x60"));
  const GoldenCase saved = LoadGoldenCase(report.failures[0].folder);
  EXPECT_EQ(saved.setup.tiling_key, 7U);
  EXPECT_EQ(Judge(saved).status(), ExitStatus::kKernelFault);

  // Only the key 7 has the fault, and no other shape of up to 300 elements has that key.
  const Operator op = Operator::Load({ScaleRows()});
  std::vector<Shape> rare;
  for (int64_t rows = 1; rows <= 64; ++rows) {
    for (int64_t columns = 1; rows * columns <= 300; ++columns) {
      if (op.MakeCase(CallWith(kLosesLastUnderRareKey, rows, columns)).tiling_key == 7) rare.push_back({rows, columns});
    }
  }
  EXPECT_THAT(rare, ElementsAre(Shape{5, 60}));
}

TEST(SweepSearch, KeepsWhatAddsCoverageWhateverTheJobs) {
  const ScratchDir scratch;
  const Sweep sweep = SweepWith(kNoFault, "x=float32:2x8");
  const SweepReport report = RunSweeps({sweep}, scratch.path(), Searching(1));
  // The operator refuses most shapes, which is no failure of a search.
  EXPECT_EQ(report.status(), ExitStatus::kSuccess) << Format(report);
  EXPECT_THAT(ReachedMarks(report.coverage.at(0)), ElementsAre("common", "rare", "half", "negate"));
  const SweepSearch& search = report.searches.at(0);
  EXPECT_LE(search.launches, 80U);
  EXPECT_LE(search.tilings, 80 * SweepOptions::kTilingsPerLaunch);
  EXPECT_THAT(search.kept.size(), AllOf(testing::Ge(1U), testing::Le(4U)));
  EXPECT_EQ(FindCases(scratch.path()).size(), 1 + search.kept.size());

  const SweepReport again = RunSweeps({sweep}, scratch.path(), Searching(3));
  EXPECT_EQ(Format(again), Format(report));
  EXPECT_EQ(LcovReport(again.coverage), LcovReport(report.coverage));
  ASSERT_EQ(again.searches.at(0).kept.size(), search.kept.size());
  for (size_t i = 0; i < search.kept.size(); ++i) EXPECT_EQ(again.searches[0].kept[i].folder, search.kept[i].folder);
}

TEST(SweepSearch, StopsATilingThatNeverEnds) {
  const ScratchDir scratch;
  SweepOptions options = Searching();
  options.max_host_steps = 100'000;
  const SweepReport report = RunSweeps({SweepWith(kTilingNeverEnds)}, scratch.path(), options);
  ASSERT_EQ(report.failures.size(), 1U) << Format(report);
  EXPECT_EQ(report.failures[0].cause, "the tiling of ScaleRows does not seem to end");
  EXPECT_THAT(report.failures[0].smallest.inputs.at(0), testing::EndsWith("x77"));
  EXPECT_EQ(report.status(), ExitStatus::kBadInput);
}

TEST(SweepCoverage, ShowsWhatWasNeverCompiledAndChangesNoCase) {
  const ScratchDir scratch;
  const SweepReport plain = RunSweeps({SweepWith(kNoFault)}, scratch / "plain");
  EXPECT_THAT(plain.coverage, IsEmpty());
  const SweepReport report = RunSweeps({SweepWith(kNoFault)}, scratch / "covered", {.coverage = true});
  EXPECT_EQ(CaseHash(LoadGoldenCase(report.cases.at(0).folder)), CaseHash(LoadGoldenCase(plain.cases.at(0).folder)));
  const OperatorCoverage& coverage = report.coverage.at(0);
  EXPECT_THAT(coverage.tiling_keys, ElementsAre(Pair(1, 1), Pair(7, 0), Pair(9, 0)));
  EXPECT_THAT(coverage.combinations, ElementsAre(Pair("x=float32 -> y=float32", 1), Pair("x=float16 -> y=float16", 0)));
  EXPECT_THAT(ReachedMarks(coverage), ElementsAre("common"));
  EXPECT_THAT(Format(report), AllOf(HasSubstr("1 of 3; not reached: 7, 9\n"), HasSubstr("op_kernel/scale_rows.cpp: ")));
  // One statement for each of the two rows.
  EXPECT_THAT(LcovReport(report.coverage), AllOf(HasSubstr("SF:" + ScaleRowsKernel() + "\n"),
                                                 HasSubstr(fmt::format("DA:{},2\n", LineMarked("common"))),
                                                 HasSubstr(fmt::format("DA:{},0\n", LineMarked("template")))));
}

TEST(SweepFailures, AreGroupedByCauseAndSavedEvenIfFatal) {
  const ScratchDir scratch;
  Sweep sweep = SweepWith(kNoFault);
  sweep.call.attributes = {"fault={fault}"};
  sweep.variables = {{"rows", {"2", "3", "9", "65"}}, {"n", {"5", "137", "1087", "1249"}}, {"fault", {"1", "3", "4"}}};
  const SweepReport report = RunSweeps({sweep}, scratch.path());
  EXPECT_EQ(report.status(true), ExitStatus::kKernelFault);
  ASSERT_EQ(report.failures.size(), 3U) << Format(report);
  const auto summary = [&](size_t i) {
    const SweepFailure& failure = report.failures[i];
    return fmt::format("{} {} {} {}", failure.cause.substr(0, failure.cause.find(' ')), failure.listed_calls,
                       failure.smallest.inputs.at(0), failure.is_proven);
  };
  EXPECT_EQ(summary(0), "assertion 3 x=float32:1x5 true");
  EXPECT_EQ(summary(1), "wrong 6 x=float32:1x37 true");
  EXPECT_EQ(summary(2), "uninitialized 3 x=float32:1x209 false");
  EXPECT_THAT(Format(report), HasSubstr("refused 12 cases"));
  EXPECT_LT(std::ranges::count(Format(report), '\n'), 30);

  EXPECT_EQ(RegressCase(report.failures[0].folder).status(), ExitStatus::kKernelFault);
  EXPECT_EQ(RegressCase(report.failures[1].folder).status(), ExitStatus::kDiffers);
  const Inspector inspector = Inspector::Load(report.failures[1].folder, {});
  EXPECT_THAT(inspector.Explain(report.failures[1].element).steps, testing::Not(IsEmpty()));

  // The next sweep takes away the failures that it does not have, but nothing of the user's.
  WriteFile(report.failures[1].folder / "notes.txt", "mine");
  EXPECT_EQ(RunSweeps({SweepWith(kNoFault)}, scratch.path()).status(), ExitStatus::kSuccess);
  EXPECT_THAT(FindCases(scratch / "scale_rows/failures"), ElementsAre(report.failures[1].folder));
}

TEST(SweepCommand, WritesLcovButNotOverAnotherFile) {
  const ScratchDir scratch;
  const auto sweep = [&] {
    return RunCli({"sweep", ScaleRows(), "--input", "x=float32:2x8", "--attr", "fault=0", "--lcov",
                   scratch / "lines.info", "-o", scratch / "cases"});
  };
  EXPECT_EQ(sweep().status, 0);
  EXPECT_EQ(sweep().status, 0);
  EXPECT_THAT(ReadFile(scratch / "lines.info"), testing::EndsWith("end_of_record\n"));
  WriteFile(scratch / "lines.info", "mine");
  EXPECT_EQ(sweep().status, 2);
  EXPECT_EQ(ReadFile(scratch / "lines.info"), "mine");
}

}  // namespace
}  // namespace ascsim::test
