// Gathers, transposes and sorts, against the manual's descriptions written out.
#include <algorithm>
#include <numeric>

#include "support/both_paths.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using UbBytes = LocalTensor<uint8_t>;

template <typename T>
void CheckCopyAndBrcb() {
  constexpr uint32_t kWidth = kRepeatBytes / sizeof(T);
  constexpr uint32_t kBlock = kWidth / 8;
  Dice dice(1);
  const Memory start = dice.Bytes(4096 * sizeof(T));
  const std::array<uint64_t, 2> mask = {0xF0F00FF1, sizeof(T) == 2 ? 0x81ULL : 0};
  Memory expected = start;
  for (uint32_t repeat = 0; repeat < 3; ++repeat) {
    for (uint32_t lane = 0; lane < kWidth; ++lane) {
      if (Active(mask, lane))
        expected.Set(1024 + LaneAt<T>(repeat, lane, 2, 16), start.Get<T>(LaneAt<T>(repeat, lane, 0, 1)));
      expected.Set(2048 + LaneAt<T>(repeat, lane, 3, 1), start.Get<T>(repeat * 8 + lane / kBlock));
    }
    for (uint32_t i = 0; i < kWidth + 21; ++i)
      expected.Set(3072 + LaneAt<T>(repeat, i, 1, 12), start.Get<T>(LaneAt<T>(repeat, i, 2, 1)));
  }
  ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
    const auto x = all.ReinterpretCast<T>();
    Copy(x[1024], x, mask.data(), 3, {2, 0, 16, 1});
    Brcb(x[2048], x, 3, {3, 1});
    SetMaskCount();
    SetVectorMask<T, MaskMode::COUNTER>(kWidth + 21);
    Copy<T, false>(x[3072], x, MASK_PLACEHOLDER, 3, {1, 2, 12, 1});
  });
}

TEST(Rearranging, CopyAndBrcbFollowTheManual) {
  CheckCopyAndBrcb<uint16_t>();
  CheckCopyAndBrcb<uint32_t>();
}

template <typename T>
void CheckGathers() {
  constexpr uint32_t kWidth = kRepeatBytes / sizeof(T);
  constexpr uint32_t kOffsets = 1024 * sizeof(T);  // In words.
  Dice dice(2);
  Memory start = dice.Bytes(4 * (kOffsets + 320));
  // Half of the offsets step back from the base.
  for (uint32_t i = 0; i < 300; ++i) start.Set<uint32_t>(kOffsets + i, (dice.Below(512) - 256) * sizeof(T));
  for (uint32_t i = 0; i < 16; ++i) start.Set<uint32_t>(kOffsets + 304 + i, dice.Below(32) * kBlockBytes);
  const auto gathered = [&](uint32_t i) {
    return start.Get<T>(256 + start.Get<int32_t>(kOffsets + i) / static_cast<int>(sizeof(T)));
  };
  const std::array<uint64_t, 2> mask = {0xFF0000F0F00FF1, sizeof(T) == 2 ? 0x81ULL : 0};
  Memory expected = start;
  for (uint32_t i = 0; i < 300; ++i) expected.Set(1024 + i, gathered(i));
  for (uint32_t i = 0; i < 2 * kWidth; ++i) {
    if (Active(mask, i % kWidth)) expected.Set(2048 + LaneAt<T>(i / kWidth, i % kWidth, 1, 10), gathered(i));
    const size_t block = start.Get<uint32_t>(kOffsets + 304 + i * sizeof(T) / kBlockBytes) / sizeof(T);
    expected.Set(3072 + LaneAt<T>(i / kWidth, i % kWidth, 2, 1), start.Get<T>(block + i % (kWidth / 8)));
  }
  ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
    const auto x = all.ReinterpretCast<T>();
    const auto offsets = all.ReinterpretCast<uint32_t>()[kOffsets];
    Gather(x[1024], x, offsets, 256 * sizeof(T), 300);
    Gather(x[2048], x, offsets, 256 * sizeof(T), mask.data(), 2, 10);
    Gatherb(x[3072], x, offsets[304], 2, {2, 1});
  });
}

TEST(Rearranging, GathersFollowTheirOffsets) {
  CheckGathers<uint16_t>();
  CheckGathers<uint32_t>();
}

template <typename T>
void CheckGatherMask() {
  constexpr uint32_t kBits = 3072;
  Dice dice(3);
  const Memory start = dice.Bytes(3200 * sizeof(T));
  for (int trial = 0; trial < 32; ++trial) {
    SCOPED_TRACE(trial);
    const uint8_t pattern = trial % 8;
    const bool counted = trial % 16 < 8;
    const uint32_t count = counted ? 1 + dice.Below(200) : kRepeatBytes / sizeof(T);
    const bool in_place = trial >= 16;
    const GatherMaskParams params(dice.Pick({1, 2}), dice.Pick({1, 3}), in_place ? 32 : dice.Pick({8, 5}),
                                  dice.Pick({0, 1}));
    const uint32_t dst = in_place ? 0 : 2048;
    Memory expected = start;
    uint64_t kept = 0;
    for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
      for (uint32_t i = 0; i < count; ++i) {
        const bool keeps = pattern == 0
                               ? start.Bit((kBits * sizeof(T) + repeat * params.src1RepeatStride * kBlockBytes) * 8 + i)
                           : pattern <= 2 ? i % 2 == pattern - 1U
                                          : pattern == 7 || i % 4 == pattern - 3U;
        if (keeps)
          expected.Set(dst + kept++,
                       start.Get<T>(LaneAt<T>(repeat, i, params.src0BlockStride, params.src0RepeatStride)));
      }
    }
    ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
      const auto x = all.ReinterpretCast<T>();
      uint64_t reported = 0;
      pattern == 0 ? GatherMask(x[dst], x, x[kBits], counted, count, params, reported)
                   : GatherMask(x[dst], x, pattern, counted, count, params, reported);
      EXPECT_EQ(reported, kept);
    });
  }
}

TEST(Rearranging, GatherMaskPacksAndCounts) {
  CheckGatherMask<uint16_t>();
  CheckGatherMask<uint32_t>();
}

TEST(Rearranging, CreateVecIndexCountsUp) {
  const Memory start = Dice(4).Bytes(4096);
  const std::array<uint64_t, 2> mask = {0x8000000000000F01, 0};
  Memory expected = start;
  for (int i = 0; i < 300; ++i) expected.Set<half>(i, i - 7);
  for (int i = 0; i < 128; ++i) {
    if (i % 64 < 20) expected.Set<int32_t>(256 + LaneAt<int32_t>(i / 64, i % 64, 2, 16), 1000 + i);
    if (Active(mask, i % 64)) expected.Set<float>(768 + i, 0.5F + static_cast<float>(i));
  }
  ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
    CreateVecIndex(all.ReinterpretCast<half>(), -7, 300);
    CreateVecIndex(all.ReinterpretCast<int32_t>()[256], 1000, 20, 2, 2, 16);
    CreateVecIndex(all.ReinterpretCast<float>()[768], 0.5F, mask.data(), 2, 1, 8);
  });
}

TEST(Rearranging, BilinearInterpolationSumsWeightedBlocks) {
  Memory start = Dice(5).Numbers(DType::kFloat16, 2048, false);
  for (uint32_t i = 0; i < 48; ++i) start.Set<uint32_t>(512 + i, (i * 7 % 32) * kBlockBytes);
  for (const bool weight_per_block : {false, true}) {
    Memory expected = start;
    for (uint32_t i = 0; i < 3 * 128; ++i) {
      const auto product = [&](uint32_t term) {
        const uint32_t block = term * 8 + i % 128 / 16;
        return half(start.Get<half>(block * 7 % 32 * 16 + i % 16) *
                    start.Get<half>(512 + (weight_per_block ? block : term)));
      };
      if (i % 128 < 100)
        expected.Set<half>(1280 + i / 128 * 160 + i % 128, product(i / 128 * 2) + product(i / 128 * 2 + 1));
    }
    ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
      const auto x = all.ReinterpretCast<half>();
      auto weights = x[512];
      weights.SetSize(48);
      BilinearInterpolation(x[1280], x, all.ReinterpretCast<uint32_t>()[512], weights, 100, 2, weight_per_block, 1, 160,
                            3, Ub<uint8_t>(3072));
    });
  }
}

// Transposes 16 rows, which lie in a scrambled order, into columns of 16 elements.
template <typename T>
void CheckTransDataTo5HD(uint8_t repeats) {
  constexpr uint32_t kBlock = kBlockBytes / sizeof(T);
  constexpr uint32_t kColumns = sizeof(T) == 4 ? 8 : 16;
  constexpr uint32_t kDst = 64 * kBlock;
  const Memory start = Dice(6).Bytes(size_t{128} * kBlockBytes);
  const auto row_start = [&](uint32_t row) { return row * 5 % 16 * 4 * kBlock; };
  Memory expected = start;
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    const uint32_t step = repeats == 1 ? 1 : repeat;
    for (uint32_t i = 0; i < 16 * kColumns; ++i) {
      const T value = start.Get<T>(row_start(i % 16) + step * kBlock + (sizeof(T) == 1 ? 16 : 0) + i / 16);
      expected.Set(kDst + step * 16 * kBlock + i / kColumns * kBlock + i % kColumns, value);
    }
  }
  for (const int form : {0, 1, 2}) {
    ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
      LocalTensor<T> tensors[2][16];
      uint64_t addresses[2][16];
      const auto lists = Ub<uint64_t>(32);
      for (uint32_t i = 0; i < 32; ++i) {
        tensors[i / 16][i % 16] = all.ReinterpretCast<T>()[i < 16 ? kDst + i * kBlock : row_start(i - 16)];
        lists.SetValue(i, addresses[i / 16][i % 16] = tensors[i / 16][i % 16].GetPhyAddr());
      }
      const TransDataTo5HDParams params(false, true, repeats, 16, 1);
      if (form == 0) TransDataTo5HD(tensors[0], tensors[1], params);
      if (form == 1) TransDataTo5HD<T>(addresses[0], addresses[1], params);
      if (form == 2) TransDataTo5HD<T>(lists, lists[16], params);
    });
  }
}

TEST(Transposing, TransDataTo5HDFollowsTheManualForEachWidth) {
  CheckTransDataTo5HD<uint8_t>(3);
  CheckTransDataTo5HD<uint16_t>(3);
  CheckTransDataTo5HD<uint16_t>(1);
  CheckTransDataTo5HD<uint32_t>(3);
}

TEST(Transposing, TransposeWorksInPlaceAndOnShapes) {
  const Memory start = Dice(7).Bytes(2048);
  Memory expected = start;
  for (uint32_t i = 0; i < 256; ++i) expected.Set(i, start.Get<uint16_t>(i % 16 * 16 + i / 16));
  for (uint32_t i = 0; i < 2 * 3 * 16; ++i) {
    const uint32_t nchw = i;
    const uint32_t nhwc = i / 48 * 48 + i % 16 * 3 + i / 16 % 3;
    expected.Set(256 + nhwc, start.Get<uint32_t>(128 + nchw));
    expected.Set(384 + nchw, start.Get<uint32_t>(128 + nhwc));
  }
  ExpectOnBothPaths(start, expected, [](const UbBytes& all) {
    Transpose(all.ReinterpretCast<half>(), all.ReinterpretCast<half>());
    const auto x = all.ReinterpretCast<float>();
    Transpose(x[256], x[128], Ub<uint8_t>(size_t{5} * 512), {2, 3, 2, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
    Transpose(x[384], x[128], Ub<uint8_t>(size_t{7} * 512), {2, 3, 2, 8, TransposeType::TRANSPOSE_NHWC2NCHW});
  });
}

template <typename T>
void CheckSorting() {
  constexpr uint32_t kRecord = kRecordBytes / sizeof(T);
  Memory start = Dice(8).Numbers(kDTypeOf<T>, 8192 / sizeof(T), false);
  for (uint32_t i = 0; i < 256; ++i) start.Set<uint32_t>(256 + i, 1000 + i);
  Memory expected = start;
  const auto sorted = [&](uint32_t first, uint32_t count) {
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), first);
    std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return start.Get<T>(a) > start.Get<T>(b); });
    return order;
  };
  const auto put = [&](uint32_t record, const std::vector<uint32_t>& order) {
    for (const uint32_t i : order) expected.Set<uint64_t>(record++, uint64_t{1000 + i} << 32 | BitsOf(start.Get<T>(i)));
  };
  for (uint32_t first = 0; first < 256; first += 32) put(256 + first, sorted(first, 32));
  for (uint32_t first = 0; first < 256; first += 128) put(512 + first, sorted(first, 128));
  std::vector<uint32_t> until_empty;
  std::array<uint16_t, 4> taken{};
  for (const uint32_t i : sorted(0, 96)) {
    until_empty.push_back(i);
    if (++taken[i / 32] == 32) break;
  }
  put(768, until_empty);

  ExpectOnBothPaths(start, expected, [&](const UbBytes& all) {
    const auto x = all.ReinterpretCast<T>();
    const auto runs = x[256 * kRecord];
    const MrgSortSrcList<T> lists(runs, runs[32 * kRecord], runs[64 * kRecord], runs[96 * kRecord]);
    const uint16_t lengths[] = {32, 32, 32, 32};
    Sort32(runs, x, all.ReinterpretCast<uint32_t>()[256], 8);
    MrgSort(x[512 * kRecord], lists, {lengths, false, 15, 2});
    MrgSort(x[768 * kRecord], lists, {lengths, true, 7, 1});
    std::array<uint16_t, 4> reported{};
    GetMrgSortResult(reported[0], reported[1], reported[2], reported[3]);
    EXPECT_EQ(reported, taken);
  });
}

TEST(Sorting, IsDescendingAndStable) {
  CheckSorting<half>();
  CheckSorting<float>();
}

TEST(Rearranging, RefusesWhatTheDeviceCannotDo) {
  const auto words = [](const UbBytes& all) { return all.ReinterpretCast<uint32_t>(); };
  uint64_t kept = 0;
  const uint16_t lengths[] = {1, 1, 1, 1};
  ExpectRefusal("of UB, which has", [&](const UbBytes& x) { Gather(words(x), words(x), words(x), 0, 8); });
  ExpectRefusal("pattern is 8", [&](const UbBytes& x) {
    GatherMask(words(x), words(x), 8, false, 0, {1, 1, 8, 0}, kept);
  });
  ExpectRefusal("Scatter does not exist", [&](const UbBytes& x) { Scatter(words(x), words(x), words(x), 0, 8); });
  ExpectRefusal("Transpose of uint32_t", [&](const UbBytes& x) { Transpose(words(x), words(x)); });
  ExpectRefusal("validBit is 5", [&](const UbBytes& x) {
    MrgSort(x.ReinterpretCast<float>(), {}, {lengths, false, 5, 1});
  });
}

}  // namespace
}  // namespace ascsim::test
