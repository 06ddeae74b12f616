#include "base/function_registry.h"

#include <dlfcn.h>

#include <mutex>

#include "host/op/registry.h"

namespace gert {

const OpImplKernelRegistry::OpImplFunctionsV2* OpImplSpaceRegistryV2::GetOpImpl(const char* type) const {
  static std::mutex mutex;
  static auto* handed_out = new std::map<std::string, OpImplKernelRegistry::OpImplFunctionsV2>;
  const std::lock_guard lock(mutex);
  ascsim::op::Registry& registry = ascsim::op::ProgramRegistry();
  // A definition may name its own functions.
  registry.Define();
  registry.definitions.clear();
  const auto found = type == nullptr ? registry.functions.end() : registry.functions.find(type);
  if (found == registry.functions.end()) return nullptr;
  const ascsim::op::Functions& own = found->second;
  // KernelContext is an empty base, so both contexts have one address.
  const auto parse = reinterpret_cast<OpImplRegisterV2::KernelFunc>(reinterpret_cast<void (*)()>(own.tiling_parse));
  return &((*handed_out)[type] = {{own.infer_shape, own.infer_range, own.infer_type, own.tiling, parse,
                                   own.new_compile_info, own.delete_compile_info, own.simplified_key,
                                   own.max_tiling_bytes, own.inputs_read_by_host}});
}

ge::graphStatus OpImplSpaceRegistryV2::AddSoToRegistry(const OppSoDesc& libraries) {
  for (const ge::AscendString& path : libraries.GetSoPaths()) {
    if (dlopen(path.GetString(), RTLD_LAZY) == nullptr) return ge::GRAPH_FAILED;
  }
  return ge::GRAPH_SUCCESS;
}

DefaultOpImplSpaceRegistryV2& DefaultOpImplSpaceRegistryV2::GetInstance() {
  static auto* instance = new DefaultOpImplSpaceRegistryV2;
  return *instance;
}

}  // namespace gert
