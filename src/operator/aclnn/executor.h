#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "aclnn/acl_meta.h"
#include "ascsim/operator.h"
#include "case/placed_case.h"
#include "host/aclnn_objects.h"
#include "host/streams.h"

// One tiled call of an operator, on tensors in the program's own device memory.
struct aclOpExecutor {
 public:
  // Throws Error for a call that the operator refuses.
  aclOpExecutor(const ascsim::Operator& op, std::span<const ascsim::aclnn::CallArgument> arguments);

  uint64_t workspace_size() const;

  // Throws Error for a tensor or a workspace that is not device memory.
  ascsim::LaunchResult Launch(uint8_t* workspace, uint64_t size) const;

  // For the order of streams: the call's name, and its tensors.
  std::string name() const { return "aclnn" + op_.info().type; }
  std::vector<ascsim::program::MemoryUse> Uses() const;

  bool repeatable = false;

 private:
  struct DeviceTensor {
    aclTensor view;
    const aclTensor* handle;
    // If the program's view has gaps, `view` is a dense copy of it.
    std::optional<aclTensor> with_gaps;
    std::shared_ptr<uint8_t> copy;
  };

  void AddTensors(const ascsim::OperatorParameter& parameter, const ascsim::aclnn::CallArgument& argument,
                  std::vector<ascsim::TensorSpec>& specs, ascsim::OperatorCall& call);
  uint8_t* Place(const std::string& name, std::map<std::string, ascsim::GlobalBuffer>& buffers) const;
  std::vector<ascsim::Diagnostic> ReviewOutputs(const uint8_t* shapes, const ascsim::RunOptions& options) const;
  void ReportComputedShapes(const uint8_t* words) const;
  bool IsWritten(const std::string& name) const;
  void Record() const;

  ascsim::Operator op_;
  ascsim::OperatorCall call_;
  std::map<std::string, DeviceTensor> tensors_;  // By their names in the case.
  std::set<std::string> inputs_;
  std::vector<std::string> computed_;              // The outputs whose shapes the kernel reports.
  std::optional<ascsim::golden::BuiltCase> case_;  // None if there is no element to compute.
};

namespace ascsim::aclnn {

// Gives the two results of a first call, and keeps the executor for the second.
void KeepExecutor(std::shared_ptr<aclOpExecutor> made, uint64_t* workspace_size, aclOpExecutor** executor);

}  // namespace ascsim::aclnn
