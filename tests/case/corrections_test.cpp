#include "case/corrections.h"

#include <gmock/gmock.h>

namespace ascsim::golden {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

GoldenCase RunOf(const std::string& behaviour, uint32_t blocks, bool is_todays) {
  GoldenCase run;
  run.evidence[behaviour] = {};
  run.setup.blocks = blocks;
  if (is_todays) RecordModelRevision(run.origin);
  return run;
}

std::vector<std::string_view> Named(const GoldenCase& stored, const GoldenCase* today) {
  std::vector<std::string_view> names;
  for (const Correction& row : CorrectionsBetween(stored, today)) names.push_back(row.behaviour);
  return names;
}

TEST(Corrections, OfTheTilingCountOnlyIfTheTilingChanged) {
  const GoldenCase stored = RunOf("half Mmad", 4, false);
  const GoldenCase retiled = RunOf("half Mmad", 6, true);
  EXPECT_THAT(Named(stored, &retiled), ElementsAre("half Mmad"));
  EXPECT_TRUE(DifferOnlyBy(CorrectionsBetween(stored, &retiled), stored.setup, retiled.setup));
  EXPECT_THAT(Named(stored, nullptr), IsEmpty());
  EXPECT_THAT(Named(RunOf("half Mmad", 4, true), &retiled), IsEmpty());
}

TEST(Corrections, ThatNoCaseRecordsAreNamedOnlyIfNothingElseDiffers) {
  const GoldenCase same = RunOf("Cast", 4, true);
  EXPECT_THAT(Named(RunOf("Cast", 4, false), &same), ElementsAre("the side effects of calls"));
  EXPECT_THAT(Named(RunOf("Cast", 2, false), &same), IsEmpty());
  EXPECT_THAT(Named(RunOf("TopK", 4, false), &same), ElementsAre("TopK"));
  EXPECT_THAT(Named(RunOf("Cast", 4, false), nullptr), IsEmpty());
}

}  // namespace
}  // namespace ascsim::golden
