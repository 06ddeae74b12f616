// Each of the toolkit's ways to log an error ends among the error lines of the running call.
#include <gmock/gmock.h>

#include "common/checker.h"
#include "error_manager/error_manager.h"
#include "host/op/host_call.h"
#include "log/log.h"
#include "toolchain/slog.h"

namespace ascsim::op {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

TEST(HostLog, KeepsTheErrorsOfEveryLogger) {
  const HostCall call(FindSoc());
  D_OP_LOGE("Add", "first %d", 1);
  OpLogSub(OP, DLOG_ERROR, "Add", "second");
  dlog_error(OP, "third");
  DlogRecord(OP, DLOG_ERROR, "fourth %s\n", "line");
  AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "fifth");
  AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_NULL, "never");
  OP_LOGE_WITH_INVALID_INPUT_SHAPE("Add", 1, "[2]", "[3]");
  OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON("Add", "x", std::string("it is empty"));
  EXPECT_THAT(call.errors, ElementsAre(EndsWith(": first 1"), EndsWith(": second"), EndsWith(": third"), "fourth line",
                                       "fifth", EndsWith("invalid shape [2] of input 1; expected [3]"),
                                       EndsWith("x is invalid: it is empty")));
}

TEST(HostLog, ReportsWhatWasNotJustLogged) {
  const HostCall call(FindSoc());
  OP_LOGE("Add", "%d rows", 3);
  REPORT_INNER_ERR_MSG("EZ9999", "%d rows", 3);
  REPORT_INNER_ERROR("EZ9999", "%d columns", 4);
  REPORT_INPUT_ERROR("E10001", std::vector<std::string>({"name", "value"}), std::vector<std::string>({"axis", "9"}));
  EXPECT_THAT(call.errors, ElementsAre(EndsWith(": 3 rows"), EndsWith(": 4 columns"), "E10001: name=axis, value=9"));
}

template <typename Result>
Result IfPositive(int number, Result result) {
  GE_ASSERT_TRUE(number > 0, "it is %d", number);
  return result;
}

TEST(HostLog, AnAssertionReturnsTheFailureOfItsFunction) {
  const HostCall call(FindSoc());
  EXPECT_EQ(IfPositive(1, ge::GRAPH_SUCCESS), ge::GRAPH_SUCCESS);
  EXPECT_THAT(call.errors, testing::IsEmpty());
  EXPECT_EQ(IfPositive(-2, ge::GRAPH_SUCCESS), ge::PARAM_INVALID);
  EXPECT_THAT(call.errors, ElementsAre(EndsWith("number > 0 does not hold"), EndsWith("it is -2")));
  EXPECT_FALSE(IfPositive(0, true));
  EXPECT_EQ(IfPositive(0, "text"), nullptr);
}

}  // namespace
}  // namespace ascsim::op
