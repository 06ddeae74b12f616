// IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE, which attach functions to an operator.
#pragma once

// Operators count on the vendor's header to bring these in.
#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>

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

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char* operator_type) : functions_(&ascsim::op::FunctionsOf(operator_type)) {}

  OpImplRegisterV2& InferShape(ascsim::op::InferShapeFunction function) {
    return Set(functions_->infer_shape, function);
  }
  OpImplRegisterV2& InferDataType(ascsim::op::InferTypeFunction function) {
    return Set(functions_->infer_type, function);
  }
  OpImplRegisterV2& Tiling(ascsim::op::TilingFunction function, size_t /*max_bytes*/ = 0) {
    return Set(functions_->tiling, function);
  }
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(ascsim::op::TilingParseFunction function) {
    functions_->new_compile_info = []() -> void* { return new CompileInfo(); };
    functions_->delete_compile_info = [](void* info) { delete static_cast<CompileInfo*>(info); };
    return Set(functions_->tiling_parse, function);
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    for (int32_t input : inputs) functions_->inputs_read_by_host |= uint64_t{1} << (input % 64);
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs) {
    return InputsDataDependency(inputs);
  }

  // These serve a graph whose shapes are not known yet.
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (*)(InferShapeRangeContext*)) { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }

 private:
  template <typename Function>
  OpImplRegisterV2& Set(Function& slot, Function function) {
    slot = function;
    return *this;
  }

  ascsim::op::Functions* functions_;
};

}  // namespace gert

#define ASCSIM_IMPL_OP(kind, type) \
  [[maybe_unused]] static ::gert::OpImplRegisterV2 ascsim_##kind##_##type = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP(type) ASCSIM_IMPL_OP(functions, type)
#define IMPL_OP_INFERSHAPE(type) ASCSIM_IMPL_OP(inference, type)
#define IMPL_OP_OPTILING(type) ASCSIM_IMPL_OP(tiling, type)
