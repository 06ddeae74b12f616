// The intrinsics and the C API: comparing, reducing, moving and sorting lanes.
#include <cmath>

#include "library/pointers/forms.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;

TEST(PointerCalls, Compare) {
  struct Row {
    std::array<SteppedBinary, 3> into_memory;
    std::array<IntoRegister, 3> into_register;
    std::array<SteppedScalar, 3> with_scalar;
    uint8_t byte;  // Of 0 to 7 against 2.
  };
#define COMPARISON(x, byte)                                                    \
  Row {                                                                        \
    {vcmpv_##x, asc_##x, asc_##x##_sync}, {vcmp_##x, asc_##x, asc_##x##_sync}, \
        {vcmpvs_##x, asc_##x##_scalar, asc_##x##_scalar_sync}, byte            \
  }
  for (const Row& row : {COMPARISON(lt, 0x03), COMPARISON(le, 0x07), COMPARISON(eq, 0x04), COMPARISON(ne, 0xFB),
                         COMPARISON(ge, 0xFC), COMPARISON(gt, 0xF8)}) {
    for (int form = 0; form < 3; ++form) {
      OnCore([&] {
        half* x = PutTable<half>(128, [](int i) { return i % 8; });
        half* two = PutAll<half>(128, 2);
        auto* bits = PutAll<uint8_t>(96);
        row.into_memory[form](bits, x, two, 2, 1, 1, 1, 8, 0, 0, Site());
        row.with_scalar[form](bits + 32, x, 2, 2, 1, 1, 8, 0, Site());
        row.into_register[form](x, two, 1, 1, 1, 1, 8, 8, 8, Site());
        asc_get_cmp_mask(bits + 64);
        EXPECT_TRUE(Holds(bits, 80, [&](int) { return row.byte; }));
      });
    }
  }
}

TEST(PointerCalls, Select) {
  OnCore([] {
    float* x = PutTable<float>(128, Index);
    float* y = PutAll<float>(128, -1);
    float* dst = PutAll<float>(128);
    auto* bits = PutTable<uint8_t>(32, [](int i) { return i < 8 ? 0x55 : 0xFF; });
    asc_set_cmp_mask(bits);
    auto* saved = PutAll<uint8_t>(32);
    get_cmpmask(saved);
    EXPECT_TRUE(Holds(saved, 32, [](int i) { return i < 8 ? 0x55 : i < 16 ? 0xFF : 0; }));
    vsel(dst, x, y, 2, 1, 1, 1, 8, 8, 8);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i % 2 == 0 ? i : -1; }));
    asc_select(dst, y, x, 64);
    EXPECT_TRUE(Holds(dst, 64, [](int i) { return i % 2 == 0 ? -1 : i; }));
    AllLanes();
    set_cmpmask(PutAll<float>(8, 9));
    vsel(dst, x, bits, 2, 1, 1, 1, 8, 8, 8, 1);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i % 2 == 0 || i >= 64 ? i : 9; }));
    set_cmpmask(Put<uint64_t>({reinterpret_cast<uintptr_t>(bits), 0}));
    vsel(dst, x, y, 2, 1, 1, 1, 8, 8, 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i % 2 == 0 || i >= 64 ? i : -1; }));
  });
}

TEST(PointerCalls, Reduce) {
  using Reduction = Forms<SteppedReduction, CountedUnary>;
  // The source counts up from 0. An index comes as the bits of a float.
  const auto check = [](const Reduction& forms, int results, const std::function<double(int)>& expected) {
    for (int form = 0; form < 4; ++form) {
      OnCore([&] {
        float* src = PutTable<float>(128, Index);
        float* dst = PutAll<float>(128, -1);
        if (form < 2) (form == 0 ? forms.intrinsic : forms.stepped)(dst, src, 2, 1, 1, 8, Site());
        if (form >= 2) (form == 2 ? forms.counted : forms.synchronous)(dst, src, 128, Site());
        EXPECT_TRUE(Holds(dst, results + 1, [&](int i) { return i < results ? expected(i) : -1; }))
            << forms.name << form;
      });
    }
  };
  check(FORMS(vcpadd, asc_pair_reduce_sum), 64, [](int i) { return 4 * i + 1; });
  check(FORMS(vcgadd, asc_datablock_reduce_sum), 16, [](int i) { return 64 * i + 28; });
  check(FORMS(vcgmax, asc_datablock_reduce_max), 16, [](int i) { return 8 * i + 7; });
  check(FORMS(vcgmin, asc_datablock_reduce_min), 16, [](int i) { return 8 * i; });
  check(FORMS(vcadd, asc_repeat_reduce_sum), 2, [](int i) { return 4096 * i + 2016; });
  const double last = FromBits<float>(63);
#define EXTREME(intrinsic, order, name)                                                  \
  FORMS(([](Pointer d, Pointer x, uint8_t n, uint16_t a, uint16_t b, uint16_t c, Site) { \
          intrinsic(d, x, n, a, b, c, order);                                            \
        }),                                                                              \
        name)
  check(EXTREME(vcmax, VALUE_INDEX, asc_repeat_reduce_max_value_index), 4,
        [&](int i) { return i % 2 == 0 ? 32 * i + 63 : last; });
  check(EXTREME(vcmax, INDEX_VALUE, asc_repeat_reduce_max_index_value), 4,
        [&](int i) { return i % 2 == 1 ? 32 * i + 31 : last; });
  check(EXTREME(vcmax, Order_t::ONLY_VALUE, asc_repeat_reduce_max_only_value), 2, [](int i) { return 64 * i + 63; });
  check(EXTREME(vcmax, ONLY_INDEX, asc_repeat_reduce_max_only_index), 2, [&](int) { return last; });
  check(EXTREME(vcmin, VALUE_INDEX, asc_repeat_reduce_min_value_index), 4, [](int i) { return i == 2 ? 64 : 0; });
  check(EXTREME(vcmin, INDEX_VALUE, asc_repeat_reduce_min_index_value), 4, [](int i) { return i == 3 ? 64 : 0; });
  check(EXTREME(vcmin, ONLY_VALUE, asc_repeat_reduce_min_only_value), 2, [](int i) { return 64 * i; });
  check(EXTREME(vcmin, ONLY_INDEX, asc_repeat_reduce_min_only_index), 2, [](int) { return 0; });
  OnCore([] {
    float* src = PutTable<float>(128, [](int i) { return std::abs(i - 20); });
    float value = 0;
    uint32_t index = 0;
    vcadd(src, src, 2, 1, 1, 8, true);
    EXPECT_EQ(asc_get_acc_val(), BitsOf(210.0F + 5778));
    vcmax(PutAll<float>(8), src, 1, 1, 1, 8, VALUE_INDEX);
    asc_get_reduce_max_cnt(value, index);
    EXPECT_EQ(std::pair(value, index), std::pair(43.0F, 63U));
    vcmin(PutAll<float>(8), src, 1, 1, 1, 8, VALUE_INDEX);
    asc_get_reduce_min_cnt(value, index);
    EXPECT_EQ(std::pair(value, index), std::pair(0.0F, 20U));
  });
}

TEST(PointerCalls, MoveLanes) {
  OnCore([] {
    uint32_t* x = PutTable<uint32_t>(256, Index);
    uint32_t* dst = PutAll<uint32_t>(256);
    asc_duplicate(dst, 5, 2, 1, 16);
    EXPECT_TRUE(Holds(dst, 256, [](int i) { return i / 64 % 2 == 0 ? 5 : 0; }));
    asc_brcb(dst, x, 1, 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return i / 8; }));
    uint32_t* offsets = PutTable<uint32_t>(128, [](int i) { return 32 * (15 - i % 16); });
    asc_gather(dst, x + 8, offsets, 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return 8 + 8 * (15 - i % 16); }));
    vgather(dst, offsets, reinterpret_cast<uintptr_t>(x + 3), 8, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return 3 + 8 * (15 - i % 16); }));
    set_vector_mask(0, 3);
    asc_gather_datablock(dst, x, offsets, 8, 1, 2);
    EXPECT_TRUE(Holds(dst, 128, [](int i) { return 8 * (15 - i / 8) + i % 8; }));
    asc_reduce(dst, x, {}, 2, 1, 2, 8, 0);
    EXPECT_TRUE(Holds(dst, 64, [](int i) { return 2 * i + 1; }));
    EXPECT_EQ(asc_get_rsvd_count(), 64);
    vector_dup(dst, 0, 1, 1, 1, 8, 0);  // The mask has outlasted both.
    EXPECT_TRUE(Holds(dst, 4, [](int i) { return i < 2 ? 0 : 2 * i + 1; }));
    asc_reduce_sync(dst, x, PutAll<uint32_t>(8, 0x11111111), 70);
    EXPECT_TRUE(Holds(dst, 18, [](int i) { return 4 * i; }));
    EXPECT_EQ(get_rsvd_cnt(), 18);
    asc_gather_sync(dst, x, offsets, 70);
    asc_duplicate_sync(dst, 1, 3);
    EXPECT_TRUE(Holds(dst, 70, [](int i) { return i < 3 ? 1 : 8 * (15 - i % 16); }));
  });
}

template <typename T>
T* ListBlocks(ub_addr8_t first, T* memory) {
  T* blocks[16];
  for (size_t i = 0; i < 16; ++i) blocks[i] = memory + i * 32 / sizeof(T);
  asc_set_va_reg(first, blocks);
  asc_set_va_reg(static_cast<ub_addr8_t>(first + 1), blocks + 8);
  return memory;
}

TEST(PointerCalls, Transpose) {
  OnCore([] {
    const auto transposed = [](int i) { return i % 16 * 16 + i / 16; };
    uint16_t* x = ListBlocks(VA2, PutTable<uint16_t>(256, Index));
    auto* square = PutAll<uint16_t>(256);
    asc_transpose(square, x);
    EXPECT_TRUE(Holds(square, 256, transposed));
    square = ListBlocks(VA0, PutAll<uint16_t>(256));
    asc_transto5hd_b16(VA0, VA2, 1, 0, 0);
    EXPECT_TRUE(Holds(square, 256, transposed));
    ListBlocks(VA6, PutTable<uint32_t>(128, Index));
    uint32_t* words = ListBlocks(VA4, PutAll<uint32_t>(128));
    asc_transto5hd_b32_sync(VA4, VA6, 1, 0, 0);
    EXPECT_TRUE(Holds(words, 128, [](int i) { return i % 16 * 8 + i / 16; }));
    ListBlocks(VA6, PutTable<uint8_t>(512, [](int i) { return i % 251; }));
    uint8_t* bytes = ListBlocks(VA4, PutAll<uint8_t>(512));
    asc_transto5hd_b8(VA4, VA6, 1, 0, 0, false, true);
    EXPECT_TRUE(Holds(bytes, 512, [](int i) { return i % 32 >= 16 ? 0 : (i % 32 * 32 + 16 + i / 32) % 251; }));
  });
}

TEST(PointerCalls, Sort) {
  OnCore([] {
    float* records = PutAll<float>(128);
    float* merged = PutAll<float>(128);
    const auto score = [](int i) { return i % 32 * 2 + i / 32; };
    asc_bitsort(records, PutTable<float>(64, score), PutTable<uint32_t>(64, Index), 2);
    float* lists[] = {records, records + 64, nullptr, nullptr};
    asc_mrgsort4(merged, lists, 1, 32, 32, 0, 0, false, 3);
    for (int i = 0; i < 64; ++i) {
      EXPECT_EQ(merged[2 * i], 63 - i);
      EXPECT_EQ(score(static_cast<int>(BitsOf(merged[2 * i + 1]))), 63 - i);
    }
    asc_mrgsort4_sync(merged, lists, 1, 32, 3, 0, 0, true, 3);
    uint16_t taken[4];
    asc_get_vms4_sr(taken);
    EXPECT_THAT(taken, ElementsAre(2, 3, 0, 0));
  });
}

TEST(ResultRegisters, AReadThroughAnIntrinsicNeedsAnEvent) {
  const auto findings = [](bool waits) {
    const auto kernel = [=] {
      float* values = PutAll<float>(64, 1);
      vcadd(values, values, 1, 1, 1, 8, true);
      if (waits) {
        set_flag(PIPE_V, PIPE_S, EVENT_ID0);
        wait_flag(PIPE_V, PIPE_S, EVENT_ID0);
      }
      EXPECT_EQ(get_acc_val(), BitsOf(64.0F));
    };
    return Launch(Blocks(1), kernel).diagnostics;
  };
  EXPECT_THAT(findings(true), testing::IsEmpty());
  EXPECT_THAT(findings(false), testing::ElementsAre(testing::Field(&Diagnostic::code, Code::kPipeRace)));
}

}  // namespace
}  // namespace ascsim::test
