// The classes with which tests, and a few operators, look up an operator's functions.
#pragma once

#include "register/op_impl_registry.h"

namespace gert {

enum class OppImplVersionTag { kOpp, kOppKernel, kVersionEnd = 20 };

struct OpImplKernelRegistry::OpImplFunctions {
  bool HasDataDependency() const { return inputs_dependency != 0; }
  bool IsInputDataDependency(size_t input) const { return input < 64 && (inputs_dependency >> input & 1) != 0; }

  InferShapeKernelFunc infer_shape;
  InferShapeRangeKernelFunc infer_shape_range;
  InferDataTypeKernelFunc infer_datatype;
  TilingKernelFunc tiling;
  KernelFunc tiling_parse;
  CompileInfoCreatorFunc compile_info_creator;
  CompileInfoDeleterFunc compile_info_deleter;
  GenSimplifiedKeyKernelFunc gen_simplifiedkey;
  size_t max_tiling_data_size;
  uint64_t inputs_dependency;
};

struct OpImplKernelRegistry::OpImplFunctionsV2 : OpImplFunctions {};

class OppSoDesc {
 public:
  OppSoDesc(std::vector<ge::AscendString> paths, const ge::AscendString& package)
      : paths_(std::move(paths)), package_(package) {}
  std::vector<ge::AscendString> GetSoPaths() const { return paths_; }
  ge::AscendString GetPackageName() const { return package_; }

 private:
  std::vector<ge::AscendString> paths_;
  ge::AscendString package_;
};

// Each of these holds the operators that are linked into the program.
class OpImplSpaceRegistryV2 {
 public:
  // Null for another operator.
  const OpImplKernelRegistry::OpImplFunctionsV2* GetOpImpl(const char* type) const;
  // Loads the libraries, whose operators then count as the program's.
  ge::graphStatus AddSoToRegistry(const OppSoDesc& libraries);
};
using OpImplSpaceRegistryV2Ptr = std::shared_ptr<OpImplSpaceRegistryV2>;

class DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance();
  OpImplSpaceRegistryV2Ptr GetSpaceRegistry(OppImplVersionTag = OppImplVersionTag::kOpp) const { return registry_; }
  ge::graphStatus SetSpaceRegistry(const OpImplSpaceRegistryV2Ptr& registry,
                                   OppImplVersionTag = OppImplVersionTag::kOpp) {
    registry_ = registry;
    return ge::GRAPH_SUCCESS;
  }
  void ClearSpaceRegistry() { registry_ = nullptr; }

 private:
  OpImplSpaceRegistryV2Ptr registry_ = std::make_shared<OpImplSpaceRegistryV2>();
};

}  // namespace gert
