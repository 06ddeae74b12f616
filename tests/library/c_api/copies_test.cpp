// The C API's copies between GM and UB on the Ascend950, against loops over bytes.
#include "library/c_api/testing.h"

namespace ascsim::test {
namespace {

using Shorts = std::vector<int16_t>;
using CopyCall = std::function<void(int16_t* ub, int16_t* gm)>;

constexpr size_t kCopied = 256;
constexpr auto kLoadHint = asc_load_l2_cache_mode::NOTALLOC_KEEP;

// GM counts from 1000 and UB from 0. The call's destination is returned.
Shorts AfterCopy(Space to, const CopyCall& call) {
  const Gm<int16_t> in_ub(Iota<int16_t>(kCopied));
  const Gm<int16_t> in_gm(Iota<int16_t>(kCopied, 1000));
  const LaunchResult result = Launch(On950(), [&] {
    const auto local = Load(in_ub);
    call(reinterpret_cast<int16_t*>(local.GetPhyAddr()), reinterpret_cast<int16_t*>(in_gm.address()));
    Store(in_ub, local);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  return (to == Space::kUb ? in_ub : in_gm).values();
}

// Elements from `first` on become `value`, and go on by `step`.
struct Stretch {
  size_t first;
  size_t count;
  int value;
  int step = 1;
};

Shorts With(Space memory, std::initializer_list<Stretch> stretches) {
  Shorts values = Iota<int16_t>(kCopied, memory == Space::kGm ? 1000 : 0);
  for (const auto& [first, count, value, step] : stretches) {
    for (size_t i = 0; i < count; ++i) values.at(first + i) = static_cast<int16_t>(value + step * static_cast<int>(i));
  }
  return values;
}

#define EXPECT_COPY(to, call, ...)                                                         \
  EXPECT_EQ(AfterCopy(Space::to, [](int16_t* ub, [[maybe_unused]] int16_t* gm) { call; }), \
            With(Space::to, {__VA_ARGS__}))

TEST(CApiCopies, ASizeCountsBytes) {
  EXPECT_COPY(kUb, asc_copy_gm2ub(ub, gm + 1, 64), {0, 32, 1001});
  EXPECT_COPY(kUb, asc_copy_gm2ub_sync(ub, gm + 1, 64), {0, 32, 1001});
  EXPECT_COPY(kUb, asc_copy_gm2ub_align(ub, gm + 1, 40), {0, 20, 1001}, {20, 12, 1001, 0});
  EXPECT_COPY(kUb, asc_copy_gm2ub_align_sync(ub, gm + 1, 64), {0, 32, 1001});
  EXPECT_COPY(kGm, asc_copy_ub2gm(gm + 1, ub, 64), {1, 32, 0});
  EXPECT_COPY(kGm, asc_copy_ub2gm_sync(gm + 1, ub, 64), {1, 32, 0});
  EXPECT_COPY(kGm, asc_copy_ub2gm_align(gm + 1, ub, 40), {1, 20, 0});
  EXPECT_COPY(kGm, asc_copy_ub2gm_align_sync(gm + 1, ub, 64), {1, 32, 0});
  EXPECT_COPY(kUb, asc_copy_ub2ub(ub, ub + 64, 64), {0, 32, 64});
}

TEST(CApiCopies, AStrideGoesFromStartToStart) {
  EXPECT_COPY(kUb, asc_copy_gm2ub(ub, gm, 2, 32, 10, 96), {0, 16, 1000}, {48, 16, 1005});
  EXPECT_COPY(kGm, asc_copy_ub2gm(gm, ub, 2, 6, 10, 96), {0, 3, 0}, {5, 3, 48});
  EXPECT_COPY(kGm, asc_copy_ub2gm_align(gm, ub, 2, 6, asc_store_l2_cache_mode::NOTALLOC_CLEAN, 10, 0), {0, 3, 0},
              {5, 3, 0});
  // Bursts without gaps.
  EXPECT_COPY(kGm, asc_copy_ub2gm_align(gm, ub, 2, 6, 0, 10, 6), {0, 3, 0}, {5, 3, 3});
  EXPECT_COPY(kUb, asc_copy_gm2ub_align(ub, gm, 2, 16, 0, 0, false, 0, 40, 16), {0, 8, 1000}, {8, 8, 1020});
  EXPECT_COPY(kUb, copy_gm_to_ubuf_align_v2(ub, gm, 0, 2, 32, 0, 0, false, 0, 10, 96), {0, 16, 1000}, {48, 16, 1005});
  EXPECT_COPY(kGm, copy_ubuf_to_gm_align_v2(gm, ub, 0, 2, 6, 0, 10, 96), {0, 3, 0}, {5, 3, 48});
}

TEST(CApiCopies, PadWithTheRegistersConstant) {
  EXPECT_COPY(kUb,
              (asc_set_copy_pad_val(int16_t{-7}), asc_copy_gm2ub_align(ub, gm, 2, 6, 2, 1, true, kLoadHint, 20, 64)),
              {0, 16, -7, 0}, {2, 3, 1000}, {32, 16, -7, 0}, {34, 3, 1010});
  EXPECT_COPY(kUb, (asc_set_gm2ub_pad(9), asc_copy_gm2ub_align(ub, gm, 2, 6, 0, 0, true, kLoadHint, 20, 32)),
              {0, 32, 9, 0}, {0, 3, 1000}, {16, 3, 1010});
}

TEST(CApiCopies, RepeatInTheLoopsOfTheirDirection) {
  EXPECT_COPY(kUb, asc_set_gm2ub_loop_size(2, 2); asc_set_gm2ub_loop1_stride(2, 32);
              asc_set_gm2ub_loop2_stride(20, 128); asc_copy_gm2ub_align(ub, gm, 32);
              asc_set_gm2ub_loop_size(1, 1), {0, 16, 1000}, {16, 16, 1001}, {64, 16, 1010}, {80, 16, 1011});
  EXPECT_COPY(kGm, asc_set_ub2gm_loop1_stride(32, 4); asc_set_ub2gm_loop2_stride(128, 20);
              asc_set_ub2gm_loop_size(2, 3); asc_copy_ub2gm_align(gm, ub, 2);
              asc_set_ub2gm_loop_size(1, 1), {0, 1, 0}, {2, 1, 16}, {10, 1, 64}, {12, 1, 80}, {20, 1, 128},
              {22, 1, 144});
}

TEST(CApiCopies, AlongFiveAxes) {
  Shorts reversed = Iota<int16_t>(kCopied);
  for (int i = 0; i < 32; ++i)
    reversed[i] = static_cast<int16_t>(1000 + (i & 1) * 16 + (i & 2) * 4 + (i & 4) + (i & 8) / 4 + i / 16);
  EXPECT_EQ(AfterCopy(Space::kUb,
                      [](int16_t* ub, int16_t* gm) {
                        asc_set_ndim_loop0_stride(1, 16);
                        asc_set_ndim_loop1_stride(2, 8);
                        asc_set_ndim_loop2_stride(4, 4);
                        asc_set_ndim_loop3_stride(8, 2);
                        asc_set_ndim_loop4_stride(16, 1);
                        asc_ndim_copy_dci();
                        asc_ndim_copy_gm2ub(ub, gm, 2, 2, 2, 2, 2, 0, 0, true, kLoadHint);
                      }),
            reversed);
  // One row of three, with one element on its left, two on its right, and a row above.
  static constexpr auto kPadded = [](int16_t* ub, int16_t* gm, bool with_constant) {
    asc_ndim_pad_count_config counts;
    counts.loop1_lp_count = 1;
    asc_set_ndim_pad_count(counts);
    asc_set_ndim_pad_value(int16_t{-7});
    asc_set_ndim_loop0_stride(1, 1);
    asc_set_ndim_loop1_stride(6, 3);
    asc_ndim_copy_gm2ub(ub, gm, 3, 1, 1, 1, 1, 1, 2, with_constant, 0);
  };
  EXPECT_COPY(kUb, kPadded(ub, gm, true), {0, 12, -7, 0}, {7, 3, 1000});
  EXPECT_COPY(kUb, kPadded(ub, gm, false), {0, 12, 1002, 0}, {0, 1, 1000}, {1, 2, 1000}, {6, 1, 1000}, {7, 2, 1000});
}

TEST(CApiCopies, AddToGmUntilTheyAreToldNotTo) {
  EXPECT_COPY(kGm, asc_set_atomic_add_int16(); asc_copy_ub2gm(gm, ub, 32); asc_set_atomic_none();
              asc_copy_ub2gm(gm + 16, ub, 32), {0, 16, 1000, 2}, {16, 16, 0});
}

#undef EXPECT_COPY

TEST(CApiCopies, TransposeAndSortAsOnA2) {
  const Shorts transposed = AfterCopy(Space::kUb, [](int16_t* ub, int16_t*) { asc_transpose_sync(ub, ub); });
  for (size_t i = 0; i < kCopied; ++i) ASSERT_EQ(transposed[i], i % 16 * 16 + i / 16);

  // Scores 0 to 63, whose bits also serve as their indices, become two sorted lists and then one.
  const Gm<float> x(Iota<float>(64));
  const Gm<float> y(128);
  const LaunchResult result = Launch(On950(), [&] {
    auto* const scores = reinterpret_cast<float*>(Load(x).GetPhyAddr());
    auto* const sorted = reinterpret_cast<float*>(Ub<float>(128).GetPhyAddr());
    const auto merged = Ub<float>(128);
    float* lists[] = {sorted, sorted + 64, sorted, sorted};
    asc_bitsort_sync(sorted, scores, reinterpret_cast<uint32_t*>(scores), 2);
    asc_mrgsort4(reinterpret_cast<float*>(merged.GetPhyAddr()), lists, 1, 32, 32, 0, 0, false, 3);
    Store(y, merged);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  for (size_t i = 0; i < 128; ++i) ASSERT_EQ(y.values()[i], 63 - i / 2);
}

TEST(CApiCopies, RefuseWhatIsIllegalOrNotModelled) {
  const Gm<uint8_t> x(std::vector<uint8_t>(256));
  uint8_t* const gm = x.address();
  ExpectFatal(Code::kBadArgument, "low 16 bits", [&](uint8_t* ub) { asc_copy_gm2ub(ub, gm, 65536); });
  ExpectFatal(Code::kBadArgument, "multiple of 32", [&](uint8_t* ub) { asc_copy_ub2gm(gm, ub, 2, 6, 6, 8); });
  ExpectFatal(Code::kUnsupported, "without enable_constant_pad",
              [&](uint8_t* ub) { asc_copy_gm2ub_align(ub, gm, 1, 6, 1, 0, false, 0, 0, 0); });
  ExpectFatal(Code::kUnsupported, "no gaps",
              [&](uint8_t* ub) { asc_copy_gm2ub_align(ub, gm, 2, 6, 1, 0, true, 0, 6, 6); });
}

}  // namespace
}  // namespace ascsim::test
