// Writes to inputs, and unspecified values that decide an output.
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

TEST(InputWrites, AreErrorsUnlessTheInputIsAnOutputToo) {
  using Tensor = GlobalTensor<float>;
  const auto copy = [](const Tensor& x, ASCSIM_SITE) {
    const auto tile = Ub<float>(8);
    Duplicate(tile, 1.0F, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(x, tile, 8, site);
  };
  const std::pair<KernelType, std::function<void(Tensor)>> writes[] = {
      {KernelType::kVector, [&](const Tensor& x) { BLAMED(copy(x)); }},
      {KernelType::kVector, [](Tensor x) { BLAMED(x.SetValue(3, 0.0F)); }},
      {KernelType::kVector, [](Tensor x) { BLAMED(x(3) = 1.0F); }},
      {KernelType::kVector,
       [](const Tensor& x) { BLAMED(WriteGmByPassDCache(const_cast<float*>(x.GetPhyAddr()), 1.0F)); }},
      {KernelType::kVector,
       [&](const Tensor& x) {
         SetAtomicAdd<float>();
         BLAMED(copy(x));
         SetAtomicNone();
       }},
      {KernelType::kCube, [](const Tensor& x) {
         const LocalTensor<float> product(TPosition::CO1, 0, 256);
         BLAMED(Fixpipe(x, product, FixpipeParamsV220(16, 16, 16, 16, false)));
       }}};
  const std::vector<float> zeros(256);
  for (const auto& write : writes) {
    ExpectOnlyWhenFaulty(Code::kInputWrite, kError, "--in-place OUTPUT=x", [&](bool fixed) {
      const auto buffer =
          GlobalBuffer::Holding("x", zeros.data(), 1024, fixed ? BufferRole::kOutput : BufferRole::kInput);
      Tensor x;
      x.SetGlobalBuffer(reinterpret_cast<float*>(buffer.data()));
      return Launch(Blocks(1, write.first), [&] { write.second(x); });
    });
  }
}

void ExpectAnErrorOnlyIfItIsUsed(Code code, const std::function<int32_t()>& unspecified) {
  for (const bool used : {false, true}) {
    const Gm<int32_t> y(8);
    const LaunchResult result = RunKernel([&] {
      const int32_t value = unspecified();
      y.tensor().SetValue(0, used ? value : 5);
    });
    ASSERT_THAT(result.diagnostics, ::testing::ElementsAre(HasCode(code)));
    EXPECT_EQ(result.diagnostics[0].severity, used ? kError : kWarning);
  }
}

TEST(UnspecifiedValues, OfUnwrittenMemoryAreErrorsIfTheyDecideAnOutput) {
  ExpectAnErrorOnlyIfItIsUsed(Code::kUninitialized, [] {
    const auto tile = Ub<int32_t>(8);
    Adds(tile, tile, 1, 8);
    return tile.GetValue(2);
  });
  const GlobalBuffer workspace("workspace", 64, BufferRole::kWorkspace);
  ExpectAnErrorOnlyIfItIsUsed(Code::kUninitialized,
                              [&] { return ReadGmByPassDCache(reinterpret_cast<int32_t*>(workspace.data())); });
  EXPECT_EQ(workspace.data()[0], kPoisonByte);
}

#if defined(__x86_64__)
TEST(UnspecifiedValues, OfADivisionByZeroAreErrorsIfTheyDecideAnOutput) {
  ExpectAnErrorOnlyIfItIsUsed(Code::kDivideByZero, [] {
    int32_t quotient = 64;
    asm volatile("cltd; idivl %1" : "+a"(quotient) : "c"(0) : "edx", "cc");
    return quotient;
  });
}
#endif

}  // namespace
}  // namespace ascsim::test
