// IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE, which attach functions to an operator.
#pragma once

// Operators count on the vendor's header to bring these in.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <unordered_set>

#include "exe_graph/runtime/graph_contexts.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/tensor.h"
#include "register/op_functions.h"
#include "securec.h"

// As does the vendor's, by way of other headers.
using std::map;
using std::string;
using std::vector;

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using OpType = ge::AscendString;
  using InferShapeKernelFunc = ascsim::op::InferShapeFunction;
  using InferDataTypeKernelFunc = ascsim::op::InferTypeFunction;
  using TilingKernelFunc = ascsim::op::TilingFunction;
  using TilingParseFunc = ascsim::op::TilingParseFunction;
  using KernelFunc = UINT32 (*)(KernelContext*);
  using CompileInfoCreatorFunc = void* (*)();
  using CompileInfoDeleterFunc = void (*)(void*);
  using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
  using InferFormatFunc = UINT32 (*)(InferFormatContext*);
  using GenSimplifiedKeyKernelFunc = UINT32 (*)(TilingContext*, char*);
  using OpExecFunc = UINT32 (*)(OpExecuteContext*);
  using OpExecPrepareFunc = UINT32 (*)(OpExecutePrepareContext*);
  using OpExecLaunchFunc = UINT32 (*)(OpExecuteLaunchContext*);
  using OpCalcParamKernelFunc = UINT32 (*)(ExeResGenerationContext*);
  using OpGenTaskKernelFunc = UINT32 (*)(const ExeResGenerationContext*, std::vector<std::vector<uint8_t>>&);
  using OP_CHECK_FUNC_V2 = ge::graphStatus (*)(const OpCheckContext*, ge::AscendString&);
  using ExceptionDumpFunc = void (*)(aclrtExceptionInfo*, void*);

  explicit OpImplRegisterV2(const char* operator_type) : functions_(&ascsim::op::FunctionsOf(operator_type)) {}

  OpImplRegisterV2& InferShape(ascsim::op::InferShapeFunction function) {
    return Set(functions_->infer_shape, function);
  }
  OpImplRegisterV2& InferDataType(ascsim::op::InferTypeFunction function) {
    return Set(functions_->infer_type, function);
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
        context->SetOutputDataType(i, context->GetInputDataType(0));
      return context->GetComputeNodeInputNum() > 0 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    });
  }
  OpImplRegisterV2& Tiling(ascsim::op::TilingFunction function, size_t max_bytes = 2048) {
    functions_->max_tiling_bytes = max_bytes;
    return Set(functions_->tiling, function);
  }
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(ascsim::op::TilingParseFunction function) {
    functions_->new_compile_info = []() -> void* { return new CompileInfo(); };
    functions_->delete_compile_info = [](void* info) { delete static_cast<CompileInfo*>(info); };
    return Set(functions_->tiling_parse, function);
  }
  // Such a function casts its argument back. KernelContext is an empty base, so both have one address.
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(KernelFunc function) {
    return TilingParse<CompileInfo>(reinterpret_cast<TilingParseFunc>(reinterpret_cast<void (*)()>(function)));
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    for (int32_t input : inputs) functions_->inputs_read_by_host |= uint64_t{1} << (input % 64);
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> = {}) {
    return InputsDataDependency(inputs);
  }

  // These serve a graph whose shapes are not known yet.
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function) {
    return Set(functions_->infer_range, function);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }

  // These serve the graph engine. As in an aclnn call, a private attribute is absent.
  OpImplRegisterV2& PrivateAttr(const char*) { return *this; }
  template <typename Value = std::vector<int64_t>>
  OpImplRegisterV2& PrivateAttr(const char*, const Value&) {
    return *this;
  }
  OpImplRegisterV2& GenSimplifiedKey(GenSimplifiedKeyKernelFunc function) {
    return Set(functions_->simplified_key, function);
  }
  OpImplRegisterV2& InferFormat(InferFormatFunc) { return *this; }
  OpImplRegisterV2& HostInputs(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& NullableOutputs(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& OpExecuteFunc(OpExecFunc) { return *this; }
  OpImplRegisterV2& Op2StageExecuteFuncs(OpExecPrepareFunc, OpExecLaunchFunc) { return *this; }
  OpImplRegisterV2& CalcOpParam(OpCalcParamKernelFunc) { return *this; }
  OpImplRegisterV2& GenerateTask(OpGenTaskKernelFunc) { return *this; }
  OpImplRegisterV2& CheckSupport(OP_CHECK_FUNC_V2) { return *this; }
  OpImplRegisterV2& OpSelectFormat(OP_CHECK_FUNC_V2) { return *this; }
  OpImplRegisterV2& GetOpSpecificInfo(OP_CHECK_FUNC_V2) { return *this; }
  OpImplRegisterV2& ExceptionDumpParseFunc(ExceptionDumpFunc) { return *this; }

 private:
  template <typename Function>
  OpImplRegisterV2& Set(Function& slot, Function function) {
    slot = function;
    return *this;
  }

  ascsim::op::Functions* functions_;
};

using OpCtImplRegisterV2 = OpImplRegisterV2;

// The older home of the function types.
struct OpImplKernelRegistry : OpImplRegisterV2 {
  struct OpImplFunctions;
  struct OpImplFunctionsV2;
};

}  // namespace gert

// Numbered, because one file may register an operator several times.
#define IMPL_OP_COUNTER(type, name, number) \
  [[maybe_unused]] static ::gert::OpImplRegisterV2 name##number = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_COUNTER_NUMBER(type, name, number) IMPL_OP_COUNTER(type, name, number)
#define ASCSIM_IMPL_OP(kind, type) IMPL_OP_COUNTER_NUMBER(type, ascsim_##kind##_##type##_, __COUNTER__)
#define IMPL_OP_CT(type) ASCSIM_IMPL_OP(graph, type)
#define IMPL_OP_DEFAULT() IMPL_OP(DefaultImpl)
#define IMPL_OP(type) ASCSIM_IMPL_OP(functions, type)
#define IMPL_OP_INFERSHAPE(type) ASCSIM_IMPL_OP(inference, type)
#define IMPL_OP_OPTILING(type) ASCSIM_IMPL_OP(tiling, type)
