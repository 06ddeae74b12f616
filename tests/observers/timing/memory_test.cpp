// Requests, L2 and the links that cores share.
#include <list>
#include <random>

#include "observers/timing/l2_cache.h"
#include "observers/timing/testing.h"
#include "observers/timing/timer.h"
#include "support/heap.h"

namespace ascsim::test {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;

TEST(TimedCopies, AskForEachLineThatARowTouches) {
  const Gm<float> x = Zeros(64 * 1024);
  const auto load = [&](uint32_t first, uint32_t bytes) {
    return Predict(Blocks(1), RoundCosts(), [&] {
      AscendC::DataCopyPad(At(0, 16384), x.tensor()[first], AscendC::DataCopyExtParams(10, bytes, 4096 - bytes, 0, 0),
                           {});
    });
  };
  EXPECT_EQ(load(0, 128).read_bytes, 1280U);
  EXPECT_EQ(load(0, 128).l2_bytes, 10 * 512U);
  EXPECT_THAT(Cycles(load(0, 128)), Takes(80));
  EXPECT_THAT(Cycles(load(0, 512)), Takes(80));
  EXPECT_THAT(Cycles(load(1, 512)), Takes(160));
}

TEST(TimedCopies, IntoL1AskForWholeRows) {
  const Gm<half> x(std::vector<half>(64 * 1024));
  const Prediction prediction = Predict(Blocks(1, KernelType::kCube), RoundCosts(), [&] {
    const AscendC::LocalTensor<half> l1(AscendC::TPosition::A1, 0, 16 * 256);
    AscendC::DataCopy(l1, x.tensor(), AscendC::Nd2NzParams(1, 16, 250, 0, 1024, 16, 1, 0));
  });
  EXPECT_EQ(prediction.l2_bytes, 16 * 512U);
}

TEST(TimedCopies, HideTheirLatencyBehindTheNext) {
  const Gm<float> x = Zeros(10 * 1024);
  const auto kernel = [&] {
    for (uint32_t i = 0; i < 10; ++i) AscendC::DataCopy(At(4096 * i, 1024), x.tensor()[1024 * i], 1024);
  };
  TimingOptions options = RoundCosts({{"miss-latency", 300}, {"hit-latency", 100}, {"ub-hit", 128}});
  EXPECT_THAT(Cycles(Predict(Blocks(1), options, kernel)), Takes(640 + 300));
  options.warm_l2 = true;
  EXPECT_THAT(Cycles(Predict(Blocks(1), options, kernel)), Takes(320 + 100));
}

// 0.256 TB/s is 256 bytes a cycle, which four cores fill.
TEST(TimedCores, ShareHbm) {
  const Gm<float> x = Zeros(16 * 16384);
  const auto cycles = [&](uint32_t blocks) {
    return Cycles(Predict(Blocks(blocks), RoundCosts({{"hbm-rate", 0.256}}),
                          [&] { AscendC::DataCopy(At(0, 16384), x.tensor()[16384 * AscendC::GetBlockIdx()], 16384); }));
  };
  EXPECT_THAT(cycles(1), Takes(1024));
  EXPECT_THAT(cycles(4), Takes(1024));
  EXPECT_THAT(cycles(16), Takes(4096));
}

TEST(TimedL2, WritesBackWhatReadsPushOutUnlessTheyBypassIt) {
  const Gm<float> x = Zeros(kMebibyte / 2);
  const Gm<float> y(x.size());
  const TimingOptions options = RoundCosts({{"l2-size", 2}});
  const Prediction through = Predict(Blocks(1), options, Stream{x, y});
  EXPECT_EQ(through.hbm_read_bytes, 2 * kMebibyte);
  // Of the 4 MiB that pass, 2 leave, and half of those are results. The order of lines is kept to 1 part in 256.
  EXPECT_NEAR(through.hbm_written_bytes, kMebibyte, kMebibyte / 64.0);
  EXPECT_EQ(Predict(Blocks(1), options, Stream{.x = x, .y = y, .bypasses = true}).hbm_written_bytes, 0U);
}

TEST(TimedL2, MissesAsOftenAsAnExactList) {
  constexpr uint64_t kLines = 1024;
  timing::L2Cache cache(kLines * 512, {{"x", 4 * kLines * 512}});
  std::list<uint64_t> recent;
  std::map<uint64_t, std::list<uint64_t>::iterator> places;
  std::mt19937 random(1);
  uint64_t misses = 0;
  uint64_t exact = 0;
  for (int i = 0; i < 50'000; ++i) {
    // The middle part only hits, and so runs through more ages than the cache keeps apart.
    const uint64_t line = random() % (i / 10'000 == 2 ? 200 : random() % 2 == 0 ? 600 : 4 * kLines);
    misses += cache.Touch({.bytes = 512, .value = line * 512}, 0, 0, false).misses;
    const auto [place, is_new] = places.try_emplace(line);
    is_new ? static_cast<void>(++exact) : static_cast<void>(recent.erase(place->second));
    place->second = recent.insert(recent.begin(), line);
    if (recent.size() <= kLines) continue;
    places.erase(recent.back());
    recent.pop_back();
  }
  EXPECT_NEAR(misses, exact, exact / 100.0);  // As above.
}

TEST(TimerMemory, DoesNotGrowWithTheNumberOfInstructions) {
  if (HeapBytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
  const auto peak = [](int rounds) {
    const Timer timer;
    LaunchConfig config = Unchecked(Blocks(2));
    config.run.observers.push_back(timer.observer());
    const int64_t before = HeapBytes();
    Launch(config, [&] {
      for (int round = 0; round < rounds; ++round) {
        // Few steps repeat, so the table of recent ones does not help.
        AscendC::Duplicate(At(0, 32768), 1.0F, 1 + round * 7 % 32768);
        AscendC::SyncAll();
      }
    });
    int64_t most = HeapBytes() - before;
    uint64_t slices = 0;
    timing::Replay(timing::RecordingOf(timer),
                   {.costs = chips::CostValuesOf(FindSoc()), .follows_path = true, .on_slice = [&](auto...) {
                      if (++slices % 256 == 0) most = std::max(most, HeapBytes() - before);
                    }});
    return most;
  };
  peak(1);  // The first launch makes the threads.
  EXPECT_LT(peak(20'000), peak(2000) + (128 << 10));
}

}  // namespace
}  // namespace ascsim::test
