// The pipes of a core, and cores that wait for each other.
#include <numeric>

#include "observers/timing/testing.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

// A tile of 4096 bytes takes 64 cycles in, 16 for each pass, and 64 out.
TEST(TimedPipes, OneBufferMakesEachStageWaitAndTwoLetThemOverlap) {
  const Gm<float> x = Zeros(10 * 1024);
  const Gm<float> y(x.size());
  const Prediction single = Predict(Blocks(1), RoundCosts(), Stream{.x = x, .y = y, .passes = 2});
  EXPECT_THAT(Cycles(single), Takes(10 * (64 + 32) + 64));
  EXPECT_THAT(Cycles(single, "aiv_mte2_time"), Takes(640));
  EXPECT_THAT(Cycles(single, "aiv_vec_time"), Takes(320));
  EXPECT_THAT(Cycles(single, "aiv_mte3_time"), Takes(640));
  EXPECT_THAT(Cycles(Predict(Blocks(1), RoundCosts(), Stream{.x = x, .y = y, .buffers = 2, .passes = 2})),
              Takes(10 * 64 + 32 + 64));
  EXPECT_THAT(Cycles(Predict(Blocks(1), RoundCosts(),
                             Stream{.x = x, .y = y, .buffers = 2, .passes = 2, .ends_in_barrier = true})),
              Takes(10 * (64 + 32 + 64)));
}

TEST(TimedPipes, TheLaunchAndEachCallAddTheirCosts) {
  const auto kernel = [] {
    for (int i = 0; i < 100; ++i) AscendC::Duplicate(At(0, 128), 1.0F, 128);
  };
  EXPECT_THAT(Cycles(Predict(Blocks(1), RoundCosts({{"launch", 2}, {"core-start", 1}, {"vector-head", 20}}), kernel)),
              Takes(3000 + 100 * 22));
  // The scalar pipe is the slower now, and the vector pipe ends one call after it.
  EXPECT_THAT(Cycles(Predict(Blocks(1), RoundCosts({{"issue-vector", 50}, {"vector-head", 20}}), kernel)),
              Takes(100 * 50 + 22));
}

TEST(TimedPipes, AFullQueueHoldsUpTheCallsBehindIt) {
  const Gm<float> x = Zeros(16384);
  const auto load_after = [&](int calls) {
    return Cycles(Predict(Blocks(1), RoundCosts(), [&] {
      for (int i = 0; i < calls; ++i) AscendC::Duplicate(At(0, 640), 1.0F, 640);
      AscendC::DataCopy(At(4096, 16384), x.tensor(), 16384);
    }));
  };
  EXPECT_THAT(load_after(60), Takes(1024));
  // The last call enters the queue of 64 when call 136 starts.
  EXPECT_THAT(load_after(200), Takes(135 * 10 + 1024));
}

TEST(TimedPipes, GetValueWaitsForTheVectorPipeAndEachAccessCounts) {
  const Prediction prediction = Predict(Blocks(1), RoundCosts({{"scalar-access", 10}}), [] {
    const AscendC::LocalTensor<float> values = At(0, 6400);
    AscendC::Duplicate(values, 1.0F, 6400);
    float sum = 0;
    for (int i = 0; i < 1000; ++i) sum += values.GetValue(i);
    values.SetValue(0, sum);
  });
  EXPECT_THAT(Cycles(prediction), Takes(100 + 1001 * 10));
}

// The vendor's example bank_conflict_ub adds 4096 floats 1000 times, and its README gives the time in ticks of 20 ns.
TEST(TimedBanks, AgreeWithWhatTheVendorMeasured) {
  struct Placing {
    uint32_t y;
    uint32_t z;
    uint8_t x_block_stride;
    uint8_t x_repeat_stride;
    double ticks;
    double error;  // Our rule for a block that stands still is only near.
  };
  for (const Placing& placing : {Placing{0x10100, 0x20000, 1, 8, 2390, 0.04},
                                 {0x4000, 0x10000, 1, 8, 4167, 0.04},
                                 {0x10000, 0x14100, 1, 8, 4167, 0.04},
                                 {0x10100, 0x4000, 1, 8, 2389, 0.04},
                                 {0x10100, 0x4020, 1, 8, 3751, 0.04},
                                 {0x10100, 0x10100, 1, 8, 2390, 0.04},
                                 {0x10100, 0x10100, 0, 1, 3584, 0.12},
                                 {0x10100, 0x10100, 0, 8, 2389, 0.04}}) {
    const Prediction prediction = Predict(Unchecked(), {}, [&] {
      AscendC::Add(At(placing.z, 4096), At(0, 4096), At(placing.y, 4096), 64, 64,
                   {1, placing.x_block_stride, 1, 8, placing.x_repeat_stride, 8});
    });
    EXPECT_NEAR(Cycles(prediction, "aiv_vec_time") / (placing.ticks / 50), 1, placing.error) << placing.ticks;
  }
}

TEST(TimedVectorCalls, TakeTheCyclesOfTheVendorsTable) {
  const auto cycles = [](const std::function<void(AscendC::LocalTensor<float>, AscendC::LocalTensor<float>)>& call) {
    return Cycles(Predict(Unchecked(), RoundCosts(), [&] { call(At(0x10000, 4096), At(0, 4096)); }));
  };
  EXPECT_THAT(cycles([](auto y, auto x) { AscendC::Exp(y, x, 4096); }), Takes(4096 / 32));
  EXPECT_THAT(cycles([](auto y, auto x) {
                AscendC::Exp(y.template ReinterpretCast<half>(), x.template ReinterpretCast<half>(), 4096);
              }),
              Takes(4096 / 32));
  EXPECT_THAT(cycles([](auto y, auto x) {
                AscendC::Cast(y.template ReinterpretCast<half>(), x, AscendC::RoundMode::CAST_NONE, 4096);
              }),
              Takes(4096 / 64));
  EXPECT_THAT(cycles([](auto y, auto x) { AscendC::WholeReduceSum(y, x, 64, 64, 1, 1, 8); }), Takes(7 * 64));
  // A repeat takes its cycle however few of its lanes are on, and eight blocks in one group take eight.
  EXPECT_THAT(cycles([](auto y, auto x) { AscendC::Abs(y, x, 8, 100, {1, 1, 1, 1}); }), Takes(100));
  EXPECT_THAT(cycles([](auto y, auto x) { AscendC::Abs(y, x, 64, 10, {16, 1, 1, 8}); }), Takes(80));
}

TEST(TimedCores, WaitForTheSlowestAtABarrier) {
  const Prediction prediction = Predict(Blocks(4), RoundCosts({{"cross-core", 7}}), [] {
    AscendC::Duplicate(At(0, 25600), 1.0F, 6400 * (AscendC::GetBlockIdx() + 1));
    AscendC::SyncAll();
    if (AscendC::GetBlockIdx() == 0) AscendC::Duplicate(At(0, 640), 1.0F, 640);
  });
  EXPECT_THAT(Cycles(prediction), Takes(400 + 7 + 10));
  EXPECT_THAT(1000 * prediction.cores[3].time, Takes(407));
  const auto wait = std::ranges::find(prediction.lines, "SyncAll", &LineTime::call);
  ASSERT_NE(wait, prediction.lines.end());
  EXPECT_THAT(1000 * wait->waited, Takes(307));
}

TEST(TimedCores, BeyondThoseOfTheChipRunInWaves) {
  const auto kernel = [] { AscendC::Duplicate(At(0, 6400), 1.0F, 6400); };
  EXPECT_THAT(Cycles(Predict(Blocks(48), RoundCosts(), kernel)), Takes(100));
  EXPECT_THAT(Cycles(Predict(Blocks(97), RoundCosts(), kernel)), Takes(300));
}

// Long enough that the path is folded many times.
TEST(CriticalPath, AddsUpToTheTimeInTheCoresWithAnyNumberOfThreads) {
  const Gm<float> x = Zeros(3000 * 64);
  const Gm<float> y(x.size());
  std::set<std::string> reports;
  for (const uint32_t threads : {1, 3}) {
    LaunchConfig config = Blocks(3);
    config.run.threads = threads;
    const Prediction prediction = Predict(config, {}, Stream{.x = x, .y = y, .tile = 64});
    const double sum = std::accumulate(prediction.lines.begin(), prediction.lines.end(), 0.0,
                                       [](double sum, const LineTime& line) { return sum + line.critical; });
    EXPECT_NEAR(sum, std::ranges::max(prediction.cores, {}, &CoreTime::time).time, 1e-6);
    reports.insert(FormatJson(prediction));
  }
  EXPECT_EQ(reports.size(), 1U);

  const Prediction prediction = Predict(Blocks(1), RoundCosts(), Stream{.x = x, .y = y, .tile = 128, .passes = 10});
  EXPECT_EQ(prediction.lines[0].call, "Adds");
  EXPECT_THAT(1000 * prediction.lines[0].critical, Takes(1500 * 20));
}

TEST(Timeline, HasEachPipesBusyTimeWithNoOverlap) {
  const Gm<float> x = Zeros(20 * 1024);
  const Gm<float> y(x.size());
  const Prediction prediction = Predict(Blocks(1), {.timeline = true}, Stream{.x = x, .y = y, .buffers = 2});
  std::map<Pipe, double> ends;
  std::map<Pipe, double> sums;
  for (const Slice& slice : prediction.timeline) {
    EXPECT_GE(slice.start, std::exchange(ends[slice.pipe], slice.end));
    sums[slice.pipe] += 1000 * (slice.end - slice.start);
  }
  EXPECT_THAT(sums[Pipe::kMte2], Takes(Cycles(prediction, "aiv_mte2_time")));
  EXPECT_THAT(sums[Pipe::kVector], Takes(Cycles(prediction, "aiv_vec_time")));
  ASSERT_EQ(prediction.buffers.size(), 4U);
  EXPECT_EQ(prediction.buffers[3].offset, 3 * 4096U);
}

TEST(Timer, RefusesWhatItCannotTime) {
  const Timer timer;
  LaunchConfig config = Blocks(2);
  config.run.observers.push_back(timer.observer());
  Launch(config, [] { AscendC::Trap(); });
  EXPECT_THAT(ErrorOf([&] { timer.Predict(); }), testing::HasSubstr("every block ran to its end"));
  config.soc = FindSoc("Ascend950");
  Launch(config, [] {});
  EXPECT_THAT(ErrorOf([&] { timer.Predict(RoundCosts()); }), testing::HasSubstr("the costs are those of architecture"));
  Launch(config, [] { Issue(Instruction{Opcode::kStartThreads, Site("a.cpp", 7)}); });
  EXPECT_EQ(ErrorOf([&] { timer.Predict(); }), "a.cpp:7: timing does not model SIMT threads");
}

TEST(Timer, SaysThatItDoesNotModelAPoll) {
  const Gm<int32_t> flag(std::vector<int32_t>(16));
  LaunchConfig config = Unchecked(Blocks(2));
  config.run.threads = 1;
  auto* word = reinterpret_cast<int32_t*>(flag.address());
  const auto poll = [&] {
    if (AscendC::GetBlockIdx() == 1) AscendC::WriteGmByPassDCache(word, 1);
    while (AscendC::ReadGmByPassDCache(word) == 0) continue;
  };
  EXPECT_THAT(Predict(config, {}, poll).notes, testing::ElementsAre(testing::HasSubstr("If it polls")));
  const auto reread = [&] {
    for (int i = 0; i < 100; ++i) flag.tensor().GetValue(0);
  };
  EXPECT_THAT(Predict(config, {}, reread).notes, testing::IsEmpty());
}

}  // namespace
}  // namespace ascsim::test
