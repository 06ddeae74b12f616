// Copies into L1, and loads from it. Each tensor call has its twin of the C API beside it.
// clang-format off
#include "isa/a950_cube/matrices.h"
// clang-format on

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests are kernels.

template <typename T>
void ExpectStripsFromGm() {
  const auto matrix = RandomValues<T>(21 * 45, 1);
  const Gm<T> rows(matrix);
  const Gm<T> columns(Transposed(matrix, 45));
  const auto strips = InStrips(matrix, 45, 32);
  constexpr uint64_t kConfig = uint64_t{32} << 32 | 1 << 16 | 1;
  ExpectIn(TPosition::A1, strips,
           [&](auto l1) { DataCopy(l1, rows.tensor(), Nd2NzParams(1, 21, 45, 0, 45, 32, 1, 0)); });
  ExpectIn(TPosition::A1, strips,
           [&](auto l1) { DataCopy(l1, columns.tensor(), Dn2NzParams(1, 21, 45, 0, 21, 32, 1, 0)); });
  ExpectIn(TPosition::A1, strips, [&](auto l1) {
    asc_set_gm2l1_nz_para(kConfig);
    asc_copy_gm2l1_nd2nz(Raw(l1), Raw(rows), 45 * sizeof(T), 0, 21, 45, 0, false);
  });
  ExpectIn(TPosition::A1, strips, [&](auto l1) {
    asc_set_gm2l1_nz_para(kConfig);
    asc_copy_gm2l1_dn2nz(Raw(l1), Raw(columns), 21 * sizeof(T), 0, 21, 45, 0, false);
  });
}

TEST(CubeLoads950, RowsAndColumnsBecomeStrips) {
  ExpectStripsFromGm<int8_t>();
  ExpectStripsFromGm<half>();
  ExpectStripsFromGm<float>();
}

TEST(CubeLoads950, SmallC0PacksRowsOfFour) {
  const auto matrix = RandomValues<half>(8 * 3, 2);
  const Gm<half> rows(matrix);
  ExpectIn(TPosition::A1, InStrips(matrix, 3, 8, 4),
           [&](auto l1) { DataCopy<half, true>(l1, rows.tensor(), Nd2NzParams(1, 8, 3, 0, 3, 8, 1, 0)); });
}

TEST(CubeLoads950, BurstsArePaddedAndL1IsFilled) {
  const auto matrix = RandomValues<int16_t>(3 * 10, 3);
  const Gm<int16_t> rows(matrix);
  std::vector<int16_t> padded(3 * 16, 7);
  for (size_t i = 0; i < matrix.size(); ++i) padded[i / 10 * 16 + 2 + i % 10] = matrix[i];
  ExpectIn(TPosition::A1, padded, [&](auto l1) {
    asc_set_gm2l1_pad(0x00070007);
    asc_copy_gm2l1_align(Raw(l1), Raw(rows), 3, 20, 2, 4, true, 0, 20, 32);
  });
  ExpectIn(TPosition::A1, padded, [&](auto l1) {
    DataCopyPad(l1, rows.tensor(), DataCopyExtParams(3, 20, 0, 0, 0), DataCopyPadExtParams<int16_t>(true, 2, 4, 7));
  });
  ExpectIn(TPosition::A1, std::vector<half>(64, 3), [](auto l1) { Fill(l1, InitConstValueParams<half>(1, 4, 0, 3)); });
  ExpectIn(TPosition::A1, std::vector<half>(64, 3), [](auto l1) {
    asc_fill_value_config config;
    config.config = 4 << 16 | 1;
    asc_fill_l1(Raw(l1), half(3), config);
  });
}

TEST(CubeLoads950, LoopsRepeatACopyToL1) {
  const auto values = Iota<int16_t>(64);
  const Gm<int16_t> blocks(values);
  ExpectIn(TPosition::A1, InStrips(values, 32, 2), [&](auto l1) {
    asc_set_gm2l1_loop_size(2, 2);
    asc_set_gm2l1_loop1_stride(32, 64);
    asc_set_gm2l1_loop2_stride(64, 32);
    asc_copy_gm2l1_align(Raw(l1), Raw(blocks), 1, 32, 0, 0, false, 0, 32, 32);
  });
  ExpectIn(TPosition::A1, values, [&](auto l1) { asc_copy_gm2l1(Raw(l1), Raw(blocks), 1, 4, 0, 0, 0); });
}

// Of 96 rows and 6 strips, 32 rows from row 32, and 2 strips from strip 2.
template <typename T>
void ExpectGrids() {
  constexpr size_t kWidth = 32 / sizeof(T);
  const auto matrix = RandomValues<T>(96 * 6 * kWidth, 4);
  const auto whole = InStrips(matrix, 6 * kWidth, 96);
  const auto part = Part(matrix, 6 * kWidth, 32, 32, 2 * kWidth, 2 * kWidth);
  const auto plain = InStrips(part, 2 * kWidth, 48);
  const auto turned = InStrips(Transposed(part, 2 * kWidth), 32, 80);
  const LoadData2DParamsV2 as_it_is(2, 2, 2, 2, 6, 3, false, 0);
  const LoadData2DParamsV2 turning(2, 2, 2, 2, 6, 5, true, 0);
  const auto l1 = [&] { return Put(TPosition::A1, whole); };
  for (const TPosition l0 : {TPosition::A2, TPosition::B2}) {
    ExpectIn(l0, plain, [&](auto dst) { LoadData(dst, l1(), as_it_is); });
    ExpectIn(l0, turned, [&](auto dst) { LoadData(dst, l1(), turning); });
  }
  const Gm<T> in_gm(whole);
  ExpectIn(TPosition::A1, plain, [&](auto dst) { LoadData(dst, in_gm.tensor(), as_it_is); });
  ExpectIn(TPosition::A1, plain, [&](auto dst) {
    set_mte2_src_para(6);
    asc_copy_gm2l1(Raw(dst), Raw(in_gm), 2, 2, 3, 2, 2, 0, 0);
  });
  ExpectIn(TPosition::A2, turned,
           [&](auto dst) { LoadData<TPosition::A2, TPosition::A1>(dst, l1(), Load2DBitModeParam(turning)); });
  ExpectIn(TPosition::A2, plain, [&](auto dst) { asc_copy_l12l0a(Raw(dst), Raw(l1()), 2, 2, 2, 2, 6, 3); });
  ExpectIn(TPosition::B2, plain, [&](auto dst) { asc_copy_l12l0b(Raw(dst), Raw(l1()), 2, 2, 2, 2, 6, 3); });
  ExpectIn(TPosition::A2, turned, [&](auto dst) { asc_copy_l12l0a_transpose(Raw(dst), Raw(l1()), 2, 2, 2, 2, 6, 5); });
  ExpectIn(TPosition::B2, turned, [&](auto dst) { asc_copy_l12l0b_transpose(Raw(dst), Raw(l1()), 2, 2, 2, 2, 6, 5); });
}

TEST(CubeLoads950, AGridMovesOrTurnsAPartOfAMatrix) {
  ExpectGrids<int8_t>();
  ExpectGrids<half>();
  ExpectGrids<float>();
}

TEST(CubeLoads950, AGridTurnsNibbles) {
  const auto nibbles = RandomValues<uint8_t>(64 * 128, 5);
  const auto whole = Paired(InStrips(nibbles, 128, 64, 64));
  ExpectIn(TPosition::B2, Paired(InStrips(Transposed(nibbles, 128), 64, 128, 64)), [&](auto dst) {
    LoadData(dst.template ReinterpretCast<fp4x2_e2m1_t>(), Put(TPosition::B1, whole).ReinterpretCast<fp4x2_e2m1_t>(),
             LoadData2DParamsV2(0, 0, 4, 2, 4, 8, true, 0));
  });
}

TEST(CubeLoads950, SquaresTurnOneByOne) {
  const auto matrix = RandomValues<int8_t>(32 * 64, 6);
  const auto whole = InStrips(matrix, 64, 32);
  const auto turned = InStrips(Transposed(matrix, 64), 32, 64);
  const auto l1 = [&] { return Put(TPosition::B1, whole); };
  ExpectIn(TPosition::B2, turned,
           [&](auto dst) { LoadDataWithTranspose(dst, l1(), LoadData2dTransposeParams(0, 2, 1, 1, 0)); });
  ExpectIn(TPosition::B2, turned,
           [&](auto dst) { LoadDataWithTranspose(dst, l1(), LoadData2dTransposeParamsV2(0, 2, 2, 1, 0, 0)); });
  ExpectIn(TPosition::B2, turned, [&](auto dst) { asc_copy_l12l0b_trans(Raw(dst), Raw(l1()), 0, 2, 2, 1, 0, 0); });
}

// A map of 8 by 4 pixels with one block of channels, under a filter of 3 by 3, with one pixel of padding.
template <typename T>
void ExpectWindows() {
  constexpr int kChannels = 32 / sizeof(T);
  constexpr int kColumns = 9 * kChannels;
  const auto map = RandomValues<T>(32 * kChannels, 7);
  std::vector<T> windows(32 * kColumns);
  for (int i = 0; i < 32 * kColumns; ++i) {
    const int tap = i % kColumns / kChannels;
    const int y = i / kColumns / 4 + tap / 3 - 1;
    const int x = i / kColumns % 4 + tap % 3 - 1;
    windows[i] = y < 0 || y > 7 || x < 0 || x > 3 ? T(5) : map[(y * 4 + x) * kChannels + i % kChannels];
  }
  const uint8_t pads[] = {1, 1, 1, 1};
  const LoadData3DParamsV2<T> params(pads, 8, 4, kChannels, kColumns, 32, 0, 0, 1, 1, 3, 3, 1, 1, false, false, T(5));
  const auto strided = [&](uint16_t fractals) {
    return [&, fractals](auto dst) {
      SetLoadDataRepeatWithStride({0, 1, 0, fractals});
      LoadDataWithStride(dst, Put(TPosition::A1, map), params);
    };
  };
  ExpectIn(TPosition::A2, InStrips(windows, kColumns, 32),
           [&](auto dst) { LoadData(dst, Put(TPosition::A1, map), params); });
  ExpectIn(TPosition::A2, InStrips(windows, kColumns, 48), strided(3));
  for (const bool in_words : {false, true}) {
    ExpectIn(TPosition::A2, InStrips(windows, kColumns, 48), [&](auto dst) {
      const auto l1 = Put(TPosition::A1, map);
      SetFMatrixBitModeParams swapped(params);
      swapped.SetL1H(4);
      swapped.SetL1W(8);
      SetFmatrix(swapped, FmatrixMode::FMATRIX_LEFT);
      SetLoadDataRepeatWithStride({0, 1, 0, 3});
      asc_set_l12l0_padding_val(BitsOf(T(5)));
      in_words ? LoadData<TPosition::A2, TPosition::A1>(dst, l1, Load3DBitModeParam(params))
               : asc_copy_l12l0a(Raw(dst), Raw(l1), kColumns, 32, 0, 0, 1, 1, 3, 3, 1, 1, false, false, false, false,
                                 kChannels);
    });
  }
  ExpectIn(TPosition::B2, InStrips(Transposed(windows, kColumns), 32, kColumns), strided(kColumns / 16));
}

TEST(CubeLoads950, WindowsLandInStrips) {
  ExpectWindows<half>();
  ExpectWindows<int8_t>();
}

TEST(CubeLoads950, TheBiasTableWidensHalvesAndBfloats) {
  const auto bias = Iota<float>(32, -9);
  ExpectIn(TPosition::C2, bias,
           [&](auto table) { DataCopy(table, Put(TPosition::C1, bias), DataCopyParams(1, 4, 0, 0)); });
  ExpectIn(TPosition::C2, bias,
           [](auto table) { DataCopy(table, Put(TPosition::C1, Iota<half>(32, -9)), DataCopyParams(1, 2, 0, 0)); });
  ExpectIn(TPosition::C2, bias, [](auto table) {
    DataCopy(table, Put(TPosition::C1, Iota<bfloat16_t>(32, -9)), DataCopyParams(1, 2, 0, 0));
  });
  ExpectIn(TPosition::C2, bias, [&](auto) { asc_copy_l12bt(0, Raw(Put(TPosition::C1, bias)), 0, 1, 4, 0, 0); });
  const auto words = Iota<uint64_t>(16);
  ExpectIn(TPosition::C2PIPE2GM, words,
           [&](auto dst) { asc_copy_l12fb(Raw(dst), Raw(Put(TPosition::C1, words)), 1, 2, 0, 0); });
}

TEST(CubeLoads950, WhatOnlyA2HasFailsByName) {
  const Gm<half> gm(Iota<half>(256));
  const auto at = [](TPosition position) { return LocalTensor<half>(position, 0, 256); };
  const auto expect = [](const char* text, const std::function<void()>& kernel) {
    EXPECT_THAT(FindingsOfCube(kernel), ElementsAre(IsFatal(Code::kBadArgument, text)));
  };
  expect("LoadData from GM to L0",
         [&] { LoadData(at(TPosition::A2), gm.tensor(), LoadData2DParams(0, 1, 1, 0, 0, false, 0)); });
  expect("no path from L1 to GM", [&] { DataCopy(gm.tensor(), at(TPosition::A1), 256); });
  expect("Fill of L0A", [&] { Fill(at(TPosition::A2), InitConstValueParams<half>(1, 1, 0, 1)); });
  expect("LoadDataWithTranspose to L0A", [&] {
    LoadDataWithTranspose(at(TPosition::A2), at(TPosition::A1), LoadData2dTransposeParams(0, 1, 1, 0, 0));
  });
  expect("SetLoadDataBoundary", [] { SetLoadDataBoundary(1024); });
  expect("Mmad of int4b_t", [&] {
    Mmad(LocalTensor<int32_t>(TPosition::CO1, 0, 256), at(TPosition::A2).ReinterpretCast<int4b_t>(),
         at(TPosition::B2).ReinterpretCast<int4b_t>(), MmadParams(16, 16, 64, 0, false, true));
  });
}

// Fixpipe

constexpr FixpipeConfig kNzToL1 = {CO2Layout::NZ, false};
constexpr FixpipeConfig kRows = {CO2Layout::ROW_MAJOR, false};
constexpr FixpipeConfig kColumns = {CO2Layout::COLUMN_MAJOR, false};

TEST(Fixpipe950, WritesRowsColumnsAndStrips) {
  const auto sums = RandomValues<float>(21 * 48, 8);
  const auto strips = InStrips(sums, 48, 32, 16);
  const auto l0c = [&] { return Put(TPosition::CO1, strips); };
  FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> turning(48, 21, 32, 21);
  turning.params = {1, 0, 0, 1};
  const auto expect_in_gm = [](const std::vector<float>& expected, const std::function<void(const Gm<float>&)>& call) {
    const Gm<float> gm(expected.size());
    OnBothPathsOfCube([&] { call(gm); });
    EXPECT_EQ(Bits(gm.values()), Bits(expected));
  };
  expect_in_gm(sums, [&](auto& gm) {
    Fixpipe<float, float, kRows>(gm.tensor(), l0c(), FixpipeParamsArch3510<>(48, 21, 32, 48));
  });
  expect_in_gm(Transposed(sums, 48), [&](auto& gm) { Fixpipe<float, float, kColumns>(gm.tensor(), l0c(), turning); });
  expect_in_gm(Transposed(sums, 48), [&](auto& gm) {
    asc_set_l0c2gm_nz2nd(1, 0, 0);
    asc_set_l0c2gm_channel_para(uint64_t{1} << 48);
    asc_copy_l0c2gm(Raw(gm), Raw(l0c()), 48, 21, 21, 32, 0, 0, 0, 0, 0, false, false, 0, 0, false, 0, false, false,
                    false, true);
  });
  const auto wider = InStrips(sums, 48, 40, 16);
  ExpectIn(TPosition::A1, wider, [&](auto l1) {
    Fixpipe<float, float, kNzToL1>(l1, l0c(), FixpipeParamsArch3510<CO2Layout::NZ>(48, 21, 32, 40 * 16));
  });
  ExpectIn(TPosition::A1, wider, [&](auto l1) {
    asc_copy_l0c2l1(Raw(l1), Raw(l0c()), 48, 21, 40 * 16, 32, 0, 0, 0, 0, false, false, 0, 0, false, 0, false, false);
  });
}

// Column i has the sum `sums[i]`. The scale is 0.5, in one word and then in a word for each column.
template <typename Result, typename Sum>
void ExpectQuantised(QuantMode_t mode, std::vector<Sum> sums, const Words& expected) {
  sums.resize(16);
  const std::vector<uint64_t> words(16, BitsOf(0.5F) | uint64_t{1} << 46);
  for (const bool by_column : {false, true}) {
    const Gm<Result> gm(expected.size());
    FixpipeParamsArch3510<> params(expected.size(), 1, 16, 16);
    params.quantPre = static_cast<QuantMode_t>(mode + (by_column ? 1 : 0));
    params.deqScalar = by_column ? 0 : words[0];
    OnBothPathsOfCube([&] {
      const auto l0c = Put(TPosition::CO1, sums);
      by_column ? Fixpipe(gm.tensor(), l0c, Put(TPosition::C1, words), params) : Fixpipe(gm.tensor(), l0c, params);
    });
    EXPECT_EQ(Bits(gm.values()), expected) << "mode " << params.quantPre;
  }
}

TEST(Fixpipe950, EachModeScalesAndRounds) {
  ExpectQuantised<float, float>(QF322F32_PRE, {3, -1}, {0x3FC00000, 0xBF000000});
  ExpectQuantised<half, float>(QF322F16_PRE, {4098, 4102}, {0x6800, 0x6802});
  ExpectQuantised<bfloat16_t, float>(QF322BF16_PRE, {514, 518}, {0x4380, 0x4382});
  ExpectQuantised<bfloat16_t, int32_t>(QS322BF16_PRE, {514, -518}, {0x4380, 0xC382});
  ExpectQuantised<half, int32_t>(DEQF16, {4098, -3}, {0x6800, 0xBE00});
  ExpectQuantised<int8_t, int32_t>(REQ8, {5, 7, 999, -999}, {2, 4, 0x7F, 0x80});
  ExpectQuantised<int8_t, float>(QF322B8_PRE, {5, 7, 999}, {2, 4, 0x7F});
  // 1.0625 and 1.1875 are ties. Hifloat8 rounds them away from 0.
  ExpectQuantised<fp8_e4m3fn_t, float>(QF322FP8_PRE, {2.125F, 2.375F}, {0x38, 0x3A});
  ExpectQuantised<hifloat8_t, float>(QF322HIF8_PRE, {2.125F, 2.375F}, {0x09, 0x0A});
  ExpectQuantised<hifloat8_t, float>(QF322HIF8_PRE_HYBRID, {2.125F, -3}, {0x09, 0x8C});
}

TEST(Fixpipe950, TakesTheWordsThatSetFixPipeConfigNamed) {
  const Gm<float> gm(16);
  std::vector<uint64_t> words;
  for (const float scale : Iota<float>(16)) words.push_back(BitsOf(scale));
  FixpipeParamsArch3510<> params(16, 1, 16, 16);
  params.quantPre = VQF322F32_PRE;
  OnBothPathsOfCube([&] {
    SetFixPipeConfig(Put(TPosition::C2PIPE2GM, words));
    Fixpipe(gm.tensor(), Put(TPosition::CO1, std::vector<float>(16, 1)), params);
  });
  EXPECT_EQ(gm.values(), Iota<float>(16));
}

}  // namespace
}  // namespace ascsim::test
