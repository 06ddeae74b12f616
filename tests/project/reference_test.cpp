#include <gmock/gmock.h>

#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

TEST(ReferencePage, IsCurrent) {
  const Finished printed = RunCli({"reference"});
  ASSERT_EQ(printed.status, 0) << printed;
  EXPECT_THAT(printed.out, ::testing::HasSubstr("| half, float | measured (half Exp); assumed (float Exp) |"));
  EXPECT_TRUE(printed.out == ReadFile(SourceDir() / "docs/reference/api-table.md"))
      << "run: ascsim reference > docs/reference/api-table.md";
}

}  // namespace
}  // namespace ascsim::test
