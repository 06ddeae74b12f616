// The control registers, the scalar unit and synchronisation. Each faulty kernel has a twin without the fault.
// clang-format off
#include "isa/a950/on_950.h"
// clang-format on

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests are kernels.

TEST(Core950, CtrlStartsWithBits48And60) {
  Words seen;
  const auto kernel = [&] {
    const auto note = [&] { seen.push_back(GetCtrlSpr<48, 60>()); };
    note();
    SetSaturationStrategy<OverrideStrategy::USE_API>();
    SetSaturationFlag<SaturationMode::INT>(true);
    note();
    const TPipe pipe;
    note();
    ResetCtrlSpr<48, 48>();
    note();
    SetScalarCacheMode<CacheRwMode::WRITE, CacheMode::CACHE_MODE_DISABLE>();
    EXPECT_EQ((GetCtrlSpr<16, 23>()), 0x40);
    EXPECT_EQ(GetScalarCacheMode<CacheRwMode::WRITE>(), CacheMode::CACHE_MODE_DISABLE);
  };
  EXPECT_THAT(FindingsOf(kernel), IsEmpty());
  EXPECT_THAT(seen, ElementsAre(0x1001, 0x21, 0x1001, 0x1000));
}

TEST(Core950, ScalarsOfOneTypeRoundToIt) {
  static_assert(std::is_same_v<decltype(half(1) + half(1)), half> && std::is_same_v<decltype(half(1) * 2.0F), float>);
  EXPECT_EQ(BitsOf(half(2048) + half(1) + half(1)), 0x6800);
  EXPECT_EQ(BitsOf(bfloat16_t(1) / bfloat16_t(3)), 0x3EAB);
  for (const uint32_t divisor : {1U, 7U, 64U, 1000003U}) {
    uint32_t magic = 0;
    uint32_t shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    for (const uint64_t x : {0U, 6U, 7U, 123456789U, 0x7FFFFFFFU})
      EXPECT_EQ((x + (x * magic >> 32)) >> shift, x / divisor);
  }
}

TEST(Core950, VectorCallsNeedNoBarrier) {
  const auto kernel = [] {
    const auto x = Ub<float>(64);
    Duplicate(x, 1, 64);
    Add(x, x, x, 64);
  };
  EXPECT_THAT(FindingsOf(kernel, false), IsEmpty());
}

TEST(Core950, AMutexOrdersPipes) {
  const Gm<float> x(Iota<float>(64));
  const auto run = [&](MutexID first, MutexID second) {
    const auto kernel = [&] {
      const auto local = Ub<float>(64);
      for (int round = 0; round < 2; ++round) {
        Mutex::Lock<PIPE_MTE2>(first);
        DataCopy(local, x.tensor(), 64);
        Mutex::Unlock<PIPE_MTE2>(first);
        get_buf(PIPE_V, second, false);
        Abs(local, local, 64);
        rls_buf(PIPE_V, second, false);
      }
    };
    return FindingsOf(kernel, false);
  };
  EXPECT_THAT(run(3, 3), IsEmpty());
  EXPECT_THAT(run(3, 4), testing::Contains(HasCode(Code::kPipeRace)));
}

TEST(Core950, MisusedMutexesAreFindings) {
  // A capital locks, and a small letter unlocks: V on that pipe, and M on PIPE_MTE2.
  const auto run = [](std::string_view steps, MutexID id = 0) {
    return FindingsOf([&] {
      for (const char step : steps) {
        if (step == 'V') Mutex::Lock<PIPE_V>(id);
        if (step == 'v') Mutex::Unlock<PIPE_V>(id);
        if (step == 'M') Mutex::Lock<PIPE_MTE2>(id);
        if (step == 'm') Mutex::Unlock<PIPE_MTE2>(id);
      }
    });
  };
  EXPECT_THAT(run("VvMm", 27), IsEmpty());
  for (const char* steps : {"VMm", "v", "Vm"})
    EXPECT_THAT(run(steps), ElementsAre(HasCode(Code::kEventMisuse))) << steps;
  EXPECT_THAT(run("V"), ElementsAre(HasCode(Code::kLeftoverState)));
  EXPECT_THAT(run("Vv", 28), ElementsAre(HasCode(Code::kEventMisuse)));
  EXPECT_THAT(run("Vv", 32), ElementsAre(IsFatal(Code::kBadArgument, "the id")));

  const auto allocate = [](int ids, int releases) {
    return FindingsOf([&] {
      for (int i = 0; i < ids; ++i) EXPECT_EQ(AllocMutexID(), std::min(i, 27));
      for (int i = 0; i < releases; ++i) ReleaseMutexID(0);
    });
  };
  EXPECT_THAT(allocate(28, 1), IsEmpty());
  EXPECT_THAT(allocate(29, 1), ElementsAre(HasCode(Code::kEventMisuse)));
  EXPECT_THAT(allocate(28, 2), ElementsAre(HasCode(Code::kEventMisuse)));
}

TEST(Core950, AQueueOrdersPipesWithoutEventIds) {
  const Gm<float> x(Iota<float>(64));
  const auto run = [&](bool enqueues) {
    const auto kernel = [&] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 12, 256);
      for (int round = 0; round < 30; ++round) {
        auto local = queue.AllocTensor<float>();
        DataCopy(local, x.tensor(), 64);
        if (enqueues) queue.EnQue(local);
        if (enqueues) local = queue.DeQue<float>();
        Abs(local, local, 64);
        queue.FreeTensor(local);
      }
    };
    return FindingsOf(kernel, false);
  };
  EXPECT_THAT(run(true), IsEmpty());
  EXPECT_THAT(run(false), ElementsAre(HasCode(Code::kPipeRace)));
}

TEST(Core950, DataCopyPadFillsATailWithItsValueThoughItAddsNoPadding) {
  const Gm<int64_t> x(Iota<int64_t>(3, 5));
  const auto loaded = [&](bool has_value) {
    const Gm<int64_t> y(4);
    const auto kernel = [&] {
      const LocalTensor<int64_t> local = Ub<int64_t>(4);
      DataCopyPad(local, x.tensor(), DataCopyExtParams(1, 16, 0, 0, 0),
                  DataCopyPadExtParams<int64_t>(has_value, 0, 0, 0));
      Store(y, local);
    };
    EXPECT_THAT(FindingsOf(kernel), IsEmpty());
    return y.values();
  };
  EXPECT_THAT(loaded(true), ElementsAre(5, 6, 0, 0));
  EXPECT_THAT(loaded(false), ElementsAre(5, 6, 5, 5));
}

template <TPosition kFrom>
void FillAndSend(const Gm<float>& y) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 256);
  auto local = queue.AllocTensor<float>();
  Duplicate(local, 1.0F, 64);
  queue.EnQue<kFrom, TPosition::VECOUT>(local);
  local = queue.DeQue<kFrom, TPosition::VECOUT, float>();
  DataCopy(y.tensor(), local, 64);
  queue.FreeTensor(local);
}

TEST(Core950, ThePositionsOfAnEnQueNameItsPipes) {
  const Gm<float> y(64);
  EXPECT_THAT(FindingsOf([&] { FillAndSend<TPosition::VECCALC>(y); }, false), IsEmpty());
  EXPECT_THAT(FindingsOf([&] { FillAndSend<TPosition::VECIN>(y); }, false), ElementsAre(HasCode(Code::kPipeRace)));
}

TEST(Core950, Mode4JoinsTheCubeAndOneVectorCore) {
  const auto run = [](uint16_t first_id) {
    const Gm<float> passed(64);
    const Gm<float> y(64);
    const auto kernel = [&] {
      if (ThisCore().kind == CoreKind::kCube) {
        CrossCoreWaitFlag<4, PIPE_S>(first_id);
        CrossCoreSetFlag<4, PIPE_S>(21);
      } else if (GetSubBlockIdx() == 0) {
        Store(passed, Holding(Iota<float>(64)));
        CrossCoreSetFlag<4, PIPE_MTE3>(2);
      } else {
        CrossCoreWaitFlag<4, PIPE_MTE2>(5);
        Store(y, Load(passed));
      }
    };
    const LaunchResult result = Launch(On950(1, KernelType::kMix1To2), kernel);
    if (result.completed()) {
      EXPECT_EQ(y.values(), Iota<float>(64));
    }
    return result.diagnostics;
  };
  EXPECT_THAT(run(2), IsEmpty());
  EXPECT_THAT(run(18), testing::Contains(HasCode(Code::kDeadlock)));
}

TEST(Core950, CopiesAddAtomically) {
  const Gm<float> y(Iota<float>(8));
  const auto kernel = [&] {
    SetAtomicAdd<float>();
    Store(y, Holding(Iota<float>(8)));
    SetAtomicNone();
  };
  EXPECT_THAT(Launch(On950(4), kernel).diagnostics, IsEmpty());
  EXPECT_THAT(y.values(), ElementsAre(0, 5, 10, 15, 20, 25, 30, 35));
}

TEST(Core950, ScalarAtomicsGiveTheOldValue) {
  const Gm<int64_t> counts(std::vector<int64_t>{10, 0, 0});
  const Gm<float> sum(std::vector<float>{0.5F});
  std::array<int64_t, 4> tickets{};
  const auto kernel = [&] {
    auto* first = reinterpret_cast<int64_t*>(counts.address());
    tickets.at(GetBlockIdx()) = AtomicAdd(first, int64_t{1} << 40);
    AtomicMax(first + 1, GetBlockIdx());
    AtomicMin(first + 2, -GetBlockIdx());
    AtomicAdd(reinterpret_cast<float*>(sum.address()), 2.0F);
  };
  EXPECT_THAT(Launch(On950(4), kernel).diagnostics, IsEmpty());
  EXPECT_THAT(tickets, ElementsAre(10, 10 + (1L << 40), 10 + (2L << 40), 10 + (3L << 40)));
  EXPECT_THAT(counts.values(), ElementsAre(10 + (4L << 40), 3, -3));
  EXPECT_THAT(sum.values(), ElementsAre(8.5F));
}

TEST(Core950, ACoreThatSpinsOnAnAtomicGivesWay) {
  const Gm<uint32_t> flag(std::vector<uint32_t>{0});
  const auto kernel = [&] {
    auto* address = reinterpret_cast<uint32_t*>(flag.address());
    if (GetBlockIdx() == 1) AtomicExch(address, 1U);
    while (GetBlockIdx() == 0 && AtomicCas(address, 1U, 7U) != 1) continue;
  };
  EXPECT_THAT(Launch(On950(2), kernel).diagnostics, IsEmpty());
  EXPECT_THAT(flag.values(), ElementsAre(7));
}

TEST(Core950, APlainStoreRacesWithAnAtomic) {
  const Gm<uint32_t> y(Iota<uint32_t>(8));
  const auto kernel = [&] {
    if (GetBlockIdx() == 0) return Store(y, Holding(Iota<uint32_t>(8)));
    AtomicAdd(reinterpret_cast<uint32_t*>(y.address()), 1U);
  };
  EXPECT_THAT(Launch(On950(2), kernel).diagnostics, ElementsAre(HasCode(Code::kCoreRace)));
}

}  // namespace
}  // namespace ascsim::test
