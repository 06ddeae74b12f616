// Keeping a framework's launches, so that each can become a golden case.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "ascsim/golden_case.h"
#include "ascsim/kernel/program.h"
#include "host/streams.h"

namespace ascsim::program {

struct LaunchRecord {
  std::string name;  // Of the kernel or the operator.
  // Runs the launch again as a case. Throws as RunCase does, and Error if no case can stand for this launch.
  std::function<GoldenCase(const CaseOptions&)> run;
};

// For all threads. While it is on, each launch copies the memory that its arguments point to.
void SetRecording(bool on);
bool IsRecording();
void Keep(LaunchRecord record);
std::vector<LaunchRecord> TakeRecords();

// Where the value of a parameter is, converted as a call of the declared function would. Throws Error.
void* BindErased(const ErasedArgument& given, const ParameterInfo& parameter, uint64_t& storage);

// One launch by <<<>>> or by name. Make it just before the launch.
class KernelRecorder {
 public:
  // `origin` is that of RegisterKernels. With no kernel, the record only says so.
  KernelRecorder(const LaunchCall& call, const LaunchConfig& config, const CompiledKernel* kernel,
                 std::span<const char* const> origin);

  void Finish(const std::vector<MemoryUse>& uses);

 private:
  struct Facts;

  std::shared_ptr<Facts> facts_;
};

}  // namespace ascsim::program
