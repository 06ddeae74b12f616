// One core writes another's memory. Each faulty kernel has a twin without the fault.
// clang-format off
#include "isa/a950_cube/matrices.h"
// clang-format on

#include "observers/ranges/held.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests are kernels.

constexpr FixpipeConfig kToUb = {CO2Layout::ROW_MAJOR, true};

bool OnCubeCore() { return ThisCore().kind == CoreKind::kCube; }

std::vector<Diagnostic> FindingsOfBlocks(const std::function<void()>& kernel) {
  return Launch(On950(1, KernelType::kMix1To2), kernel).diagnostics;
}

enum class Flaw : uint8_t { kNone, kNoWait, kFlagOnOtherPipe, kStillInUse, kShortCopy, kBothWriteAll };

// Each vector core hands the cube core one strip of A through L1, and gets half of A times its transpose in its UB.
struct RoundTrip {
  void OnVector(const Gm<float>& c) const {
    const int64_t own = GetSubBlockIdx();
    const LocalTensor<half> strip(TPosition::VECCALC, 8192, 512);
    const LocalTensor<float> sums(TPosition::VECCALC, 0, 512);
    DataCopy(strip, a.tensor()[own * 512], 512);
    PipeBarrier<PIPE_ALL>();
    DataCopy(LocalTensor<half>(TPosition::A1, 0, 1024)[own * 512], strip, flaw == Flaw::kShortCopy ? 256 : 512);
    if (flaw == Flaw::kBothWriteAll) DataCopy(LocalTensor<half>(TPosition::A1, 4096, 512), strip, 512);
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
    if (flaw == Flaw::kStillInUse) Duplicate(sums, 0, 512);
    if (flaw != Flaw::kNoWait) CrossCoreWaitFlag(1);
    DataCopy(c.tensor()[own * 512], sums, 512);
    if (flaw == Flaw::kNoWait) CrossCoreWaitFlag(1);
  }

  void OnCube() const {
    const LocalTensor<half> l1(TPosition::A1, 0, 1024);
    const LocalTensor<half> l0[] = {{TPosition::A2, 0, 1024}, {TPosition::B2, 0, 1024}};
    const LocalTensor<float> l0c(TPosition::CO1, 0, 1024);
    CrossCoreWaitFlag(0);
    for (const auto& dst : l0) LoadData(dst, l1, LoadData2DParamsV2(0, 0, 2, 2, 2, 2, false, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(l0c, l0[0], l0[1], MmadParams(32, 32, 32, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    FixpipeParamsArch3510<> params(32, 32, 32, halves == 2 ? 16 : 32);
    params.dualDstCtl = halves;
    if (halves == 0) params.mSize = 16;
    for (int own = 0; own < (halves == 0 ? 2 : 1); ++own) {
      params.subBlockId = own == 1;
      Fixpipe<float, float, kToUb>(LocalTensor<float>(TPosition::VECCALC, 0, 512), l0c[own * 256], params);
    }
    flaw == Flaw::kFlagOnOtherPipe ? CrossCoreSetFlag<2, PIPE_MTE1>(1) : CrossCoreSetFlag<2, PIPE_FIX>(1);
  }

  void operator()(const Gm<float>& c) const { OnCubeCore() ? OnCube() : OnVector(c); }

  Flaw flaw = Flaw::kNone;
  uint8_t halves = 1;
  std::vector<half> matrix = RandomValues<half>(1024, 1);
  Gm<half> a{InStrips(matrix, 32, 32)};
};

TEST(OtherCores, AProductGoesFromUbToUb) {
  for (const uint8_t halves : {0, 1, 2}) {
    const RoundTrip kernel{Flaw::kNone, halves};
    const Gm<float> c(1024);
    EXPECT_THAT(Reviewed(FindingsOfBlocks([&] { kernel(c); }), c), IsEmpty());
    const auto product = ExpectedProduct(kernel.matrix, Transposed(kernel.matrix, 32), {32, 32, 32});
    EXPECT_EQ(c.values(), halves == 2 ? InStrips(product, 32, 32, 16) : product);
  }
}

MATCHER_P2(Says, code, text, "") { return arg.code == code && arg.text.find(text) != std::string::npos; }

TEST(OtherCores, EachFlawIsFound) {
  const auto findings = [](Flaw flaw) {
    const RoundTrip kernel{flaw};
    const Gm<float> c(1024);
    return Reviewed(FindingsOfBlocks([&] { kernel(c); }), c);
  };
  using testing::Contains;
  EXPECT_THAT(findings(Flaw::kNoWait), Contains(Says(Code::kCoreRace, "of UB, which DataCopy")));
  EXPECT_THAT(findings(Flaw::kFlagOnOtherPipe), ElementsAre(Says(Code::kCoreRace, "of UB, which DataCopy")));
  EXPECT_THAT(findings(Flaw::kStillInUse), Contains(Says(Code::kCoreRace, "of UB, which Duplicate")));
  EXPECT_THAT(findings(Flaw::kBothWriteAll), ElementsAre(Says(Code::kCoreRace, "of L1, which DataCopy")));
  EXPECT_THAT(findings(Flaw::kShortCopy), ElementsAre(HasCode(Code::kUninitialized)));
}

TEST(OtherCores, RangesTravelWithTheBytes) {
  const RoundTrip kernel;
  const Held held = RunWithRanges<float>(On950(1, KernelType::kMix1To2), std::vector<float>(1024), std::cref(kernel));
  EXPECT_EQ(held.first_outside, "") << held.its_position;
  EXPECT_GT(held.narrow, 0U);
}

TEST(OtherCores, TheCApiReachesThemToo) {
  const Gm<float> x(Iota<float>(256));
  const Gm<float> y(512);
  const auto kernel = [&] {
    const LocalTensor<float> ub(TPosition::VECCALC, 0, 512);
    const LocalTensor<float> l1(TPosition::A1, 0, 256);
    if (OnCubeCore()) {
      CrossCoreWaitFlag<4, PIPE_MTE1>(0);
      asc_copy_l12ub(Raw(ub), Raw(l1), true, 1, 32, 0, 0);
      asc_copy_l0c2ub(Raw(ub[256]), Raw(Put(TPosition::CO1, Iota<float>(256, 256))), 16, 16, 256, 16, 0, true, 0, 0, 0,
                      0, false, false, 0, 0, false, 0, false, false, false, false);
      CrossCoreSetFlag<4, PIPE_FIX>(16);
    } else if (GetSubBlockIdx() == 0) {
      asc_copy_ub2l1(Raw(l1), Raw(Load(x)), 1024);
      CrossCoreSetFlag<4, PIPE_MTE3>(0);
    } else {
      CrossCoreWaitFlag<4, PIPE_MTE3>(0);
      Store(y, ub);
    }
  };
  EXPECT_THAT(Launch(Unchecked(On950(1, KernelType::kMix1To2)), kernel).diagnostics, IsEmpty());
  EXPECT_EQ(y.values(), Iota<float>(512));
}

TEST(OtherCores, L1GoesToOneVectorCoreWithinItsBuffer) {
  const Gm<float> x(Iota<float>(64));
  const Gm<float> y(64);
  const auto run = [&](uint32_t room) {
    return FindingsOfBlocks([&] {
      const LocalTensor<float> ub(TPosition::VECCALC, 0, room);
      if (OnCubeCore()) {
        const LocalTensor<float> l1(TPosition::A1, 0, 64);
        DataCopy(l1, x.tensor(), 64);
        PipeBarrier<PIPE_ALL>();
        DataCopyL1ToUB<float, 1>(ub, l1, 64);
        CrossCoreSetFlag<4, PIPE_MTE1>(16 + 3);
      } else if (GetSubBlockIdx() == 1) {
        CrossCoreWaitFlag<4, PIPE_MTE3>(3);
        DataCopy(y.tensor(), ub, room);
      }
    });
  };
  EXPECT_THAT(run(64), IsEmpty());
  EXPECT_EQ(y.values(), x.values());
  EXPECT_THAT(run(32), ElementsAre(HasCode(Code::kOutOfBounds)));
}

}  // namespace
}  // namespace ascsim::test
