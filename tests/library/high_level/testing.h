// Running one library call on host vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "support/kernel.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {

using AscendC::LocalTensor;
using Numbers = std::vector<double>;

// Bounds for a formula of a few steps that is computed in float. A result in half adds one rounding, of 2^-11.
template <typename T>
constexpr double kFewRoundings = sizeof(T) == 2 ? 5e-4 : 1e-6;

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
  AscendC::PipeBarrier<PIPE_ALL>();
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

inline Numbers Tabulate(size_t count, const std::function<double(size_t)>& element) {
  Numbers values(count);
  for (size_t i = 0; i < count; ++i) values[i] = element(i);
  return values;
}

inline double SumOf(size_t count, const std::function<double(size_t)>& term) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += term(i);
  return sum;
}

// The first `columns` of each row.
template <typename T>
Numbers Cropped(const std::vector<T>& values, size_t pitch, size_t columns) {
  return Tabulate(values.size() / pitch * columns,
                  [&](size_t i) { return static_cast<double>(values[i / columns * pitch + i % columns]); });
}

inline ge::Shape Dims(const std::vector<int64_t>& axes) { return ge::Shape(axes); }

inline const platform_ascendc::PlatformAscendC& Chip() {
  return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

// The vendor's shapes of masks take no list of values.
template <typename Shape>
Shape MaskShape(uint32_t rows, uint32_t columns, uint32_t mask_columns) {
  Shape shape;
  shape.firstAxis = rows;
  shape.srcLastAxis = columns;
  shape.maskLastAxis = mask_columns;
  return shape;
}
inline constexpr auto DropOutShape = MaskShape<AscendC::DropOutShapeInfo>;
inline constexpr auto SelectShape = MaskShape<AscendC::SelectWithBytesMaskShapeInfo>;

// Tests lend the least that the host's function allows, so that the two are checked against each other.
struct TmpSizes {
  LocalTensor<uint8_t> Least() const { return Ub<uint8_t>(std::max(least, 32U)); }

  uint32_t most = 0;
  uint32_t least = 0;
};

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
