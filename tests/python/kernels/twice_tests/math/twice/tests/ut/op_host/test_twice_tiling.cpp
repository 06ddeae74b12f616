#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "graph/operator.h"
#include "tiling_call.h"

TEST(Tiling, Right) { EXPECT_EQ(CountFromTiling(24), 24); }
TEST(Tiling, Wrong) { EXPECT_EQ(CountFromTiling(24), 25) << "<b>&"; }
TEST(Tiling, Dies) { std::raise(SIGABRT); }
TEST(Tiling, UsesAGraph) { ge::Operator().GetInputsSize(); }
TEST(Tiling, Hangs) { pause(); }
TEST(Tiling, Skips) { GTEST_SKIP(); }
TEST(Tiling, DISABLED_Off) {}
TEST(Tiling, RightAgain) { EXPECT_EQ(CountFromTiling(8), 8); }
