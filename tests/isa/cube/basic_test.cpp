// The Cube's basic calls. Results are read straight from the local memories, and expectations follow the vendor's
// descriptions index by index.
#include "observers/check/outputs.h"
#include "observers/check/twins.h"
#include "support/both_paths.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using enum TPosition;
using testing::ElementsAre;
using testing::IsEmpty;

const LaunchConfig kCube = Blocks(1, KernelType::kCube);

template <typename T>
LocalTensor<T> Placed(TPosition position, const std::vector<T>& values, uint32_t offset = 0) {
  const LocalTensor<T> tensor(position, offset, values.size());
  std::memcpy(reinterpret_cast<void*>(tensor.GetPhyAddr()), values.data(), values.size() * sizeof(T));
  return tensor;
}

// The first elements of a memory after `kernel`, which must be the same with and without the fast paths.
template <typename T>
std::vector<T> After(TPosition position, uint32_t count, const std::function<void(const LocalTensor<T>&)>& kernel) {
  std::vector<T> results[2];
  for (const bool fast : {false, true}) {
    LaunchConfig config = Unchecked(kCube);
    config.run.fast_paths = fast;
    const LaunchResult result = Launch(config, [&] {
      const LocalTensor<T> dst = Placed(position, std::vector<T>(count, T(-1)));
      kernel(dst);
      const auto* first = reinterpret_cast<const T*>(dst.GetPhyAddr());
      results[fast ? 1 : 0].assign(first, first + count);
    });
    EXPECT_THAT(result.diagnostics, IsEmpty());
  }
  EXPECT_EQ(Bits(results[0]), Bits(results[1]));
  return results[1];
}

template <typename T>
std::vector<T> Tabulate(int count, const std::function<int(int)>& value) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

TEST(CubeLoads, NdToNzCutsRowsIntoBlocksAndPadsWithZeros) {
  const Gm<int16_t> x(Iota<int16_t>(200));
  const auto l1 = After<int16_t>(A1, 256, [&](auto& dst) {
    DataCopy(dst, x.tensor(), {2, 3, 20, 100, 25, 4, 1, 128});
  });
  EXPECT_EQ(l1, Tabulate<int16_t>(256, [](int i) {
              const int row = i % 64 / 16;
              const int column = i % 128 / 64 * 16 + i % 16;
              return row == 3 ? -1 : column >= 20 ? 0 : i / 128 * 100 + row * 25 + column;
            }));
}

TEST(CubeLoads, NdToNzFollowsItsDefinitionAtAnyStrides) {
  Dice dice(1);
  const Gm<int16_t> x(RandomValues<int16_t>(8192, 1));
  for (int trial = 0; trial < 40; ++trial) {
    const Nd2NzParams params(1 + dice.Below(2), 1 + dice.Below(20), dice.Pick({5, 16, 48, 70}), 3000,
                             1 + dice.Below(150), dice.Pick({1, 3, 20, 41}), dice.Pick({1, 1, 2, 5}),
                             dice.Pick({0, 16, 240}) * 16);
    After<int16_t>(A1, 8192, [&](auto& dst) { DataCopy(dst, x.tensor(), params); });
  }
}

TEST(CubeLoads, LoadDataStridesOverFractalsAndTransposesThem) {
  for (const bool transpose : {false, true}) {
    const auto l0 = After<int16_t>(B2, 768, [&](auto& dst) {
      LoadData(dst, Placed(B1, Iota<int16_t>(1024)), LoadData2DParams(1, 2, 2, 0, 1, transpose, 0));
    });
    EXPECT_EQ(l0, Tabulate<int16_t>(768, [&](int i) {
                return i / 256 == 1 ? -1 : (1 + i / 256) * 256 + (transpose ? i % 16 * 16 + i % 256 / 16 : i % 256);
              }));
  }
  const Gm<int16_t> x(Iota<int16_t>(768));
  EXPECT_EQ(After<int16_t>(A1, 512,
                           [&](auto& dst) {
                             LoadData(dst, x.tensor(), {2, 2, 2, 0, 0, false, dec});
                           }),
            Tabulate<int16_t>(512, [](int i) { return i < 256 ? 512 + i : i - 256; }));
}

TEST(CubeLoads, TransposedSquaresSpanSeveralFractals) {
  const LoadData2dTransposeParams with_gap(0, 1, 1, 0, 1);
  // Two 16 x 8 fractals side by side.
  EXPECT_EQ(
      After<int32_t>(A2, 384, [&](auto& dst) { LoadDataWithTranspose(dst, Placed(A1, Iota<int32_t>(256)), with_gap); }),
      Tabulate<int32_t>(384, [](int i) {
        const int row = i / 256 * 8 + i % 8;
        const int column = i % 128 / 8;
        return i / 128 == 1 ? -1 : column / 8 * 128 + row * 8 + column % 8;
      }));
  // Two 16 x 32 fractals, one below the other.
  const auto bytes = RandomValues<uint8_t>(2048, 1);
  EXPECT_EQ(After<uint8_t>(A2, 1536, [&](auto& dst) { LoadDataWithTranspose(dst, Placed(A1, bytes), with_gap); }),
            Tabulate<uint8_t>(
                1536, [&](int i) { return i / 512 == 1 ? -1 : bytes[i % 32 * 32 + i / 1024 * 16 + i % 512 / 32]; }));
  const auto nibble = [&](int i) { return bytes[i / 2] >> (i % 2 * 4) & 15; };
  EXPECT_EQ(After<uint8_t>(B2, 2048,
                           [&](auto& dst) {
                             LoadDataWithTranspose(dst.template ReinterpretCast<int4b_t>(),
                                                   Placed(B1, bytes).ReinterpretCast<int4b_t>(), {0, 1, 1, 0, 0});
                           }),
            Tabulate<uint8_t>(
                2048, [&](int i) { return nibble(i % 32 * 128 + i / 32) | nibble(i % 32 * 128 + 64 + i / 32) << 4; }));
}

// A 5 x 6 map of 12 channels: a plane of 8 and a plane of 4. The filter is 2 x 3, and gives 6 x 3 windows.
TEST(CubeLoads, WindowsBecomeRowsInEveryDestination) {
  const auto element = [](int window, int column) {
    if (window >= 18 || column >= 72) return 999;
    const int channels = column < 48 ? 8 : 4;
    const int tap = column % 48 / channels;
    const int y = window / 3 - 2 + tap / 3 * 2;
    const int x = window % 3 * 2 - 1 + tap % 3;
    if (y < 0 || y >= 5 || x < 0 || x >= 6) return 999;
    return column / 48 * 240 + (y * 6 + x) * channels + column % channels;
  };
  const auto load = [](TPosition to, bool transpose, uint32_t count) {
    const uint8_t pads[] = {1, 0, 2, 1};
    return After<int32_t>(to, count, [&](auto& dst) {
      LoadData(dst, Placed(A1, Iota<int32_t>(360)),
               LoadData3DParamsV2<int32_t>(pads, 5, 6, 12, 32, 18, 40, 0, 2, 1, 3, 2, 1, 2, transpose, false, 999));
    });
  };
  EXPECT_EQ(load(A2, false, 1024), Tabulate<int32_t>(1024, [&](int i) {
              return element(i / 512 * 16 + i % 128 / 8, 40 + i % 512 / 128 * 8 + i % 8);
            }));
  EXPECT_EQ(load(A2, true, 1024), Tabulate<int32_t>(1024, [&](int i) {
              return element(i % 512 / 128 * 8 + i % 8, 40 + i / 512 * 16 + i % 128 / 8);
            }));
  EXPECT_EQ(load(B2, false, 768),
            Tabulate<int32_t>(768, [&](int i) { return element(i / 256 * 8 + i % 8, 40 + i % 256 / 8); }));
}

TEST(CubeLoads, WindowsOfRandomFiltersHoldTheirTaps) {
  Dice dice(2);
  for (int trial = 0; trial < 60; ++trial) {
    struct Side {
      int size, before, after, filter, stride, dilation;

      int Windows() const { return (size + before + after - (filter - 1) * dilation - 1) / stride + 1; }
      int Tap(int window, int tap) const { return window * stride - before + tap * dilation; }
    };
    const auto side = [&](int size) {
      return Side{size,
                  dice.Pick({0, 0, 1, 5}),
                  dice.Pick({0, 2}),
                  dice.Pick({1, 2, 3}),
                  dice.Pick({1, 1, 2, 3}),
                  dice.Pick({1, 2})};
    };
    const Side down = side(5);
    const Side across = side(dice.Pick({5, 16, 37}));
    const int windows = down.Windows() * across.Windows();
    const int first = static_cast<int>(dice.Below(windows));
    const int rows = dice.Pick({16, 23, 48});
    const int taps = down.filter * across.filter;
    const int kind = trial % 3;  // To L0A, transposed to L0A, or to L0B.
    const uint8_t pads[] = {static_cast<uint8_t>(across.before), static_cast<uint8_t>(across.after),
                            static_cast<uint8_t>(down.before), static_cast<uint8_t>(down.after)};
    const int fractal_rows = (rows + 15) / 16;
    const int count = fractal_rows * taps * 256;
    const auto l0 = After<int16_t>(kind == 2 ? B2 : A2, count, [&](auto& dst) {
      LoadData(dst.template ReinterpretCast<half>(), Placed(A1, Iota<int16_t>(3000)).ReinterpretCast<half>(),
               LoadData3DParamsV2<half>(pads, down.size, across.size, 16, 16 * taps, rows, 0, first, across.stride,
                                        down.stride, across.filter, down.filter, across.dilation, down.dilation,
                                        kind == 1, false, FromBits<half>(9999)));
    });
    EXPECT_EQ(l0, Tabulate<int16_t>(count,
                                    [&](int i) {
                                      const int tap = kind == 1 ? i / 256 / fractal_rows : i / 256 % taps;
                                      const int row = (kind == 1 ? i / 256 % fractal_rows : i / 256 / taps) * 16 +
                                                      (kind == 0 ? i / 16 : i) % 16;
                                      const int y = down.Tap((first + row) / across.Windows(), tap / across.filter);
                                      const int x = across.Tap((first + row) % across.Windows(), tap % across.filter);
                                      if (row >= rows || first + row >= windows || y < 0 || y >= down.size || x < 0 ||
                                          x >= across.size)
                                        return 9999;
                                      return (y * across.size + x) * 16 + (kind == 0 ? i : i / 16) % 16;
                                    }))
        << "trial " << trial;
  }
}

TEST(CubeLoads, EightTransposedColumnsLeaveHalfOfEachFractal) {
  const uint8_t pads[4] = {};
  EXPECT_EQ(After<int32_t>(B2, 256,
                           [&](auto& dst) {
                             LoadData(dst, Placed(B1, Iota<int32_t>(128)),
                                      LoadData3DParamsV2<int32_t>(pads, 1, 16, 8, 8, 16, 0, 0, 1, 1, 1, 1, 1, 1, false,
                                                                  false, 0));
                           }),
            Tabulate<int32_t>(256, [](int i) { return i % 128 >= 64 ? -1 : (i / 128 * 8 + i % 8) * 8 + i % 64 / 8; }));
}

TEST(CubeLoads, WindowsFollowTheRepeatAndBoundaryRegisters) {
  const auto l0 = After<int32_t>(A2, 256, [](auto& dst) {
    const uint8_t pads[4] = {};
    SetFmatrix(1, 64, pads, FmatrixMode::FMATRIX_LEFT);
    SetLoadDataRepeat({2, 2, 0});
    SetLoadDataBoundary(40 * 32);
    LoadData(dst, Placed(A1, Iota<int32_t>(512)),
             LoadData3DParamsV2Pro(8, false, false, false, false, false, 16 << 16 | 8, 0x010101010101));
  });
  EXPECT_EQ(l0, Tabulate<int32_t>(256, [](int i) { return (i < 128 ? i : i + 128) % 320; }));
}

TEST(CubeLoads, WindowsTakeTheirPaddingFromItsRegister) {
  const auto l0 = After<int32_t>(A2, 128, [](auto& dst) {
    const uint8_t pads[4] = {3, 0, 0, 0};
    SetFmatrix(1, 13, pads, FmatrixMode::FMATRIX_RIGHT);
    SetLoadDataPaddingValue(77);
    LoadData(dst, Placed(A1, Iota<int32_t>(128)),
             LoadData3DParamsV2Pro(8, false, false, false, false, true, 16 << 16 | 8, 0x010101010101));
  });
  EXPECT_EQ(l0, Tabulate<int32_t>(128, [](int i) { return i < 24 ? 77 : i - 24; }));
}

TEST(CubeLoads, FillCountsBlocksInL1AndFractalsInL0) {
  for (const TPosition position : {A1, A2}) {
    const int unit = position == A1 ? 16 : 256;
    EXPECT_EQ(After<int16_t>(position, 4 * unit,
                             [](auto& dst) {
                               Fill(dst, {2, 1, 1, 7});
                             }),
              Tabulate<int16_t>(4 * unit, [&](int i) { return i / unit % 2 == 0 ? 7 : -1; }));
  }
}

TEST(Mmad, StartsFromAWidenedBiasOrFromItsAccumulators) {
  const auto c = After<float>(CO1, 256, [](auto& dst) {
    const LocalTensor<float> bias(C2, 64, 32);
    DataCopy(bias, Placed(C1, Iota<half>(32)), DataCopyParams(1, 1, 0, 0));
    const auto a = Placed(A2, std::vector<half>(256, 2));
    const auto b = Placed(B2, std::vector<half>(256, 3));
    Mmad(dst, a, b, bias, MmadParams(16, 16, 16, 0, false, false));
    Mmad(dst, a, b, MmadParams(16, 16, 5, 0, false, false));
  });
  EXPECT_EQ(c, Tabulate<float>(256, [](int i) { return i % 16 + 6 * 21; }));
}

TEST(Mmad, AlignsFloatRowsOfAToSixteenOnRequest) {
  const auto c = After<float>(CO1, 512, [](auto& dst) {
    MmadParams params(32, 16, 8, 0, false, true);
    params.kDirectionAlign = true;
    Mmad(dst, Placed(A2, Tabulate<float>(512, [](int i) { return i / 128; })), Placed(B2, std::vector<float>(128, 1)),
         params);
  });
  EXPECT_EQ(c, Tabulate<float>(512, [](int i) { return i < 256 ? 0 : 16; }));
}

TEST(Mmad, MultipliesInt4AndClampsItsSums) {
  const auto a = RandomValues<uint8_t>(1024, 1);
  const auto b = RandomValues<uint8_t>(1024, 2);
  const auto lines = [](const std::vector<uint8_t>& matrix) {
    return Tabulate<int8_t>(16 * 99, [&](int i) {
      const int k = i % 99;
      return ((matrix[k / 64 * 512 + i / 99 * 32 + k % 64 / 2] >> (k % 2 * 4) & 15) ^ 8) - 8;
    });
  };
  EXPECT_EQ(After<int32_t>(CO1, 256,
                           [&](auto& dst) {
                             Mmad(dst, Placed(A2, a).ReinterpretCast<int4b_t>(),
                                  Placed(B2, b).ReinterpretCast<int4b_t>(), MmadParams(16, 16, 99, 0, false, true));
                           }),
            ExpectedProduct(lines(a), Transposed(lines(b), 99), {16, 16, 99}));
  EXPECT_THAT(After<int32_t>(CO1, 256,
                             [](auto& dst) {
                               Placed(CO1, std::vector<int32_t>(256, INT32_MAX - 5));
                               const std::vector<int8_t> ones(512, 1);
                               Mmad(dst, Placed(A2, ones), Placed(B2, ones), MmadParams(16, 16, 32, 0, false, false));
                             }),
              testing::Each(INT32_MAX));
}

TEST(Mmad, SparseIndicesChooseTwoOfEveryFourValues) {
  const auto c = After<int32_t>(CO1, 256, [](auto& dst) {
    const LocalTensor<int8_t> b(B2, 512, 512);
    // The pairs of indices (2, 2) and (0, 1) choose values 2, 3, 4 and 6 of eight.
    LoadDataWithSparse(b, Placed(B1, std::vector<int8_t>(512, 1)),
                       Placed(B1, std::vector<uint8_t>(128, 0b01001010), 512), {0, 1, 0, 0, 0, false, 0});
    MmadWithSparse(dst, Placed(A2, Tabulate<int8_t>(1024, [](int i) { return i % 8; })), b,
                   MmadParams(16, 16, 64, 0, false, true));
  });
  EXPECT_THAT(c, testing::Each(8 * (2 + 3 + 4 + 6)));
}

// Random indices also give both values of a pair one place, and reach into the next four.
TEST(Mmad, SparseProductsFollowTheirDefinitionAtAnyIndices) {
  Dice dice(3);
  for (int trial = 0; trial < 12; ++trial) {
    const MmadParams params(16, dice.Pick({16, 32}), dice.Pick({1, 64, 101, 192}), 0, false, trial % 3 == 0);
    auto indices = RandomValues<uint8_t>(768, trial);
    for (uint8_t& four : indices) four = trial % 2 == 0 ? four : (four & 0x55) | 0x44;
    After<int32_t>(CO1, 512, [&](auto& dst) {
      if (trial % 3 == 1) Placed(CO1, std::vector<int32_t>(512, INT32_MAX - 9000));
      const LocalTensor<int8_t> b(B2, 0, 3072);
      LoadDataWithSparse(b, Placed(B1, RandomValues<int8_t>(3072, 1)), Placed(B1, indices, 4096),
                         {0, 6, 0, 0, 0, false, 0});
      MmadWithSparse(dst, Placed(A2, RandomValues<int8_t>(3072, 2)), b, params);
    });
  }
}

template <typename To, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, typename From>
std::vector<To> Fixed(const std::vector<From>& accumulators, size_t count, const FixpipeParamsV220& params,
                      const std::vector<uint64_t>& words = std::vector<uint64_t>(64)) {
  std::vector<To> results[2];
  for (const bool fast : {false, true}) {
    const Gm<To> y(std::vector<To>(count, To(-1)));
    LaunchConfig config = Unchecked(kCube);
    config.run.fast_paths = fast;
    const auto kernel = [&] {
      Fixpipe<To, From, kConfig>(y.tensor(), Placed(CO1, accumulators), Placed(C1, words), params);
    };
    EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
    results[fast ? 1 : 0] = y.values();
  }
  EXPECT_EQ(Bits(results[0]), Bits(results[1]));
  return results[1];
}

uint64_t Word(float scale, int offset = 0, bool is_signed = true) {
  return BitsOf(scale) | static_cast<uint64_t>(offset & 0x1FF) << 37 | uint64_t{is_signed} << 46;
}

TEST(Fixpipe, WritesEachLayout) {
  const auto at = [](int row, int column) { return column / 16 * 256 + row * 16 + column % 16; };
  EXPECT_EQ(Fixed<int32_t>(Iota<int32_t>(1024), 140, {20, 3, 16, 22, false, NoQuant, 0, 2, 2, 70}),
            Tabulate<int32_t>(140, [&](int i) {
              return i % 70 >= 66 || i % 70 % 22 >= 20 ? -1 : i / 70 * 512 + at(i % 70 / 22, i % 70 % 22);
            }));
  EXPECT_EQ(Bits(Fixed<half, CFG_NZ>(Iota<float>(512), 96, {32, 2, 16, 3, false, F322F16})),
            Bits(Tabulate<half>(96, [&](int i) { return i % 48 >= 32 ? -1 : at(i % 48 / 16, i / 48 * 16 + i % 16); })));
  EXPECT_EQ((Fixed<float, CFG_NZ>(Iota<float>(512), 48, {24, 2, 16, 2, false, NoQuant, 0, 1, 0, 0, 0, true})),
            Tabulate<float>(48, [&](int i) { return at(i % 16 / 8, i / 16 * 8 + i % 8); }));
  // Two strips of bytes merge, and the third stays narrow.
  const auto small = Tabulate<int32_t>(768, [](int i) { return i % 101; });
  EXPECT_EQ(
      (Fixed<int8_t, CFG_NZ>(small, 96, {48, 2, 16, 2, false, REQ8, static_cast<int64_t>(Word(1))})),
      Tabulate<int8_t>(96, [&](int i) { return (i < 64 ? at(i / 32, i % 32) : at(i / 16 - 4, 32 + i % 16)) % 101; }));
}

// Some results span several patches of the fast path, and in some the rows or the strips overlap.
TEST(Fixpipe, FollowsItsDefinitionAtAnyShape) {
  Dice dice(4);
  const auto integers = RandomValues<int32_t>(32 * 304, 1);
  const auto floats = RandomValues<float>(32 * 304, 2);
  std::vector<uint64_t> words(304);
  for (uint64_t& word : words) word = (dice.Bits() & ~0x7F800000ULL) | uint64_t{103 + dice.Below(20)} << 23;
  for (int trial = 0; trial < 30; ++trial) {
    const uint16_t n = dice.Pick({7, 48, 150}) * 2;
    const uint16_t m = dice.Pick({1, 9, 19});
    FixpipeParamsV220 params(n, m, 32, trial % 4 == 0 ? n / 2 : n + dice.Below(9), dice.Below(2) == 0);
    const auto with = [&](QuantMode_t mode) {
      params.quantPre = mode;
      return params;
    };
    if (trial % 5 == 0) Fixed<int32_t>(integers, 6000, with(NoQuant));
    if (trial % 5 == 1) Fixed<half>(integers, 6000, with(VDEQF16), words);
    if (trial % 5 == 2) Fixed<int8_t>(floats, 6000, with(VQF322B8_PRE), words);
    params.dstStride = trial % 4 == 0 ? 3 : m;
    if (trial % 5 == 3) Fixed<bfloat16_t, CFG_NZ>(floats, 6000, with(F322BF16));
    if (trial % 5 == 4) Fixed<int8_t, CFG_NZ>(integers, 6000, with(VREQ8), words);
  }
}

TEST(Fixpipe, StreamsWholeRowsIntoALargeResult) {
  constexpr uint32_t kPitch = 1 << 16;
  const Gm<int32_t> y(65 * kPitch);
  Launch(Unchecked(kCube),
         [&] { Fixpipe(y.tensor(), Placed(CO1, Iota<int32_t>(512)), FixpipeParamsV220(32, 16, 16, kPitch, false)); });
  const auto* written = reinterpret_cast<const int32_t*>(y.address());
  EXPECT_EQ(Tabulate<int32_t>(512, [&](int i) { return written[i % 256 / 16 * kPitch + i / 256 * 16 + i % 16]; }),
            Iota<int32_t>(512));
}

TEST(Fixpipe, RoundsScalesAndClamps) {
  const auto row = [](QuantMode_t mode, uint64_t word = 0, bool relu = false) {
    return FixpipeParamsV220(4, 1, 16, 4, relu, mode, static_cast<int64_t>(word));
  };
  const std::vector<float> floats = {2049, 2051, -2.5, 1e6};
  const std::vector<int32_t> integers = {5, -7, 1000, 1 << 20};
  EXPECT_THAT(Bits(Fixed<half>(floats, 4, row(F322F16))), ElementsAre(0x6800, 0x6802, 0xC100, 0x7C00));
  EXPECT_THAT(Bits(Fixed<bfloat16_t>(floats, 4, row(F322BF16, 0, true))), ElementsAre(0x4500, 0x4500, 0, 0x4974));
  EXPECT_THAT(Fixed<int8_t>(floats, 4, row(QF322B8_PRE, Word(1, -200))), ElementsAre(55, 55, -128, 55));
  EXPECT_THAT(Fixed<uint8_t>(integers, 4, row(REQ8, Word(0.5, 10, false))), ElementsAre(12, 6, 255, 255));
  EXPECT_THAT(Fixed<int8_t>(integers, 4, row(REQ8, Word(0.5, 10), true)), ElementsAre(12, 10, 127, 127));
  // The scale keeps ten fraction bits.
  EXPECT_THAT(Fixed<half>(integers, 4, row(DEQF16, Word(1 + 0x1.Fp-11F))), ElementsAre(5, -7, 1000, INFINITY));
  // A shift by 3, which also clamps to 16 bits.
  EXPECT_THAT(Fixed<half>(integers, 4, row(DEQF16, Word(0.5) | 0x12ULL << 32)), ElementsAre(0, -0.5, 62.5, 16384));
  std::vector<uint64_t> words = {Word(1), Word(2), Word(0.125), Word(0x1p-16)};
  words.resize(16);
  EXPECT_THAT(Fixed<half>(integers, 4, row(VDEQF16), words), ElementsAre(5, -14, 125, 16));
  EXPECT_THAT(Fixed<int8_t>(integers, 4, row(VREQ8), words), ElementsAre(5, -14, 125, 16));
  EXPECT_THAT(Fixed<int8_t>(floats, 4, row(VQF322B8_PRE), words), ElementsAre(127, 127, 0, 15));
}

TEST(Fixpipe, OlderParametersCountStripsAndGaps) {
  // Two strips of three rows, with a fractal between them.
  FixpipeParams<float> params(2, 6, 1, 2);
  params.quantParams = {F322F16};
  const auto fixed = [&](uint32_t count) {
    return Bits(After<half>(A1, count, [&](auto& dst) { Fixpipe(dst, Placed(CO1, Iota<float>(768)), params); }));
  };
  EXPECT_EQ(fixed(160), Bits(Tabulate<half>(160, [](int i) { return i % 80 >= 48 ? -1 : i / 80 * 512 + i % 80; })));
  params.dstStride = 32;
  params.nz2ndParams = {true, 1, 0, 0, 20};
  EXPECT_EQ(fixed(96), Bits(Tabulate<half>(
                           96, [](int i) { return i % 32 >= 20 ? -1 : i % 32 / 16 * 512 + i / 32 * 16 + i % 16; })));
}

TEST(Fixpipe, AsADataCopyTakesItsRegisters) {
  EXPECT_EQ(After<int8_t>(A1, 32,
                          [](auto& dst) {
                            SetFixpipePreQuantFlag(Word(2, 1));
                            SetFixpipeNz2ndFlag(1, 0, 0);
                            DataCopy(dst, Placed(CO1, Iota<int32_t>(256)), {16, 2, 16, 16, REQ8, 0, false, true});
                          }),
            Tabulate<int8_t>(32, [](int i) { return 2 * i + 1; }));
}

TEST(Fixpipe, AsADataCopyTakesItsWordsFromItsOwnBuffer) {
  std::vector<uint64_t> words(16);
  for (size_t i = 0; i < words.size(); ++i) words[i] = Word(static_cast<float>(i));
  const auto l1 = After<half>(A1, 16, [&](auto& dst) {
    SetFixPipeConfig(Placed(C2PIPE2GM, words));
    DataCopy(dst, Placed(CO1, Iota<int32_t>(256)), {16, 1, 1, 16, VDEQF16, 0, false, false});
  });
  EXPECT_EQ(Bits(l1), Bits(Tabulate<half>(16, [](int i) { return i * i; })));
}

TEST(Fixpipe, WithoutAWorkspaceTakesTheWordsOfSetFixPipeConfig) {
  std::vector<uint64_t> words(16);
  for (size_t i = 0; i < words.size(); ++i) words[i] = Word(static_cast<float>(i));
  const auto l1 = After<half>(A1, 16, [&](auto& dst) {
    SetFixPipeConfig(Placed(C2PIPE2GM, words));
    FixpipeParamsV220 params(16, 1, 16, 1, false);
    params.quantPre = VDEQF16;
    Fixpipe<half, int32_t, CFG_NZ>(dst, Placed(CO1, Iota<int32_t>(256)), params);
  });
  EXPECT_EQ(Bits(l1), Bits(Tabulate<half>(16, [](int i) { return i * i; })));
}

TEST(Mmad, ItsOrderIsABitOfTheControlRegister) {
  Launch(kCube, [] {
    SetMMRowMajor();
    EXPECT_EQ((GetCtrlSpr<51, 51>()), 1);
    SetMMColumnMajor();
    EXPECT_EQ((GetCtrlSpr<51, 51>()), 0);
  });
}

// Operands of one fractal, in every memory, ready for any pipe.
struct Fractals {
  Fractals() {
    Fill(a, {1, 1, 0, 1});
    Fill(b, {1, 1, 0, 1});
    PipeBarrier<PIPE_ALL>();
  }

  LocalTensor<half> l1{A1, 0, 256};
  LocalTensor<half> a{A2, 0, 256};
  LocalTensor<half> b{B2, 0, 256};
  LocalTensor<float> c{CO1, 0, 256};
  MmadParams square{16, 16, 16, 0, false, true};
  FixpipeParamsV220 whole{16, 16, 16, 16, false};
};

TEST(CubeFaults, IllegalCallsAreNamedAtTheirLine) {
  const Gm<float> y(256);
  const Gm<half> narrow(256);
  const auto expect = [](Code code, const char* text, const std::function<void(Fractals&)>& call) {
    const Diagnostics found = Launch(kCube, [&] {
                                Fractals f;
                                call(f);
                              }).diagnostics;
    ASSERT_THAT(found, ElementsAre(IsFatal(code, text)));
    EXPECT_EQ(found[0].where.line, blamed_line) << text;
  };
  const Code bad = Code::kBadArgument;
  // clang-format off
  expect(bad, "k is 4096", [](Fractals& f) { BLAMED(Mmad(f.c, f.a, f.b, {16, 16, 4096, 0, false, true})); });
  expect(bad, "operand in L0A", [](Fractals& f) { BLAMED(Mmad(f.c, f.b, f.a, f.square)); });
  expect(bad, "half and int8_t", [](Fractals& f) { BLAMED(Mmad(f.c, f.a, f.b.ReinterpretCast<int8_t>(), f.square)); });
  expect(bad, "into int32_t", [](Fractals& f) { BLAMED(Mmad(f.c.ReinterpretCast<int32_t>(), f.a, f.b, f.square)); });
  expect(bad, "unitFlag is 1", [](Fractals& f) { BLAMED(Mmad(f.c, f.a, f.b, {16, 16, 16, 1, false, true})); });
  expect(bad, "from L0A to L0B", [](Fractals& f) { BLAMED(LoadData(f.b, f.a, LoadData2DParams(0, 1, 1, 0, 0, false, 0))); });
  expect(bad, "needs quantPre F322F16", [&](Fractals& f) { BLAMED(Fixpipe(narrow.tensor(), f.c, f.whole)); });
  expect(bad, "dstStride is 0", [&](Fractals& f) { BLAMED(Fixpipe(y.tensor(), f.c, {16, 16, 16, 0, false})); });
  expect(bad, "SetFixpipeNz2ndFlag", [&](Fractals& f) { BLAMED(DataCopy(y.tensor(), f.c, {16, 16, 16, 16, NoQuant, 0, false, true})); });
  expect(Code::kOutOfBounds, "of L0C", [](Fractals& f) { BLAMED(Mmad(f.c, f.a, f.b, {256, 256, 16, 0, false, true})); });
  expect(Code::kOutOfBounds, "of L0A", [](Fractals& f) { BLAMED(LoadData(f.a, f.l1, LoadData2DParams(0, 129, 0, 0, 0, false, 0))); });
  expect(Code::kOutOfMemory, "L0B is full", [](Fractals&) { TBuf<B2> buffer; BLAMED(TPipe().InitBuffer(buffer, 65537)); });
  // clang-format on
}

TEST(CubeFaults, AnAccumulatorWithNoMemoryIsAnErrorButGivesItsProduct) {
  const Gm<float> y(256);
  const Diagnostics found = Launch(kCube, [&] {
                              const Fractals f;
                              const LocalTensor<float> c;
                              Mmad(c, f.a, f.b, f.square);
                              PipeBarrier<PIPE_ALL>();
                              Fixpipe(y.tensor(), c, f.whole);
                            }).diagnostics;
  const auto is_named = testing::AllOf(testing::Field(&Diagnostic::severity, Severity::kError),
                                       testing::Field(&Diagnostic::text, testing::HasSubstr("never given memory")));
  EXPECT_THAT(found, ElementsAre(is_named, is_named));
  EXPECT_THAT(y.values(), testing::Each(16.0F));
}

// The vendor's Fixpipe to GM starts with a barrier on its pipe. Its DataCopy does not.
TEST(CubeFaults, TwoWritesOfOnePlaceRaceOnlyAsADataCopy) {
  const Gm<float> y(256);
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kError, "may still be writing", kCube, [&](bool fixed) {
    const Fractals f;
    Mmad(f.c, f.a, f.b, f.square);
    PipeBarrier<PIPE_ALL>();
    Fixpipe(y.tensor(), f.c, f.whole);
    if (fixed) return Fixpipe(y.tensor(), f.c, f.whole);
    BLAMED(DataCopy(y.tensor(), f.c, {16, 16, 32, 16, NoQuant, 0, false, false}));
  });
}

TEST(CubeFaults, AFractalOffItsBoundary) {
  ExpectOnlyWhenFaulty(Code::kMisaligned, Severity::kError, "not a multiple of 512", kCube, [](bool fixed) {
    BLAMED(Fill(LocalTensor<half>(A2, fixed ? 512 : 256, 256), {1, 1, 0, 1}));
  });
}

TEST(CubeFaults, ZerosAndABiasLoadedToOnePlace) {
  const Gm<half> bias(Iota<half>(16));
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kError, "PIPE_MTE2", kCube, [&](bool fixed) {
    const LocalTensor<half> l1(C1, 0, 32);
    NOTED(InitConstValue(l1, {1, 2, 0, 0}));
    if (fixed) PipeBarrier<PIPE_MTE2>();
    BLAMED(DataCopy(l1, bias.tensor(), 16));
    Sync<HardEvent::MTE2_MTE1>();
    DataCopy(LocalTensor<float>(TPosition::C2, 0, 32), l1, DataCopyParams(1, 1, 0, 0));
  });
}

TEST(CubeFaults, StalePaddingOfABiasMattersOnlyInAnOutput) {
  const Gm<float> bias(Iota<float>(8));
  ExpectOnlyWhenFaulty(Code::kUninitialized, Severity::kError, "'y'", [&](bool fixed) {
    const Gm<float> y(fixed ? 128 : 256);
    LaunchResult result = Launch(kCube, [&] {
      Fractals f;
      const LocalTensor<float> l1(C1, 512, 16);
      const LocalTensor<float> table(C2, 0, 16);
      DataCopy(l1, bias.tensor(), 8);
      Sync<HardEvent::MTE2_MTE1>();
      DataCopy(table, l1, 16);
      Sync<HardEvent::MTE1_M>();
      Mmad(f.c, f.a, f.b, table, {16, 16, 16, 0, false, false});
      Sync<HardEvent::M_FIX>();
      const uint16_t columns = y.size() / 16;
      BLAMED(Fixpipe(y.tensor(), f.c, {columns, 16, 16, columns, false}));
    });
    check::OutputReview review(kCube.run);
    review.OfOutput(y.buffer(), {});
    result.diagnostics.insert(result.diagnostics.end(), review.diagnostics().begin(), review.diagnostics().end());
    return result;
  });
}

TEST(CubeFaults, OnlyASmallMmadNeedsABarrierBeforeTheNext) {
  ExpectOnlyWhenFaulty(Code::kPipeRace, Severity::kError, "PIPE_M", kCube, [](bool fixed) {
    const uint16_t n = fixed ? 160 : 144;
    const Fractals f;
    const LocalTensor<half> b(B2, 0, 16 * n);
    const LocalTensor<float> c(CO1, 0, 16 * n);
    NOTED(Mmad(c, f.a, b, {16, n, 16, 0, false, true}));
    BLAMED(Mmad(c, f.a, b, {16, n, 16, 0, false, false}));
  });
}

TEST(CubeFaults, UnitFlagsStandInForEvents) {
  const Gm<float> y(512);
  const auto twice = [&](uint8_t mmad_flag, uint8_t fixpipe_flag) {
    Fractals f;
    f.square.unitFlag = mmad_flag;
    f.whole.unitFlag = fixpipe_flag;
    for (const int offset : {0, 256}) {
      Mmad(f.c, f.a, f.b, f.square);
      BLAMED(Fixpipe(y.tensor()[offset], f.c, f.whole));
    }
  };
  ExpectOnlyWhenFaulty(Code::kEventMisuse, Severity::kError, "no earlier Mmad with unitFlag 3", kCube,
                       [&](bool fixed) { twice(fixed ? 3 : 2, 3); });
  EXPECT_THAT(Launch(kCube, [&] { twice(0, 0); }).diagnostics, testing::Contains(HasCode(Code::kPipeRace)));
}

TEST(CubeFaults, UnitFlagsAreLeftUp) {
  const Gm<float> y(256);
  ExpectOnlyWhenFaulty(Code::kLeftoverState, Severity::kWarning, "unit flags of 1024 bytes", kCube, [&](bool fixed) {
    Fractals f;
    f.square.unitFlag = 3;
    f.whole.unitFlag = fixed ? 3 : 2;
    BLAMED(Mmad(f.c, f.a, f.b, f.square));
    Fixpipe(y.tensor(), f.c, f.whole);
  });
}

// The call is legal, so only the result shows it.
TEST(CubeFaults, ARowPitchAbove65535KeepsItsLowBits) {
  const Gm<int32_t> x(Iota<int32_t>(65544 + 8));
  const auto pitch = static_cast<uint32_t>(x.size() - 8);
  EXPECT_EQ(
      After<int32_t>(A1, 16, [&](auto& dst) { DataCopy(dst, x.tensor(), Nd2NzParams(1, 2, 8, 0, pitch, 2, 1, 0)); }),
      Iota<int32_t>(16));
}

}  // namespace
}  // namespace ascsim::test
