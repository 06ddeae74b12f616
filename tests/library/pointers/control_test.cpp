// The intrinsics and the C API: registers, events, the scalar cache, and what is refused.
#include "library/pointers/memory.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(PointerCalls, CountBitsAndSetRegisters) {
  EXPECT_EQ(asc_clz(0xF0), 56);
  EXPECT_EQ(asc_ffs(0xF0), 4);
  EXPECT_EQ(asc_ffz(0x17), 3);
  EXPECT_EQ(asc_popc(0x17), 4);
  EXPECT_EQ(asc_zero_bits_cnt(0x17), 60);
  EXPECT_EQ(asc_sflbits(0x0F00000000000000), 3);
  EXPECT_EQ(asc_set_nthbit(1, 3), 9);
  EXPECT_EQ(asc_clear_nthbit(9, 0), 8);
  OnCore([] {
    half* x = PutAll<half>(256, 300);
    const int64_t start = asc_get_system_cycle();
    asc_set_ctrl(asc_clear_nthbit(asc_get_ctrl(), 48));
    asc_set_mask_count();
    asc_set_vector_mask(0, 130);
    vmul(x, x, x, 1, 1, 1, 1, 8, 8, 8);
    EXPECT_TRUE(Holds(x, 256, [](int i) { return i < 130 ? 65504 : 300; }));
    asc_set_mask_norm();
    vector_dup(x, 1, 1, 1, 1, 8, 0);
    EXPECT_TRUE(Holds(x, 128, [](int i) { return i == 1 || i == 7 ? 1 : 65504; }));
    asc_init();
    vector_dup(x, 2, 1, 1, 1, 8, 0);
    EXPECT_TRUE(Holds(x, 128, [](int) { return 2; }));
    EXPECT_GT(asc_get_system_cycle(), start);
    EXPECT_GT(asc_get_program_counter(), 0);
  });
}

TEST(PointerCalls, NeedTheirOwnSynchronisationEvenUnderAutoSync) {
  const Gm<float> x(Iota<float>(64)), y(64);
  using Wait = std::function<void()>;
  const auto findings = [&](const Wait& loaded, const Wait& between, const Wait& stored) {
    return RunKernel([&] {
             auto* a = reinterpret_cast<float*>(asc_get_phy_buf_addr(0));
             asc_copy_gm2ub(a, x.address(), 256);
             loaded();
             asc_add(a + 64, a, a, 64);
             between();
             asc_add_sync(a, a + 64, a + 64, 64);
             asc_copy_ub2gm(y.address(), a, 256);
             stored();
             asc_duplicate(a, 0, 64);
           })
        .diagnostics;
  };
  const Wait nothing = [] {}, mte2 = [] { asc_sync_mte2(0); }, mte3 = [] { asc_sync_mte3(1); };
  const Wait barrier = [] { asc_sync_pipe(PIPE_V); };
  const Wait event = [] { asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID2), asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID2); };
  EXPECT_THAT(findings(mte2, barrier, mte3), IsEmpty());
  EXPECT_THAT(findings(
                  event, [] { asc_sync_vec(); }, [] { asc_sync(); }),
              IsEmpty());
  EXPECT_THAT(findings(nothing, barrier, mte3), ElementsAre(HasCode(Code::kPipeRace)));
  EXPECT_THAT(findings(mte2, barrier, nothing), ElementsAre(HasCode(Code::kPipeRace)));
  const std::vector<Diagnostic> unordered = findings(mte2, nothing, mte3);
  ASSERT_THAT(unordered, ElementsAre(HasCode(Code::kPipeRace)));
  EXPECT_THAT(unordered[0].help, testing::HasSubstr("for calls that take pointers"));
  EXPECT_THAT(unordered[0].where.file, testing::EndsWith("control_test.cpp"));
}

TEST(PointerCalls, MeetOtherCores) {
  const Gm<int32_t> seen(std::vector<int32_t>(4 * 16), "seen");
  std::atomic<int> arrived = 0;
  LaunchConfig config = Unchecked(Blocks(2, KernelType::kMix1To2));
  config.run.threads = 1;
  const auto kernel = [&] {
    if ASC_IS_AIC {
      asc_sync_block_wait(PIPE_S, 3);
      EXPECT_EQ(arrived, 4);
      return;
    }
    asc_sync_subblock_arrive(PIPE_MTE3, 1);
    asc_sync_subblock_wait(PIPE_S, 1);
    ++arrived;
    asc_sync_inter_arrive(PIPE_MTE3, 2);
    asc_sync_inter_wait(PIPE_S, 2);
    const int64_t core = asc_get_block_idx() * asc_get_sub_block_num() + asc_get_sub_block_id();
    seen.tensor().SetValue(16 * core, 10 * arrived + static_cast<int32_t>(asc_get_block_num()));
    asc_sync_block_arrive(PIPE_MTE3, 3);
  };
  EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
  EXPECT_TRUE(Holds(seen.values().data(), 64, [](int i) { return i % 16 == 0 ? 42 : 0; }));
}

TEST(PointerCalls, FlushTheScalarCache) {
  const auto findings = [](const std::function<void(float*)>& flush) {
    const Gm<float> y(std::vector<float>(16), "y");
    return RunKernel([&] {
             y.tensor().SetValue(0, 1);
             flush(reinterpret_cast<float*>(y.address()));
             asc_sync_data_barrier(mem_dsb_t::DSB_ALL);
             asc_sync();
             asc_copy_gm2ub(reinterpret_cast<float*>(get_imm(0)), y.address(), 32);
           })
        .diagnostics;
  };
  EXPECT_THAT(findings([](float*) {}), ElementsAre(HasCode(Code::kCacheLine)));
  EXPECT_THAT(findings([](float* y) { asc_dcci_single(y); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_all(); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_out(); }), IsEmpty());
  EXPECT_THAT(findings([](float* y) { dcci(y, SINGLE_CACHE_LINE); }), IsEmpty());
  EXPECT_THAT(findings([](float* y) { dcci(y + 16, SINGLE_CACHE_LINE); }), ElementsAre(HasCode(Code::kCacheLine)));
  // These name UB, and leave GM's lines as they are.
  EXPECT_THAT(findings([](float*) { asc_ub_dcci_single(PutAll<float>(8)); }), ElementsAre(HasCode(Code::kCacheLine)));
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_ub(); }), ElementsAre(HasCode(Code::kCacheLine)));
  const auto flush_tensor = [](float*) {
    using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE, DcciDst::CACHELINE_UB>(Ub<float>(8));
  };
  EXPECT_THAT(findings(flush_tensor), ElementsAre(HasCode(Code::kCacheLine)));
  // Which lines count as atomic is not documented, so this is given the benefit of the doubt.
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_atomic(); }), IsEmpty());
}

TEST(PointerCalls, ReadBackWhatTheSameCoreHasSet) {
  const auto kernel = [] {
    asc_store_atomic_config atomic;
    asc_get_store_atomic_config(atomic);
    EXPECT_EQ(atomic.config, 0U);
    asc_set_store_atomic_config_v1(6, 0);
    asc_get_store_atomic_config(atomic);
    EXPECT_EQ(atomic.config, 6U);
    EXPECT_EQ(asc_get_ffts_base_addr(), 0);
    asc_set_ffts_base_addr(0x123400);
    EXPECT_EQ(asc_get_ffts_base_addr(), 0x123400);
    asc_set_l0c2gm_config(0, 3, true);
    EXPECT_THAT((std::array{asc_get_l0c2gm_relu(), asc_get_l0c2gm_prequant(), asc_get_l0c2gm_unitflag()}),
                ElementsAre(0, ASC_IS_AIC ? 3 : 0, ASC_IS_AIC ? 1 : 0));
  };
  EXPECT_THAT(Launch(Blocks(2, KernelType::kMix1To2), kernel).diagnostics, IsEmpty());
}

TEST(PointerCalls, HintsIssueNothing) {
  const Gm<uint64_t> x(Iota<uint64_t>(8));
  const LaunchResult result = RunKernel([&] {
    asc_datacache_preload(x.address(), 0);
    asc_icache_preload(x.address(), 2);
    EXPECT_EQ(asc_get_icache_preload_status(), 0);  // Idle.
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_EQ(result.instructions, 0U);
  EXPECT_EQ(x.values(), Iota<uint64_t>(8));
}

TEST(PointerCalls, ThatAreNotModelledFailByName) {
#define REFUSED(name, ...)           \
  {                                  \
#name, [] { name(__VA_ARGS__); } \
  }
#define REFUSED_TWINS(name, ...)            \
  REFUSED(name, __VA_ARGS__), {             \
#name, [] { name##_sync(__VA_ARGS__); } \
  }
#define PADDED(n) REFUSED(asc_copy_gm2l1_pad##n, {}, {}, 1, 1, 0, 0), REFUSED_TWINS(asc_copy_gm2l1_pad##n, {}, {}, 32)
  static uint32_t version = 0;
  const std::pair<const char*, void (*)()> calls[] = {
      REFUSED(asc_get_core_id),
      REFUSED(asc_get_arch_ver, version),
      REFUSED(asc_get_smmu_tag_version),
      REFUSED(asc_get_phy_stack_base),
      REFUSED(asc_get_sys_virtual_base),
      REFUSED(asc_get_status),
      REFUSED(asc_get_overflow_status),
      REFUSED(get_para_base),
      REFUSED(asc_set_l0c2gm_lrelu_alpha, 0.5F),
      REFUSED(asc_squeeze, {}, {}, {}, 1, 1, 1, 1, 8, 8, 8),
      REFUSED_TWINS(asc_copy_l12l0c, {}, {}, 1, 1, 0, 0),
      REFUSED_TWINS(asc_load_image_to_cbuf, {}, 1, 1, 0, 0, 1, 0, 0, 0, 0),
      PADDED(1),
      PADDED(2),
      PADDED(3),
      PADDED(4),
      PADDED(5),
      PADDED(6),
      PADDED(7),
      PADDED(8)};
  for (const auto& [name, call] : calls) {
    EXPECT_THAT(RunKernel(call).diagnostics, ElementsAre(IsFatal(Code::kUnsupported, name)));
  }
}

TEST(PointerCalls, RefuseWrongTypesAndRegisters) {
  const auto findings = [](const std::function<void()>& kernel) { return RunKernel(kernel).diagnostics; };
  EXPECT_THAT(findings([] { asc_add(PutAll<half>(8), PutAll<float>(8), PutAll<float>(8), 8); }),
              ElementsAre(IsFatal(Code::kBadArgument, "one element type")));
  EXPECT_THAT(findings([] { asc_abs(PutAll<int8_t>(8), PutAll<int8_t>(8), 8); }),
              ElementsAre(IsFatal(Code::kBadArgument, "Abs of int8_t")));
  EXPECT_THAT(findings([] { asc_transto5hd_b16(VA1, VA2, 1, 0, 0); }),
              ElementsAre(IsFatal(Code::kBadArgument, "starts at VA0")));
}

}  // namespace
}  // namespace ascsim::test
