// Faults that one core shows: its operands, queues, events and pipes.
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class OneCore : public ::testing::Test {
 protected:
  const Gm<float> x{Iota<float>(1024)};
  const Gm<float> y{1024};
};

TEST_F(OneCore, OutputBufferReusedDuringCopyOut) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "HardEvent::MTE3_V", Blocks(1), [&](bool fixed) {
    const auto tile = Ub<float>(256);
    for (int i = 0; i < 4; ++i) {
      BLAMED(Duplicate(tile, 1.0F, 256));
      Sync<HardEvent::V_MTE3>();
      NOTED(DataCopy(y.tensor()[256 * i], tile, 256));
      if (fixed) Sync<HardEvent::MTE3_V>();
    }
  });
}

TEST_F(OneCore, EventOnTheWrongPipe) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "HardEvent::V_MTE3", ByHand(), [&](bool fixed) {
    const auto tile = Ub<float>(64);
    DataCopy(tile, x.tensor(), 64);
    Sync<HardEvent::MTE2_S>();
    NOTED(Muls(tile, tile, 2.0F, 64));
    fixed ? Sync<HardEvent::V_MTE3>() : Sync<HardEvent::S_MTE3>();
    BLAMED(DataCopy(y.tensor(), tile, 64));
  });
}

TEST_F(OneCore, DependentVectorCallsNeedBarriersOnlyWithoutAutoSync) {
  uint32_t first = 0;
  const auto run = [&](const LaunchConfig& config, bool barriers) {
    const auto barrier = [&] { barriers ? PipeBarrier<PIPE_V>() : void(); };
    return Launch(config, [&] {
      const auto input = Load(x);
      const auto t = Ub<int32_t>(64);
      const auto sum = Ub<int32_t>(64);
      first = __LINE__;
      Duplicate(t, 0, 64), barrier();
      Cast(t, input, RoundMode::CAST_RINT, 64), barrier();
      ShiftLeft(t, t, 1, 64), barrier();
      Add(sum, t, t, 64);
    });
  };
  EXPECT_THAT(run(Blocks(1), false).diagnostics, IsEmpty());
  EXPECT_THAT(run(ByHand(), true).diagnostics, IsEmpty());
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  for (const Diagnostic& found : run(ByHand(), false).diagnostics) {
    EXPECT_EQ(found.severity, kError);
    EXPECT_THAT(found.help, ::testing::HasSubstr("PipeBarrier<PIPE_V>"));
    pairs.emplace_back(found.notes.at(0).where.line - first, found.where.line - first);
  }
  EXPECT_THAT(pairs, ElementsAre(std::pair(1, 2), std::pair(2, 3), std::pair(3, 4)));
}

TEST_F(OneCore, DistantVectorCallsAreOnlyAWarning) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kWarning, "PIPE_V", ByHand(), [&](bool fixed) {
    const auto t = Ub<float>(128);
    NOTED(Duplicate(t, 1.0F, 64));
    Duplicate(t[64], 2.0F, 64);
    if (fixed) PipeBarrier<PIPE_V>();
    BLAMED(Abs(t, t, 64));
  });
}

TEST_F(OneCore, TwoLoadsToOneDestination) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "PipeBarrier<PIPE_MTE2>", Blocks(1), [&](bool fixed) {
    const auto tile = Ub<float>(64);
    NOTED(DataCopy(tile, x.tensor(), 64));
    if (fixed) PipeBarrier<PIPE_MTE2>();
    BLAMED(DataCopy(tile, x.tensor()[64], 8));
    Sync<HardEvent::MTE2_MTE3>();
    DataCopy(y.tensor(), tile, 64);
  });
}

TEST_F(OneCore, ActivationRacesTheCopyOut) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "HardEvent::V_MTE3", Blocks(1), [&](bool fixed) {
    const auto product = Load(x);
    NOTED(Relu(product, product, 1024));
    if (fixed) Sync<HardEvent::V_MTE3>();
    BLAMED(DataCopy(y.tensor(), product, 1024));
  });
}

TEST_F(OneCore, AQueueOrdersOnlyItsOwnPipes) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "HardEvent::V_MTE3", Blocks(1), [&](bool fixed) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, x.tensor(), 64);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    NOTED(Abs(tile, tile, 64));
    if (fixed) Sync<HardEvent::V_MTE3>();
    BLAMED(DataCopy(y.tensor(), tile, 64));
    queue.FreeTensor(tile);
  });
}

TEST_F(OneCore, ScalarStoresNeedAnEventOrAutoSync) {
  const auto kernel = [&](bool fixed) {
    const auto tile = Ub<float>(8);
    for (int i = 0; i < 8; ++i) NOTED(tile.SetValue(i, 1.0F));
    fixed ? Sync<HardEvent::S_MTE3>() : Sync<HardEvent::V_MTE3>();
    BLAMED(DataCopy(y.tensor(), tile, 8));
  };
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "HardEvent::S_MTE3", ByHand(), kernel);
  EXPECT_THAT(RunKernel([&] { kernel(false); }).diagnostics, IsEmpty());
}

TEST_F(OneCore, AScalarLoadIsCompleteWhenTheNextCallIsIssued) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "HardEvent::V_S", ByHand(), [&](bool fixed) {
    const auto tile = Ub<float>(8);
    NOTED(Duplicate(tile, 1.0F, 8));
    if (fixed) Sync<HardEvent::V_S>();
    const float value = BLAMED(tile.GetValue(0));
    Duplicate(tile, value + 1, 8);
  });
}

TEST_F(OneCore, ReadingBackFromGmNeedsAnEvent) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "bytes [32, 64) of 'y'", Blocks(1), [&](bool fixed) {
    const auto tile = Load(x);
    NOTED(DataCopy(y.tensor(), tile, 64));
    if (fixed) Sync<HardEvent::MTE3_MTE2>();
    BLAMED(DataCopy(Ub<float>(8), y.tensor()[8], 8));
  });
}

TEST_F(OneCore, InterleavedRowsDoNotRace) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, kError, "PIPE_MTE2", Blocks(1), [&](bool fixed) {
    const auto tile = Ub<float>(1024);
    NOTED(DataCopy(tile, x.tensor(), DataCopyParams(16, 2, 0, 2)));
    BLAMED(DataCopy(tile[16], x.tensor(), DataCopyParams(16, 2, 0, fixed ? 2 : 3)));
    Sync<HardEvent::MTE2_S>();
    tile.GetValue(64);
  });
}

TEST_F(OneCore, FullTileLoadOnTheLastCore) {
  const Gm<float> shorter(Iota<float>(1000), "input");
  const std::string text = "bytes [3072, 4096) of 'input', which has 4000 bytes: it ends 96 bytes after it";
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kWarning, text, Blocks(4), [&](bool fixed) {
    const int64_t first = GetBlockIdx() * 256;
    BLAMED(DataCopy(Ub<float>(256), shorter.tensor()[first], fixed ? std::min<int64_t>(256, 1000 - first) : 256));
  });
}

TEST_F(OneCore, FixedSizeLoadFromAShortRow) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "[3584, 5632) of 'x'", Blocks(1),
                       [&](bool fixed) { BLAMED(DataCopy(Ub<float>(512), x.tensor()[7 * 128], fixed ? 128 : 512)); });
}

TEST_F(OneCore, TensorWithoutMemory) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "null address", Blocks(1), [&](bool fixed) {
    BLAMED(DataCopy(Ub<float>(8), fixed ? x.tensor() : GlobalTensor<float>(), 8));
  });
}

TEST_F(OneCore, ScratchBufferOutgrown) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "[1024, 1028) of a 1024-byte buffer", Blocks(1), [](bool fixed) {
    TPipe pipe;
    TBuf<> sums;
    NOTED(pipe.InitBuffer(sums, 1024));
    for (int tile = 0; tile < (fixed ? 256 : 300); ++tile) BLAMED(sums.Get<float>().SetValue(tile, 1.0F));
  });
}

TEST_F(OneCore, CountLargerThanTheTensor) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "[0, 2048) of a 1024-byte buffer", Blocks(1), [](bool fixed) {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    NOTED(pipe.InitBuffer(queue, 1, 1024));
    const auto tile = queue.AllocTensor<half>();
    BLAMED(LeakyRelu(tile, tile, half(0.5F), fixed ? 512 : 1024));
    queue.FreeTensor(tile);
  });
}

TEST_F(OneCore, UnalignedCarving) {
  ExpectOnlyWhenFaulty(Code::kMisaligned, kError, "byte 4 of UB", Blocks(1), [](bool fixed) {
    const auto pool = NOTED(Ub<uint8_t>(1024));
    BLAMED(Duplicate(pool[fixed ? 32 : 4].ReinterpretCast<float>(), 1.0F, 64));
  });
}

TEST_F(OneCore, EmptyWorkItem) {
  const auto kernel = [](bool fixed) {
    for (const int32_t columns : {64, 0}) {
      if (columns > 0 || !fixed) BLAMED(Duplicate(Ub<float>(64), 1.0F, columns));
    }
  };
  LaunchConfig config = Blocks(1);
  EXPECT_THAT(Launch(config, [&] { kernel(false); }).diagnostics, IsEmpty());
  config.run.severities[Code::kEmptyCall] = kWarning;
  ExpectOnlyWhenFaulty(Code::kEmptyCall, kWarning, "Duplicate does nothing", config, kernel);
}

// A pipe with one queue of two buffers.
struct Queued {
  Queued() { pipe.InitBuffer(queue, 2, 256); }
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
};

TEST(Queues, UseAfterFree) {
  ExpectOnlyWhenFaulty(Code::kQueueMisuse, kError, "after FreeTensor", Blocks(1), [](bool fixed) {
    Queued q;
    const auto tile = q.queue.AllocTensor<float>();
    if (!fixed) NOTED(q.queue.FreeTensor(tile));
    BLAMED(Duplicate(tile, 1.0F, 64));
  });
}

TEST(Queues, DoubleFree) {
  ExpectOnlyWhenFaulty(Code::kQueueMisuse, kError, "already freed", Blocks(1), [](bool fixed) {
    Queued q;
    const auto tile = q.queue.AllocTensor<float>();
    NOTED(q.queue.FreeTensor(tile));
    if (!fixed) BLAMED(q.queue.FreeTensor(tile));
  });
}

TEST(Queues, DequeueFromAnEmptyQueue) {
  ExpectOnlyWhenFaulty(Code::kQueueMisuse, Severity::kFatal, "empty queue", Blocks(1), [](bool fixed) {
    Queued q;
    if (fixed) q.queue.EnQue(q.queue.AllocTensor<float>());
    BLAMED(q.queue.DeQue<float>());
  });
}

TEST(Queues, ExhaustedBuffers) {
  ExpectOnlyWhenFaulty(Code::kQueueMisuse, kError, "all 2 of the queue's buffers", Blocks(1), [](bool fixed) {
    Queued q;
    for (int i = 0; i < (fixed ? 2 : 3); ++i) BLAMED(q.queue.AllocTensor<float>());
  });
}

TEST(Queues, EnqueuePastTheDepth) {
  ExpectOnlyWhenFaulty(Code::kQueueMisuse, kError, "depth of 1", Blocks(1), [](bool fixed) {
    Queued q;
    const int tiles = fixed ? 1 : 2;
    for (int i = 0; i < tiles; ++i) BLAMED(q.queue.EnQue(q.queue.AllocTensor<float>()));
    for (int i = 0; i < tiles; ++i) q.queue.DeQue<float>();
  });
}

TEST(Queues, TensorLeftEnqueued) {
  ExpectOnlyWhenFaulty(Code::kLeftoverState, kWarning, "SetFlag<MTE2_V>(0)", Blocks(1), [](bool fixed) {
    Queued q;
    BLAMED(q.queue.EnQue(q.queue.AllocTensor<float>()));
    if (fixed) q.queue.DeQue<float>();
  });
}

TEST(Events, ExhaustedIds) {
  ExpectOnlyWhenFaulty(Code::kEventMisuse, kError, "all 8 ids of V_S", Blocks(1), [](bool fixed) {
    TPipe pipe;
    for (int i = 0; i < (fixed ? 8 : 9); ++i) BLAMED(pipe.AllocEventID<HardEvent::V_S>());
  });
}

TEST(Events, WaitWithoutSet) {
  ExpectOnlyWhenFaulty(Code::kEventMisuse, kError, "WaitFlag<MTE2_V>(1)", Blocks(1), [](bool fixed) {
    if (fixed) SetFlag<HardEvent::MTE2_V>(1);
    BLAMED(WaitFlag<HardEvent::MTE2_V>(1));
  });
}

TEST(Events, DoubledSetThatIsWaitedForTwiceIsAWarning) {
  ExpectOnlyWhenFaulty(Code::kEventMisuse, Severity::kWarning, "still up", Blocks(1), [](bool fixed) {
    NOTED(SetFlag<HardEvent::V_MTE3>(0));
    BLAMED(SetFlag<HardEvent::V_MTE3>(fixed ? 1 : 0));
    WaitFlag<HardEvent::V_MTE3>(0);
    WaitFlag<HardEvent::V_MTE3>(fixed ? 1 : 0);
  });
}

std::vector<Code> CodesOfErrors(const std::function<void()>& kernel) {
  std::vector<Code> codes;
  for (const Diagnostic& found : Launch(ByHand(), kernel).diagnostics) {
    if (found.severity != Severity::kWarning) codes.push_back(found.code);
  }
  return codes;
}

TEST(Events, AThirdSetOrAMissingWaitIsAnError) {
  for (const auto& counts : {std::pair(3, 3), std::pair(2, 1)}) {
    EXPECT_THAT(CodesOfErrors([&] {
                  for (int i = 0; i < counts.first; ++i) SetFlag<HardEvent::V_MTE3>(0);
                  for (int i = 0; i < counts.second; ++i) WaitFlag<HardEvent::V_MTE3>(0);
                }),
                ElementsAre(Code::kEventMisuse));
  }
}

TEST_F(OneCore, TheFirstWaitAfterTwoSetsFollowsOnlyTheFirst) {
  for (const bool waits_twice_first : {false, true}) {
    const auto errors = CodesOfErrors([&] {
      const auto tile = Ub<float>(64);
      SetFlag<HardEvent::V_MTE3>(0);
      Duplicate(tile, 1.0F, 64);
      SetFlag<HardEvent::V_MTE3>(0);
      WaitFlag<HardEvent::V_MTE3>(0);
      if (waits_twice_first) WaitFlag<HardEvent::V_MTE3>(0);
      DataCopy(y.tensor(), tile, 64);
      if (!waits_twice_first) WaitFlag<HardEvent::V_MTE3>(0);
    });
    EXPECT_EQ(errors, waits_twice_first ? std::vector<Code>() : std::vector{Code::kPipeRace});
  }
}

TEST_F(OneCore, TwoLoadsThatNothingReadsAreAWarning) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kWarning, "nothing reads them", ByHand(), [&](bool fixed) {
    const auto tile = Ub<float>(64);
    NOTED(DataCopy(tile, x.tensor(), 64));
    if (fixed) PipeBarrier<PIPE_MTE2>();
    BLAMED(DataCopy(tile, x.tensor()[64], 64));
  });
}

TEST_F(OneCore, TwoLoadsAreAnErrorIfAnyOfTheirBytesIsRead) {
  // How many elements a later, ordered load replaces, before all 64 are read.
  for (const uint32_t replaced : {0U, 56U, 64U}) {
    for (const bool by_scalar : {false, true}) {
      const auto errors = CodesOfErrors([&] {
        const auto tile = Ub<float>(64);
        DataCopy(tile, x.tensor(), 64);
        DataCopy(tile, x.tensor()[64], 64);
        PipeBarrier<PIPE_ALL>();
        if (replaced > 0) DataCopy(tile, x.tensor()[128], replaced);
        PipeBarrier<PIPE_ALL>();
        for (uint32_t i = 0; by_scalar && i < 64; ++i) tile.GetValue(i);
        if (!by_scalar) DataCopy(y.tensor(), tile, 64);
      });
      EXPECT_EQ(errors, replaced == 64 ? std::vector<Code>() : std::vector{Code::kPipeRace}) << replaced;
    }
  }
}

}  // namespace
}  // namespace ascsim::test
