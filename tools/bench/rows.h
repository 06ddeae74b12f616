// Benchmarks of one launch, from its start to its end. tools/bench/run sets them beside NumPy and PyTorch.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>

#include "ascsim/golden_case.h"
#include "support/product.h"

namespace ascsim::bench {

// Registers NAME/checks:0|1/cores:1|2. Each reports its best time as `seconds`, that of a memcpy of its inputs as
// `memcpy_seconds`, and their ratio. `make` gets the size as a multiple of the usual one (ASCSIM_BENCH_SCALE).
bool AddRow(const char* name, std::function<Case(int64_t scale)> make);

// Whether the vendor's kernels are there. If not, rows use the built-in operators.
bool HasVendorKernels();

// The least time of one call.
double BestSeconds(int calls, const std::function<void()>& work);

// For a benchmark whose argument turns the checks on.
LaunchConfig OneThread(const benchmark::State& state, uint32_t blocks);

// Throws if the launch has any finding.
void LaunchCleanly(const LaunchConfig& config, const std::function<void()>& kernel);

// Reports the least time of `work`, divided among its calls, as `seconds`.
void ReportEach(benchmark::State& state, int calls, const std::function<void()>& work);

// The most memory that the process holds while `work` runs.
double PeakMebibytes(const std::function<void()>& work);

Case SoftmaxCase(int64_t scale);

// The result is half or int32. `m` is a multiple of 256.
Case MatmulCase(DType factor, test::ProductShape shape);

}  // namespace ascsim::bench
