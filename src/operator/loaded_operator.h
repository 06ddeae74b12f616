// An operator whose host code is compiled and loaded.
#pragma once

#include <mutex>

#include "host/op/registry.h"
#include "operator/folder.h"
#include "operator/kernel_survey.h"
#include "operator/signature.h"

namespace ascsim::operators {

// One loaded image. It lives as long as the process, as the image does.
struct HostLibrary {
  Image image;
  op::Registry registry;
  std::vector<ops::OpDef> definitions;
  std::mutex mutex;  // Held during each call, because host code keeps state in globals.
};

HostLibrary& LoadHostLibrary(const BuildRequest& request, const CompileOptions& options);

// `called` has the symbols of functions that the host code is known to call, for whichever chip their sources are.
BuildRequest HostRequestOf(const OperatorFolder& folder, const std::vector<std::string>& called = {});

struct LoadedOperator {
  LoadedOperator(const OperatorSource& source, const CompileOptions& options,
                 const std::vector<std::string>& called = {});

  // Calls host code; see op::CallGuarded. `what` is such as "the tiling". A failure that it returns is a CallRefused.
  void Call(std::string_view what, const std::function<ge::graphStatus()>& function) const;

  // The same operator, whose `functions` find their variables as in a new process. Use it on this thread only.
  LoadedOperator Afresh() const;

  OperatorFolder folder;
  CompileOptions compile_options;
  BuildRequest host_request;
  HostLibrary& library;
  const ops::OpDef& definition;
  const ops::OpAICoreConfig& config;
  Signature signature;
  op::Functions functions;
  Sources kernel;
  std::shared_ptr<KernelSurveys> surveys = std::make_shared<KernelSurveys>();
  std::optional<KernelType> kernel_type;
  EvidenceRecord evidence;
  OperatorInfo info;
  std::shared_ptr<Instance> instance;  // Set by Afresh.
};

// What the vendor's build derives for one combination and tiling key.
struct KernelVariant {
  KernelSpec spec;
  std::optional<KernelType> kernel_type;
};

// Throws Error for a key that selects no kernel.
KernelVariant DeriveKernel(const LoadedOperator& loaded, const Combination& combination, uint64_t tiling_key);

// The structs of all its tiling classes, for a kernel that is built once for every key.
std::string AllTilingStructs(const LoadedOperator& loaded);

// Whether the blocks of every tiling key have a cube core. The tiling needs that before it has a key.
bool AlwaysHasCube(const LoadedOperator& loaded, const Combination& combination);

// Keys that, between them, lead to every kernel that can be foreseen without running the tiling.
std::vector<uint64_t> DeclaredKeys(const LoadedOperator& loaded, const Combination& combination);

}  // namespace ascsim::operators
