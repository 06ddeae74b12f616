#include "ascsim/host_function.h"

#include "base/fail.h"
#include "case/placed_case.h"
#include "case/tensor_review.h"
#include "host/library_call.h"
#include "host/op/guard.h"

namespace ascsim {

HostCallResult CallHostFunction(Case setup, const CaseOptions& options) {
  setup.kernel.is_host_function = true;
  golden::BuiltCase built = golden::BuildCase(setup, options);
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

  built.golden.findings = std::move(call.findings);
  golden::ReviewTensors(built.golden, placed, options.run);
  return {placed.TakeOutputs(), std::move(built.golden.findings)};
}

}  // namespace ascsim
