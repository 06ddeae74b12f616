// Parts of UB that are not the kernel's to use: ranges that it guards, and the vendor's scratch at the top.
#include "support/kernel.h"

namespace ascsim::test::special_ub {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(CheckLocalMemoryIA, EndsTheKernelAtTheKindOfAccessThatItGuards) {
  const Gm<float> gm(Iota<float>(8));
  using Block = const LocalTensor<float>&;
  // In the order of the parameters.
  const std::function<void(Block, Block)> accesses[] = {[](Block block, Block) { block.GetValue(7); },
                                                        [](Block block, Block) { block.SetValue(0, 1); },
                                                        [](Block block, Block other) { Abs(other, block, 8); },
                                                        [](Block block, Block other) { Abs(block, other, 8); },
                                                        [&](Block block, Block) { DataCopy(gm.tensor(), block, 8); },
                                                        [&](Block block, Block) { DataCopy(block, gm.tensor(), 8); }};
  const auto findings = [&](int guarded, int made, uint32_t block, bool stays_on = true) {
    return Launch(Unchecked(),
                  [&] {
                    const auto memory = Ub<float>(64);
                    memory.SetValue(0, 0);  // Scalar accesses that nobody watches take a shorter way from here on.
                    const auto first = static_cast<uint32_t>(memory.GetPhyAddr() / 32);
                    CheckLocalMemoryIAParam guard(3, first + 2, first + 4, guarded == 0, guarded == 1, guarded == 2,
                                                  guarded == 3, guarded == 4, guarded == 5, true);
                    CheckLocalMemoryIA(guard);
                    CheckLocalMemoryIA({});  // Another register.
                    guard.isEnable = stays_on;
                    CheckLocalMemoryIA(guard);
                    accesses[made](memory[8 * block], memory);
                  })
        .diagnostics;
  };
  for (int kind = 0; kind < 6; ++kind) {
    SCOPED_TRACE(kind);
    for (const uint32_t inside : {3, 4})
      EXPECT_THAT(findings(kind, kind, inside), ElementsAre(IsFatal(Code::kAssertion, "guards [96, 160)")));
    for (const uint32_t outside : {2, 5}) EXPECT_THAT(findings(kind, kind, outside), IsEmpty());
    EXPECT_THAT(findings(kind, kind, 3, false), IsEmpty());
    for (int other = 1; other < 6; ++other) EXPECT_THAT(findings(kind, (kind + other) % 6, 3), IsEmpty());
  }
  CheckLocalMemoryIAParam fifth;
  fifth.enableBit = 4;
  EXPECT_THAT(RunKernel([&] { CheckLocalMemoryIA(fifth); }).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "registers 0 to 3")));
}

TEST(ReservedUb, LosesWhatAKernelHoldsThereAcrossSelectOrAddDeqRelu) {
  using Halves = const LocalTensor<half>&;
  using Call = std::function<void(Halves dst, Halves src)>;
  const auto findings = [](const Call& call, uint32_t offset) {
    return RunKernel([&] {
             const LocalTensor<int32_t> held(TPosition::VECCALC, 184 * 1024 - 32, 1024);
             const auto src = Ub<half>(512);
             Duplicate(held, 5, 1024);
             Duplicate(src, 0, 512);
             SetDeqScale(half(1));
             PipeBarrier<PIPE_ALL>();
             call(Ub<half>(256), src);
             PipeBarrier<PIPE_ALL>();
             held.GetValue(8 + static_cast<int32_t>(offset) / 4);
           })
        .diagnostics;
  };
  const auto select = [](SELMODE mode) {
    return [mode](Halves dst, Halves x) { Select(dst, x.ReinterpretCast<uint8_t>(), x, x, mode, 128); };
  };
  const std::pair<Call, uint32_t> bytes_lost[] = {
      {select(SELMODE::VSEL_CMPMASK_SPR), 0},
      {select(SELMODE::VSEL_TENSOR_TENSOR_MODE), 128},
      {[](Halves dst, Halves x) {
         Select(dst, x.ReinterpretCast<uint8_t>(), x, half(1), SELMODE::VSEL_TENSOR_SCALAR_MODE, 128);
       },
       64},
      {[](Halves dst, Halves x) { AddDeqRelu(dst, x.ReinterpretCast<int32_t>(), x.ReinterpretCast<int32_t>(), 200); },
       800}};
  for (const auto& [call, bytes] : bytes_lost) {
    SCOPED_TRACE(bytes);
    EXPECT_THAT(findings(call, -4), IsEmpty());
    EXPECT_THAT(findings(call, bytes), IsEmpty());
    if (bytes > 0) {
      EXPECT_THAT(findings(call, bytes - 4), ElementsAre(HasCode(Code::kUninitialized)));
    }
  }
}

}  // namespace
}  // namespace ascsim::test::special_ub
