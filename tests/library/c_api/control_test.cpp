// The C API's mutexes, flags and atomics on the Ascend950, and its calls that fail by name.
#include "library/c_api/testing.h"

namespace ascsim::test {
namespace {

TEST(CApiControl, AMutexOrdersTwoPipes) {
  const auto run = [](uint8_t second_id) {
    const Gm<float> x(Iota<float>(64));
    const Gm<float> y(64);
    const LaunchResult result = Launch(On950(), [&] {
      auto* const ub = reinterpret_cast<float*>(Ub<float>(64).GetPhyAddr());
      asc_lock(PIPE_MTE2, 3);
      asc_copy_gm2ub(ub, x.address(), 256);
      asc_unlock(PIPE_MTE2, 3);
      asc_lock(PIPE_MTE3, second_id, ASC_LOCK_BLOCK);
      asc_copy_ub2gm(y.address(), ub, 256);
      asc_unlock(PIPE_MTE3, second_id, ASC_LOCK_BLOCK);
    });
    EXPECT_EQ(y.values(), x.values());
    return result.diagnostics;
  };
  EXPECT_THAT(run(3), testing::IsEmpty());
  EXPECT_THAT(run(4), testing::ElementsAre(HasCode(Code::kPipeRace)));
}

TEST(CApiControl, FlagsOrderTheCoresOfABlock) {
  const auto run = [](const std::function<void()>& relay, const std::function<void()>& arrive,
                      const std::function<void()>& wait) {
    const Gm<float> x(Iota<float>(64));
    const Gm<float> passed(64);
    const Gm<float> y(64);
    LaunchConfig config = On950();
    config.kernel_type = KernelType::kMix1To2;
    const LaunchResult result = Launch(config, [&] {
      if (ThisCore().kind == CoreKind::kCube) return relay();
      if (asc_get_sub_block_id() == 1) Store(passed, Load(x));
      arrive();
      wait();
      if (asc_get_sub_block_id() == 0) Store(y, Load(passed));
    });
    EXPECT_THAT(result.diagnostics, testing::IsEmpty());
    EXPECT_EQ(y.values(), x.values());
  };
  // The cube core adds 16 to name the second vector core.
  run([] { asc_sync_intra_wait(PIPE_S, 18), asc_sync_intra_arrive(PIPE_FIX, 5); },
      [] {
        if (asc_get_sub_block_id() == 1) asc_sync_intra_arrive(PIPE_MTE3, 2);
      },
      [] {
        if (asc_get_sub_block_id() == 0) asc_sync_intra_wait(PIPE_MTE2, 5);
      });
  run([] { asc_sync_block_wait(PIPE_S, 2), asc_sync_block_arrive(PIPE_FIX, 5); },
      [] { asc_sync_block_arrive(PIPE_MTE3, 2); }, [] { asc_sync_block_wait(PIPE_MTE2, 5); });
  run([] {}, [] { asc_sync_subblock_arrive(PIPE_MTE3, 2); }, [] { asc_sync_subblock_wait(PIPE_MTE2, 2); });
  run([] {}, [] { asc_sync_inter_arrive(PIPE_MTE3, 2); }, [] { asc_sync_inter_wait(PIPE_MTE2, 2); });
}

template <typename T>
void ExpectUpdate(const char* name, T old, T updated, T (*call)(T*)) {
  SCOPED_TRACE(name);
  const Gm<T> x(std::vector<T>{old});
  const LaunchResult result = Launch(On950(), [&] { EXPECT_EQ(call(reinterpret_cast<T*>(x.address())), old); });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_THAT(x.values(), testing::ElementsAre(updated));
}

#define EXPECT_UPDATE(T, old, updated, name, ...) \
  ExpectUpdate<T>(#name " " #T, old, updated, [](T* x) { return name(x, __VA_ARGS__); })

TEST(CApiControl, AnAtomicReturnsTheOldValue) {
  EXPECT_UPDATE(int32_t, 12, 2, asc_atomic_add, -10);
  EXPECT_UPDATE(uint32_t, 12, 2, asc_atomic_sub, 10);
  EXPECT_UPDATE(int64_t, 12, 22, asc_atomic_sub, -10);
  EXPECT_UPDATE(float, 12, 11.5, asc_atomic_sub, 0.5);
  EXPECT_UPDATE(int32_t, -12, 10, asc_atomic_max, 10);
  EXPECT_UPDATE(float, 12, -10, asc_atomic_min, -10);
  EXPECT_UPDATE(float, 12, -10, asc_atomic_exch, -10);
  EXPECT_UPDATE(int32_t, -12, 10, asc_atomic_cas, -12, 10);
  EXPECT_UPDATE(int32_t, 12, 12, asc_atomic_cas, 11, 10);
  EXPECT_UPDATE(int32_t, -4, 8, asc_atomic_and, 10);
  EXPECT_UPDATE(uint64_t, 12, 14, asc_atomic_or, 10);
  EXPECT_UPDATE(int64_t, 12, 6, asc_atomic_xor, 10);
  EXPECT_UPDATE(uint32_t, 9, 10, asc_atomic_inc, 10);
  EXPECT_UPDATE(uint32_t, 10, 0, asc_atomic_inc, 10);
  EXPECT_UPDATE(uint32_t, 10, 9, asc_atomic_dec, 10);
  EXPECT_UPDATE(uint32_t, 11, 10, asc_atomic_dec, 10);
  EXPECT_UPDATE(uint64_t, 0, 10, asc_atomic_dec, 10);
}

TEST(CApiControl, NoCoreLosesAnIncrement) {
  const Gm<uint32_t> counter(std::vector<uint32_t>{0});
  const Gm<int16_t> stored(1);
  LaunchConfig config = On950();
  config.blocks = 8;
  const LaunchResult result = Launch(config, [&] {
    for (int i = 0; i < 5; ++i) asc_atomic_inc(reinterpret_cast<uint32_t*>(counter.address()), 100);
    if (asc_get_block_idx() == 3) asc_store_dev(reinterpret_cast<int16_t*>(stored.address()), -5);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_THAT(counter.values(), testing::ElementsAre(40));
  EXPECT_THAT(stored.values(), testing::ElementsAre(-5));
}

TEST(CApiControl, WhatIsNotModelledFailsByName) {
  ExpectFatal(Code::kUnsupported, "asc_dci", [](uint8_t*) { asc_dci(); });
  ExpectFatal(Code::kUnsupported, "config_v2", [](uint8_t*) { asc_set_store_atomic_config_v2(1, 2); });
  ExpectFatal(Code::kUnsupported, "asc_lock with", [](uint8_t*) { asc_lock(PIPE_V, 0, ASC_LOCK_NON_BLOCK); });
}

}  // namespace
}  // namespace ascsim::test
