// Faults that take two cores, and what a kernel leaves behind.
#include "machine/core.h"
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::IsEmpty;

// On the serial schedule, so that racing cores do not race on the host too.
LaunchConfig InTurn(uint32_t blocks, KernelType type = KernelType::kVector) {
  LaunchConfig config = Blocks(blocks, type);
  config.run.threads = 1;
  return config;
}

template <typename T>
LocalTensor<T> Filled(T value, int32_t count) {
  const auto tile = Ub<T>(count);
  Duplicate(tile, value, count);
  PipeBarrier<PIPE_ALL>();
  return tile;
}

template <typename T>
void Flush(const GlobalTensor<T>& tensor) {
  DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE>(tensor);
}

class BetweenCores : public ::testing::Test {
 protected:
  const Gm<int32_t> y{std::vector<int32_t>(4096), "y"};
  const GlobalTensor<int32_t> gm = y.tensor();
  static int32_t Me() { return static_cast<int32_t>(GetBlockIdx()); }
};

TEST_F(BetweenCores, IdleCoresSkipTheBarrier) {
  ExpectOnlyWhenFaulty(Code::kDeadlock, Severity::kFatal, "already returned: blocks 3-7", Blocks(8), [](bool fixed) {
    if (Me() >= 3 && !fixed) return;
    BLAMED(NOTED(SyncAll()));
  });
}

TEST_F(BetweenCores, BarrierWithMoreBlocksThanCores) {
  ExpectOnlyWhenFaulty(Code::kDeadlock, Severity::kFatal, "never started: block 48",
                       [](bool fixed) { return Launch(Blocks(fixed ? 48 : 49), [] { BLAMED(SyncAll()); }); });
}

TEST_F(BetweenCores, FlagCounterCanOverflow) {
  for (const uint32_t threads : {1, 2}) {
    LaunchConfig config = Blocks(1, KernelType::kMix1To1);
    config.run.threads = threads;
    ExpectOnlyWhenFaulty(Code::kEventMisuse, kError, "more than 15 sets ahead", config, [](bool fixed) {
      const int period = fixed ? 15 : 16;
      for (int group = 1; group <= 3 * period; ++group) {
        if (ThisCore().kind == CoreKind::kVector) {
          BLAMED(CrossCoreSetFlag<2, PIPE_MTE3>(0));
          if (group % period == 0) CrossCoreWaitFlag(1);
        } else {
          CrossCoreWaitFlag(0);
          if (group % period == 0) CrossCoreSetFlag<2, PIPE_FIX>(1);
        }
      }
    });
  }
}

TEST_F(BetweenCores, CrossCoreFlagLeftUp) {
  const LaunchConfig config = Blocks(2, KernelType::kMix1To2);
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "has not waited for every set", config, [](bool fixed) {
    for (int round = 0; round < 3; ++round) {
      if (ThisCore().kind == CoreKind::kCube) BLAMED(CrossCoreSetFlag<2, PIPE_FIX>(4));
      if (ThisCore().kind == CoreKind::kVector && (fixed || round > 0)) CrossCoreWaitFlag(4);
    }
  });
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "other senders have set it less often", config, [](bool fixed) {
    if (!fixed && ThisCore().kind == CoreKind::kVector && GetSubBlockIdx() == 1)
      BLAMED(CrossCoreSetFlag<2, PIPE_MTE3>(4));
  });
}

TEST_F(BetweenCores, AtomicModeLeftOn) {
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "ends with atomic add on", Blocks(4), [&](bool fixed) {
    const auto ones = Filled(1, 8);
    BLAMED(SetAtomicAdd<int32_t>());
    DataCopy(gm, ones, 8);
    if (fixed) SetAtomicNone();
  });
}

TEST_F(BetweenCores, CounterMaskLeftOn) {
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "SetMaskNorm", Blocks(1), [](bool fixed) {
    BLAMED(SetMaskCount());
    if (fixed) SetMaskNorm();
  });
}

TEST_F(BetweenCores, AnAtomicWriteRacesWithAPlainOne) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "updates bytes [0, 32) of 'y'", InTurn(4), [&](bool fixed) {
    if (Me() == 0) NOTED(DataCopy(gm, Filled(0, 8), 8));
    if (fixed) SyncAll();
    const auto ones = Filled(1, 8);
    SetAtomicAdd<int32_t>();
    BLAMED(DataCopy(gm, ones, 8));
    SetAtomicNone();
  });
}

TEST_F(BetweenCores, ScalarStoresShareALine) {
  ExpectOnlyWhenFaulty(Code::kCacheLine, kError, "64-byte", InTurn(4), [&](bool fixed) {
    BLAMED(gm.SetValue(Me() * (fixed ? 16 : 1), 1));
    Flush(gm);
  });
  ExpectOnlyWhenFaulty(Code::kCacheLine, kError, "operator()", InTurn(4),
                       [&](bool fixed) { BLAMED(gm(Me() * (fixed ? 16 : 1)) = fixed ? 2 : 3); });
}

TEST_F(BetweenCores, AScalarStoreSharesALineWithACopy) {
  ExpectOnlyWhenFaulty(Code::kCacheLine, kError, "bytes [0, 32) of 'y'", InTurn(2), [&](bool fixed) {
    if (Me() == 0) NOTED(DataCopy(gm, Filled(1, 8), 8));
    if (Me() == 1) BLAMED(gm.SetValue(fixed ? 16 : 8, 2));
  });
}

TEST_F(BetweenCores, ABarrierDoesNotFlushTheScalarCache) {
  ExpectOnlyWhenFaulty(Code::kCacheLine, kWarning, "scalar cache of block 0", InTurn(2), [&](bool fixed) {
    if (Me() == 0) NOTED(gm.SetValue(0, 7));
    if (fixed) Flush(gm);
    SyncAll();
    if (Me() == 1) BLAMED(gm.GetValue(0));
  });
}

TEST_F(BetweenCores, ALineThatWasCachedBeforeTheBarrierIsStale) {
  ExpectOnlyWhenFaulty(Code::kCacheLine, kWarning, "cached before block 0 wrote it", InTurn(2), [&](bool fixed) {
    if (Me() == 1) gm.GetValue(8);
    if (Me() == 0) NOTED(DataCopy(gm, Filled(1, 8), 8));
    SyncAll();
    if (fixed) Flush(gm);
    if (Me() == 1) BLAMED(gm.GetValue(0));
  });
}

TEST_F(BetweenCores, CopiesBypassTheCoresOwnCache) {
  ExpectOnlyWhenFaulty(Code::kCacheLine, kWarning, "left in the scalar cache", Blocks(1), [&](bool fixed) {
    NOTED(gm.SetValue(3, 7));
    if (fixed) Flush(gm);
    BLAMED(DataCopy(Ub<int32_t>(8), gm, 8));
  });
  ExpectOnlyWhenFaulty(Code::kCacheLine, kWarning, "cached before DataCopy wrote it", Blocks(1), [&](bool fixed) {
    NOTED(DataCopy(gm, Filled(gm.GetValue(0) + 1, 8), 8));
    if (fixed) Flush(gm);
    BLAMED(gm.GetValue(0));
  });
}

TEST_F(BetweenCores, AStaleLineGoesBackOverACopy) {
  for (const bool flushes : {false, true}) {
    ExpectOnlyWhenFaulty(Code::kCacheLine, kError, "wrote to bytes [16, 32) of 'y'", Blocks(1), [&](bool fixed) {
      NOTED(DataCopy(gm, Filled(gm.GetValue(0) + 1, 8), 8));
      // The twin replaces every stale byte before the line goes back.
      for (int i = 0; i < (fixed ? 8 : 4); ++i) BLAMED(gm.SetValue(i, i));
      if (flushes) Flush(gm);
    });
  }
  ExpectOnlyWhenFaulty(Code::kCacheLine, kError, "that SetValue dirtied undoes that", Blocks(1), [&](bool fixed) {
    NOTED(gm.SetValue(12, 7));
    if (fixed) Flush(gm);
    BLAMED(DataCopy(gm, Filled(1, 8), 8));
  });
}

TEST_F(BetweenCores, ReadWithoutABarrier) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "which block 1 may write", InTurn(4), [&](bool fixed) {
    NOTED(DataCopy(gm[8 * Me()], Filled(Me(), 8), 8));
    fixed ? SyncAll() : PipeBarrier<PIPE_ALL>();
    BLAMED(DataCopy(Ub<int32_t>(32), gm, 32));
  });
}

TEST_F(BetweenCores, AFlagPublishesOnlyItsOwnPipe) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "flag on PIPE_MTE3", InTurn(1, KernelType::kMix1To2), [&](bool fixed) {
    if (ThisCore().kind == CoreKind::kCube) return;
    if (GetSubBlockIdx() == 0) NOTED(DataCopy(gm, Filled(1, 8), 8));
    fixed ? CrossCoreSetFlag<1, PIPE_MTE3>(0) : CrossCoreSetFlag<1, PIPE_V>(0);
    CrossCoreWaitFlag(0);
    if (GetSubBlockIdx() == 1) BLAMED(DataCopy(Ub<int32_t>(8), gm, 8));
  });
}

TEST_F(BetweenCores, ColumnsOfAMatrixDoNotRace) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "bytes [64, 96) of 'y'", InTurn(4), [&](bool fixed) {
    const uint16_t width = fixed ? 2 : 3;
    BLAMED(DataCopy(gm[16 * Me()], Filled(Me(), 512), DataCopyParams(16, width, 0, 16 - width)));
  });
}

TEST_F(BetweenCores, WritingTheSameValuesTwiceIsOnlyAWarning) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kWarning, "with the same values", InTurn(3),
                       [&](bool fixed) { BLAMED(DataCopy(gm[Me() * (fixed ? 16 : 12)], Filled(5, 16), 16)); });
  ExpectOnlyWhenFaulty(Code::kCoreRace, kWarning, "with the same values", InTurn(3), [&](bool fixed) {
    if (Me() == 0 || !fixed) BLAMED(gm.SetValue(0, 1));
  });
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "SetValue writes", InTurn(3), [&](bool fixed) {
    if (Me() == 0 || !fixed) BLAMED(gm.SetValue(0, Me()));
  });
  ExpectOnlyWhenFaulty(Code::kCoreRace, kWarning, "with the same values", InTurn(3), [&](bool fixed) {
    if (Me() == 0 || !fixed) BLAMED(DataCopy(gm, Filled(0, 24), 24));
    SyncAll();
    DataCopy(gm[8 * Me()], Filled(1, 8), 8);
  });
  ExpectOnlyWhenFaulty(Code::kPipeRace, kWarning, "with the same values", Blocks(1), [&](bool fixed) {
    const auto tile = Filled(6, 16);
    NOTED(DataCopy(gm, tile, 16));
    if (fixed) PipeBarrier<PIPE_MTE3>();
    BLAMED(DataCopy(gm[12], tile, 8));
  });
}

TEST_F(BetweenCores, WorkspaceAssumesSixtyFourCores) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "bytes [2048, 2080) of 'y'", InTurn(72), [&](bool fixed) {
    const int64_t slots = fixed ? GetBlockNum() : 64;
    NOTED(DataCopy(gm[8 * Me()], Filled(-1, 8), 8));
    BLAMED(DataCopy(gm[8 * (slots + Me())], Filled(Me(), 8), 8));
  });
}

TEST_F(BetweenCores, OffsetWrapsAtThirtyTwoBits) {
  const GlobalBuffer huge("y", uint64_t{8} << 30);
  LaunchConfig config = InTurn(64);
  config.run.only_blocks = {0, 32};
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "bytes [0, 64) of 'y', which block 0 writes", config, [&](bool fixed) {
    constexpr uint32_t kShare = 1 << 27;
    GlobalTensor<int8_t> output;
    output.SetGlobalBuffer(reinterpret_cast<int8_t*>(huge.data()));
    const uint64_t offset = fixed ? uint64_t{kShare} * Me() : kShare * static_cast<uint32_t>(Me());
    BLAMED(DataCopy(output[offset], Filled(Me(), 16).ReinterpretCast<int8_t>(), 64));
  });
}

TEST_F(BetweenCores, AFlushAndOneReadAreNoBarrier) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "may write at the same time", InTurn(2), [&](bool fixed) {
    NOTED(gm.SetValue(16 * Me(), 100 + Me()));
    Flush(gm[16 * Me()]);
    if (fixed) SyncAll();
    BLAMED(gm.GetValue(16 * (1 - Me())));
  });
}

// By then the write has been merged with others, or dropped if that is done too early.
TEST_F(BetweenCores, ARaceIsFoundAcrossThousandsOfOtherCoresBarriers) {
  ExpectOnlyWhenFaulty(Code::kCoreRace, kError, "bytes [3200, 3232) of 'y'", InTurn(3), [&](bool fixed) {
    const auto tile = Filled(1, 8);
    const auto name = reinterpret_cast<uintptr_t>(y.address());
    if (Me() == 2) {
      facade::AwaitSignal(name, Site::Here());
      for (int round = 0; round < 4000; ++round) Core::Current().machine().scheduler().GiveWay(2);
      return BLAMED(DataCopy(tile, gm[8 * (fixed ? 99 : 100)], 8));
    }
    for (int round = 0; round < 3000; ++round) {
      if (Me() == 0) DataCopy(gm[8 * (round < 200 ? round : 200 + round % 50)], tile, 8);
      if (Me() == 0 && round == 99) facade::RaiseSignal(name, Site::Here());
      PipeBarrier<PIPE_ALL>();
      IssueControl(Opcode::kSyncAll, Site::Here(), 2);
    }
  });
}

TEST_F(BetweenCores, ThousandsOfBlocksThatWriteOnePlaceGiveOneFinding) {
  const LaunchResult result = Launch(InTurn(2000), [&] { DataCopy(gm, Filled(Me(), 8), 8); });
  EXPECT_THAT(result.diagnostics, ::testing::ElementsAre(HasCode(Code::kCoreRace)));
}

}  // namespace
}  // namespace ascsim::test
