// Running one library call on host vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "support/kernel.h"

namespace ascsim::test {

template <typename T>
std::vector<T> Uniform(size_t count, double least, double most, uint32_t seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(least + (most - least) * (static_cast<double>(random()) / 0x1p32));
  return values;
}

// Inside a kernel: a tensor in UB with these values, and the values of one.
template <typename T>
AscendC::LocalTensor<T> In(const std::vector<T>& values) {
  const AscendC::LocalTensor<T> local = Ub<T>(values.size());
  ScalarStore(local.operand(), values.data(), values.size() * sizeof(T), Site::Here());
  AscendC::PipeBarrier<PIPE_ALL>();
  return local;
}

template <typename T>
std::vector<T> Out(const AscendC::LocalTensor<T>& local, size_t count) {
  AscendC::PipeBarrier<PIPE_ALL>();
  const auto* first =
      static_cast<const T*>(ScalarAccess(Opcode::kScalarLoad, local.operand(), count * sizeof(T), Site::Here()));
  return {first, first + count};
}

// Without the compiler's synchronisation, so that a call must bring its own.
inline std::vector<Diagnostic> FindingsOf(const std::function<void()>& kernel) {
  LaunchConfig config = Blocks(1);
  config.auto_sync = false;
  return Launch(config,
                [&] {
                  const AscendC::TPipe pipe;
                  kernel();
                })
      .diagnostics;
}

inline void RunClean(const std::function<void()>& kernel) { EXPECT_THAT(FindingsOf(kernel), testing::IsEmpty()); }

template <typename T>
std::vector<T> Evaluate(size_t count, const std::function<void(const AscendC::LocalTensor<T>&)>& call) {
  std::vector<T> results;
  RunClean([&] {
    const AscendC::LocalTensor<T> dst = Ub<T>(count);
    call(dst);
    results = Out(dst, count);
  });
  return results;
}

template <typename T>
std::vector<double> Doubles(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

// The bound is on |error| / max(1, |expected|).
template <typename T>
testing::AssertionResult Near(const std::vector<T>& actual, const std::vector<double>& expected, double bound) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << actual.size() << " values for " << expected.size();
  double worst = 0;
  size_t at = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const auto value = static_cast<double>(actual[i]);
    if (value == expected[i] || (std::isnan(value) && std::isnan(expected[i]))) continue;
    const double error = std::abs(value - expected[i]) / std::max(1.0, std::abs(expected[i]));
    if (error <= worst) continue;
    worst = std::isnan(error) ? INFINITY : error;
    at = i;
  }
  if (worst <= bound) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "element " << at << " is " << static_cast<double>(actual[at]) << ", not "
                                     << expected[at] << ": an error of " << worst << ", above " << bound;
}

}  // namespace ascsim::test
