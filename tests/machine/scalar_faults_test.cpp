// Faults of a kernel's own C++. Those that need the compiler's checks are in tests/case.
#include <atomic>

#include "support/kernel.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// These kernels crash on purpose, which the sanitizers would report first.
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined", "thread"), noinline))

constexpr uint32_t kLineOfPoke = __LINE__ + 1;
UNSANITIZED void Poke(volatile uint8_t* address) { *address = 1; }

UNSANITIZED int Recurse(int depth) {
  volatile char frame[4096];
  frame[0] = 1;
  return depth < 0 ? 0 : Recurse(depth + 1) + frame[0];
}

UNSANITIZED void Spin() {
  for (volatile bool forever = true; forever;) continue;
}

// So that the core can be stopped anywhere in this program's code.
LaunchConfig Stoppable(uint32_t blocks) {
  LaunchConfig config = Unchecked(Blocks(blocks));
  config.image = reinterpret_cast<const void*>(&Spin);
  config.run.spin_limit = 0.1;
  return config;
}

TEST(ScalarFaults, ACrashNamesTheCoreAndItsLineOrTheLastInstruction) {
  const Gm<uint8_t> x(100, "x");
  const uint32_t line = __LINE__ + 2;
  const LaunchResult result = Launch(Blocks(4), [&] {
    AscendC::Duplicate(Ub<float>(8), 1.0F, 8);
    if (AscendC::GetBlockIdx() == 2) Poke(x.address() + (8 << 20));
  });
  ASSERT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kScalarFault, "a bad pointer")));
  // This program has a line table only in some builds.
  const bool is_exact = result.diagnostics[0].text.find("after this Duplicate") == std::string::npos;
  EXPECT_EQ(result.diagnostics[0].where.line, is_exact ? kLineOfPoke : line);
  EXPECT_THAT(Format(result.diagnostics), HasSubstr("on block 2"));
  EXPECT_THAT(Format(result.diagnostics), HasSubstr("byte 8388608 of 'x', which has 100 bytes"));
}

TEST(ScalarFaults, NeverEndTheProcess) {
  const std::function<void()> kernels[] = {[] { Poke(nullptr); }, [] { Recurse(0); }, [] { std::abort(); },
                                           [] { __builtin_trap(); }};
  for (const auto& kernel : kernels) {
    EXPECT_THAT(RunKernel(kernel).diagnostics, ElementsAre(IsFatal(Code::kScalarFault, "crashed")));
  }
  EXPECT_TRUE(RunKernel([] {}).completed());
}

#if defined(__x86_64__)
TEST(ScalarFaults, EveryFormOfDivisionIsSteppedOver) {
  static const uint64_t kZeros[64] = {};
  uint64_t after = 0;
  const LaunchResult result = RunKernel([&] {
    after = 0;
    asm volatile(
        "xor %%r9d, %%r9d; xor %%ecx, %%ecx;"
        "divb %%cl; inc %0; divw %%r9w; inc %0; idivl %%ecx; inc %0; divq %%r9; inc %0;"
        "divl (%1); inc %0; divq 8(%1); inc %0; idivq 256(%1); inc %0; divl (%1,%%r9,4); inc %0;"
        "divl 256(%1,%%r9,4); inc %0; divq %2; inc %0"
        : "+&r"(after)
        : "r"(kZeros), "m"(kZeros[1])
        : "rax", "rcx", "rdx", "r9", "cc");
  });
  EXPECT_EQ(after, 10U);
  ASSERT_THAT(result.diagnostics, ElementsAre(HasCode(Code::kDivideByZero)));
  EXPECT_EQ(result.diagnostics[0].severity, Severity::kWarning);
  EXPECT_EQ(result.diagnostics[0].count, 10U);
}
#endif

TEST(SpinLimit, StopsCoresThatPollForEver) {
  const Gm<int32_t> flag(std::vector<int32_t>(8));
  const uint32_t line = __LINE__ + 2;
  const LaunchResult result = Launch(Stoppable(8), [&] {
    while (flag.tensor().GetValue(0) == 0) continue;
  });
  ASSERT_THAT(result.diagnostics,
              ElementsAre(IsFatal(Code::kDeadlock, "no core has written GM or returned for 0.1 s")));
  EXPECT_EQ(result.diagnostics[0].where.line, line);
}

TEST(SpinLimit, SparesAKernelThatWritesUntilTheTimeLimit) {
  const Gm<int32_t> y(8);
  LaunchConfig config = Stoppable(1);
  config.run.spin_limit = 0.2;
  config.run.time_limit = 0.4;
  const LaunchResult result = Launch(config, [&] {
    for (;;) y.tensor().SetValue(0, 1);
  });
  EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kDeadlock, "has not ended after 0.4 s")));
}

TEST(SpinLimit, StopsALoopWithNoInstructions) {
  EXPECT_THAT(Launch(Stoppable(1000), Spin).diagnostics, ElementsAre(IsFatal(Code::kDeadlock, "no core has written")));
}

TEST(SpinLimit, IsNotNeededToCancel) {
  std::atomic<bool> cancel = false;
  LaunchConfig config = Stoppable(1000);
  config.run.spin_limit = 0;
  config.run.cancel = &cancel;
  const LaunchResult result = Launch(config, [&] {
    cancel = true;
    Spin();
  });
  EXPECT_TRUE(result.cancelled);
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
}

TEST(ChosenBlocks, RunAloneOnALazilyMappedTensor) {
  constexpr uint64_t kShare = uint64_t{1} << 27;
  const Gm<uint8_t> y(64 * kShare);
  LaunchConfig config = Blocks(64);
  config.run.only_blocks = {1, 63};
  std::atomic<int> ran = 0;
  Launch(config, [&] {
    ++ran;
    y.tensor().SetValue(AscendC::GetBlockIdx() * kShare, AscendC::GetBlockIdx());
  });
  EXPECT_EQ(ran, 2);
  EXPECT_EQ(y.address()[63 * kShare], 63);
  EXPECT_EQ(y.address()[62 * kShare], kPoisonByte);
}

}  // namespace
}  // namespace ascsim::test
