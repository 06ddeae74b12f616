// SIMT threads switch stacks, which each host and each sanitizer has to be shown to survive.
#include <numeric>

#include "ascsim/kernel/simt.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr uint32_t kThreads = 96;

template <typename Body>
LaunchResult RunBlocks(uint32_t blocks, Body body) {
  LaunchConfig config = Blocks(blocks);
  config.soc = FindSoc("Ascend950");
  config.run.threads = 3;
  return Launch(config, [&] {
    const auto call = [](void* closure) { (*static_cast<Body*>(closure))(); };
    simt::RunThreads({kThreads, 1, 1}, call, &body, false, Site::Here());
  });
}

TEST(Determinism, ThreadsTakeTicketsInTheirOrder) {
  constexpr uint32_t kBlocks = 4;
  const Gm<uint32_t> counter(std::vector<uint32_t>{0});
  std::vector<uint32_t> tickets(size_t{kBlocks} * kThreads);
  const LaunchResult result = RunBlocks(kBlocks, [&] {
    const uint32_t own = simt::ThreadNumber();
    const uint64_t neighbour = simt::ShuffleInWarp(simt::Shuffle::kXor, own, 1, 32, Site::Here());
    simt::Barrier(Site::Here());
    tickets[ThisCore().block * kThreads + (neighbour ^ 1)] =
        simt::UpdateAtomically(counter.address(), {simt::Update::kAdd, DType::kUint32, 1, 1, 0}, Site::Here());
  });
  std::vector<uint32_t> expected(tickets.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_EQ(tickets, expected);
}

TEST(Determinism, AThreadCanFailWhileOthersWait) {
  const auto failing = [](void (*fail)()) {
    return RunBlocks(2, [=] {
      if (simt::ThreadNumber() == 70) fail();
      simt::Barrier(Site::Here());
    });
  };
  for (int again = 0; again < 2; ++again) {
    const LaunchResult result = failing([] { FailBadArgument("no", Site::Here()); });
    ASSERT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kBadArgument, "no")));
    EXPECT_EQ(result.diagnostics[0].context, "on block 0, thread 70");
    EXPECT_THAT(failing([] { throw std::range_error("far"); }).diagnostics,
                ElementsAre(IsFatal(Code::kScalarFault, "threw an exception: far")));
  }
}

TEST(Determinism, OnlyTheAscend950HasThreads) {
  const auto start = [] {
    simt::RunThreads(
        {1, 1, 1}, [](void*) {}, nullptr, false, Site::Here());
  };
  EXPECT_THAT(RunKernel(start).diagnostics, ElementsAre(IsFatal(Code::kBadArgument, "StartThreads")));
}

}  // namespace
}  // namespace ascsim::test
