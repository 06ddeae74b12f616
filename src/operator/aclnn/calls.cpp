// What the two generated calls of an operator do.
#include <mutex>

#include "base/fail.h"
#include "host/framework.h"
#include "host/program.h"
#include "operator/aclnn/executor.h"

namespace ascsim::aclnn {
namespace {

struct AclnnState {
  std::mutex mutex;
  std::map<std::string, Operator> operators;
  std::map<const aclOpExecutor*, std::shared_ptr<aclOpExecutor>> executors;
};

// Never destroyed: a program may call from the destructor of a global.
AclnnState& TheAclnnState() {
  static auto* state = new AclnnState;
  return *state;
}

Operator OperatorAt(const OperatorPlace& place) {
  AclnnState& state = TheAclnnState();
  const std::lock_guard lock(state.mutex);
  const std::string key = fmt::format("{}:{}", place.folder, place.type);
  if (!state.operators.contains(key)) {
    state.operators.emplace(key, Operator::Load({.name = place.folder,
                                                 .type = place.type,
                                                 .soc = program::ProgramSoc().name,
                                                 .include_dirs = {place.include_dirs.begin(), place.include_dirs.end()},
                                                 .defines = {place.defines.begin(), place.defines.end()},
                                                 .libraries = {place.libraries.begin(), place.libraries.end()}}));
  }
  return state.operators.at(key);
}

// Null if it is no live one.
std::shared_ptr<aclOpExecutor> FindExecutor(const aclOpExecutor* handle) {
  AclnnState& state = TheAclnnState();
  const std::lock_guard lock(state.mutex);
  const auto found = state.executors.find(handle);
  return found == state.executors.end() ? nullptr : found->second;
}

}  // namespace

void KeepExecutor(std::shared_ptr<aclOpExecutor> made, uint64_t* workspace_size, aclOpExecutor** executor) {
  *workspace_size = made->workspace_size();
  *executor = made.get();
  const std::lock_guard lock(TheAclnnState().mutex);
  TheAclnnState().executors[*executor] = std::move(made);
}

aclnnStatus Prepare(const OperatorPlace& place, std::initializer_list<CallArgument> arguments, uint64_t* workspace_size,
                    aclOpExecutor** executor, Site site) {
  if (workspace_size == nullptr || executor == nullptr) {
    return program::Decline(kNullParameter, site, "the call needs places for the workspace's size and the executor");
  }
  try {
    KeepExecutor(std::make_shared<aclOpExecutor>(OperatorAt(place), std::span(arguments.begin(), arguments.end())),
                 workspace_size, executor);
    return OK;
  } catch (const Error& error) {
    return program::Decline(kInvalidParameter, site, error.what());
  }
}

aclnnStatus Execute(void* workspace, uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream, Site site) {
  const std::shared_ptr<aclOpExecutor> found = FindExecutor(executor);
  if (found == nullptr) {
    return program::Decline(kNullParameter, site,
                            "the executor is not from GetWorkspaceSize, or has been used already");
  }
  if (!found->repeatable) aclDestroyAclOpExecutor(executor);
  aclnnStatus status = OK;
  try {
    // As on a device, a kernel's fault comes back from the next synchronisation.
    program::ReportLaunch(found->Launch(static_cast<uint8_t*>(workspace), workspace_size).diagnostics);
    if (framework::IsAttached()) program::Submit({found->name(), {site.file(), site.line()}, stream, found->Uses()});
  } catch (const Error& error) {
    status = program::Reject(kInvalidParameter, site, error.what());
  }
  framework::Deliver();
  return status;
}

}  // namespace ascsim::aclnn

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  const std::shared_ptr<aclOpExecutor> found = ascsim::aclnn::FindExecutor(executor);
  if (found == nullptr) return ascsim::aclnn::kNullParameter;
  found->repeatable = true;
  return OK;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  ascsim::aclnn::AclnnState& state = ascsim::aclnn::TheAclnnState();
  const std::lock_guard lock(state.mutex);
  return state.executors.erase(executor) > 0 ? OK : ascsim::aclnn::kNullParameter;
}
