// What the vendor's headers make visible beyond the manual. Every value here is a small integer, so each result is
// exact.
#include "lib/matmul_intf.h"
#include "support/kernel.h"

namespace ascsim::test::internal_names {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

void Succeed(const std::function<void()>& kernel, KernelType type = KernelType::kVector) {
  EXPECT_THAT(Launch(Blocks(1, type), kernel).diagnostics, IsEmpty());
}

template <typename T>
T* At(const LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

template <typename T>
T* At(const Gm<T>& array) {
  return reinterpret_cast<T*>(array.address());
}

template <typename T, typename Function>
std::vector<T> Table(int count, Function function) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(function(i));
  return values;
}

// Runs `call(y, x)` on 64 floats, where x is 1, 2, 3 and so on, and y starts as -1.
void ExpectLanes(const std::function<void(float*, float*)>& call, const std::function<int(int)>& expected,
                 Site site = Site::Here()) {
  SCOPED_TRACE(site.line());
  const Gm<float> x(Iota<float>(64, 1)), y(std::vector<float>(64, -1));
  Succeed([&] {
    const LocalTensor<float> result = Load(y);
    call(At(result), At(Load(x)));
    Store(y, result);
  });
  EXPECT_EQ(y.values(), Table<float>(64, [&](int i) { return expected(i + 1); }));
}

TEST(InternalCalls, ComputeLanesWithACountAMaskOrTheRegister) {
  ExpectLanes([](float* y, float* x) { AbsImpl(y, x, 10); }, [](int x) { return x <= 10 ? x : -1; });
  ExpectLanes([](float* y, float* x) { SubImpl(y, y, x, uint64_t{5}, 1, {}); },
              [](int x) { return x <= 5 ? -1 - x : -1; });
  ExpectLanes([](float* y, float* x) { MulsImpl(y, x, 3, 64); }, [](int x) { return 3 * x; });
  ExpectLanes([](float* y, float* x) { AxpyImpl(y, x, 2.0F, 64); }, [](int x) { return 2 * x - 1; });
  ExpectLanes([](float* y, float* x) { MulAddDstImpl(y, x, x, 64); }, [](int x) { return x * x - 1; });
  ExpectLanes([](float* y, float*) { DuplicateImpl(y, 7, 3); }, [](int x) { return x <= 3 ? 7 : -1; });
  ExpectLanes([](float* y, float* x) { BrcbImpl(y, x, 1, {1, 8}); }, [](int x) { return (x + 7) / 8; });
  ExpectLanes(
      [](float* y, float* x) {
        CopyImpl(y, x, uint64_t{9}, 1, {1, 1, 8, 8});
      },
      [](int x) { return x <= 9 ? x : -1; });
  ExpectLanes([](float* y, float* x) { CastImpl(y, x, RoundMode::CAST_FLOOR, 4); },
              [](int x) { return x <= 4 ? x : -1; });
  ExpectLanes(
      [](float* y, float* x) {
        AscendCUtils::SetMask<float>(0, 0b101);
        AddIntrinsicsImpl(y, x, x, 1, {});
      },
      [](int x) { return x == 1 || x == 3 ? 2 * x : -1; });
  ExpectLanes(
      [](float* y, float* x) {
        AscendCUtils::SetMaskCount<float>();
        AscendCUtils::SetMask<float>(0, 20);
        AddsIntrinsicsImpl(y, x, 1, 1, {});
        AscendCUtils::SetMaskNorm<float>();
      },
      [](int x) { return x <= 20 ? x + 1 : -1; });
  ExpectLanes(
      [](float* y, float* x) {
        uint8_t* const bits = At(Ub<uint8_t>(32));
        VcmpvsImpl(bits, x, 40, CMPMODE::GT, 64);
        PipeBarrier<PIPE_V>();
        VselImpl(y, bits, x, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
      },
      [](int x) { return x > 40 ? x : 0; });
}

TEST(InternalCalls, GatherUnderTheirOwnMasksAndEvents) {
  ExpectLanes(
      [](float* y, float* x) {
        const LocalTensor<uint32_t> offsets = Ub<uint32_t>(64);
        for (uint32_t i = 0; i < 64; ++i) offsets.SetValue(i, 8 * i);
        SetFlagImpl<HardEvent::S_V>(0);
        WaitFlagImpl(HardEvent::S_V, 0);
        GatherImpl(y, x, At(offsets), 64, 4, uint64_t{6}, 1, 8);
      },
      [](int x) { return x <= 6 ? 2 * x : -1; });
  ExpectLanes(
      [](float* y, float* x) {
        uint64_t kept = 0;
        GatherMaskCal(y, x, 1, false, 0, {1, 1, 8, 0}, kept);
        EXPECT_EQ(kept, 32U);
      },
      [](int x) { return x <= 32 ? 2 * x - 1 : -1; });
  ExpectLanes(
      [](float* y, float* x) {
        SetMaskCountImpl();
        SetVectorMaskImpl<float, MaskMode::COUNTER>(11);
        ReluIntrinsicsImpl(y, x, 1, {});
        SetMaskNormImpl();
      },
      [](int x) { return x <= 11 ? x : -1; });
}

TEST(InternalCalls, CopyAtomically) {
  const Gm<float> x(Iota<float>(8)), y(std::vector<float>(8, 10));
  Succeed([&] {
    float* const local = At(Load(x));
    SetAtomicAddImpl<float>();
    DataCopyUB2GMImpl(At(y), local, {1, 1, 0, 0});
    SetAtomicNoneImpl();
  });
  EXPECT_EQ(y.values(), Iota<float>(8, 10));
}

TEST(InternalCalls, Reduce) {
  ExpectLanes(
      [](float* y, float* x) {
        AscendCUtils::SetMask<float>(64);
        BlockReduceMaxIntrinsicsImpl(y, x, 1, 1, 1, 8);
      },
      [](int x) { return x <= 8 ? 8 * x : -1; });
  ExpectLanes([](float* y, float* x) { BlockReduceSumImpl(y, x, 1, 64, 1, 1, 8); },
              [](int x) { return x <= 8 ? 64 * x - 28 : -1; });
  ExpectLanes([](float* y, float* x) { WholeReduceSumImpl(y, x, 10, 1, 1, 1, 8); },
              [](int x) { return x == 1 ? 55 : -1; });
  ExpectLanes([](float* y, float* x) { WholeReduceMaxImpl(y, x, 10, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE); },
              [](int x) { return x == 1 ? 10 : -1; });
  ExpectLanes(
      [](float* y, float* x) {
        ReduceSumImpl(y, x, 4);
        PipeBarrier<PIPE_ALL>();
        EXPECT_EQ(static_cast<uint32_t>(GetAccVal()), 0x41200000U);
      },
      [](int x) { return x == 1 ? 10 : -1; });
}

TEST(InternalCalls, CopyWithPaddingAndTranspose) {
  const Gm<int16_t> x(Iota<int16_t>(16 * 15, 1));
  const Gm<int16_t> y(256);
  Succeed([&] {
    int16_t *const rows = At(Ub<int16_t>(256)), *const columns = At(Ub<int16_t>(256));
    DataCopyPadGm2UBImpl(rows, At(x), DataCopyExtParams(16, 30, 0, 0, 0), {true, 0, 1, -5});
    PipeBarrier<PIPE_ALL>();
    int16_t *to[16], *from[16];
    for (ptrdiff_t i = 0; i < 16; ++i) to[i] = columns + 16 * i, from[i] = rows + 16 * i;
    TransDataTo5HDImpl(to, from, {});
    PipeBarrier<PIPE_ALL>();
    DataCopyPadUB2GMImpl(At(y), columns, DataCopyExtParams(1, 512, 0, 0, 0));
  });
  EXPECT_EQ(y.values(), Table<int16_t>(256, [](int i) { return i / 16 == 15 ? -5 : i % 16 * 15 + i / 16 + 1; }));
}

TEST(InternalCalls, AreCheckedForRacesAtTheCallersLine) {
  const Gm<float> x(Iota<float>(8));
  for (const bool waits : {true, false}) {
    const LaunchResult result = RunKernel([&] {
      float* const local = At(Ub<float>(8));
      DataCopyGM2UBImpl(local, At(x), {1, 1, 0, 0});
      if (waits) PipeBarrier<PIPE_ALL>();
      AbsImpl(local, local, 8);
    });
    ASSERT_EQ(result.diagnostics.size(), waits ? 0U : 1U);
    if (!waits) {
      EXPECT_THAT(Format(result.diagnostics[0]), testing::HasSubstr("internal_test.cpp"));
    }
  }
}

// Gives `product` a and b in L1, as fractals, and checks the 16 by 16 floats that it writes to GM.
void ExpectProduct(const std::function<void(float* c, half* a, half* b)>& product, int bias = 0) {
  const auto left = [](int i) { return i % 7 - 3; };
  const auto right = [](int i) { return i % 5 - 1; };
  const Gm<half> a(Table<half>(256, left)), b(Table<half>(256, right));
  const Gm<float> c(256);
  Succeed(
      [&] {
        half *const a1 = At(LocalTensor<half>(TPosition::A1, 0, 256)), *const b1 = At(
                                                                           LocalTensor<half>(TPosition::B1, 512, 256));
        copy_gm_to_cbuf(a1, At(a), 0, 1, 16, 0, 0, PAD_NONE);
        copy_gm_to_cbuf_multi_nd2nz_b16(b1, At(b), 0, 1, 16, 16, 0, 16, 16, 1, 0);
        pipe_barrier(PIPE_ALL);
        product(At(c), a1, b1);
      },
      KernelType::kCube);
  EXPECT_EQ(c.values(), Table<float>(256, [&](int i) {
              int sum = bias;
              for (int k = 0; k < 16; ++k) sum += left(i / 16 * 16 + k) * right(k * 16 + i % 16);
              return sum;
            }));
}

TEST(CubeIntrinsics, MultiplyMatricesWithAndWithoutABias) {
  for (const int bias : {0, 2}) {
    ExpectProduct(
        [&](float* c, half* a1, half* b1) {
          half *const a2 = At(LocalTensor<half>(TPosition::A2, 0, 256)), *const b2 = At(
                                                                             LocalTensor<half>(TPosition::B2, 0, 256));
          float* const sums = At(LocalTensor<float>(TPosition::CO1, 0, 256));
          half* const biases = At(LocalTensor<half>(TPosition::C1, 1024, 32));
          create_cbuf_matrix(biases, 2 << 16 | 1, half(bias));
          pipe_barrier(PIPE_ALL);
          copy_cbuf_to_bt(128, biases, 1, 1, 1, 0, 0);
          load_cbuf_to_ca(a2, a1, 0, 1, 1, 0, 0, false, inc);
          load_cbuf_to_cb(b2, b1, 0, 1, 1, 0, 0, true, inc);
          pipe_barrier(PIPE_ALL);
          if (bias == 0) {
            mad(sums, a2, b2, 16, 16, 16, 0, false, false, true);
          } else {
            mad(sums, a2, b2, 128, 16, 16, 16, 0, false, true, false);
          }
          pipe_barrier(PIPE_ALL);
          set_nd_para(1);
          copy_matrix_cc_to_gm(c, sums, 0, 16, 16, 16, 16, 0, NoQuant, 0, false, true);
        },
        bias);
  }
}

TEST(InternalCalls, MultiplyMatricesThatTheyLoadAsWindows) {
  ExpectProduct([](float* c, half* a1, half* b1) {
    half *const a2 = At(LocalTensor<half>(TPosition::A2, 0, 256)), *const b2 =
                                                                       At(LocalTensor<half>(TPosition::B2, 0, 256));
    float* const sums = At(LocalTensor<float>(TPosition::CO1, 0, 256));
    set_fmatrix(2 << 16 | 8);
    set_l3d_rpt(1 << 16);
    img2colv2_cbuf_to_ca(a2, a1, 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false, 16);
    LoadData2DL12L0BCal(b2, b1, LoadData2DParams(0, 1, 1, 0, 0, true, 0));
    pipe_barrier(PIPE_ALL);
    MmadCal(sums, a2, b2, MmadParams(16, 16, 16, 0, false, true));
    pipe_barrier(PIPE_ALL);
    SetNdParaImpl(1);
    DataCopyL0C2GMImpl(c, sums, DataCopyCO12DstParams(16, 16, 16, 16, NoQuant, 0, false, true));
  });
}

TEST(BufferAddress, PlacesATensorByItsFields) {
  const Gm<float> x(Iota<float>(32)), y(8);
  Succeed([&] {
    const LocalTensor<float> whole = Load(x);
    EXPECT_EQ(whole[8].address_.bufferAddr, 32U);
    EXPECT_EQ(whole[8].address_.dataLen, 96U);

    LocalTensor<int32_t> copy;
    copy.SetAddr(whole[8].address_);
    EXPECT_EQ(copy.ReinterpretCast<float>().GetValue(1), 9);
    copy.address_.bufferAddr += 32;
    EXPECT_EQ(copy.ReinterpretCast<float>().GetValue(1), 17);

    LocalTensor<float> placed;
    placed.InitBuffer(64, 16);
    placed.address_.logicPos = static_cast<uint8_t>(TPosition::VECIN);
    EXPECT_EQ(placed.GetSize(), 16U);
    Store(y, placed[8]);
  });
  EXPECT_EQ(y.values(), Iota<float>(8, 24));
  EXPECT_EQ(x.tensor()[3].address_, At(x) + 3);
}

TEST(BufferAddress, FollowsAChangeInTheMiddleOfARunOfLoads) {
  const Gm<float> x(Iota<float>(32));
  Succeed([&] {
    LocalTensor<float> tensor = Load(x);
    for (int i = 0; i < 8; ++i) EXPECT_EQ(tensor.GetValue(i), i);
    tensor.address_.bufferAddr += 32;
    for (int i = 0; i < 8; ++i) EXPECT_EQ(tensor.GetValue(i), 8 + i);
  });
  const auto moves_to_l1 = [&] {
    LocalTensor<float> tensor = Load(x);
    for (int i = 0; i < 8; ++i) tensor.GetValue(i);
    tensor.address_.logicPos = static_cast<uint8_t>(TPosition::A1);
    EXPECT_NE(tensor.GetValue(1), 1);
  };
  RunKernel(moves_to_l1);
}

TEST(BufferAddress, TakesTheMemoryFromAPositionThatComesLater) {
  const Gm<float> x(Iota<float>(8)), y(8);
  Succeed(
      [&] {
        TPipe pipe;
        LocalTensor<float> placed;
        placed.InitBuffer(0, 64);
        placed.address_.logicPos = static_cast<uint8_t>(TPosition::A1);
        DataCopy(placed[16], x.tensor(), 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y.tensor(), pipe.GetAbsAddr<TPosition::B1, float>(64, 8), 8);
      },
      KernelType::kCube);
  EXPECT_EQ(y.values(), x.values());
}

TEST(ScalarIntrinsics, CountBitsRoundAndPassTheCache) {
  EXPECT_THAT((std::array{clz(0xFF), bcnt1(0xF0), bcnt0(0xF0), sff1(8), sff0(7), sflbits(1)}),
              ElementsAre(56, 4, 60, 3, 3, 62));
  const Gm<int32_t> word(std::vector{5});
  Succeed([&] {
    EXPECT_THAT((std::array{conv_f322s32a(2.5F), conv_f322s32r(2.5F), conv_f322s32c(2.1F), conv_f322s32f(-2.1F)}),
                ElementsAre(3, 2, 3, -3));
    EXPECT_EQ(conv_f322f16o(1.0001F).bits(), 0x3C01);
    st_dev(ld_dev(At(word), 0) + 1, At(word), 0);
  });
  EXPECT_THAT(word.values(), ElementsAre(6));
}

TEST(InternalHelpers, ComputeWhatTheirNamesSay) {
  EXPECT_THAT(
      (std::array{Align(33, 16), Align(33, 0), AlignDown(33, 16), CeilT(33, 16), MaxValue(1, 7, 3), MinValue(4, 2, 3)}),
      ElementsAre(48, 0, 32, 3, 7, 2));
  EXPECT_THAT((std::array{GetBitSize<int4b_t>(), GetBitSize<half>(), GetBitSize<float>(), AuxGetC0Size<int8_t>()}),
              ElementsAre(4, 16, 32, 32));
  EXPECT_TRUE(PhyPosIsL1(TPosition::TSCM) && PhyPosIsUB(TPosition::VECOUT) && PhyPosIsGM(TPosition::CO2));
  EXPECT_TRUE(DoMatmulMDL(CFG_MDL) && !DoMatmulNorm(CFG_MDL));
  EXPECT_TRUE((SupportBytes<half, 1, 2>() && !SupportBytes<float, 1, 2>()));
  EXPECT_EQ(GetffstMsg(2, 13), 0xD21);
  EXPECT_EQ(ShapeInfo(ASCENDC_SHAPE(2, 5, 6), DataFormat::ND).shape[1], 6U);
  // Scratch for 16 rows, each of which needs a block and a repeat.
  EXPECT_EQ(SoftMaxFlashV2TilingFuncImpl(64, 128, 4, 4, 16 * (8 + 64)).splitM, 16U);
}

TEST(InternalHelpers, NumericLimitsFillATensor) {
  EXPECT_THAT((std::array<float, 3>{NumericLimits<half>::Lowest(), NumericLimits<half>::Min(),
                                    NumericLimits<half>::DeNormMin()}),
              ElementsAre(-65504, 0x1p-14, 0x1p-24));
  EXPECT_EQ(BitsOf(NumericLimits<float>::NegativeInfinity()), F32_NEG_INF);
  const Gm<int16_t> y(16);
  Succeed([&] {
    const LocalTensor<int16_t> local = Ub<int16_t>(16);
    NumericLimits<int16_t>::Max(local, 16);
    Store(y, local);
  });
  EXPECT_THAT(y.values(), Each(32767));
}

TEST(InternalHelpers, DropOutBitModeInitClearsTheCompareRegister) {
  const Gm<uint8_t> ones(std::vector<uint8_t>(32, 0xFF)), y(16);
  Succeed([&] {
    const LocalTensor<uint8_t> local = Load(ones);
    SetCmpMask(local);
    DropOutBitModeInit(Ub<uint8_t>(256));
    GetCmpMask(local);
    Store(y, local);
  });
  EXPECT_THAT(y.values(), Each(0));
}

}  // namespace

// A policy is a part of the type of a base class, which g++ wants outside an unnamed namespace.
template <typename IMPL>
class OwnCopy {
  MATMUL_USE_MODULE(Context)
  void Load() { MATMUL_MODULE(Context)->Load(); }
};
template <const auto& kConfig, typename IMPL, typename A, typename B, typename C, typename Bias>
struct SamePolicy : Impl::Detail::MatmulPolicy<kConfig, IMPL, A, B, C, Bias> {};
template <const auto& kConfig, typename IMPL, typename A, typename B, typename C, typename Bias>
struct OwnPolicy : SamePolicy<kConfig, IMPL, A, B, C, Bias> {
  using CopyCubeInB = OwnCopy<IMPL>;
};

namespace {

TEST(Refusals, NameTheModuleThatAPolicyReplaces) {
  using Type = MatmulType<TPosition::GM, CubeFormat::ND, float>;
  Succeed([] { Matmul<Type, Type, Type, Type, CFG_NORM, MatmulCallBackFunc<>, SamePolicy>(); });
  EXPECT_THAT(
      RunKernel([] { Matmul<Type, Type, Type, Type, CFG_NORM, MatmulCallBackFunc<>, OwnPolicy>(); }).diagnostics,
      Contains(IsFatal(Code::kUnsupported, "its own CopyCubeInB")));
}

TEST(BufferAddress, TakesItsSizeFromALayout) {
  Succeed([] {
    const auto layout = MakeLayout(MakeShape(4, 8), MakeStride(8, 1));
    const LocalTensor<decltype(MakeTensorTrait<float, TPosition::VECIN>(layout))> tensor(64, layout);
    EXPECT_EQ(tensor.GetSize(), 32U);
    EXPECT_EQ(tensor.address_.bufferAddr, 64U);
  });
}

int Neg(int64_t value) { return static_cast<int>(-value); }

TEST(Refusals, NameTheCallAndYieldToAKernelsOwnFunction) {
  const auto expect = [](const std::function<void()>& kernel, const char* text) {
    EXPECT_THAT(RunKernel(kernel).diagnostics, Contains(IsFatal(Code::kUnsupported, text)));
  };
  expect([] { GetHcclContext<HCCL_GROUP_ID_0>(); }, "communication between devices is not modelled");
  expect([] { Hccl<>().AllReduce<true>(nullptr, nullptr, 8, HCCL_DATA_TYPE_FP16, HCCL_REDUCE_SUM); }, "AllReduce");
  expect([] { Divs<float>(Ub<float>(8), Ub<float>(8), 2.0F, 8); }, "Divs, which Atlas A2 does not have");
  using AscendC::Neg;
  using internal_names::Neg;
  EXPECT_EQ(Neg(3), -3);
}

}  // namespace
}  // namespace ascsim::test::internal_names
