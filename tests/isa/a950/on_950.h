// Running kernels on the Ascend950. Each test includes this first.
#pragma once

#define ASCSIM_ARCH 3510

#include <random>

#include "support/turns.h"

namespace ascsim::test {

using testing::ElementsAre;
using testing::IsEmpty;
using Words = std::vector<uint64_t>;

inline LaunchConfig On950(uint32_t blocks = 1, KernelType type = KernelType::kVector) {
  LaunchConfig config = Blocks(blocks, type);
  config.soc = FindSoc("Ascend950");
  return config;
}

inline std::vector<Diagnostic> FindingsOf(const std::function<void()>& kernel, bool auto_sync = true) {
  LaunchConfig config = On950();
  config.auto_sync = auto_sync;
  return Launch(config, kernel).diagnostics;
}

using BytesKernel = std::function<void(AscendC::LocalTensor<uint8_t>)>;

// What `kernel` leaves in a tensor that starts as `initial`. The checks must find nothing.
inline std::vector<uint8_t> BytesOnPath(bool fast, const std::vector<uint8_t>& initial, const BytesKernel& kernel,
                                        int turns = 1) {
  LaunchConfig config = On950();
  config.run.fast_paths = fast;
  const Gm<uint8_t> memory(initial);
  EXPECT_THAT(Launch(config, [&] { RunInTurns(memory, kernel, turns); }).diagnostics, IsEmpty());
  return memory.values();
}

inline std::vector<uint8_t> BytesAfter(const std::vector<uint8_t>& initial, const BytesKernel& kernel) {
  std::vector<uint8_t> results = BytesOnPath(true, initial, kernel);
  EXPECT_TRUE(results == BytesOnPath(false, initial, kernel)) << "the paths differ";
  EXPECT_TRUE(results == BytesOnPath(true, initial, kernel, 3)) << "the decode cache differs";
  return results;
}

constexpr uint8_t kUntouched = 0x5A;

template <typename T>
T Untouched() {
  return FromBits<T>(kUntouched * 0x0101010101010101U);
}

// Inside a kernel: the values, in UB.
template <typename T>
AscendC::LocalTensor<T> Holding(const std::vector<T>& values) {
  const auto tensor = Ub<T>(values.size());
  for (size_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
  AscendC::PipeBarrier<PIPE_ALL>();
  return tensor;
}

// Expects `kernel` to leave `count` elements as expected(i) gives them.
template <typename T, typename Kernel, typename Expected>
void ExpectElements(size_t count, const Kernel& kernel, const Expected& expected, ASCSIM_SITE) {
  const std::vector<uint8_t> bytes = BytesAfter(std::vector<uint8_t>(count * sizeof(T), kUntouched),
                                                [&](const auto& dst) { kernel(dst.template ReinterpretCast<T>()); });
  for (size_t i = 0; i < count; ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[i * sizeof(T)], sizeof(T));
    ASSERT_EQ(bits, BitsOf(static_cast<T>(expected(i)))) << "element " << i << ", from line " << site.line();
  }
}

// Of several magnitudes, so that the order of a sum shows.
template <typename T>
std::vector<T> Noise(size_t count, uint32_t seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    const auto number = static_cast<int32_t>(random());
    value = std::is_integral_v<T>
                ? static_cast<T>(number)
                : static_cast<T>(std::ldexp(static_cast<float>(number), -29 - static_cast<int>(random() % 8)));
  }
  return values;
}

}  // namespace ascsim::test
