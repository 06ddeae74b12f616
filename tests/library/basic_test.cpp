// Queues, buffers and pools; scalar calls; printing and assertions.
#include "base/files.h"
#include "support/kernel.h"
#include "support/paths.h"
#include "utils/debug/asc_dump.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using ::testing::IsEmpty;

template <typename T>
uint32_t OffsetOf(const LocalTensor<T>& tensor) {
  return static_cast<uint32_t>(tensor.GetPhyAddr());
}

void ExpectClean(const std::function<void()>& kernel) {
  LaunchConfig config = Blocks(1);
  config.auto_sync = false;
  EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
}

TEST(Queues, OrderADoubleBufferedPipelineWithNoOtherEvents) {
  const Gm<float> x(Iota<float>(640));
  const Gm<float> y(640);
  const Gm<float> copy(640);
  ExpectClean([&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<QuePosition::VECOUT, 1> out;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
    pipe.InitBuffer(in, 2, 256);
    pipe.InitBuffer(out, 2, 256);
    pipe.InitBuffer(through, 1, 256);
    for (uint32_t first = 0; first < 640; first += 64) {
      auto loaded = in.AllocTensor<float>();
      DataCopy(loaded, x.tensor()[first], 64);
      in.EnQue(loaded);
      loaded = in.DeQue<float>();
      auto result = out.AllocTensor<float>();
      Adds(result, loaded, 5, 64);
      in.FreeTensor(loaded);
      out.EnQue(result);
      out.DeQue(result);
      DataCopy(y.tensor()[first], result, 64);
      out.FreeTensor(result);

      through.AllocTensor(loaded);
      DataCopy(loaded, x.tensor()[first], 64);
      through.EnQue(loaded);
      DataCopy(copy.tensor()[first], through.DeQue<float>(), 64);
      through.FreeTensor(loaded);
    }
  });
  EXPECT_EQ(y.values(), Iota<float>(640, 5));
  EXPECT_EQ(copy.values(), x.values());
}

TEST(Queues, HandOutBuffersInTurnAndGiveThemBackInOrder) {
  ExpectClean([] {
    TPipe pipe;
    TBuf<> buffer;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(buffer, 33);
    pipe.InitBuffer(queue, 2, 100);
    EXPECT_EQ(buffer.Get<half>().GetSize(), 32);
    EXPECT_EQ(OffsetOf(buffer.GetWithOffset<float>(8, 32)), 32);
    auto first = queue.AllocTensor<float>();
    const auto second = queue.AllocTensor<float>();
    EXPECT_THAT((std::array{OffsetOf(first), OffsetOf(second), second.GetSize()}), ElementsAre(64, 192, 32));
    EXPECT_FALSE(queue.HasIdleBuffer() || queue.HasTensorInQue());
    first.SetUserTag(7);
    queue.EnQue(second);
    EXPECT_TRUE(queue.VacantInQue());
    queue.EnQue(first);
    EXPECT_EQ(queue.GetTensorCountInQue(), 2);
    EXPECT_FALSE(queue.VacantInQue());
    EXPECT_EQ(OffsetOf(queue.DeQue<float>()), 192);
    EXPECT_EQ(queue.DeQue<half>().GetUserTag(), 7);
    queue.FreeTensor(first);
    queue.FreeTensor(second);
    EXPECT_TRUE(queue.HasIdleBuffer());

    LocalTensor<float> spare;
    PopStackBuffer<float, TPosition::LCM>(spare);
    EXPECT_EQ(OffsetOf(spare), 320);
    pipe.Reset();
    pipe.InitBuffer(queue, Std::make_tuple(4096, 64), Std::make_tuple(1024, 128));
    for (const uint32_t offset : {4096, 1024}) {
      queue.AllocTensor(first);
      EXPECT_EQ(OffsetOf(first), offset);
      queue.FreeTensor(first);
    }
  });
}

TEST(BufferPools, NestShareAndStartAgain) {
  const LaunchResult result = RunKernel([] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> outer;
    TBufPool<TPosition::VECCALC> inner;
    TBufPool<TPosition::VECCALC> twin;
    TBuf<> buffer;
    const auto next = [&](auto& source, uint32_t bytes) {
      source.InitBuffer(buffer, bytes);
      return OffsetOf(buffer.Get<float>());
    };
    next(pipe, 64);
    pipe.InitBufPool(outer, 1000);
    EXPECT_EQ(next(pipe, 32), 64 + 1024);
    EXPECT_EQ(next(outer, 100), 64);
    outer.InitBufPool(inner, 256);
    outer.InitBufPool(twin, 256, inner);
    EXPECT_EQ(next(inner, 256), 192);
    EXPECT_EQ(next(twin, 32), 192);
    inner.Reset();
    EXPECT_EQ(next(inner, 32), 192);
    next(inner, 256);
  });
  EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kOutOfMemory, "TBufPool is full")));
}

// It leaves a block free after each buffer.
class SparsePool {
 public:
  template <typename Queue>
  void InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
    for (uint8_t i = 0; i < count; ++i) {
      queue.InitBufHandle(this, i, GetBufHandle(i), GetCurAddr(), bytes);
      SetCurAddr(GetCurAddr() + bytes + 32);
    }
  }

  EXTERN_IMPL_BUFPOOL(SparsePool, TPosition::VECCALC, 4);
};

TEST(BufferPools, OfTheUsersOwnPlaceEachBuffer) {
  ExpectClean([] {
    TPipe pipe;
    SparsePool pool;
    TQue<TPosition::VECIN, 2> queue;
    Ub<float>(8);
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(queue, 2, 64);
    for (const uint32_t offset : {32, 128, 32}) {
      const auto tensor = queue.AllocTensor<float>();
      EXPECT_EQ(OffsetOf(tensor), offset);
      queue.FreeTensor(tensor);
    }
    pool.Reset();
    EXPECT_EQ(pool.GetCurAddr(), 32);
  });
}

TEST(LocalMemAllocator, RoundsToBlocksAndStopsAtTheEnd) {
  const LaunchResult result = RunKernel([] {
    LocalMemAllocator allocator;
    EXPECT_EQ((allocator.Alloc<half, 17>().GetSize()), 17);
    EXPECT_EQ(OffsetOf(allocator.Alloc<TPosition::VECIN, float>(8)), 64);
    const auto layout = MakeLayout(MakeShape(Std::Int<4>(), Std::Int<6>()), MakeStride(Std::Int<6>(), Std::Int<1>()));
    EXPECT_EQ(allocator.Alloc<decltype(MakeTensorTrait<float, TPosition::VECOUT>(layout))>().GetSize(), 24);
    EXPECT_EQ(allocator.GetCurAddr(), 192);
    LocalMemAllocator<Hardware::L0A>().Alloc<half>(32769);
  });
  EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kOutOfMemory, "L0A is full")));
}

TEST(Pipe, SpillsBuffersAndServesKernelsThatHaveNone) {
  const Gm<float> x(Iota<float>(16));
  const Gm<float> area(32);
  ExpectClean([&] {
    EXPECT_EQ(GetTPipePtr()->AllocEventID<HardEvent::V_S>(), 0);
    EXPECT_EQ(GetTPipePtr()->FetchEventID(HardEvent::V_S), 1);
    TPipe pipe;
    EXPECT_EQ(GetTPipePtr(), &pipe);
    const auto values = Load(x);
    pipe.InitSpmBuffer(area.tensor(), 128);
    pipe.WriteSpmBuffer(values, 16, 32);
    pipe.ReadSpmBuffer(values, DataCopyParams(1, 1, 0, 0), 64);
    EXPECT_EQ(values.GetValue(1), 9);
  });
}

TEST(LocalTensor, ANegativeOffsetStepsBackForEveryType) {
  ExpectClean([] {
    const auto bytes = Ub<uint8_t>(256)[128];
    EXPECT_EQ(OffsetOf(bytes.ReinterpretCast<int4b_t>()[-64]), 96);
    EXPECT_EQ(OffsetOf(bytes.ReinterpretCast<float>()[-8]), 96);
  });
}

TEST(Layouts, TurnCoordinatesIntoIndices) {
  EXPECT_EQ(Crd2Idx(MakeCoord(1, 2, 3), MakeShape(3, 4, 5), MakeStride(20, 5, 1)), 33);
  const auto nested =
      MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)), MakeStride(MakeStride(3, 6), MakeStride(1, 24)));
  EXPECT_EQ(nested(MakeCoord(11, 12)), 129);
  EXPECT_EQ(
      decltype(Crd2Idx(Std::Int<5>(), Shape<Std::Int<2>, Std::Int<3>>(), Stride<Std::Int<10>, Std::Int<1>>()))::value,
      12);
}

TEST(ScalarCalls, CountBitsAndConvert) {
  EXPECT_EQ(GetBitCount<1>(0xF0F), 8);
  EXPECT_EQ(ScalarGetCountOfValue<0>(0xF0F), 56);
  EXPECT_THAT((std::array{GetSFFValue<1>(0x28), ScalarGetSFFValue<0>(0x27), GetSFFValue<1>(0)}), ElementsAre(3, 3, -1));
  EXPECT_THAT((std::array{CountLeadingZero(0x0FFF'FFFF'FFFF'FFFF), CountLeadingZero(0)}), ElementsAre(4, 64));
  EXPECT_THAT((std::array{CountBitsCntSameAsSignBit(0x0F00'0000'0000'0000), CountBitsCntSameAsSignBit(-2),
                          CountBitsCntSameAsSignBit(-1)}),
              ElementsAre(3, 62, -1));
  EXPECT_EQ(ToBfloat16(1 + 0x3p-8F).bits(), 0x3F82);
  EXPECT_EQ(ToFloat(bfloat16_t::FromBits(0xC020)), -2.5F);
  EXPECT_THAT((std::array{DivCeil(33, 16), AlignUp(33, 16), Ceil(32, 16)}), ElementsAre(3, 48, 2));
  EXPECT_THAT(RunKernel([] { Cast<float, half, RoundMode::CAST_RINT>(1); }).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "no Cast from float to half")));
}

TEST(ScalarCalls, IncludeWhatTheCompilerHasBuiltIn) {
  EXPECT_EQ(facade::builtin::sqrt(6.25F), 2.5F);
  EXPECT_EQ(facade::builtin::abs(int64_t{-1} << 40), int64_t{1} << 40);
  EXPECT_EQ(min(int64_t{1} << 40, 3), 3);
  EXPECT_EQ(max(-2, 0.5F), 0.5F);
  EXPECT_EQ(BitsOf(facade::builtin::abs(-0.0F)), 0U);
  const Gm<int32_t> x(Iota<int32_t>(16));
  const Gm<int32_t> y(8);
  ExpectClean([&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    const LocalTensor<int32_t> local = queue.AllocTensor<int32_t>();
    DataCopy(local, x.tensor(), 16);
    queue.EnQue(local);
    queue.DeQue();
    EXPECT_FALSE(queue.HasTensorInQue());
    PipeBarrier<PIPE_ALL>();
    DataCopyUB2GMImpl(y.tensor().GetPhyAddr(), reinterpret_cast<int32_t*>(local.GetPhyAddr(8)), {1, 1, 0, 0});
    queue.FreeTensor(local);
  });
  EXPECT_EQ(y.values(), Iota<int32_t>(8, 8));
}

TEST(ScalarCalls, ReachGmThroughOrPastTheCache) {
  const Gm<int32_t> x(Iota<int32_t>(64));
  ExpectClean([&] {
    WriteGmByPassDCache(x.tensor().GetPhyAddr(1), ReadGmByPassDCache(x.tensor().GetPhyAddr(40)));
    const int64_t before = GetSystemCycle();
    x.tensor().SetValue(16, -3);
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(x.tensor()[16]);
    EXPECT_GT(GetSystemCycle(), before);
  });
  EXPECT_EQ(x.values()[1], 40);
  EXPECT_EQ(x.values()[16], -3);
}

std::string Printed(const std::function<void()>& kernel) {
  ::testing::internal::CaptureStdout();
  ExpectClean(kernel);
  return ::testing::internal::GetCapturedStdout();
}

TEST(Printing, FollowsTheTypesOfItsArguments) {
  EXPECT_EQ(Printed([] {
              PRINTF("%d %u %x %f %s|%5.2f|%-3lld|100%%\n", int64_t{1} << 40, true, -1, half(1.5), "ab", 2.0, 7);
            }),
            "1099511627776 1 ffffffff 1.500000 ab| 2.00|7  |100%\n");
  EXPECT_EQ(Printed([] { PRINTF("%s %d %d %n %", 16, 2.5F); }), "0x10 2 %d %n %");
}

TEST(Printing, DumpTensorShowsTheShape) {
  const Gm<int16_t> x(Iota<int16_t>(16, -1));
  const uint32_t sizes[] = {2, 3};
  EXPECT_EQ(Printed([&] { DumpTensor(Load(x), 5, 6, ShapeInfo(2, sizes)); }),
            "DumpTensor: desc=5, addr=0, data_type=int16, position=UB, dump_size=6\n[[-1, 0, 1],\n[2, 3, 4]]\n");
  EXPECT_THAT(Printed([&] { DumpAccChkPoint<int16_t>(x.tensor(), 1, 14, 2); }), ::testing::EndsWith("[13, 14]\n"));
  EXPECT_THAT(RunKernel([&] { DumpTensor(x.tensor(), 0, 1 << 30); }).diagnostics,
              ElementsAre(HasCode(Code::kOutOfBounds)));
}

TEST(Printing, DumpsFindTheMemoryOfAPointer) {
  using ::testing::HasSubstr;
  const Gm<int16_t> x(Iota<int16_t>(16));
  const auto at = [](uintptr_t address) { return reinterpret_cast<int16_t*>(address); };
  EXPECT_THAT(Printed([&] { asc_dump_gm(x.tensor().GetPhyAddr(3), 1, 2); }), HasSubstr("GM, dump_size=2\n[3, 4]"));
  EXPECT_THAT(Printed([&] { asc_dump(at(Load(x).GetPhyAddr(5)), 1, 1); }), HasSubstr("UB, dump_size=1\n[5]"));
  EXPECT_THAT(Printed([&] { Load(x), asc_dump_ubuf(at(12), 1, 1); }), HasSubstr("UB, dump_size=1\n[6]"));
  EXPECT_THAT(Printed([&] { asc_dump_l1buf(at(64), 1, 1); }), HasSubstr("addr=40, data_type=int16, position=L1"));
  EXPECT_THAT(Printed([&] { asc_dump_cbuf(at(64), 1, 1); }), HasSubstr("addr=40, data_type=int16, position=L0C"));
}

TEST(Printing, ALocalTensorShowsABlockOnEachLine) {
  const Gm<int32_t> x(Iota<int32_t>(16, -1));
  EXPECT_EQ(Printed([&] { Load(x).Print(); }), "0000: -1 0 1 2 3 4 5 6\n0008: 7 8 9 10 11 12 13 14\n");
  const Gm<half> halves({half(0.25), half(-3), half(7)});
  EXPECT_EQ(Printed([&] { Load(halves).Print(2); }), "0000: 0.25 -3\n");
}

TEST(Printing, ALocalTensorGoesToAFile) {
  const ScratchDir folder;
  const std::string file = folder / "x.bin";
  const Gm<uint8_t> x(std::vector<uint8_t>(32, 'a'));
  ExpectClean([&] { EXPECT_EQ(Load(x)[29].ToFile(file), 0); });
  EXPECT_EQ(ReadFile(file), "aaa");
  const std::string below_a_file = file + "/y.bin";
  EXPECT_THAT(RunKernel([&] { EXPECT_NE(Load(x).ToFile(below_a_file.c_str()), 0); }).diagnostics,
              ElementsAre(HasCode(Code::kBadArgument)));
}

TEST(Assertions, EndTheKernelUnlessADeviceWouldIgnoreThem) {
  bool went_on = false;
  const LaunchResult result = RunKernel([&] {
    ASSERT(GetBlockNum() == 2);
    ascendc_assert(GetBlockNum() == 1);
    ascendc_assert(GetBlockIdx() > 0, "block %d\n", GetBlockIdx());
    went_on = true;
  });
  EXPECT_FALSE(went_on);
  EXPECT_THAT(result.diagnostics, ::testing::UnorderedElementsAre(HasCode(Code::kAssertion),
                                                                  IsFatal(Code::kAssertion, "> 0' failed: block 0")));
  EXPECT_THAT(RunKernel([] { Trap(); }).diagnostics, ElementsAre(IsFatal(Code::kAssertion, "Trap")));
}

}  // namespace
}  // namespace ascsim::test
