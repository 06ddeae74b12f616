// Cores on threads: who runs, how they meet, and what they cannot reach.
#include <mutex>
#include <thread>

#include "support/kernel.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

LaunchConfig OnThreads(uint32_t threads, LaunchConfig config) {
  config.run.threads = threads;
  return config;
}

// One block of eight numbers for each core.
void Publish(const Gm<int32_t>& board, int32_t value) {
  const auto local = Ub<int32_t>(8);
  AscendC::Duplicate(local, value, 8);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(board.tensor()[8 * AscendC::GetBlockIdx()], local, 8);
}

TEST(Cores, RunEveryBlockOnceEvenPastTheChipsCores) {
  const Gm<int32_t> board(8 * 200);
  EXPECT_THAT(Launch(OnThreads(2, Blocks(200)), [&] { Publish(board, AscendC::GetBlockIdx()); }).diagnostics,
              IsEmpty());
  const std::vector<int32_t> values = board.values();
  for (int32_t i = 0; i < 8 * 200; ++i) ASSERT_EQ(values[i], i / 8);
}

TEST(Cores, FollowTheSerialScheduleOnOneThread) {
  std::vector<int64_t> order;
  Launch(OnThreads(1, Blocks(3)), [&] {
    order.push_back(AscendC::GetBlockIdx());
    AscendC::SyncAll();
    order.push_back(10 + AscendC::GetBlockIdx());
  });
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 10, 11, 12));
}

TEST(Cores, SeeEachOthersWritesAfterSyncAll) {
  for (const uint32_t threads : {1, 2, 8}) {
    const Gm<int32_t> board(8 * 48);
    const Gm<int32_t> sums(8 * 48);
    const LaunchResult result = Launch(OnThreads(threads, Blocks(48)), [&] {
      Publish(board, AscendC::GetBlockIdx());
      AscendC::SyncAll();
      const auto all = Load(board);
      int32_t sum = 0;
      for (int i = 0; i < 48; ++i) sum += all.GetValue(8 * i);
      Publish(sums, sum);
    });
    EXPECT_THAT(result.diagnostics, IsEmpty());
    EXPECT_THAT(sums.values(), testing::Each(47 * 48 / 2));
  }
}

TEST(Cores, GiveWayWhileTheyPollGm) {
  const Gm<int32_t> board(std::vector<int32_t>(16));
  const LaunchResult result = Launch(OnThreads(1, Unchecked(Blocks(2))), [&] {
    while (AscendC::GetBlockIdx() == 0 && board.tensor().GetValue(8) == 0) continue;
    Publish(board, 7);
  });
  EXPECT_TRUE(result.completed());
  EXPECT_THAT(board.values(), testing::Each(7));
}

TEST(Cores, AddAtomically) {
  const Gm<int32_t> ones(std::vector<int32_t>(64, 1));
  const Gm<int32_t> total(std::vector<int32_t>(64));
  const LaunchResult result = Launch(OnThreads(4, Blocks(48)), [&] {
    const auto local = Load(ones);
    AscendC::SetAtomicAdd<int32_t>();
    for (int i = 0; i < 20; ++i) Store(total, local);
    AscendC::SetAtomicNone();
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_THAT(total.values(), testing::Each(960));
}

TEST(Cores, OfTwoLaunchesAreIndependent) {
  const auto launch = [](int32_t value) {
    for (int i = 0; i < 20; ++i) {
      const Gm<int32_t> board(8 * 6);
      Launch(OnThreads(2, Blocks(6)), [&] {
        AscendC::SyncAll();
        Publish(board, value);
      });
      ASSERT_THAT(board.values(), testing::Each(value));
    }
  };
  const std::jthread other(launch, 1);
  launch(2);
}

TEST(Cores, CannotReachHostMemory) {
  for (const bool check : {true, false}) {
    std::vector<int32_t> host(64, 5);
    const Gm<int32_t> copy(64);
    LaunchConfig config = Blocks(1);
    config.run.check = check;
    const LaunchResult result = Launch(config, [&] {
      AscendC::GlobalTensor<int32_t> stray;
      stray.SetGlobalBuffer(host.data());
      const auto local = Ub<int32_t>(64);
      AscendC::DataCopy(local, stray, 64);
      Store(copy, local);
      AscendC::DataCopy(stray, local, 64);
      stray.SetValue(3, 9);
      copy.tensor().SetValue(uint64_t{1} << 40, 9);
    });
    EXPECT_TRUE(result.completed());
    EXPECT_EQ(Reaches(result.diagnostics, Severity::kError), check);
    EXPECT_THAT(host, testing::Each(5));
    EXPECT_THAT(copy.values(), testing::Each(testing::Ne(5)));
  }
}

TEST(Cores, EndAtAnAccessBeyondUb) {
  const LaunchResult result = Launch(Unchecked(), [] { AscendC::Duplicate(Ub<float>(8)[49144], 1.0F, 16); });
  EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kOutOfBounds, "UB")));
}

TEST(Cores, AreRefusedOutsideTheirRange) {
  for (const uint32_t blocks : {0, 65536}) {
    EXPECT_THAT([&] { Launch(Blocks(blocks), [] {}); }, testing::ThrowsMessage<Error>(HasSubstr("from 1 to 65535")));
  }
}

}  // namespace
}  // namespace ascsim::test
