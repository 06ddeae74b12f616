// The sizes that tensors are made with, the addresses of calls that have nothing to do, and copies into L1.
#include "lib/matmul_intf.h"
#include "machine/core.h"
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// 256 floats, all written.
struct Carved {
  Carved() {
    pipe.InitBuffer(buffer, 1024);
    Duplicate(buffer.Get<float>(), 1.0F, 256);
  }
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
};

TEST(TensorSizes, BoundAWriteToWholeBlocks) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "bytes [0, 260) of a 256-byte tensor", Blocks(1), [](bool fixed) {
    const Carved ub;
    const auto part = NOTED(ub.buffer.GetWithOffset<float>(60, 256));
    BLAMED(Duplicate(part, 2.0F, fixed ? 64 : 65));
  });
}

TEST(TensorSizes, TravelWithSlicesAndCasts) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kWarning, "Abs reads bytes [128, 258)", Blocks(1), [](bool fixed) {
    const Carved ub;
    const auto part = NOTED(ub.buffer.Get<float>(64));
    BLAMED(Abs(Ub<half>(128), part[32].ReinterpretCast<half>(), fixed ? 64 : 65));
  });
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "negative", Blocks(1), [](bool fixed) {
    const Carved ub;
    BLAMED(Duplicate(ub.buffer.GetWithOffset<float>(64, 256)[fixed ? 0 : -8], 2.0F, 8));
  });
}

TEST(TensorSizes, BoundARunOfLoads) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kWarning, "of a 64-byte tensor", Blocks(1), [](bool fixed) {
    const Carved ub;
    // One line makes both tensors, so they differ only in their size.
    for (const uint32_t count : {32, 16}) {
      const auto part = ub.buffer.Get<float>(count);
      for (uint32_t i = 0; i < (fixed ? count : 17); ++i) BLAMED(part.GetValue(i));
    }
  });
}

TEST(TensorSizes, IncludeThePaddingOfFractals) {
  const Gm<half> x(std::vector<half>(size_t{16} * 24, half(1)));
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "768-byte tensor", Blocks(1, KernelType::kCube), [&](bool fixed) {
    TPipe pipe;
    TBuf<TPosition::A1> l1;
    pipe.InitBuffer(l1, 4096);
    const auto a = l1.GetWithOffset<half>(16 * (fixed ? 32 : 24), 0);
    BLAMED(DataCopy(a, x.tensor(), Nd2NzParams(1, 16, 24, 0, 24, 16, 1, 0)));
  });
}

TEST(TensorSizes, DoNotOutgrowTheirBuffer) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "of a 1024-byte buffer", Blocks(1), [](bool fixed) {
    const Carved ub;
    BLAMED(Duplicate(ub.buffer.GetWithOffset<float>(128, 768), 2.0F, fixed ? 64 : 128));
  });
}

TEST(TensorSizes, AreWidenedButNotNarrowedBySetSize) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "of a 512-byte tensor", Blocks(1), [](bool fixed) {
    const Carved ub;
    auto part = ub.buffer.Get<float>(64);
    part.SetSize(128);
    part.SetSize(8);
    BLAMED(Duplicate(part, 2.0F, fixed ? 128 : 129));
  });
}

TEST(TensorSizes, BoundTensorsWithoutAPipe) {
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "of a 256-byte buffer", Blocks(1), [](bool fixed) {
    BLAMED(Duplicate(LocalTensor<float>(TPosition::VECCALC, 512, 64), 2.0F, fixed ? 64 : 65));
  });
  ExpectOnlyWhenFaulty(Code::kOutOfBounds, kError, "of a 256-byte buffer", Blocks(1), [](bool fixed) {
    BLAMED(Duplicate(LocalMemAllocator<>().Alloc<float>(60), 2.0F, fixed ? 64 : 65));
  });
}

TEST(TensorSizes, ShareTheTagOfTheirBufferAndDoNotGrowItsTable) {
  const LaunchResult result = RunKernel([] {
    const Carved ub;
    ub.buffer.Get<float>(8).SetUserTag(7);
    EXPECT_EQ(ub.buffer.Get<float>().GetUserTag(), 7);
    const size_t before = Core::Current().buffers().all().size();
    for (uint32_t count = 1; count <= 128; ++count) ub.buffer.GetWithOffset<float>(count, 32 * (count % 2));
    EXPECT_EQ(Core::Current().buffers().all().size(), before + 2);
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
}

using Halves = LocalTensor<half>;

// Each call has nothing to do, and `at` is one of its operands.
struct EmptyCall {
  TPosition position;
  std::function<void(const Halves& at)> call;
};

TEST(EmptyCalls, HaveTheirAddressesChecked) {
  using enum TPosition;
  const Gm<half> gm(256);
  const auto in = [](TPosition position) { return Halves(position, 8192, 256); };
  const auto product = [](uint16_t m) { return MmadParams(m, 16, 16, 0, false, true); };
  const EmptyCall calls[] = {
      {VECCALC, [](const Halves& at) { Duplicate(at, half(1), 0); }},
      {VECCALC, [&](const Halves& at) { Add(in(VECCALC), in(VECCALC), at, 0); }},
      {VECCALC, [&](const Halves& at) { Abs(at, in(VECCALC), uint64_t{128}, 0, {}); }},
      {VECCALC, [&](const Halves& at) { Abs(in(VECCALC), at, uint64_t{0}, 1, {}); }},
      {VECCALC, [&](const Halves& at) { Cast(in(VECCALC).ReinterpretCast<float>(), at, RoundMode::CAST_NONE, 0); }},
      {VECCALC, [&](const Halves& at) { WholeReduceSum(in(VECCALC), at, 128, 0, 1, 1, 8); }},
      {VECCALC, [&](const Halves& at) { Brcb(at, in(VECCALC), 0, {}); }},
      {VECCALC, [&](const Halves& at) { DataCopy(at, gm.tensor(), 0); }},
      {VECCALC, [&](const Halves& at) { DataCopy(gm.tensor(), at, DataCopyParams(0, 1, 0, 0)); }},
      {VECCALC, [&](const Halves& at) { DataCopyPad(gm.tensor(), at, DataCopyExtParams(1, 0, 0, 0, 0)); }},
      {VECCALC, [&](const Halves& at) { DataCopyPad(at, gm.tensor(), DataCopyExtParams(0, 6, 0, 0, 0), {}); }},
      {A1, [&](const Halves& at) { DataCopy(at, gm.tensor(), Nd2NzParams(1, 0, 16, 0, 16, 16, 1, 0)); }},
      {A1, [&](const Halves& at) { LoadData(in(A2), at, LoadData2DParams(0, 0, 1, 0, 0, false, 0)); }},
      {A2, [&](const Halves& at) { Mmad(in(CO1).ReinterpretCast<float>(), at, in(B2), product(0)); }},
      {CO1, [&](const Halves& at) { Mmad(at.ReinterpretCast<float>(), in(A2), in(B2), product(0)); }},
      {CO1,
       [&](const Halves& at) {
         Fixpipe(gm.tensor().ReinterpretCast<float>(), at.ReinterpretCast<float>(),
                 FixpipeParamsV220(16, 0, 16, 16, false));
       }},
  };
  for (const EmptyCall& empty : calls) {
    SCOPED_TRACE(&empty - calls);
    const uint32_t capacity = FindSoc().Capacity(facade::SpaceOf(empty.position));
    const auto findings_at = [&](uint32_t byte) {
      const LaunchConfig config = Blocks(1, empty.position == VECCALC ? KernelType::kVector : KernelType::kCube);
      return Launch(config, [&] { empty.call(Halves(empty.position, 0, 256)[byte / 2]); }).diagnostics;
    };
    EXPECT_THAT(findings_at(1024), IsEmpty());  // Past the end of the tensor.
    EXPECT_THAT(findings_at(capacity), IsEmpty());
    EXPECT_THAT(findings_at(4), ElementsAre(HasCode(Code::kMisaligned)));
    EXPECT_THAT(findings_at(capacity + 512), ElementsAre(HasCode(Code::kOutOfBounds)));
  }
}

TEST(EmptyCalls, NameTheLineAndTheAddress) {
  ExpectOnlyWhenFaulty(Code::kMisaligned, kError, "at byte 20 of UB", Blocks(1), [](bool fixed) {
    const auto row = NOTED(Ub<float>(64));
    BLAMED(Duplicate(row[fixed ? 8 : 5], 0.0F, 0));
  });
}

TEST(EmptyCalls, MayPointAnywhereInGmAndKeepTheirOwnBoundary) {
  const Gm<float> gm(64);
  const LaunchResult result = Launch(Blocks(1, KernelType::kMix1To1), [&] {
    const auto row = Ub<float>(64);
    DataCopy(row, gm.tensor()[1 << 20], 0);
    DataCopyPad(gm.tensor()[67], row, DataCopyExtParams(1, 0, 0, 0, 0));
    WholeReduceSum(row[1], row, 64, 0, 1, 1, 8);
    if (g_coreType == AIC) DataCopy(row[1], gm.tensor(), 0);  // A cube core leaves the call out.
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
}

TEST(CopiesIntoL1, NeedTheMatmulClientOnAVectorCore) {
  const Gm<half> x(std::vector<half>(256, half(1)));
  const LaunchConfig mixed = Blocks(1, KernelType::kMix1To2);
  const Nd2NzParams square(1, 16, 16, 0, 16, 16, 1, 0);
  const auto l1 = [] { return Halves(TPosition::A1, 0, 256); };
  ExpectOnlyWhenFaulty(Code::kBadArgument, kError, "Matmul client", mixed, [&](bool fixed) {
    if (!fixed || g_coreType == AIC) BLAMED(DataCopy(l1(), x.tensor(), 256));
  });
  ExpectOnlyWhenFaulty(Code::kBadArgument, kError, "Matmul client", mixed, [&](bool fixed) {
    if (!fixed || g_coreType == AIC) BLAMED(DataCopy(l1(), x.tensor(), square));
  });
  ExpectOnlyWhenFaulty(Code::kBadArgument, kError, "Matmul client", mixed, [&](bool fixed) {
    using Matrix = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    TPipe pipe;
    Matmul<Matrix, Matrix, Matrix> object;
    if (fixed) {
      REGIST_MATMUL_OBJ(&pipe, nullptr, object);
    }
    BLAMED(DataCopy(l1(), Load(x), 256));
  });
  // The device leaves this one out.
  const auto load = [&] { LoadData(l1(), x.tensor(), LoadData2DParams(0, 1, 1, 0, 0, false, 0)); };
  EXPECT_THAT(Launch(mixed, load).diagnostics, IsEmpty());
}

}  // namespace
}  // namespace ascsim::test
