#include "ascsim/host_function.h"

#include "base/fail.h"
#include "golden/placed_case.h"
#include "host/library_call.h"
#include "host/op/guard.h"
#include "observers/check/outputs.h"

namespace ascsim {

HostCallResult CallHostFunction(Case setup, const CaseOptions& options) {
  setup.kernel.is_host_function = true;
  const golden::BuiltCase built = golden::BuildCase(setup, options);
  golden::PlacedCase placed(built.golden.setup, built.kernel);
  std::vector<GlobalBuffer> buffers;
  buffers.reserve(setup.inputs.size());
  for (const CaseInput& input : setup.inputs) buffers.push_back(placed.Buffer(input.name));
  for (const CaseOutput& output : setup.outputs) buffers.push_back(placed.Buffer(output.name));

  program::LibraryCall call(built.config, setup.kernel_type, std::move(buffers));
  op::CallGuarded(setup.kernel.entry, built.config.soc, [&] {
    placed.Call();
    return ge::GRAPH_SUCCESS;
  });
  if (options.run.cancel != nullptr && *options.run.cancel) Fail("the run was cancelled");
  if (Reaches(call.findings, Severity::kFatal)) throw KernelFault(std::move(call.findings));

  check::OutputReview review(options.run);
  for (const CaseOutput& output : setup.outputs) review.OfOutput(placed.Buffer(output.name), output.padding);
  call.findings.insert(call.findings.end(), review.diagnostics().begin(), review.diagnostics().end());
  return {placed.TakeOutputs(), std::move(call.findings)};
}

}  // namespace ascsim
