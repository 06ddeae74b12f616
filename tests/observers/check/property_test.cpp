// The checks' data structures and verdicts against naive models, on seeded random input.
#include <random>
#include <set>

#include "ascsim/report.h"
#include "machine/access_log.h"
#include "machine/mute.h"
#include "machine/pipe_order.h"
#include "observers/check/naive_model.h"
#include "observers/check/outputs.h"
#include "observers/check/twins.h"
#include "support/heap.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}
  uint32_t Below(uint32_t bound) { return engine_() % bound; }

 private:
  std::mt19937 engine_;
};

using Cells = std::bitset<1024>;

// Small numbers, so that strided sets often touch, repeat and line up.
isa::Access RandomAccess(Dice& dice) {
  isa::Access access;
  access.region = {400 + 4 * dice.Below(24), 4 + 4 * dice.Below(2), dice.Below(3), {}};
  for (isa::Axis& axis : access.region.axes) {
    constexpr int64_t kStrides[] = {0, 4, 8, 16, 16, 16, 24, 48, -16};
    axis = {2 + dice.Below(3), kStrides[dice.Below(9)]};
  }
  access.extent = access.region.Extent();
  return access;
}

Cells CellsOf(ByteRange range) { return ~Cells() >> (Cells().size() - range.size()) << range.begin; }

Cells CellsOf(const isa::Access& access) {
  Cells cells;
  access.region.ForEachRun([&](uintptr_t run) { cells |= CellsOf({run, run + access.region.bytes}); });
  return cells;
}

Cells CellsOf(const StridedSet& footprint) {
  Cells cells;
  footprint.ForEachRun([&](ByteRange run) { cells |= CellsOf(run); });
  return cells;
}

TEST(StridedSets, MeetAndMergeAsTheirBytesDo) {
  Dice dice(1);
  int merges = 0;
  for (int i = 0; i < 10000; ++i) {
    const isa::Access a = RandomAccess(dice);
    const isa::Access b = RandomAccess(dice);
    StridedSet footprint(a);
    ASSERT_EQ(CellsOf(footprint), CellsOf(a));
    const Cells common = CellsOf(a) & CellsOf(b);
    const std::optional<ByteRange> run = CommonRun(footprint, StridedSet(b));
    ASSERT_EQ(run.has_value(), common.any());
    ASSERT_TRUE(!run || (CellsOf(*run) & ~common).none());
    const bool merged = footprint.Absorb(StridedSet(b));
    ASSERT_EQ(CellsOf(footprint), merged ? CellsOf(a) | CellsOf(b) : CellsOf(a));
    merges += merged ? 1 : 0;
  }
  EXPECT_GT(merges, 500);
}

TEST(AccessLogs, AnswerForEachCutAsAFullHistoryDoes) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    AccessLog log;
    std::vector<Time> cuts = {0};
    std::vector<Cells> since = {Cells()};  // For each cut.
    for (Time now = 1; now < 400; ++now) {
      isa::Access access = RandomAccess(dice);
      if (seed % 2 == 0) {
        access.region = {2 * dice.Below(500), 1 + seed % 4 / 2, 0, {}};
        access.extent = access.region.Extent();
      }
      if (log.Add(access, {now, Site("", dice.Below(2)), Opcode::kAbs}, cuts.back())) log.Compact(cuts);
      for (Cells& cells : since) cells |= CellsOf(access);
      if (dice.Below(20) == 0) {
        cuts.push_back(now);
        since.emplace_back();
      }
      const size_t cut = dice.Below(cuts.size());
      const isa::Access probe = RandomAccess(dice);
      ASSERT_EQ(log.Find(StridedSet(probe), cuts[cut]).has_value(), (since[cut] & CellsOf(probe)).any())
          << seed << " " << now;
      if (cuts.size() > 4) {
        cuts.erase(cuts.begin() + cut % 4);
        since.erase(since.begin() + cut % 4);
      }
    }
  }
}

// A log is searched only now and then, so that long runs of scalars are deferred.
TEST(AccessLogs, HoldJustTheScalarsOfEachEpoch) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    AccessLog log;
    std::vector<Time> cuts = {0};
    std::vector<Cells> since = {Cells()};
    for (Time now = 1; now < 600; ++now) {
      const uint64_t size = 1 << seed % 3;
      const uint64_t begin = 64 + (seed % 2 == 0 ? dice.Below(900) : now * 3 * size % 900);
      if (log.AddScalar({begin, begin + size}, {now, Site("", dice.Below(2)), Opcode::kScalarStore}, cuts.back()))
        log.Compact(cuts);
      for (Cells& cells : since) cells |= CellsOf({begin, begin + size});
      if (dice.Below(80) == 0) {
        cuts.push_back(now);
        since.emplace_back();
      }
      if (dice.Below(60) != 0) continue;
      const size_t cut = dice.Below(cuts.size());
      Cells logged;
      for (const Record& record : log.Since(cuts[cut])) logged |= CellsOf(record.footprint);
      ASSERT_EQ(logged, since[cut]) << seed << " " << now;
    }
  }
}

TEST(ByteSets, HoldWhatAListOfBytesHolds) {
  Dice dice(2);
  ByteSet set;
  std::string bytes(700000, '0');
  const auto range = [&] {
    const uint64_t begin = dice.Below(2) == 0 ? dice.Below(600000) : dice.Below(18) << 15;
    return ByteRange{begin, begin + dice.Below(dice.Below(2) == 0 ? 200 : 100000)};
  };
  for (int i = 0; i < 2000; ++i) {
    ByteRange changed = range();
    // Most changes of the first half are in whole blocks, for which a page has coarser bits.
    if (i < 1000 && dice.Below(16) != 0) changed = {changed.begin / 32 * 32, changed.end / 32 * 32};
    const bool member = dice.Below(2) == 0;
    member ? set.Add(changed) : set.Remove(changed);
    bytes.replace(changed.begin, changed.size(), changed.size(), member ? '1' : '0');
    const ByteRange probe = range();
    ASSERT_EQ(set.Find(probe, true), std::min(probe.end, bytes.find('1', probe.begin)));
    ASSERT_EQ(set.Find(probe, false), std::min(probe.end, bytes.find('0', probe.begin)));
  }
  EXPECT_EQ(set.size(), std::ranges::count(bytes, '1'));
}

// Issues random instructions on a vector core.
class RandomKernel {
 public:
  RandomKernel(uint32_t seed, const Gm<int32_t>& gm) : dice_(seed), gm_(gm.tensor()), gm_blocks_(gm.size() / 8 - 32) {
    Ub<int32_t>(256);
    Ub<int32_t>(256);
  }

  void Work() {
    const uint16_t rows = 1 + dice_.Below(3);
    const uint16_t gap = dice_.Below(4);
    switch (dice_.Below(6)) {
      case 0: return Copy(true);
      case 1: return Copy(false);
      case 2: return Duplicate(Local(), 1, 1 + dice_.Below(24));
      case 3: return Adds(Local(), Local(), 1, 1 + dice_.Below(8), rows, UnaryRepeatParams(1, 1, gap + 1, 2));
      case 4: return Local().SetValue(dice_.Below(8), 2);
      default: Local().GetValue(dice_.Below(8));
    }
  }

  void Copy(bool in) {
    const DataCopyParams shape(1 + dice_.Below(3), 1 + dice_.Below(2), dice_.Below(3), dice_.Below(3));
    const auto gm = gm_[8 * dice_.Below(gm_blocks_)];
    in ? DataCopy(Local(), gm, shape) : DataCopy(gm, Local(), shape);
  }

  // Sets and waits pair up, but other instructions come between them.
  void Synchronize() {
    constexpr Pipe kPipes[] = {Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3};
    if (!raised_.empty() && dice_.Below(2) == 0) {
      const auto event = std::next(raised_.begin(), dice_.Below(raised_.size()));
      WaitEvent({event->first, event->second}, 0, Site::Here());
      raised_.erase(event);
      return;
    }
    const Event event = {kPipes[dice_.Below(4)], kPipes[dice_.Below(4)]};
    if (event.from == event.to) return WaitEvent(event, 0, Site::Here());
    if (raised_.emplace(event.from, event.to).second) SetEvent(event, 0, Site::Here());
  }

  void ReadAll() {
    const LocalTensor<int32_t> all = {{LocalAddress(Space::kUb, 0), 0, 8192, Space::kUb}, TPosition::VECCALC};
    PipeBarrier<PIPE_ALL>();
    Adds(all, all, 0, 2048);
  }

  Dice& dice() { return dice_; }

 private:
  // It may begin in one buffer and end in the next, or in none.
  LocalTensor<int32_t> Local() {
    const uint32_t block = dice_.Below(96);
    const uint64_t owner = block < 64 ? 1 + block / 32 : 0;
    return {{LocalAddress(Space::kUb, 32 * block), owner, 1024, Space::kUb}, TPosition::VECCALC};
  }

  Dice dice_;
  GlobalTensor<int32_t> gm_;
  uint32_t gm_blocks_;
  std::set<std::pair<Pipe, Pipe>> raised_;
};

uint64_t CountOf(Code code, const Diagnostics& diagnostics) {
  uint64_t count = 0;
  for (const Diagnostic& found : diagnostics) count += found.code == code ? found.count : 0;
  return count;
}

LaunchConfig Recorded(uint32_t blocks, Code only, const std::shared_ptr<Recorder>& recorder) {
  LaunchConfig config = Blocks(blocks);
  config.run.threads = 1;
  config.run.observers = {recorder};
  for (const Code code : AllCodes()) config.run.severities[code] = std::nullopt;
  config.run.severities.erase(only);
  return config;
}

TEST(PipeRaces, AreThoseOfTheNaiveModel) {
  const Gm<int32_t> gm(Iota<int32_t>(1024));
  int races = 0;
  int instructions = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    const auto recorder = std::make_shared<Recorder>();
    LaunchConfig config = Recorded(1, Code::kPipeRace, recorder);
    config.auto_sync = seed % 2 == 0;
    Launch(config, [&] {
      RandomKernel kernel(seed, gm);
      NaiveModel model;
      uint64_t reported = 0;
      for (int i = 0; i < 60; ++i, ++instructions) {
        for (uint32_t n = kernel.dice().Below(1 + seed % 5); n > 0; --n) kernel.Synchronize();
        kernel.Work();
        bool expected = false;
        for (const Step& step : std::exchange(recorder->steps, {})) {
          expected |= model.Add(step).pipe_race;
        }
        // Two loads that race are reported when their bytes are read.
        const PipeOrder::Outcome* outcome = Core::Current().TrackPipeOrder().outcome();
        if (outcome != nullptr && !outcome->hazards.empty()) kernel.ReadAll();
        const uint64_t count = CountOf(Code::kPipeRace, Core::Current().findings().Sorted());
        ASSERT_EQ(count > std::exchange(reported, count), expected) << "seed " << seed << ", step " << i;
        races += expected ? 1 : 0;
        if (expected) PipeBarrier<PIPE_ALL>();
      }
    });
  }
  EXPECT_GT(races, instructions / 25);
  EXPECT_LT(races, instructions / 2);
}

// Runs seeded programs on three cores.
void ExpectTheNaiveModelsCoreRaces(
    const std::function<LaunchResult(uint32_t, const LaunchConfig&, Recorder&)>& launch) {
  int racy = 0;
  int compared = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    const auto recorder = std::make_shared<Recorder>();
    const LaunchResult result = launch(seed, Recorded(3, Code::kCoreRace, recorder), *recorder);
    NaiveModel model;
    NaiveModel::Verdict expected;
    for (const Step& step : recorder->steps) {
      const NaiveModel::Verdict verdict = model.Add(step);
      expected = {expected.pipe_race || verdict.pipe_race, expected.core_race || verdict.core_race};
    }
    // After a race inside a core, the checks go on as if its event were there.
    if (expected.pipe_race) continue;
    ASSERT_EQ(!result.diagnostics.empty(), expected.core_race) << "seed " << seed;
    racy += expected.core_race ? 1 : 0;
    ++compared;
  }
  EXPECT_GT(racy, 50);
  EXPECT_GT(compared - racy, 20);
}

TEST(CoreRaces, AreThoseOfTheNaiveModel) {
  const Gm<int32_t> gm(Iota<int32_t>(1024));
  ExpectTheNaiveModelsCoreRaces([&](uint32_t seed, const LaunchConfig& config, Recorder&) {
    return Launch(config, [&] {
      RandomKernel kernel(seed * 3 + GetBlockIdx(), gm);
      Dice together(seed);
      for (int phase = 0; phase < 4; ++phase) {
        const auto copy = [&] {
          if (kernel.dice().Below(3) == 0) SetAtomicAdd<int32_t>();
          kernel.Copy(kernel.dice().Below(2) == 0);
          SetAtomicNone();
        };
        copy();
        const uint32_t meeting = together.Below(4);
        if (meeting == 0) SyncAll();
        if (meeting < 2) continue;
        if (kernel.dice().Below(2) == 0) Sync<HardEvent::MTE2_MTE3>();
        kernel.dice().Below(4) == 0 ? CrossCoreSetFlag<0, PIPE_MTE2>(1) : CrossCoreSetFlag<0, PIPE_MTE3>(1);
        if (kernel.dice().Below(4) == 0) copy();
        CrossCoreWaitFlag(1);
        PipeBarrier<PIPE_ALL>();
      }
    });
  });
}

TEST(CoreRaces, AroundPollsAreThoseOfTheNaiveModel) {
  const Gm<int32_t> gm(Iota<int32_t>(512));
  ExpectTheNaiveModelsCoreRaces([&](uint32_t seed, const LaunchConfig& config, Recorder& recorder) {
    const Gm<int32_t> flags(std::vector<int32_t>(24));
    auto* const words = reinterpret_cast<int32_t*>(flags.address());
    LaunchResult result = Launch(config, [&] {
      const auto me = static_cast<uint32_t>(GetBlockIdx());
      RandomKernel kernel(seed * 3 + me, gm);
      const LocalTensor<int32_t> counts(TPosition::VECCALC, 8192, 64);
      for (int round = 1; round < 8; ++round) Duplicate(counts[8 * round], round, 8);
      PipeBarrier<PIPE_ALL>();
      const auto note = [&](Step::Kind kind, Pipe pipe, SyncToken name) {
        if (!kernel_output_is_muted) recorder.steps.push_back({kind, me, 0, Site(), pipe, true, name, {}});
      };
      // The turn goes from core to core. Now and then one works out of turn, or does not wait for its copy.
      Dice together(seed);
      uint32_t writer = together.Below(3);
      for (uint32_t round = 1; round < 7; ++round) {
        const uint32_t reader = (writer + 1 + together.Below(2)) % 3;
        if (me == writer || kernel.dice().Below(16) == 0) {
          PipeBarrier<PIPE_ALL>();
          kernel.Copy(kernel.dice().Below(2) == 0);
        }
        if (me == writer) {
          const uint32_t wait = kernel.dice().Below(8);
          if (wait > 0) wait == 1 ? PipeBarrier<PIPE_MTE3>() : PipeBarrier<PIPE_ALL>();
          const bool by_copy = (seed + me) % 2 == 0;
          note(Step::Kind::kFlagWrite, by_copy ? Pipe::kMte3 : Pipe::kScalar, {me, round});
          by_copy ? DataCopy(flags.tensor()[8 * me], counts[8 * round], 8) : WriteGmByPassDCache(words + 8 * me, round);
          PipeBarrier<PIPE_ALL>();
        } else if (me == reader) {
          while (ReadGmByPassDCache(words + 8 * writer) < static_cast<int32_t>(round)) continue;
          note(Step::Kind::kPolled, Pipe::kScalar, {writer, round});
        }
        writer = reader;
      }
    });
    const ByteRange polled = flags.buffer().allocation().range();
    std::erase_if(recorder.steps, [&](const Step& step) {
      return std::ranges::any_of(step.bytes, [&](const Step::Bytes& x) { return isa::Overlap(x.range, polled); });
    });
    return result;
  });
}

// Streams tiles that are dealt to the cores in turn, with scalar and row-wise work, and meets the other core often.
void Stream(const Gm<float>& x, const Gm<float>& y, const Gm<float>& sums, int tiles,
            const std::function<void(int)>& each) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 2, 256);
  pipe.InitBuffer(out, 2, 256);
  const auto table = Ub<float>(512);
  for (int i = 0; i < tiles; ++i) {
    const auto tile = in.AllocTensor<float>();
    const auto result = out.AllocTensor<float>();
    DataCopy(tile, x.tensor()[(2 * i + GetBlockIdx()) * 64], 64);
    in.EnQue(tile);
    in.DeQue<float>();
    table.SetValue(i * 37 % 512, tile.GetValue(i % 64));
    for (int row = 0; row < 2; ++row) Abs(result[32 * row], tile[32 * row], 32);
    in.FreeTensor(tile);
    out.EnQue(result);
    out.DeQue<float>();
    DataCopy(y.tensor()[(tiles * GetBlockIdx() + i) * 64], result, 64);
    out.FreeTensor(result);
    each(i);
  }
  for (int i = 0; i < tiles; ++i) {
    DataCopy(sums.tensor()[8 * GetBlockIdx()], table, 8);
    SyncAll();
    DataCopy(table, sums.tensor(), 16);
    SyncAll();
    each(tiles + i);
  }
}

TEST(CheckerMemory, DoesNotGrowWithTheNumberOfInstructions) {
  if (HeapBytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
  const auto peak = [](int tiles) {
    const Gm<float> x(std::vector<float>(128 * tiles));
    const Gm<float> y(128 * tiles);
    const Gm<float> sums(16);
    LaunchConfig config = Blocks(2);
    config.run.threads = 1;
    const int64_t before = HeapBytes();
    int64_t most = 0;
    const auto sample = [&](int step) { most = step % 32 == 0 ? std::max(most, HeapBytes() - before) : most; };
    EXPECT_THAT(Launch(config, [&] { Stream(x, y, sums, tiles, sample); }).diagnostics, ::testing::IsEmpty());
    return most;
  };
  peak(1);  // The first launch makes the threads.
  const int64_t few = peak(400);
  const int64_t many = peak(4000);
  RecordProperty("bytes", fmt::format("{} and {}", few, many));
  EXPECT_LT(many, few + (128 << 10));
}

TEST(CheckerMemory, DoesNotGrowWithTheNumberOfMeetings) {
  if (HeapBytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
  using Meeting = std::function<void(int32_t * flags, int32_t round)>;
  const auto poll = [](const int32_t* flag, int32_t round) {
    while (ReadGmByPassDCache(flag) < round) continue;
  };
  const std::pair<const char*, Meeting> meetings[] = {
      {"SyncAll", [](int32_t*, int32_t) { SyncAll(); }},
      {"flags",
       [](int32_t*, int32_t) {
         CrossCoreSetFlag<0, PIPE_MTE3>(0);
         CrossCoreWaitFlag(0);
       }},
      {"signals one way, beside an idle core",
       [](int32_t* flags, int32_t) {
         const auto name = reinterpret_cast<uintptr_t>(flags);
         if (GetBlockIdx() < 2) (GetBlockIdx() == 0 ? facade::RaiseSignal : facade::AwaitSignal)(name, Site::Here());
       }},
      {"polls one way, beside an idle core", [&](int32_t* flags, int32_t round) {
         if (GetBlockIdx() < 2) GetBlockIdx() == 0 ? WriteGmByPassDCache(flags, round) : poll(flags, round);
       }}};
  const auto peak = [](const Meeting& meet, int32_t rounds) {
    const Gm<int32_t> y(24 * (rounds + 1));
    const Gm<int32_t> flags(std::vector<int32_t>(8));
    LaunchConfig config = Blocks(3);
    config.run.threads = 1;
    const int64_t before = HeapBytes();
    int64_t most = 0;
    const LaunchResult result = Launch(config, [&] {
      const auto tile = Ub<int32_t>(8);
      Duplicate(tile, 1, 8);
      for (int32_t round = 1; round <= rounds; ++round) {
        PipeBarrier<PIPE_ALL>();
        DataCopy(y.tensor()[8 * (3 * round + GetBlockIdx())], tile, 8);
        meet(reinterpret_cast<int32_t*>(flags.address()), round);
        if (round % 50 == 0) most = std::max(most, HeapBytes() - before);
      }
      SyncAll();
    });
    EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
    return most;
  };
  peak(meetings[0].second, 1);  // The first launch makes the threads.
  for (const auto& [name, meet] : meetings) {
    const int64_t few = peak(meet, 200);
    const int64_t many = peak(meet, 20000);
    RecordProperty(name, fmt::format("{} and {}", few, many));
    // The short run fills no batch. A record and a clock for each meeting would take over 20 MB.
    EXPECT_LT(many, few + (4 << 20)) << name;
  }
}

TEST(CheckerMemory, StaysSmallForAHugeTensor) {
  const GlobalBuffer huge("y", uint64_t{8} << 30);
  const int64_t before = HeapBytes();
  int64_t during = 0;
  const LaunchConfig config = Blocks(1);
  Launch(config, [&] {
    GlobalTensor<float> y;
    y.SetGlobalBuffer(reinterpret_cast<float*>(huge.data()));
    const auto tile = Ub<float>(8);
    Duplicate(tile, 1.0F, 8);
    PipeBarrier<PIPE_ALL>();
    for (uint64_t i = 1; i <= 16; ++i) DataCopy(y[(i << 27) - 8], tile, 8);
    during = HeapBytes();
  });
  EXPECT_LT(during - before, 16 << 20);
  EXPECT_THAT(check::OutputReview(config.run).OfOutput(huge), ::testing::SizeIs(16));
}

}  // namespace
}  // namespace ascsim::test
