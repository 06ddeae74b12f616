#include "base/large_bytes.h"
#include "machine/gm_allocation.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

TEST(LargeBuffers, ShareTheirSourceUntilAKernelWritesThem) {
  constexpr size_t kBytes = (100 << 20) + 1000;  // It ends inside a page.
  constexpr size_t kTile = 8192;
  const SharedBytes source = ZerosToCopy(kBytes);
  uint8_t* const bytes = source.data.get();
  const size_t marks[] = {0, kTile - 1, 50 << 20, kBytes - 1001, kBytes - 1};
  for (const size_t at : marks) bytes[at] = 7;
  const GlobalBuffer buffer = GlobalBuffer::Holding("x", bytes, kBytes);
  EXPECT_EQ(buffer.data()[kBytes], kPoisonByte);

  EXPECT_EQ(FirstChangeIn(buffer.data(), bytes, kBytes), kBytes);
  buffer.data()[kBytes - 2000] = 1;
  EXPECT_EQ(FirstChangeIn(buffer.data(), bytes, kBytes), kBytes - 2000);
  buffer.data()[kBytes - 2000] = 0;

  const LaunchResult result = RunKernel([&] {
    AscendC::GlobalTensor<uint8_t> x;
    x.SetGlobalBuffer(buffer.data());
    const auto tile = Ub<uint8_t>(kTile);
    AscendC::DataCopy(tile, x, kTile);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(x[kTile + 3], tile, kTile);
  });
  EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
  EXPECT_EQ(bytes[kTile + 3], 0);

  const SharedBytes drained = SharedBytes::Zeros(kBytes);
  buffer.allocation().Drain(drained.data.get());
  for (const size_t at : marks) EXPECT_EQ(bytes[at], 7) << at;
  bytes[kTile + 3] = bytes[2 * kTile + 2] = 7;
  EXPECT_EQ(std::memcmp(drained.data.get(), bytes, kBytes), 0);
}

}  // namespace
}  // namespace ascsim::test
