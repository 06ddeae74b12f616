// These tests also run on aarch64. A pinned hash shows that hosts agree, not that the result is right.
#pragma once

#include <random>

#include "ascsim/simd.h"
#include "base/hash.h"
#include "support/kernel.h"

namespace ascsim::test {

// Any bit patterns. The standard fixes this engine's output, though not that of its distributions.
template <typename T>
std::vector<T> RandomBits(size_t count, uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    const uint64_t bits = engine();
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  }
  return values;
}

// Runs `kernel` into a new buffer: on 1 and 2 threads, on every vector target, and lane by lane.
inline void ExpectPinnedHash(const char* expected, LaunchConfig config, size_t bytes,
                             const std::function<void(uint8_t* output)>& kernel) {
  const auto expect = [&](std::string_view how) {
    const Gm<uint8_t> output(std::vector<uint8_t>(bytes), "y");
    EXPECT_THAT(Launch(config, [&] { kernel(output.address()); }).diagnostics, testing::IsEmpty()) << how;
    EXPECT_EQ(Hash(output.address(), bytes), expected) << how;
  };
  config.run.threads = 2;
  expect("2 threads");
  config.run.threads = 1;
  const std::string usual(SimdTarget());
  for (const auto& target : SimdTargets()) {
    SetSimdTarget(target);
    expect(target);
  }
  SetSimdTarget(usual);
  config.run.fast_paths = false;
  expect("lane by lane");
}

}  // namespace ascsim::test
