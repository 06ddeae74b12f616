// A run of GetValue calls passes the checks by. Each kernel here has such a run, and then a load that must not.
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.

void ReadAWhile(const LocalTensor<float>& x) {
  for (int i = 0; i < 8; ++i) EXPECT_EQ(x.GetValue(i), 1);
}

LocalTensor<float> Ones(uint32_t size, int32_t written) {
  const auto x = Ub<float>(size);
  Duplicate(x, 1.0F, written);
  PipeBarrier<PIPE_ALL>();
  return x;
}

TEST(UncheckedRanges, EndWithTheBuffer) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "of a 64-byte buffer", Blocks(1), [](bool fixed) {
    const auto x = Ones(16, 16);
    Ones(16, 16);
    ReadAWhile(x);
    BLAMED(x.GetValue(fixed ? 15 : 16));
  });
}

TEST(UncheckedRanges, EndWithTheWrittenBytes) {
  ExpectOnlyWhenFaulty(Code::kUninitialized, kWarning, "nothing has written", Blocks(1), [](bool fixed) {
    const auto x = Ones(32, 16);
    ReadAWhile(x);
    BLAMED(x.GetValue(fixed ? 15 : 16));
  });
}

TEST(UncheckedRanges, CloseWhenAnotherPipeWrites) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "V_S", ByHand(), [](bool fixed) {
    const auto x = Ones(16, 16);
    ReadAWhile(x);
    Duplicate(x, 1.0F, 16);
    if (fixed) Sync<HardEvent::V_S>();
    BLAMED(x.GetValue(0));
  });
}

TEST(UncheckedRanges, DoNotOpenBesideAWriteInFlight) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "V_S", ByHand(), [](bool fixed) {
    const auto x = Ones(16, 16);
    Duplicate(x[8], 1.0F, 8);
    ReadAWhile(x);
    if (fixed) Sync<HardEvent::V_S>();
    BLAMED(x.GetValue(8));
  });
}

TEST(UncheckedRanges, LetNoStorePass) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "S_V", ByHand(), [](bool fixed) {
    const auto x = Ones(16, 16);
    ReadAWhile(x);
    x.SetValue(0, 2);
    if (fixed) Sync<HardEvent::S_V>();
    BLAMED(Abs(x, x, 16));
  });
}

TEST(UncheckedRanges, CloseWhenTheTensorIsFreed) {
  ExpectOnlyWhenFaulty(Code::kQueueMisuse, kError, "after FreeTensor", Blocks(1), [](bool fixed) {
    TPipe pipe;
    TQueBind<TPosition::VECCALC, TPosition::VECCALC, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    auto x = queue.AllocTensor<float>();
    Duplicate(x, 1.0F, 16);
    ReadAWhile(x);
    if (!fixed) queue.FreeTensor(x);
    BLAMED(x.GetValue(0));
    if (fixed) queue.FreeTensor(x);
  });
}

TEST(UncheckedRanges, CountEveryAccess) {
  for (const LaunchConfig& config : {Blocks(1), Unchecked()}) {
    const auto instructions = [&](int reads) {
      const auto kernel = [&] {
        const auto x = Ones(16, 16);
        for (int i = 0; i < reads; ++i) x.GetValue(i % 16);
      };
      return Launch(config, kernel).instructions;
    };
    EXPECT_EQ(instructions(70000) - instructions(0), 70000);
  }
}

TEST(UncheckedRanges, DoNotHideAnEndlessLoop) {
  LaunchConfig config = Unchecked();
  config.run.time_limit = 0.05;
  const LaunchResult result = Launch(config, [] {
    const auto x = Ones(16, 16);
    while (x.GetValue(0) == 1) {
    }
  });
  EXPECT_THAT(result.diagnostics, ::testing::ElementsAre(IsFatal(Code::kDeadlock, "GetValue")));
}

}  // namespace
}  // namespace ascsim::test
