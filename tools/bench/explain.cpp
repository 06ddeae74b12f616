// What explaining one element of the [512, 32768] quantisation costs, beside a plain run of the case.
#include "ascsim/generate.h"
#include "ascsim/inspect.h"
#include "ascsim/operator.h"
#include "rows.h"
#include "support/vendor_kernels.h"

namespace ascsim::bench {
namespace {

Case QuantisationCase(bool builtin) {
  const Tensor x = Generate("uniform:-4,4", DType::kFloat16, {512, 32768}, 1, "x");
  if (!builtin) return test::VendorDynamicQuant(x);
  return Operator::Load({"dynamic_quant"}).MakeCase({.inputs = {{.name = "x", .tensor = x}}, .own_reference = false});
}

void ExplainQuantisation(benchmark::State& state) {
  const Case setup = QuantisationCase(state.range(0) != 0 || !HasVendorKernels());
  const CaseOptions options = test::TestCaseOptions();
  const Inspector inspector(setup, {options});
  size_t steps = 0;
  const auto run = [&] { RunCase(setup, options); };
  const auto explain = [&] {
    steps = inspector.Explain("y[300,17]", {.follow_reads = state.range(1) != 0}).steps.size();
  };
  run();
  const double plain_seconds = BestSeconds(5, run);
  double seconds = 0;
  for ([[maybe_unused]] const auto iteration : state) seconds = BestSeconds(3, explain);
  const double plain_mebibytes = PeakMebibytes(run);
  state.counters.insert({{"seconds", seconds},
                         {"plain_seconds", plain_seconds},
                         {"x_plain", seconds / plain_seconds},
                         {"extra_MiB", PeakMebibytes(explain) - plain_mebibytes},
                         {"steps", static_cast<double>(steps)}});
}

BENCHMARK(ExplainQuantisation)
    ->Name("explain")
    ->ArgNames({"builtin", "follow_reads"})
    ->ArgsProduct({{0, 1}, {0, 1}})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ascsim::bench
