// The classes with which tests, and a few operators, make contexts and call another operator's functions.
// Their functions are not defined, so a call fails by name.
#pragma once

#include "register/op_impl_registry.h"

namespace gert {

template <typename Context>
class ContextHolder {
 public:
  Context* GetContext();
};

template <typename Builder>
class OpContextBuilderBase {
 public:
  Builder& OpType(const ge::AscendString& type);
  Builder& OpName(const ge::AscendString& name);
  Builder& IONum(size_t inputs, size_t outputs);
  Builder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
  template <typename Value>
  Builder& AppendAttr(const Value& value);
  Builder& InputTensors(const std::vector<Tensor*>& tensors);
  Builder& InputTensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                           const ExpandDimsType& expansion = {});
  Builder& OutputTensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                            const ExpandDimsType& expansion = {});
  Builder& OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage, const ExpandDimsType& expansion = {});
};

class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {
 public:
  OpTilingContextBuilder& CompileInfo(const void* info);
  OpTilingContextBuilder& PlatformInfo(const void* platform);
  OpTilingContextBuilder& Deterministic(int32_t wanted);
  OpTilingContextBuilder& DeterministicLevel(int32_t level);
  OpTilingContextBuilder& TilingData(const gert::TilingData* data, Chain::Deleter deleter = nullptr);
  OpTilingContextBuilder& TilingDataSize(size_t bytes);
  OpTilingContextBuilder& Workspace(const ContinuousVector* sizes);
  OpTilingContextBuilder& SimtBlockDim(const Dim3* threads);
  OpTilingContextBuilder& SimtGridDim(const Dim3* grid);
  OpTilingContextBuilder& OutputTensors(const std::vector<Tensor*>& tensors);
  ContextHolder<TilingContext> Build();
};

class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {
 public:
  OpTilingParseContextBuilder& CompiledJson(const char* json);
  OpTilingParseContextBuilder& CompiledInfo(const void* info);
  OpTilingParseContextBuilder& PlatformInfo(const void* platform);
  ContextHolder<TilingParseContext> Build();
};

class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {
 public:
  ContextHolder<InferShapeContext> Build();
};

class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {
 public:
  ContextHolder<InferDataTypeContext> Build();
};

enum class OppImplVersionTag { kOpp, kOppKernel, kVersionEnd = 20 };

struct OpImplKernelRegistry::OpImplFunctionsV2 {
  InferShapeKernelFunc infer_shape;
  InferShapeRangeKernelFunc infer_shape_range;
  InferDataTypeKernelFunc infer_datatype;
  TilingKernelFunc tiling;
  KernelFunc tiling_parse;
  CompileInfoCreatorFunc compile_info_creator;
  CompileInfoDeleterFunc compile_info_deleter;
  GenSimplifiedKeyKernelFunc gen_simplifiedkey;
  size_t max_tiling_data_size;
};

class OpImplSpaceRegistryV2 {
 public:
  const OpImplKernelRegistry::OpImplFunctionsV2* GetOpImpl(const char* type) const;
};
using OpImplSpaceRegistryV2Ptr = std::shared_ptr<OpImplSpaceRegistryV2>;

class DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance();
  OpImplSpaceRegistryV2Ptr GetSpaceRegistry(OppImplVersionTag version = OppImplVersionTag::kOpp) const;
  ge::graphStatus SetSpaceRegistry(const OpImplSpaceRegistryV2Ptr& registry,
                                   OppImplVersionTag version = OppImplVersionTag::kOpp);
  void ClearSpaceRegistry();
};

}  // namespace gert
