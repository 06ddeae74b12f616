// The calls of the C API that every chip has, on the Ascend950.
#include "library/c_api/testing.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

template <typename T>
T* InUb(uint64_t offset) {
  return reinterpret_cast<T*>(asc_get_phy_buf_addr(offset));
}

TEST(CApiShared, CountsBitsAndReadsItsRegisters) {
  EXPECT_THAT((std::array{asc_clz(0xF0), asc_ffs(0xF0), asc_ffz(0x17), asc_popc(0x17), asc_zero_bits_cnt(0x17),
                          asc_sflbits(0x0F00000000000000)}),
              ElementsAre(56, 4, 3, 4, 60, 3));
  LaunchConfig config = On950();
  config.kernel_type = KernelType::kMix1To2;
  const LaunchResult result = Launch(config, [] {
    EXPECT_EQ(asc_get_block_num(), 1);
    EXPECT_EQ(asc_get_sub_block_num(), ThisCore().kind == CoreKind::kCube ? 1 : 2);
    const int64_t start = asc_get_system_cycle();
    asc_datacache_preload(&start, 0);
    asc_icache_preload(&start, 2);
    EXPECT_EQ(asc_get_icache_preload_status(), 0);
    asc_sync();
    EXPECT_GT(asc_get_system_cycle(), start);
    EXPECT_GT(asc_get_program_counter(), 0);
    asc_set_ffts_base_addr(0x123400);
    EXPECT_EQ(asc_get_ffts_base_addr(), 0x123400);
    asc_store_atomic_config atomic;
    asc_set_store_atomic_config_v1(6, 1);
    asc_get_store_atomic_config(atomic);
    EXPECT_EQ(atomic.config, 6U + 8);
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
}

TEST(CApiShared, EachWaitOrdersItsPipes) {
  using Wait = void (*)();
  const auto findings = [](Wait loaded, Wait stored) {
    const Gm<float> x(Iota<float>(64)), y(64);
    return Launch(On950(),
                  [&] {
                    asc_copy_gm2ub(InUb<float>(0), x.address(), 256);
                    loaded();
                    asc_copy_ub2gm(y.address(), InUb<float>(0), 256);
                    stored();
                    asc_copy_gm2ub(InUb<float>(0), x.address(), 128);
                  })
        .diagnostics;
  };
  const Wait nothing = [] {}, mte2 = [] { asc_sync_mte2(0); }, mte3 = [] { asc_sync_mte3(1); };
  const Wait event = [] {
    asc_sync_notify(PIPE_MTE2, PIPE_MTE3, EVENT_ID2), asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID2);
  };
  EXPECT_THAT(findings(mte2, mte3), IsEmpty());
  EXPECT_THAT(findings(event, [] { asc_sync_vec(); }), IsEmpty());
  EXPECT_THAT(findings([] { asc_sync_pipe(PIPE_ALL); }, [] { asc_sync(); }), IsEmpty());
  EXPECT_THAT(findings(nothing, mte3), testing::Contains(HasCode(Code::kPipeRace)));
  EXPECT_THAT(findings(mte2, nothing), testing::Contains(HasCode(Code::kPipeRace)));
}

template <typename T>
void ExpectAtomicCopies(void (*add)(Site), void (*max)(Site), void (*min)(Site)) {
  for (const auto& [choose, expected] : {std::pair(add, std::pair(5, 12)), {max, {3, 7}}, {min, {2, 5}}}) {
    const auto led_by = [](float first, float others) {
      std::vector<T> values(32, static_cast<T>(others));
      values[0] = static_cast<T>(first);
      return values;
    };
    const Gm<T> x(led_by(3, 5)), y(led_by(2, 7));
    const LaunchResult result = Launch(On950(), [&, choose = choose] {
      asc_copy_gm2ub(InUb<T>(0), x.address(), 32 * sizeof(T));
      asc_sync();
      choose(Site::Here());
      asc_copy_ub2gm(y.address(), InUb<T>(0), 32 * sizeof(T));
      asc_set_atomic_none();
    });
    EXPECT_THAT(result.diagnostics, IsEmpty());
    EXPECT_EQ(static_cast<float>(y.values()[0]), expected.first);
    EXPECT_EQ(static_cast<float>(y.values()[31]), expected.second);
  }
}

TEST(CApiShared, CopiesOutAtomicallyInEachType) {
  ExpectAtomicCopies<int8_t>(asc_set_atomic_add_int8, asc_set_atomic_max_int8, asc_set_atomic_min_int8);
  ExpectAtomicCopies<int16_t>(asc_set_atomic_add_int16, asc_set_atomic_max_int16, asc_set_atomic_min_int16);
  ExpectAtomicCopies<int32_t>(asc_set_atomic_add_int, asc_set_atomic_max_int, asc_set_atomic_min_int);
  ExpectAtomicCopies<half>(asc_set_atomic_add_float16, asc_set_atomic_max_float16, asc_set_atomic_min_float16);
  ExpectAtomicCopies<bfloat16_t>(asc_set_atomic_add_bfloat, asc_set_atomic_max_bfloat, asc_set_atomic_min_bfloat);
  ExpectAtomicCopies<float>(asc_set_atomic_add_float, asc_set_atomic_max_float, asc_set_atomic_min_float);
}

TEST(CApiShared, FlushesTheScalarCache) {
  const auto findings = [](void (*flush)(float*)) {
    const Gm<float> y(std::vector<float>(16), "y");
    return Launch(On950(),
                  [&] {
                    y.tensor().SetValue(0, 1);
                    flush(reinterpret_cast<float*>(y.address()));
                    asc_sync_data_barrier(mem_dsb_t::DSB_ALL);
                    asc_sync();
                    asc_copy_gm2ub(InUb<float>(0), y.address(), 32);
                  })
        .diagnostics;
  };
  EXPECT_THAT(findings([](float* y) { asc_dcci_single(y); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_all(); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_out(); }), IsEmpty());
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_atomic(); }), IsEmpty());
  // These name UB, and leave GM's lines as they are.
  EXPECT_THAT(findings([](float*) { asc_ub_dcci_single(InUb<float>(0)); }), ElementsAre(HasCode(Code::kCacheLine)));
  EXPECT_THAT(findings([](float*) { asc_dcci_entire_ub(); }), ElementsAre(HasCode(Code::kCacheLine)));
}

// The call gets `x` at the start of UB, and leaves as many results at 4096.
template <typename T>
std::vector<T> ResultsOf(const std::vector<T>& x, void (*call)(T* dst, T* src)) {
  const Gm<T> input(x), y(x.size());
  const LaunchResult result = Launch(On950(), [&] {
    asc_copy_gm2ub(InUb<T>(0), input.address(), x.size() * sizeof(T));
    asc_sync();
    call(InUb<T>(4096), InUb<T>(0));
    asc_copy_ub2gm(y.address(), InUb<T>(4096), x.size() * sizeof(T));
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  return y.values();
}

TEST(CApiShared, CopiesAndTransposesInUb) {
  const std::vector<uint16_t> x = Iota<uint16_t>(256);
  std::vector<uint16_t> transposed(256);
  for (size_t i = 0; i < 256; ++i) transposed[i] = i % 16 * 16 + i / 16;
  EXPECT_EQ(ResultsOf<uint16_t>(x, [](uint16_t* dst, uint16_t* src) { asc_copy_ub2ub_sync(dst, src, 512); }), x);
  EXPECT_EQ(ResultsOf<uint16_t>(x, [](uint16_t* dst, uint16_t* src) { asc_transpose(dst, src), asc_sync(); }),
            transposed);
  const auto by_blocks = [](uint16_t* dst, uint16_t* src) {
    for (const auto& [list, first] : {std::pair(VA0, dst), {VA1, dst + 128}, {VA2, src}, {VA3, src + 128}}) {
      uint16_t* blocks[8];
      for (size_t i = 0; i < 8; ++i) blocks[i] = first + 16 * i;
      asc_set_va_reg(list, blocks);
    }
    asc_transto5hd_b16(VA0, VA2, 1, 0, 0);
    asc_sync();
  };
  EXPECT_EQ(ResultsOf<uint16_t>(x, by_blocks), transposed);
}

TEST(CApiShared, SortsRunsAndMergesThem) {
  // The scores are even in the first run and odd in the second, and their indices follow them.
  std::vector<uint32_t> x(128), records(128);
  for (uint32_t i = 0; i < 64; ++i) {
    const uint32_t score = i % 32 * 2 + i / 32;
    x[i] = records[2 * (63 - score)] = BitsOf(static_cast<float>(score));
    x[64 + i] = records[2 * (63 - score) + 1] = i;
  }
  const auto sort = [](uint32_t* dst, uint32_t* src) {
    float* const lists[] = {InUb<float>(2048), InUb<float>(2048 + 256), nullptr, nullptr};
    asc_bitsort(lists[0], reinterpret_cast<float*>(src), src + 64, 2);
    asc_sync();
    asc_mrgsort4_sync(reinterpret_cast<float*>(dst), lists, 1, 32, 32, 0, 0, false, 3);
  };
  EXPECT_EQ(ResultsOf<uint32_t>(x, sort), records);
}

TEST(CApiShared, RegistersWithNoPublicValueFailByName) {
  ExpectFatal(Code::kUnsupported, "asc_get_core_id", [](uint8_t*) { asc_get_core_id(); });
  ExpectFatal(Code::kUnsupported, "asc_get_smmu_tag_version", [](uint8_t*) { asc_get_smmu_tag_version(); });
  ExpectFatal(Code::kUnsupported, "asc_get_phy_stack_base", [](uint8_t*) { asc_get_phy_stack_base(); });
  ExpectFatal(Code::kUnsupported, "asc_get_sys_virtual_base", [](uint8_t*) { asc_get_sys_virtual_base(); });
  ExpectFatal(Code::kUnsupported, "asc_get_status", [](uint8_t*) { asc_get_status(); });
  ExpectFatal(Code::kUnsupported, "asc_get_overflow_status", [](uint8_t*) { asc_get_overflow_status(); });
  ExpectFatal(Code::kUnsupported, "asc_get_arch_ver", [](uint8_t*) {
    uint32_t version = 0;
    asc_get_arch_ver(version);
  });
}

}  // namespace
}  // namespace ascsim::test
