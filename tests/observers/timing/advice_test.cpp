// Each piece of advice has a slow kernel and its mended twin. The twin does not get it, and takes the promised time.
#include "observers/timing/testing.h"

namespace ascsim::test {
namespace {

// `slack` is for a change that the replay can only approach.
void ExpectAdvice(const std::string& code, const std::function<Prediction(bool mended)>& predict, double slack = 0.02) {
  const Prediction slow = predict(false);
  const Prediction mended = predict(true);
  const auto advice = std::ranges::find(slow.advice, code, &Advice::code);
  ASSERT_NE(advice, slow.advice.end()) << Format(slow);
  EXPECT_NEAR(advice->duration / mended.duration, 1, slack) << Format(slow) << Format(mended);
  EXPECT_EQ(std::ranges::count(mended.advice, code, &Advice::code), 0) << Format(mended);
}

class TimingAdvice : public testing::Test {
 protected:
  const Gm<float> x_ = Zeros(48 * 8192);
  const Gm<float> y_{x_.size()};
};

TEST_F(TimingAdvice, NamesAQueueThatNeedsASecondBuffer) {
  const auto predict = [&](bool mended) {
    return Predict(
        Blocks(1), {},
        Stream{.x = x_, .y = y_, .tile = 8192, .buffers = static_cast<uint8_t>(mended ? 2 : 1), .passes = 4});
  };
  ExpectAdvice("double-buffer", predict, 0.05);  // The twin's new buffers lie in other banks.
  const Prediction slow = predict(false);
  EXPECT_THAT(std::ranges::find(slow.advice, "double-buffer", &Advice::code)->lines,
              testing::Contains(slow.buffers[0].where));
}

TEST_F(TimingAdvice, NamesEachQueueThatOneFunctionServes) {
  using Queue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
  constexpr uint32_t kTile = 4096;
  const auto predict = [&](bool mended) {
    return Predict(Blocks(1), {}, [&] {
      AscendC::TPipe pipe;
      Queue first;
      Queue second;
      pipe.InitBuffer(first, mended ? 2 : 1, kTile * sizeof(float));
      pipe.InitBuffer(second, mended ? 2 : 1, kTile * sizeof(float));
      for (size_t at = 0; at < x_.size(); at += kTile) {
        for (const auto& [queue, from] : {std::pair(&first, &x_), std::pair(&second, &y_)}) {
          const AscendC::LocalTensor<float> tile = queue->AllocTensor<float>();
          AscendC::DataCopy(tile, from->tensor()[at], kTile);
          queue->EnQue(tile);
        }
        AscendC::LocalTensor<float> a = first.DeQue<float>();
        AscendC::LocalTensor<float> b = second.DeQue<float>();
        AscendC::Div(a, a, b, kTile);
        first.FreeTensor(a);
        second.FreeTensor(b);
      }
    });
  };
  ExpectAdvice("double-buffer", predict);
  const Prediction slow = predict(false);
  EXPECT_EQ(std::ranges::find(slow.advice, "double-buffer", &Advice::code)->lines.size(), 2U);
}

TEST_F(TimingAdvice, NamesABarrierThatOrdersNothing) {
  ExpectAdvice("needless-barrier", [&](bool mended) {
    return Predict(Blocks(1), {}, Stream{.x = x_, .y = y_, .buffers = 2, .ends_in_barrier = !mended});
  });
}

// Of two barriers in a row, one is needed. The checks are the judge of that.
TEST_F(TimingAdvice, NeverNamesABarrierWhoseLossTheChecksWouldReport) {
  const auto kernel = [&](const std::set<uint32_t>& dropped) {
    const auto barrier = [&](uint32_t line) {
      if (!dropped.contains(line)) AscendC::PipeBarrier<PIPE_ALL>(Site("barriers.cpp", line));
    };
    for (uint32_t at = 0; at < 8192; at += 1024) {
      AscendC::DataCopy(At(0, 1024), x_.tensor()[at], 1024);
      barrier(1);
      AscendC::DataCopy(At(4096, 1024), x_.tensor()[at], 1024);
      barrier(2);
      barrier(3);
      AscendC::Add(At(8192, 1024), At(0, 1024), At(4096, 1024), 1024);
      barrier(4);
      AscendC::DataCopy(y_.tensor()[at], At(8192, 1024), 1024);
      barrier(5);
    }
  };
  const Prediction prediction = Predict(Blocks(1), {}, [&] { kernel({}); });
  const auto advice = std::ranges::find(prediction.advice, "needless-barrier", &Advice::code);
  ASSERT_NE(advice, prediction.advice.end());
  std::set<uint32_t> named;
  for (const SourceLine& where : advice->lines) named.insert(where.line);
  EXPECT_THAT(named, testing::Contains(1));
  EXPECT_THAT(RunKernel([&] { kernel(named); }).diagnostics, testing::IsEmpty());
  named.insert(4);
  EXPECT_THAT(RunKernel([&] { kernel(named); }).diagnostics, testing::Contains(HasCode(Code::kPipeRace)));
}

TEST_F(TimingAdvice, NamesABankConflict) {
  ExpectAdvice("bank-conflict", [&](bool mended) {
    return Predict(Unchecked(), {}, [&] {
      for (int i = 0; i < 100; ++i)
        AscendC::Add(At(0x20000, 4096), At(0, 4096), At(mended ? 0x10100 : 0x10000, 4096), 4096);
    });
  });
}

TEST_F(TimingAdvice, NamesShortCopiesShortRowsAndRowsOffALine) {
  ExpectAdvice(
      "short-bursts",
      [&](bool mended) {
        return Predict(Blocks(1), {}, Stream{x_, y_, mended ? 8192U : 256U});
      },
      0.15);
  const auto load = [&](uint32_t first, uint16_t bytes) {
    return Predict(Unchecked(), {.warm_l2 = true}, [&] {
      for (int i = 0; i < 20; ++i) {
        AscendC::DataCopyPad(At(0, 8192), x_.tensor()[first],
                             AscendC::DataCopyExtParams(32768 / bytes, bytes, 1024 - bytes, 0, 0), {});
      }
    });
  };
  ExpectAdvice("short-bursts", [&](bool mended) { return load(0, mended ? 512 : 64); });
  ExpectAdvice("unaligned-bursts", [&](bool mended) { return load(mended ? 0 : 8, 512); });
}

TEST_F(TimingAdvice, NamesIdleCores) {
  ExpectAdvice(
      "idle-cores",
      [&](bool mended) { return Predict(Blocks(mended ? 48 : 4), {}, Stream{.x = x_, .y = y_, .passes = 40}); }, 0.1);
  ExpectAdvice("idle-cores", [&](bool mended) {
    return Predict(Blocks(24, mended ? KernelType::kMix1To2 : KernelType::kMix1To1), {}, [&] {
      for (int i = 0; i < (mended ? 100 : 200); ++i) AscendC::Duplicate(At(0, 4096), 1.0F, 4096);
    });
  });
}

TEST_F(TimingAdvice, NamesAScalarLoop) {
  ExpectAdvice(
      "scalar-loop",
      [&](bool mended) {
        return Predict(Blocks(1), {}, [&] {
          const AscendC::LocalTensor<float> values = At(0, 1024);
          if (mended) AscendC::Duplicate(values, 1.0F, 1024);
          for (int i = 0; i < 1024 && !mended; ++i) values.SetValue(i, 1);
        });
      },
      0.1);
}

TEST_F(TimingAdvice, NamesBetterUsesOfL2) {
  const TimingOptions small = RoundCosts({{"l2-size", 1.5}, {"hbm-rate", 0.032}, {"write-back", 1}});
  ExpectAdvice("l2-bypass", [&](bool mended) {
    return Predict(Blocks(1), small, Stream{.x = x_, .y = y_, .buffers = 2, .bypasses = mended});
  });
  ExpectAdvice("l2-reuse", [&](bool mended) {
    return Predict(Unchecked(), RoundCosts({{"l2-size", 1}, {"ub-hit", 256}}), [&] {
      for (size_t i = 0; i < 96; ++i)
        AscendC::DataCopy(At(0, 8192), x_.tensor()[8192 * (mended ? i / 2 : i % 48)], 8192);
    });
  });
}

TEST_F(TimingAdvice, NamesAWorkspaceThatNeedsASecondSlot) {
  ExpectAdvice("double-buffer", [&](bool mended) {
    return Predict(Unchecked(Blocks(1, KernelType::kMix1To1)), RoundCosts(), [&] {
      const int slots = mended ? 2 : 1;
      for (int round = 0; round < 20; ++round) {
        const AscendC::GlobalTensor<float> slot = y_.tensor()[size_t{4096} * (round % slots)];
        if (ThisCore().kind == CoreKind::kCube) {
          if (round >= slots) AscendC::CrossCoreWaitFlag(1);
          AscendC::Fixpipe(slot, AscendC::LocalTensor<float>(AscendC::TPosition::CO1, 0, 4096),
                           AscendC::FixpipeParamsV220(64, 64, 64, 64, false));
          AscendC::CrossCoreSetFlag<2, PIPE_FIX>(0);
        } else {
          AscendC::CrossCoreWaitFlag(0);
          AscendC::DataCopy(At(0, 4096), slot, 4096);
          AscendC::CrossCoreSetFlag<2, PIPE_MTE2>(1);
        }
      }
    });
  });
}

}  // namespace
}  // namespace ascsim::test
