// Loops that wait for a word of GM, and reads that only look like one.
#include <fmt/format.h>

#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

enum class Via : uint8_t { kCache, kReference, kUncached, kCopy };

// Words of GM, each on a cache line of its own. It is made inside a kernel.
class Flags {
 public:
  Flags(const Gm<int32_t>& memory, Via via) : gm_(memory.tensor()), via_(via) {}

  void Write(int index, int32_t value) const {
    GlobalTensor<int32_t> word = gm_[16 * index];
    switch (via_) {
      case Via::kUncached: return WriteGmByPassDCache(const_cast<int32_t*>(word.GetPhyAddr()), value);
      case Via::kCopy:
        PipeBarrier<PIPE_V>();
        Duplicate(out_, value, 8);
        Sync<HardEvent::V_MTE3>();
        DataCopy(word, out_, 8);
        return Sync<HardEvent::MTE3_V>();
      case Via::kCache: word.SetValue(0, value); break;
      case Via::kReference: word(0) = value; break;
    }
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(word);
  }

  int32_t Read(int index) const {
    GlobalTensor<int32_t> word = gm_[16 * index];
    if (via_ == Via::kUncached) return ReadGmByPassDCache(word.GetPhyAddr());
    if (via_ == Via::kCopy) {
      DataCopy(in_, word, 8);
      return in_.GetValue(0);
    }
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(word);
    return via_ == Via::kCache ? word.GetValue(0) : word(0);
  }

  void Await(int index, int32_t least) const {
    while (Read(index) < least) continue;
  }

 private:
  GlobalTensor<int32_t> gm_;
  Via via_;
  LocalTensor<int32_t> in_ = Ub<int32_t>(8);
  LocalTensor<int32_t> out_ = Ub<int32_t>(8);
};

// Blocks of eight numbers in GM. It is made inside a kernel.
class Slots {
 public:
  explicit Slots(const Gm<int32_t>& memory) : gm_(memory.tensor()) {}

  void StartPut(int index, int32_t value, ASCSIM_SITE) const {
    Duplicate(tile_, value, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm_[8 * index], tile_, 8, site);
  }
  void Put(int index, int32_t value, ASCSIM_SITE) const {
    StartPut(index, value, site);
    PipeBarrier<PIPE_ALL>();
  }
  int32_t Get(int index, ASCSIM_SITE) const {
    DataCopy(tile_, gm_[8 * index], 8, site);
    PipeBarrier<PIPE_ALL>();
    return tile_.GetValue(0);
  }

 private:
  GlobalTensor<int32_t> gm_;
  LocalTensor<int32_t> tile_ = Ub<int32_t>(8);
};

struct Polling {
  Via via;
  uint32_t writer;  // On one thread, block 0 runs first.
  uint32_t threads;
};

std::vector<Polling> EveryPolling() {
  std::vector<Polling> all;
  for (const Via via : {Via::kCache, Via::kReference, Via::kUncached, Via::kCopy}) {
    for (const uint32_t writer : {0, 1}) {
      all.push_back({via, writer, 1});
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
      continue;  // A poll races on the host too.
#endif
#endif
      all.push_back({via, writer, 4});
    }
  }
  return all;
}

class Polls : public ::testing::TestWithParam<Polling> {
 protected:
  using Side = std::function<void(const Flags&, const Slots&)>;

  LaunchResult Run(uint32_t blocks, const Side& kernel) {
    const Gm<int32_t> flags(std::vector<int32_t>(16 * 64), "flags");
    const Gm<int32_t> data(std::vector<int32_t>(8 * 64), "data");
    LaunchConfig config = Blocks(blocks);
    config.run.threads = GetParam().threads;
    LaunchResult result = Launch(config, [&] { kernel(Flags(flags, GetParam().via), Slots(data)); });
    final_data = data.values();
    return result;
  }
  LaunchResult Run(const Side& writer, const Side& reader) {
    return Run(2, [&](auto&... both) { (GetBlockIdx() == GetParam().writer ? writer : reader)(both...); });
  }

  static void Publish(const Flags& flags, const Slots& slots) {
    slots.Put(0, 7);
    flags.Write(0, 1);
  }

  std::vector<int32_t> final_data;
};

INSTANTIATE_TEST_SUITE_P(Each, Polls, ::testing::ValuesIn(EveryPolling()), [](const auto& test) {
  return fmt::format("Via{}Writer{}Threads{}", static_cast<int>(test.param.via), test.param.writer, test.param.threads);
});

TEST_P(Polls, OrderWhatWasCompleteBeforeTheFlag) {
  const auto add_one = [](const Flags& flags, const Slots& slots) {
    flags.Await(0, 1);
    flags.Write(0, 0);
    slots.Put(0, slots.Get(0) + 1);
  };
  EXPECT_THAT(Run(Publish, add_one).diagnostics, ::testing::IsEmpty());
  EXPECT_EQ(final_data[0], 8);
}

TEST_P(Polls, AreNotAFixedNumberOfReads) {
  for (const int reads : {1, 3, 100, 10000}) {
    const LaunchResult result = Run(Publish, [&](const Flags& flags, const Slots& slots) {
      for (int i = 0; i < reads; ++i) flags.Read(0);
      slots.Get(0);
    });
    const std::string report = Format(result.diagnostics);
    EXPECT_THAT(report, ::testing::ContainsRegex("error: [^\n]* of 'flags'[^\n]*core-race")) << reads;
    EXPECT_THAT(report, ::testing::ContainsRegex("error: [^\n]* of 'data'[^\n]*core-race")) << reads;
  }
}

TEST_P(Polls, ExcuseNoOtherReadOfTheirLine) {
  const auto write_both = [](const Flags& flags, const Slots&) {
    flags.Write(0, 1);
    flags.Write(1, 1);
  };
  const LaunchResult result = Run(write_both, [](const Flags& flags, const Slots&) {
    flags.Await(0, 1);
    flags.Read(1);
  });
  ASSERT_THAT(result.diagnostics, ::testing::ElementsAre(HasCode(Code::kCoreRace)));
  EXPECT_THAT(result.diagnostics[0].text, ::testing::HasSubstr("bytes [64, "));
}

TEST_P(Polls, DoNotOrderWhatFollowsTheFlag) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "bytes [32, 64) of 'data'", [&](bool fixed) {
    const auto write = [&](const Flags& flags, const Slots& slots) {
      for (int i = 0; i < 2; ++i) {
        slots.Put(i, 7);
        if (i == (fixed ? 1 : 0)) flags.Write(0, 1);
      }
    };
    return Run(write, [](const Flags& flags, const Slots& slots) {
      flags.Await(0, 1);
      slots.Get(0);
      BLAMED(slots.Get(1));
    });
  });
}

TEST_P(Polls, DoNotOrderACopyThatIsStillRunning) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "of 'data'", [&](bool fixed) {
    const auto write = [&](const Flags& flags, const Slots& slots) {
      NOTED(slots.StartPut(0, 7));
      if (fixed) Sync<HardEvent::MTE3_S>();
      flags.Write(0, 1);
    };
    return Run(write, [](const Flags& flags, const Slots& slots) {
      flags.Await(0, 1);
      BLAMED(slots.Get(0));
    });
  });
}

TEST_P(Polls, HideNoUnrelatedRace) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "of 'data'", [&](bool fixed) {
    return Run(3, [&](const Flags& flags, const Slots& slots) {
      if (GetBlockIdx() == GetParam().writer) return Publish(flags, slots);
      if (GetBlockIdx() != 2 || fixed) flags.Await(0, 1);
      BLAMED(slots.Get(0));
    });
  });
}

// On a schedule where the writer is ahead, the reader sees a later count than it waits for.
TEST_P(Polls, AcquireOnlyTheWriteThatTheyWaitFor) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "of 'data'", [&](bool fixed) {
    const auto count = [](const Flags& flags, const Slots& slots) {
      for (int i = 0; i < 60; ++i) {
        slots.Put(i, i);
        flags.Write(0, i + 1);
      }
    };
    return Run(count, [&](const Flags& flags, const Slots& slots) {
      for (int i = 0; i < 60; ++i) {
        flags.Await(0, fixed || i != 50 ? i + 1 : i);
        BLAMED(slots.Get(i));
      }
    });
  });
}

TEST_P(Polls, MakeABarrierAndChain) {
  const LaunchResult result = Run(5, [](const Flags& flags, const Slots& slots) {
    const auto me = static_cast<int>(GetBlockIdx());
    int32_t round = 0;
    const auto barrier = [&] {
      flags.Write(me, ++round);
      for (int other = 1; other < 5; ++other) flags.Await((me + other) % 5, round);
    };
    int32_t value = me;
    for (int step = 0; step < 3; ++step) {
      slots.Put(me, value);
      barrier();
      value = slots.Get((me + 1) % 5);
      barrier();
    }
    if (me > 0) flags.Await(8 + me - 1, 1);
    slots.Put(8, slots.Get(8) + 1);
    flags.Write(8 + me, 1);
  });
  EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
  EXPECT_EQ(final_data[0], 2);
  EXPECT_EQ(final_data[64], 5);
}

class PollShapes : public ::testing::Test {
 protected:
  static void ExpectRace(uint32_t blocks, const std::function<void(GlobalTensor<int32_t>, const Slots&, bool)>& kernel,
                         Code code = Code::kCoreRace, Severity severity = kError) {
    ExpectOnlyWhenFaulty(code, severity, "", [&](bool fixed) {
      const Gm<int32_t> flags(std::vector<int32_t>(256), "flags");
      const Gm<int32_t> data(std::vector<int32_t>(256), "data");
      LaunchConfig config = Blocks(blocks);
      config.run.threads = 1;
      return Launch(config, [&] { kernel(flags.tensor(), Slots(data), fixed); });
    });
  }

  static void Invalidate(const GlobalTensor<int32_t>& word) {
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(word);
  }
};

TEST_F(PollShapes, AnAtomicCounterOrdersEachCoreThatWasCounted) {
  ExpectRace(4, [](const GlobalTensor<int32_t>& counter, const Slots& slots, bool fixed) {
    slots.Put(static_cast<int>(GetBlockIdx()), 1);
    SetAtomicAdd<int32_t>();
    const auto one = Ub<int32_t>(8);
    Duplicate(one, 1, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(counter, one, 8);
    SetAtomicNone();
    PipeBarrier<PIPE_ALL>();
    if (GetBlockIdx() != 3) return;
    while (ReadGmByPassDCache(counter.GetPhyAddr()) < (fixed ? 4 : 2)) continue;
    for (int core = 0; core < 4; ++core) BLAMED(slots.Get(core));
  });
}

TEST_F(PollShapes, ACopyOfManyFlagsWaitsOnlyForThoseThatItExamines) {
  ExpectRace(3, [](const GlobalTensor<int32_t>& flags, const Slots& slots, bool fixed) {
    const auto me = static_cast<int>(GetBlockIdx());
    if (me < 2) {
      slots.Put(me, 1);
      return WriteGmByPassDCache(const_cast<int32_t*>(flags.GetPhyAddr()) + me, 1);
    }
    const auto all = Ub<int32_t>(8);
    do {
      DataCopy(all, flags, 8);
    } while (all.GetValue(0) == 0 || (fixed && all.GetValue(1) == 0));
    BLAMED(slots.Get(1));
  });
}

TEST_F(PollShapes, TheFirstReadMayStandBeforeTheLoop) {
  ExpectRace(2, [](GlobalTensor<int32_t> flag, const Slots&, bool fixed) {
    if (GetBlockIdx() == 0) {
      flag.SetValue(1, 7);  // It travels in the flag's own line.
      flag.SetValue(0, 1);
      return Invalidate(flag);
    }
    int32_t value = BLAMED(flag.GetValue(0));
    while (fixed && value == 0) {
      Invalidate(flag);
      value = flag.GetValue(0);
    }
    if (fixed) flag.GetValue(1);
  });
}

TEST_F(PollShapes, BothSidesMustFlush) {
  for (const bool reader_forgets : {true, false}) {
    const auto kernel = [&](GlobalTensor<int32_t> flag, const Slots&, bool fixed) {
      if (GetBlockIdx() == 0) {
        reader_forgets ? flag.SetValue(0, 1) : BLAMED(flag.SetValue(0, 1));
        if (fixed || reader_forgets) Invalidate(flag);
        return;
      }
      while ((reader_forgets ? BLAMED(flag.GetValue(0)) : flag.GetValue(0)) == 0) {
        if (fixed || !reader_forgets) Invalidate(flag);
      }
    };
    ExpectRace(2, kernel, Code::kCacheLine, reader_forgets ? kError : kWarning);
  }
}

TEST(Replays, LeaveTheResultOfTheLaunchItself) {
  const Gm<int32_t> flags(std::vector<int32_t>(16));
  const Gm<int32_t> counts(std::vector<int32_t>(16, 40));
  const Gm<int32_t> large(Iota<int32_t>(1 << 18));
  LaunchConfig config = Blocks(2);
  config.run.threads = 1;
  const LaunchResult result = Launch(config, [&] {
    ++reinterpret_cast<int32_t*>(counts.address())[GetBlockIdx()];
    if (GetBlockIdx() == 0) return Flags(flags, Via::kUncached).Write(0, 1);
    Flags(flags, Via::kUncached).Await(0, 1);
    const auto tile = Ub<int32_t>(4096);
    for (size_t at = 0; at < large.size(); at += 4096) {
      DataCopy(tile, large.tensor()[at], 4096);
      PipeBarrier<PIPE_ALL>();
      Adds(tile, tile, 5, 4096);
      PipeBarrier<PIPE_ALL>();
      DataCopy(large.tensor()[at], tile, 4096);
      PipeBarrier<PIPE_ALL>();
    }
  });
  EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
  EXPECT_EQ(counts.values()[1], 41);
  EXPECT_TRUE(large.values() == Iota<int32_t>(1 << 18, 5));
}

}  // namespace
}  // namespace ascsim::test
