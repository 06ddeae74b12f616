// Mmad, MmadMx and the Matmul object, against products in Eigen.
// clang-format off
#include "isa/a950_cube/matrices.h"
// clang-format on

#include "observers/ranges/held.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests are kernels.
using Bytes = std::vector<uint8_t>;

struct Encoding {
  int exponent_bits;
  int fraction_bits;
  int bias;

  bool is_nibble() const { return exponent_bits + fraction_bits == 3; }

  double Value(uint8_t code) const {
    const int exponent = code >> fraction_bits & ((1 << exponent_bits) - 1);
    const int significand = (code & ((1 << fraction_bits) - 1)) + (exponent > 0 ? 1 << fraction_bits : 0);
    const double magnitude = std::ldexp(significand, std::max(exponent, 1) - bias - fraction_bits);
    return (code >> (exponent_bits + fraction_bits) & 1) != 0 ? -magnitude : magnitude;
  }
};

template <typename T>
constexpr Encoding kEncoding = std::is_same_v<T, fp8_e4m3fn_t>   ? Encoding{4, 3, 7}
                               : std::is_same_v<T, fp8_e5m2_t>   ? Encoding{5, 2, 15}
                               : std::is_same_v<T, fp4x2_e2m1_t> ? Encoding{2, 1, 1}
                                                                 : Encoding{1, 2, 1};

// The rows of A, or the columns of B, with their scales.
struct Factor {
  // With few binades, every sum of products is exact in float.
  Factor(Encoding encoding, uint32_t lines, uint32_t depth, uint32_t seed, int binades = 2)
      : lines(lines),
        depth(depth),
        is_nibble(encoding.is_nibble()),
        codes(RandomValues<uint8_t>(size_t{lines} * depth, seed)),
        scales(RandomValues<uint8_t>(codes.size() / 32, seed + 100)) {
    for (size_t i = 0; i < scales.size(); ++i) scales[i] = 100 + i / (depth / 32) % 50 + scales[i] % 3;
    for (size_t i = 0; i < codes.size(); ++i) {
      const int fraction = codes[i] & ((1 << encoding.fraction_bits) - 1);
      const int exponent = encoding.bias - binades / 2 + (codes[i] >> 3 & 15) % binades;
      codes[i] = is_nibble ? codes[i] & 15 : (codes[i] & 0x80) | exponent << encoding.fraction_bits | fraction;
      plain.push_back(encoding.Value(codes[i]));
      scaled.push_back(std::ldexp(plain.back(), scales[i / 32] - 127));
    }
  }

  Bytes Packed(const Bytes& values) const { return is_nibble ? Paired(values) : values; }
  Bytes InL0() const { return Packed(InStrips(codes, depth, RoundUp(lines, 16), is_nibble ? 64 : 32)); }

  // Fractals of 16 lines by 2 scales, one after the other along k.
  Bytes ScaleFractals() const {
    const size_t pairs = depth / 64;
    Bytes fractals(RoundUp(lines, 16) * pairs * 2);
    for (size_t i = 0; i < scales.size(); ++i) {
      const size_t line = i / (2 * pairs);
      fractals[((line / 16 * pairs + i / 2 % pairs) * 16 + line % 16) * 2 + i % 2] = scales[i];
    }
    return fractals;
  }

  uint32_t lines;
  uint32_t depth;
  bool is_nibble;
  Bytes codes;
  Bytes scales;
  std::vector<double> plain;
  std::vector<double> scaled;
};

std::vector<float> Floats(const std::vector<double>& values) { return {values.begin(), values.end()}; }

std::vector<float> ExactScaledProduct(const Factor& a, const Factor& b) {
  const std::vector<double> sums =
      ExactProduct(a.scaled, Transposed(b.scaled, b.depth), {a.lines, b.lines, a.depth}, {});
  for (const double sum : sums) EXPECT_EQ(static_cast<float>(sum), sum) << "the test's sums must be exact";
  return Floats(sums);
}

template <typename T>
void ExpectWideProduct(ProductShape shape) {
  const auto a = RandomValues<T>(size_t{shape.m} * shape.k, 1);
  const auto b = RandomValues<T>(size_t{shape.k} * shape.n, 2);
  const auto bias = Iota<AccumulatorFor<T>>(shape.n);
  MmadParams params(shape.m, shape.n, shape.k, 0, true, false);
  params.disableGemv = true;
  const uint32_t rows = RoundUp(shape.m, 16);
  for (const bool in_words : {false, true}) {
    OnBothPathsOfCube([&] {
      const LocalTensor<AccumulatorFor<T>> c(TPosition::CO1, 0, rows * shape.n);
      const auto l0a = Put(TPosition::A2, InStrips(a, shape.k, rows));
      const auto l0b = Put(TPosition::B2, InStrips(Transposed(b, shape.n), shape.k, shape.n));
      const auto table = Put(TPosition::C2, bias);
      MmadBitModeParams words(params);
      in_words ? Mmad(c, l0a, l0b, table, words) : Mmad(c, l0a, l0b, table, params);
      const auto expected = InStrips(ExpectedProduct(a, b, shape, bias), shape.n, shape.m, 16);
      EXPECT_TRUE(Bits(Part(Peek(c), rows * 16, 0, shape.n / 16, 0, shape.m * 16)) == Bits(expected));
    });
  }
}

TEST(Mmad950, ReadsAInStrips) {
  for (const uint32_t m : {1, 37}) {
    ExpectWideProduct<int8_t>({m, 32, 70});
    ExpectWideProduct<half>({m, 32, 70});
    ExpectWideProduct<bfloat16_t>({m, 32, 70});
    ExpectWideProduct<float>({m, 32, 70});
  }
}

template <typename A, typename B>
void ExpectNarrowProduct(const Bytes& a, const Bytes& b, const std::vector<double>& a_values,
                         const std::vector<double>& b_values) {
  const auto sums = Floats(BlockedProduct(a_values, Transposed(b_values, 192), {32, 48, 192}, {}, 32));
  ExpectIn(TPosition::CO1, InStrips(sums, 48, 32, 16), [&](auto c) {
    Mmad(c, Put(TPosition::A2, a).ReinterpretCast<A>(), Put(TPosition::B2, b).ReinterpretCast<B>(),
         MmadParams(32, 48, 192, 0, false, true));
  });
}

template <typename A, typename B>
void ExpectNarrowProduct() {
  const Factor a(kEncoding<A>, 32, 192, 1, 14);
  const Factor b(kEncoding<B>, 48, 192, 2, 14);
  ExpectNarrowProduct<A, B>(a.InL0(), b.InL0(), a.plain, b.plain);
}

TEST(Mmad950, EightBitFloatsRoundOnceForEach32Products) {
  ExpectNarrowProduct<fp8_e4m3fn_t, fp8_e4m3fn_t>();
  ExpectNarrowProduct<fp8_e4m3fn_t, fp8_e5m2_t>();
  ExpectNarrowProduct<fp8_e5m2_t, fp8_e4m3fn_t>();
  ExpectNarrowProduct<fp8_e5m2_t, fp8_e5m2_t>();

  // Hifloat8 has 3 bits of fraction from 1 to 2, where its codes start at 8.
  const auto near_one = [](size_t count, uint32_t seed, std::vector<double>& values) {
    Bytes codes = RandomValues<uint8_t>(count, seed);
    for (uint8_t& code : codes) {
      code = (code & 0x87) | 8;
      values.push_back((code > 127 ? -1 : 1) * (1 + (code & 7) / 8.0));
    }
    return InStrips(codes, 192, count / 192);
  };
  std::vector<double> a_values;
  std::vector<double> b_values;
  const Bytes a = near_one(size_t{32} * 192, 3, a_values);
  const Bytes b = near_one(size_t{48} * 192, 4, b_values);
  ExpectNarrowProduct<hifloat8_t, hifloat8_t>(a, b, a_values, b_values);
}

// The whole way from GM and back, with the checks on.
template <typename A, typename B>
struct ScaledKernel {
  template <typename T>
  static LocalTensor<T> LoadFactor(TPosition l0, uint32_t offset, const Gm<uint8_t>& values, const Gm<uint8_t>& scales,
                                   const Factor& factor) {
    const LocalTensor<uint8_t> l1(TPosition::A1, offset, values.size());
    const LocalTensor<uint8_t> l1_scales(TPosition::A1, offset + values.size(), scales.size());
    DataCopy(l1, values.tensor(), values.size());
    DataCopy(l1_scales, scales.tensor(), scales.size());
    PipeBarrier<PIPE_ALL>();
    const auto dst = LocalTensor<uint8_t>(l0, 0, values.size()).ReinterpretCast<T>();
    const uint16_t fractals = factor.lines / 16;
    const uint8_t pairs = factor.depth / 64;
    LoadData(dst, l1.ReinterpretCast<T>(), l1_scales.ReinterpretCast<fp8_e8m0_t>(),
             LoadData2DParamsV2(0, 0, fractals, values.size() / 512 / fractals, fractals, fractals, false, 0),
             LoadData2DMxParams(0, 0, fractals, pairs, pairs, pairs));
    return dst;
  }

  void operator()(const Gm<float>& c) const {
    const auto l0a = LoadFactor<A>(TPosition::A2, 0, a_values, a_scales, a);
    const auto l0b = LoadFactor<B>(TPosition::B2, 1 << 16, b_values, b_scales, b);
    const LocalTensor<float> l0c(TPosition::CO1, 0, c.size());
    PipeBarrier<PIPE_ALL>();
    MmadMx(l0c, l0a, l0b, MmadParams(a.lines, b.lines, a.depth, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(c.tensor(), l0c, FixpipeParamsArch3510<>(b.lines, a.lines, a.lines, b.lines));
  }

  Factor a;
  Factor b;
  Gm<uint8_t> a_values{a.InL0()};
  Gm<uint8_t> b_values{b.InL0()};
  Gm<uint8_t> a_scales{a.ScaleFractals()};
  Gm<uint8_t> b_scales{b.ScaleFractals()};
};

template <typename A, typename B>
void ExpectExactScaledProduct() {
  const ScaledKernel<A, B> kernel{{kEncoding<A>, 32, 192, 5}, {kEncoding<B>, 48, 192, 6}};
  for (const bool fast : {true, false}) {
    LaunchConfig config = On950(1, KernelType::kCube);
    config.run.fast_paths = fast;
    const Gm<float> c(size_t{32} * 48);
    EXPECT_THAT(Reviewed(Launch(config, [&] { kernel(c); }).diagnostics, c), IsEmpty());
    EXPECT_EQ(c.values(), ExactScaledProduct(kernel.a, kernel.b));
  }
}

TEST(MmadMx, EqualsTheExactProductWhereTheSumIsExact) {
  ExpectExactScaledProduct<fp8_e4m3fn_t, fp8_e4m3fn_t>();
  ExpectExactScaledProduct<fp8_e4m3fn_t, fp8_e5m2_t>();
  ExpectExactScaledProduct<fp8_e5m2_t, fp8_e4m3fn_t>();
  ExpectExactScaledProduct<fp8_e5m2_t, fp8_e5m2_t>();
  ExpectExactScaledProduct<fp4x2_e2m1_t, fp4x2_e2m1_t>();
  ExpectExactScaledProduct<fp4x2_e2m1_t, fp4x2_e1m2_t>();
  ExpectExactScaledProduct<fp4x2_e1m2_t, fp4x2_e2m1_t>();
  ExpectExactScaledProduct<fp4x2_e1m2_t, fp4x2_e1m2_t>();
}

TEST(MmadMx, IsTheSameInTheCApi) {
  const Factor a(kEncoding<fp8_e4m3fn_t>, 32, 128, 13);
  const Factor b(kEncoding<fp8_e4m3fn_t>, 16, 128, 14);
  ExpectIn(TPosition::CO1, ExactScaledProduct(a, b), [&](auto c) {
    const auto l0a = Put(TPosition::A2, a.InL0(), 4096).ReinterpretCast<fp8_e4m3fn_t>();
    const auto l0b = Put(TPosition::B2, b.InL0()).ReinterpretCast<fp8_e4m3fn_t>();
    asc_copy_l12l0a_mx(4096 / 16, Raw(Put(TPosition::A1, a.ScaleFractals()).ReinterpretCast<fp8_e8m0_t>()), 0, 0, 2, 2,
                       2, 2);
    asc_copy_l12l0b_mx(0, Raw(Put(TPosition::B1, b.ScaleFractals()).ReinterpretCast<fp8_e8m0_t>()), 0, 0, 1, 2, 2, 2);
    asc_mmad_mx(Raw(c), Raw(l0a), Raw(l0b), 32, 128, 16, 0, false, false, true);
  });
}

using E4m3Kernel = ScaledKernel<fp8_e4m3fn_t, fp8_e4m3fn_t>;

TEST(MmadMx, AScaleOfNanSpoilsItsRowOnly) {
  Factor a(kEncoding<fp8_e4m3fn_t>, 16, 64, 7);
  a.scales[2 * 3 + 1] = 0xFF;
  const E4m3Kernel kernel{a, {kEncoding<fp8_e4m3fn_t>, 16, 64, 8}};
  const Gm<float> c(256);
  EXPECT_THAT(FindingsOfCube([&] { kernel(c); }), IsEmpty());
  for (size_t i = 0; i < 256; ++i) EXPECT_EQ(std::isnan(c.values()[i]), i / 16 == 3) << i;
}

TEST(MmadMx, RangesHoldOtherOrdersOfTheSum) {
  const E4m3Kernel kernel{{kEncoding<fp8_e4m3fn_t>, 16, 192, 9, 14}, {kEncoding<fp8_e4m3fn_t>, 16, 192, 10, 14}};
  const Held held = RunWithRanges<float>(On950(1, KernelType::kCube), std::vector<float>(256), std::cref(kernel));
  EXPECT_EQ(held.first_outside, "") << held.its_position;
  EXPECT_GT(held.narrow, 0U);
}

TEST(MmadMx, ScalesThatWereNeverLoadedAreUndefined) {
  const Gm<uint8_t> ones(Bytes(1024, 0x38));
  const Gm<float> c(256);
  const auto kernel = [&] {
    const LocalTensor<uint8_t> l1(TPosition::A1, 0, 1024);
    const LocalTensor<fp8_e4m3fn_t> a(TPosition::A2, 0, 1024);
    const LocalTensor<fp8_e4m3fn_t> b(TPosition::B2, 0, 1024);
    const LocalTensor<float> l0c(TPosition::CO1, 0, 256);
    DataCopy(l1, ones.tensor(), 1024);
    PipeBarrier<PIPE_ALL>();
    for (const auto& l0 : {a, b})
      LoadData(l0, l1.ReinterpretCast<fp8_e4m3fn_t>(), LoadData2DParamsV2(0, 0, 1, 2, 1, 1, false, 0));
    PipeBarrier<PIPE_ALL>();
    MmadMx(l0c, a, b, MmadParams(16, 16, 64, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(c.tensor(), l0c, FixpipeParamsArch3510<>(16, 16, 16, 16));
  };
  EXPECT_THAT(Reviewed(FindingsOfCube(kernel), c), ElementsAre(HasCode(Code::kUninitialized)));
}

// The Matmul object

template <typename T>
GlobalTensor<T> As(const Gm<uint8_t>& bytes) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(bytes.address()));
  return tensor;
}

template <typename T, matmul_tiling::DataType kType>
void ExpectScaledMatmul() {
  const Factor a(kEncoding<T>, 150, 448, 11);
  const Factor b(kEncoding<T>, 70, 448, 12);
  namespace host = matmul_tiling;
  host::MatmulApiTiling search(*platform_ascendc::PlatformAscendCManager::GetInstance("Ascend950PR_9589"));
  search.SetAType(host::TPosition::GM, host::CubeFormat::ND, kType);
  search.SetBType(host::TPosition::GM, host::CubeFormat::ND, kType, true);
  search.SetScaleAType(host::TPosition::GM, host::CubeFormat::ND);
  search.SetScaleBType(host::TPosition::GM, host::CubeFormat::ND, true);
  search.SetCType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT);
  search.SetMadType(host::MatrixMadType::MXMODE);
  search.SetShape(150, 70, 448);
  TCubeTiling tiling;
  ASSERT_EQ(search.GetTiling(tiling), 0);
  EXPECT_EQ(tiling.baseK % 64, 0);

  const Gm<uint8_t> gms[] = {Gm(a.Packed(a.codes)), Gm(b.Packed(b.codes)), Gm(a.scales), Gm(b.scales)};
  const Gm<float> c(size_t{150} * 70);
  const auto kernel = [&] {
    using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, T, true>;
    TPipe pipe;
    Matmul<Scaled, Scaled, Matrix<float>, Matrix<float>, CFG_MDL, MatmulCallBackFunc<nullptr, nullptr, nullptr>,
           Impl::Detail::MatmulWithScalePolicy>
        object;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    object.SetTensorA(As<T>(gms[0]));
    object.SetTensorB(As<T>(gms[1]), true);
    object.SetTensorScaleA(As<fp8_e8m0_t>(gms[2]));
    object.SetTensorScaleB(As<fp8_e8m0_t>(gms[3]), true);
    object.IterateAll(c.tensor());
    object.End();
  };
  EXPECT_THAT(FindingsOfCube(kernel), IsEmpty());
  EXPECT_EQ(c.values(), ExactScaledProduct(a, b));
}

TEST(Matmul950, ScaledProductsAreExactUnderTheHostsTiling) {
  ExpectScaledMatmul<fp8_e5m2_t, matmul_tiling::DataType::DT_FLOAT8_E5M2>();
  ExpectScaledMatmul<fp4x2_e2m1_t, matmul_tiling::DataType::DT_FLOAT4_E2M1>();
}

// The answers are those of the vendor's library.
TEST(Matmul950, WithoutSetShapeABlockOfSmallFloatsEndsBeforeK) {
  namespace host = matmul_tiling;
  for (const bool has_scales : {false, true}) {
    host::MultiCoreMatmulTiling search(*platform_ascendc::PlatformAscendCManager::GetInstance("Ascend950"));
    search.SetAType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT8_E5M2);
    search.SetBType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT8_E5M2, true);
    search.SetMadType(has_scales ? host::MatrixMadType::MXMODE : host::MatrixMadType::NORMAL);
    search.SetDim(22);
    search.SetOrgShape(64, 64, 106);
    TCubeTiling t;
    ASSERT_EQ(search.GetTiling(t), 0);
    EXPECT_EQ((std::array{t.singleCoreM, t.singleCoreN, t.baseK, t.depthA1, t.depthB1}),
              (has_scales ? std::array{16, 13, 64, 108, 216} : std::array{16, 13, 96, 72, 144}));
  }
}

TEST(Matmul950, TakesAndGivesColumns) {
  constexpr ProductShape kShape = {45, 70, 50};
  const auto a = RandomValues<half>(size_t{45} * 50, 1);
  const auto b = RandomValues<half>(size_t{50} * 70, 2);
  const Gm<half> a_columns(Transposed(a, 50));
  const Gm<half> b_columns(Transposed(b, 70));
  const Gm<float> c(size_t{45} * 70);
  const auto kernel = [&] {
    using Halves = MatmulType<TPosition::GM, CubeFormat::COLUMN_MAJOR, half>;
    TPipe pipe;
    Matmul<Halves, Halves, Matrix<float, CubeFormat::COLUMN_MAJOR>> object;
    const TCubeTiling tiling = PlainTiling(kShape);
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    object.SetTensorA(a_columns.tensor());
    object.SetTensorB(b_columns.tensor());
    object.IterateAll(c.tensor());
    object.End();
  };
  EXPECT_THAT(FindingsOfCube(kernel), IsEmpty());
  EXPECT_EQ(Bits(c.values()), Bits(Transposed(ExpectedProduct(a, b, kShape), 70)));
}

TEST(Matmul950, AFactorInUbHasRowsOfWholeBlocks) {
  constexpr ProductShape kShape = {20, 24, 31};
  const auto a = RandomValues<half>(size_t{20} * 31, 1);
  const Gm<half> padded(InStrips(a, 31, 20, 32));
  const Gm<half> b(RandomValues<half>(size_t{31} * 24, 2));
  const Gm<float> c(size_t{20} * 24);
  const auto kernel = [&] {
    TPipe pipe;
    Matmul<Matrix<half, CubeFormat::ND, TPosition::VECOUT>, Matrix<half>, Matrix<float>> object;
    const TCubeTiling tiling = PlainTiling(kShape);
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    if (GetSubBlockIdx() == 0) return;
    object.SetTensorA(Load(padded));
    object.SetTensorB(b.tensor());
    object.IterateAll(c.tensor());
  };
  EXPECT_THAT(Launch(On950(1, KernelType::kMix1To2), kernel).diagnostics, IsEmpty());
  EXPECT_EQ(c.values(), ExpectedProduct(a, b.values(), kShape));
}

// Two vector cores share an object, whose C is declared in UB.
template <template <const auto&, typename...> class Policy>
void ExpectSharedProduct(bool to_gm, size_t rows, size_t columns) {
  constexpr ProductShape kShape = {32, 64, 48};
  const Gm<half> a(RandomValues<half>(size_t{32} * 48, 3));
  const Gm<half> b(RandomValues<half>(size_t{48} * 64, 4));
  const Gm<float> parts[] = {Gm<float>(rows * columns), Gm<float>(rows * columns)};
  const auto kernel = [&] {
    using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
    TPipe pipe;
    Matmul<Shared, Shared, Matrix<float, CubeFormat::ND, TPosition::VECCALC>, Matrix<float>, CFG_NORM,
           MatmulCallBackFunc<nullptr, nullptr, nullptr>, Policy>
        object;
    const TCubeTiling tiling = PlainTiling(kShape, kShape);
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    object.SetTensorA(a.tensor());
    object.SetTensorB(b.tensor());
    if (to_gm) return object.IterateAll(parts[0].tensor());
    const auto half_of_c = Ub<float>(rows * columns);
    while (object.Iterate()) object.GetTensorC(half_of_c, 0, true);
    Store(parts[GetSubBlockIdx()], half_of_c);
  };
  EXPECT_THAT(Launch(On950(1, KernelType::kMix1To2), kernel).diagnostics, IsEmpty());
  const auto c = ExpectedProduct(a.values(), b.values(), kShape);
  EXPECT_EQ(parts[0].values(), Part(c, 64, 0, rows, 0, columns));
  if (!to_gm) {
    EXPECT_EQ(parts[1].values(), Part(c, 64, 32 - rows, rows, 64 - columns, columns));
  }
}

TEST(Matmul950, EachVectorCoreGetsHalfOfASharedProduct) {
  ExpectSharedProduct<Impl::Detail::SplitMMatmulPolicy>(false, 16, 64);
  ExpectSharedProduct<Impl::Detail::SplitNMatmulPolicy>(false, 32, 32);
  ExpectSharedProduct<Impl::Detail::MatmulPolicy>(true, 32, 64);
}

}  // namespace
}  // namespace ascsim::test
