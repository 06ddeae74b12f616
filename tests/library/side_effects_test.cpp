// What the basic calls leave in the mask register and in their sources, and the limits that the device has.
#include "library/side_effects.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.

void GatherZeros(uint32_t count) {
  Gather(Ub<float>(count + 1), AllOfValue<float>(8, 1), AllOfValue<uint32_t>(count + 1, 0), 0, count);
}

TEST(MaskAfterACall, GatherLeavesThatOfItsLastRepeat) {
  EXPECT_EQ(MaskAfter([] { GatherZeros(70); }), 0x3FU);
  EXPECT_EQ(MaskAfter([] { GatherZeros(128); }), kEveryLane);
  EXPECT_EQ(MaskAfter([] { GatherZeros(0); }), kMaskBefore);
}

TEST(MaskAfterACall, GatherMaskLeavesItsArgument) {
  for (const auto& [counted, count] : {std::pair(false, 0U), {false, 20U}, {true, 70U}}) {
    const auto call = [counted = counted, count = count] {
      uint64_t kept = 0;
      GatherMask(Ub<float>(64), AllOfValue<float>(128, 1), uint8_t{1}, counted, count, {1, 1, 8, 0}, kept);
    };
    EXPECT_EQ(MaskAfter(call), count);
  }
}

TEST(MaskAfterACall, AReductionLeavesThatOfItsLastRound) {
  const auto ones = [] { return AllOfValue<float>(size_t{70} * 64, 1); };
  const auto sum = [&](int32_t mask, int32_t repeats) {
    return MaskAfter([&] { ReduceSum(Ub<float>(8), ones(), Ub<float>(256), mask, repeats, 8); });
  };
  EXPECT_EQ(sum(64, 5), 5U);
  EXPECT_EQ(sum(20, 1), 0xFFFFFU);
  EXPECT_EQ(sum(64, 70), 3U);
  EXPECT_EQ(sum(0, 5), kMaskBefore);
  EXPECT_EQ(sum(64, 0), 0U);
  const auto max = [&](int32_t repeats, bool with_index) {
    return MaskAfter([&] { ReduceMax(Ub<float>(8), ones(), Ub<float>(256), 64, repeats, 8, with_index); });
  };
  EXPECT_EQ(max(5, false), 1U);
  EXPECT_EQ(max(5, true), 0x155U);
  EXPECT_EQ(max(33, false), 5U);
}

TEST(MaskMode, IsABitOfTheControlRegister) {
  RunClean([] {
    SetMaskCount();
    const int64_t counting = get_ctrl();
    EXPECT_EQ(counting >> 56 & 1, 1);
    set_ctrl(sbitset0(counting, 56));
    EXPECT_EQ((GetCtrlSpr<56, 56>()), 0);
  });
}

TEST(MaskMode, ANumberOfLanesIsNoCountInCounterMode) {
  ExpectOnlyIfFaulty(Code::kBadArgument, "Abs sets a mask of 20 in counter mode", [](bool faulty) {
    const auto x = AllOfValue<float>(128, 1);
    if (faulty) SetMaskCount();
    Abs(x, x, 20, 1, {});
    SetMaskNorm();
  });
  ExpectOnlyIfFaulty(Code::kBadArgument, "does not leave counter mode", [](bool faulty) {
    const auto x = AllOfValue<float>(64, 1);
    if (faulty) SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(64);
    Compare(Ub<uint8_t>(32), x, x, CMPMODE::LT, 64);
    SetMaskNorm();
  });
}

TEST(SourcesAfterACall, AddDeqReluLeavesItsSumsInBoth) {
  RunClean([] {
    constexpr size_t kCount = 2048 + 64;  // Two passes.
    const auto x = AllOfValue<int32_t>(kCount, 3);
    const auto y = AllOfValue<int32_t>(kCount, -10);
    SetDeqScale(half(0.5F));
    AddDeqRelu(Ub<half>(kCount), x, y, kCount);
    EXPECT_THAT(Out(x.ReinterpretCast<float>(), kCount), testing::Each(-3.5F));
    EXPECT_THAT(Doubles(Out(y.ReinterpretCast<half>(), 2048)), testing::Each(-3.5));
    EXPECT_THAT(Out(y[1024], 1024), testing::Each(-10));
    EXPECT_THAT(Doubles(Out(y[2048].ReinterpretCast<half>(), 64)), testing::Each(-3.5));
  });
}

TEST(SourcesAfterACall, AddDeqReluInPlaceKeepsItsResult) {
  RunClean([] {
    const auto x = AllOfValue<int32_t>(64, 3);
    SetDeqScale(half(1));
    AddDeqRelu(x.ReinterpretCast<half>(), x, AllOfValue<int32_t>(64, 4), 64);
    EXPECT_THAT(Doubles(Out(x.ReinterpretCast<half>(), 64)), testing::Each(7));
  });
}

TEST(VendorQuirks, GatherKeepsItsRepeatsInEightBits) {
  ExpectOnlyIfFaulty(Code::kBadArgument, "Gather of 16448 elements needs 257 repeats", [](bool faulty) {
    const uint32_t count = faulty ? 16448 : 16383;
    const auto dst = AllOfValue<float>(count, 0);
    Gather(dst, AllOfValue<float>(8, 7), AllOfValue<uint32_t>(count, 0), 0, count);
    EXPECT_EQ(std::ranges::count(Out(dst, count), 7.0F), faulty ? 64 : count);
  });
}

TEST(VendorQuirks, OfBasicCallsAreErrors) {
  ExpectOnlyIfFaulty(Code::kBadArgument, "CreateVecIndex has a mask of 5",
                     [](bool faulty) { CreateVecIndex(Ub<float>(64), 0.0F, faulty ? 5 : 8, 1, 1, 8); });
  ExpectOnlyIfFaulty(Code::kBadArgument, "ReduceMax with an index has 1025 repeats", [](bool faulty) {
    ReduceMax(Ub<float>(8), AllOfValue<float>(64, 1), Ub<float>(4096), 64, faulty ? 1025 : 1024, 0, true);
  });
  ExpectOnlyIfFaulty(Code::kBadArgument, "has 16x32 elements", [](bool faulty) {
    Transpose(Ub<half>(512), AllOfValue<half>(512, 1), Ub<uint8_t>(32),
              {1, 1, 16, static_cast<uint16_t>(faulty ? 32 : 16), TransposeType::TRANSPOSE_ND2ND_B16});
  });
  ExpectOnlyIfFaulty(Code::kBadArgument, "BilinearInterpolation has 256 terms", [](bool faulty) {
    BilinearInterpolation(Ub<half>(2048), AllOfValue<half>(16, 1), AllOfValue<uint32_t>(2048, 0),
                          AllOfValue<half>(256, 1), 128, 16, false, 1, 128, faulty ? 16 : 15, Ub<uint8_t>(80000));
  });
}

TEST(VendorQuirks, CreateVecIndexWritesOneRepeatForNone) {
  EXPECT_EQ(Evaluate<int32_t>(20, [](const auto& dst) { CreateVecIndex(dst, 3, 20, 0, 1, 8); }), Iota<int32_t>(20, 3));
}

TEST(BufferLimits, APipeHas64UntilItIsReset) {
  ExpectOnlyIfFaulty(Code::kOutOfMemory, "makes 65 buffers, but a TPipe has room for 64", [](bool faulty) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<> buffer;
    pipe.InitBuffer(queue, 60, 32);
    pipe.Reset();
    pipe.InitBuffer(queue, 60, 32);
    for (int i = 0; i < (faulty ? 9 : 4); ++i) pipe.InitBuffer(buffer, 32);
  });
}

TEST(BufferLimits, APoolHasItsOwnUntilItIsReset) {
  ExpectOnlyIfFaulty(Code::kOutOfMemory, "makes 7 buffers, but this TBufPool has room for 6", [](bool faulty) {
    TPipe pipe;
    TBufPool<TPosition::VECCALC, 6> pool;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<> buffer;
    pipe.InitBuffer(queue, 64, 32);
    pipe.InitBufPool(pool, 4096);
    pool.InitBuffer(queue, 6, 32);
    if (!faulty) pool.Reset();
    pool.InitBuffer(buffer, 32);
  });
}

TEST(TensorSizes, AreTheDevices) {
  Gm<float> memory(100);
  RunClean([&] {
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer(memory.tensor().GetPhyAddr(), 100);
    EXPECT_EQ(gm[10].GetSize(), 100U);
    gm.SetGlobalBuffer(gm.GetPhyAddr(50));
    EXPECT_EQ(gm.GetSize(), 100U);

    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 65536);
    LocalTensor<uint8_t> spare;
    PopStackBuffer<uint8_t, TPosition::LCM>(spare);
    EXPECT_EQ(spare.GetSize(), 130944U);
  });
}

TEST(SpreadingABlockInPlace, IsNoOverlapIfItOnlyCopies) {
  ExpectOnlyIfFaulty(Code::kOverlap, "Muls overwrites", [](bool faulty) {
    const auto x = In(Iota<float>(128));
    Muls(x, x, faulty ? 2.0F : 1.0F, 64, 2, {1, 0, 8, 0});
    if (!faulty) {
      EXPECT_EQ(Out(x[120], 8), Iota<float>(8));
    }
  });
}

}  // namespace
}  // namespace ascsim::test
