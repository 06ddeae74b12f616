// The basic API's small calls: accessors, registers, hints and arithmetic helpers.
#include "kernel_operator_list_tensor_intf.h"
#include "support/kernel.h"
#include "utils/debug/asc_time.h"

namespace ascsim::test::helpers {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using ::testing::IsEmpty;

void ExpectNoFinding(const std::function<void()>& kernel) { EXPECT_THAT(RunKernel(kernel).diagnostics, IsEmpty()); }

TEST(Helpers, ComputeWhatTheirNamesSay) {
  EXPECT_THAT((std::array{DivCeil(33, 16), ConstCeil(32, 16), Ceil(1, 16), AlignUp(33, 16)}), ElementsAre(3, 2, 1, 48));
  EXPECT_THAT((std::array{CeilDivision(7, 2), CeilDivision(7, 0), Std::ceil_division(7, 2), Std::ceil_align(7, 4)}),
              ElementsAre(4, 0, 4, 8));
  EXPECT_TRUE((SupportType<half, float, half>()));
  EXPECT_FALSE((SupportType<int16_t, float, half>()));
  EXPECT_EQ(GetScalarBitcodeValue(half(-2)), 0xC000U);
  EXPECT_EQ(ScalarCountLeadingZero(0x0FFF), 52);
  EXPECT_EQ(GetDataBlockSizeInBytes(), 32);
  EXPECT_EQ(AscendCUtils::GetC0Size(), 32);
  EXPECT_EQ(AscendCUtils::GetC0Count(2), 16);
  EXPECT_EQ(GetSortOffset<half>(10), 40U);  // A record has 8 bytes.
  EXPECT_EQ(GroupBarrier<PipeMode::MTE3_MODE>(nullptr, 3, 6).GetWorkspaceLen(), 6 * 512U);

  const auto layout = MakeLayout(MakeShape(4, 2), MakeStride(1, 4));
  auto trait = MakeTensorTrait<float, TPosition::VECIN>(layout);
  trait.SetLayout(MakeLayout(MakeShape(4, 2), MakeStride(2, 1)));
  EXPECT_EQ(trait.GetLayout().GetStride(), std::tuple(2, 1));
  EXPECT_EQ(trait.GetShape(), std::tuple(4, 2));
  EXPECT_EQ(trait.GetStride(), std::tuple(2, 1));
}

TEST(Helpers, TheSizesOfMemoriesFitTheChip) {
  const Soc& soc = FindSoc("Ascend910B1");
  // The runtime keeps the last 256 bytes of UB and L1.
  EXPECT_THAT((std::array{ASC_UB_SIZE + 256, ASC_L1_SIZE + 256, ASC_L0A_SIZE, ASC_L0B_SIZE, ASC_L0C_SIZE, ASC_BT_SIZE}),
              ElementsAre(soc.Capacity(Space::kUb), soc.Capacity(Space::kL1), soc.Capacity(Space::kL0A),
                          soc.Capacity(Space::kL0B), soc.Capacity(Space::kL0C), soc.Capacity(Space::kBiasTable)));
}

__schedmode__(1) void GiveEveryHint(GlobalTensor<uint64_t> tensor) {
  tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  DataCachePreload(tensor, 0);
  ICachePreLoad(2);
  EXPECT_EQ(GetICachePreloadStatus(), 0);  // Idle.
  MetricsProfStart(), MetricsProfStop(), PrintTimeStamp(65577);
  asc_prof_start(), asc_prof_stop(), asc_time_stamp(65577);
  TRACE_START(0x2), TRACE_STOP(PIPE_V, 0x2);
  SetNextTaskStart(), WaitPreTaskEnd();
  Barrier();
}

TEST(Hints, IssueNothing) {
  const Gm<uint64_t> x(Iota<uint64_t>(8));
  const LaunchResult result = RunKernel([&] { GiveEveryHint(x.tensor()); });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_EQ(result.instructions, 0U);
  EXPECT_EQ(x.values(), Iota<uint64_t>(8));
}

TEST(Tensors, KeepWhatTheyAreTold) {
  ExpectNoFinding([] {
    const LocalTensor<float> floats(TPosition::VECOUT, 64, 32);
    LocalTensor<half> halves;
    halves.SetAddrWithOffset(floats, 8);
    EXPECT_EQ(static_cast<uint32_t>(halves.GetPhyAddr()), 96U);
    EXPECT_EQ(halves.GetPosition(), static_cast<int32_t>(TPosition::VECOUT));
    EXPECT_EQ(floats.GetLength(), 128U);
    halves.SetBufferLen(64);
    EXPECT_EQ(halves.GetSize(), 32U);
    const uint32_t sizes[] = {2, 16};
    GlobalTensor<half> global;
    halves.SetShapeInfo({2, sizes, DataFormat::NZ});
    global.SetShapeInfo(halves.GetShapeInfo());
    EXPECT_EQ(GetShapeSize(global.GetShapeInfo()), 32U);
    EXPECT_EQ(global.GetShapeInfo().dataFormat, DataFormat::NZ);
  });
}

TEST(Tensors, OfAListKnowTheirIndex) {
  const Gm<uint64_t> list({40, 1, 5, uint64_t{1} << 32 | 1, 7, 0x1000, 0x2000});
  ExpectNoFinding([&] {
    uint64_t size = 0;
    TensorDesc<float> member;
    member.SetShapeAddr(&size);
    ListTensorDesc(list.address()).GetDesc(member, 1);
    EXPECT_THAT((std::array{member.GetIndex(), member.GetDim(), size, reinterpret_cast<uint64_t>(member.GetDataPtr())}),
                ElementsAre(1, 1, 7, 0x2000));
  });
}

TEST(Tensors, WithATraitMayNameTheTypeOfAScalar) {
  using Trait = TensorTrait<int16_t>;
  const Gm<int16_t> x(Iota<int16_t>(3, 1)), y(4);
  ExpectNoFinding([&] {
    const auto local = Ub<int16_t>(16).ReinterpretCast<Trait>();
    DataCopyPad<Trait, int16_t>(local, x.tensor().ReinterpretCast<Trait>(), {1, 6, 0, 0, 0}, {true, 0, 13, 9});
    PipeBarrier<PIPE_ALL>();
    Adds<Trait, int16_t>(local, local, 2, 4);
    Muls<Trait, int16_t, true>(local, local, 3, 2, 1, {});
    ShiftRight<Trait, int16_t>(local, local, 1, 4, 1, {}, true);
    Store(y, local.ReinterpretCast<int16_t>());
  });
  EXPECT_THAT(y.values(), ElementsAre(5, 6, 3, 6));  // 9, 12, 5 and 11, halved.
}

TEST(Registers, ReadBackWhatWasSet) {
  ExpectNoFinding([] {
    const int64_t start = GetProgramCounter();
    EXPECT_FALSE(GetSaturationFlag<SaturationMode::FLOAT>());
    AscendCUtils::SetOverflow(0);
    EXPECT_TRUE(GetSaturationFlag<SaturationMode::FLOAT>());
    SetSaturationFlag<SaturationMode::CAST>(false);
    EXPECT_EQ((GetCtrlSpr<48, 59>()), 1 << 11);
    EXPECT_GT(GetProgramCounter(), start);
    SetSaturationFlag<SaturationMode::CAST>(true);

    uint16_t type = 9, op = 9;
    SetStoreAtomicConfig<AtomicDtype::ATOMIC_S32, AscendC::AtomicOp::ATOMIC_SUM>();
    GetStoreAtomicConfig(type, op);
    EXPECT_THAT((std::array{type, op}), ElementsAre(4, 0));
  });
  uint32_t version = 0;
  EXPECT_THAT(RunKernel([&] { GetArchVersion(version); }).diagnostics,
              ElementsAre(IsFatal(Code::kUnsupported, "GetArchVersion")));
}

TEST(Registers, HoldTheResultsOfTheVectorUnit) {
  const Gm<float> x(Iota<float>(64, 1));
  ExpectNoFinding([&] {
    const auto src = Load(x), dst = Ub<float>(64);
    ReduceSum(dst, src, Ub<float>(64), 10);
    EXPECT_EQ(GetReduceRepeatSumSpr<float>(), 55);
    WholeReduceMax(dst, src, 10, 1, 1, 1, 8);
    PipeBarrier<PIPE_ALL>();
    float value = 0, index = 0;
    GetReduceRepeatMaxMinSpr(value, index);
    EXPECT_EQ(std::pair(value, BitsOf(index)), std::pair(10.0F, uint64_t{9}));
    uint64_t kept = 0;
    GatherMask<float, defaultGatherMaskMode>(dst, src, 3, false, 0, {1, 1, 8, 0}, kept);  // One of each four.
    EXPECT_EQ(AscendCUtils::GetRsvdCnt(), 16);
  });
}

TEST(Registers, SetAtomicTypeChangesHowACopyAdds) {
  const Gm<int16_t> x(std::vector<int16_t>(16, 0x3C00)), y(x.values(), "y");
  ExpectNoFinding([&] {
    SetAtomicAdd<half>();
    SetAtomicType<int16_t>();
    Store(y, Load(x));
    SetAtomicNone();
    DataSyncBarrier<MemDsbT::DDR>();
  });
  EXPECT_THAT(y.values(), ::testing::Each(0x7800));  // In half, 1 + 1 would be 0x4000.
}

void Count(std::atomic<int>* calls, int step) { *calls += step; }

TEST(Cores, RunAsyncCallsOfTheirOwnKind) {
  std::atomic<int> calls = 0;
  const auto kernel = [&] {
    Async<EngineType::AIC, Count>(&calls, 100);
    Async<EngineType::AIV, Count>(&calls, 1);
    EXPECT_EQ(GetTaskRation(), ASCEND_IS_AIC ? 1 : 2);
  };
  EXPECT_THAT(Launch(Blocks(3, KernelType::kMix1To2), kernel).diagnostics, IsEmpty());
  EXPECT_EQ(calls, 306);
}

TEST(Cores, FindTheUsersWorkspaceAfterTheSystems) {
  for (const auto set : {SetSysWorkSpacePtr, SetSysWorkspace, SetSysWorkspaceForce}) {
    ExpectNoFinding([&] {
      set(reinterpret_cast<uint8_t*>(0x100));
      EXPECT_EQ(reinterpret_cast<uintptr_t>(GetUserWorkspace(nullptr)), 0x1000100U);
      set(reinterpret_cast<uint8_t*>(0x200));
      EXPECT_EQ(reinterpret_cast<uintptr_t>(GetSysWorkSpacePtr()), set == SetSysWorkspace ? 0x100U : 0x200U);
    });
  }
}

TEST(Pipe, GivesEventIdsBack) {
  ExpectNoFinding([] {
    TPipe pipe;
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_MTE2>(), 0);
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    auto tensor = queue.AllocTensor<float>();
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pipe.GetBaseAddr(static_cast<int8_t>(TPosition::VECIN))),
              tensor.GetPhyAddr());
    queue.FreeTensor(tensor);
    EXPECT_EQ(pipe.FetchEventID<HardEvent::V_MTE2>(), 2);
    queue.FreeAllEvent();
    EXPECT_EQ(pipe.FetchEventID<HardEvent::V_MTE2>(), 1);
    pipe.ReleaseEventID<HardEvent::V_MTE2>(0);
    EXPECT_EQ(pipe.FetchEventID<HardEvent::V_MTE2>(), 0);
  });
}

TEST(Pipe, WaitsForAllPipesAsItEndsUnlessToldNotTo) {
  const auto findings = [](void (TPipe::*end)(Site)) {
    const Gm<float> x(Iota<float>(8));
    return RunKernel([&] {
             TPipe pipe;
             const auto local = Ub<float>(8);
             DataCopy(local, x.tensor(), 8);
             (pipe.*end)(Site::Here());
             Abs(local, local, 8);
           })
        .diagnostics;
  };
  EXPECT_THAT(findings(&TPipe::Destroy), IsEmpty());
  EXPECT_THAT(findings(&TPipe::DestroyWithoutPipeAll), ElementsAre(HasCode(Code::kPipeRace)));
}

}  // namespace
}  // namespace ascsim::test::helpers
