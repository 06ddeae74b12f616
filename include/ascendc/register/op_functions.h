// The host functions of one operator, however they were registered.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"

namespace ascsim::op {

class ReferenceContext;

using InferShapeFunction = ge::graphStatus (*)(gert::InferShapeContext*);
using InferTypeFunction = ge::graphStatus (*)(gert::InferDataTypeContext*);
using TilingFunction = ge::graphStatus (*)(gert::TilingContext*);
using TilingParseFunction = ge::graphStatus (*)(gert::TilingParseContext*);

struct Functions {
  InferShapeFunction infer_shape = nullptr;
  InferTypeFunction infer_type = nullptr;
  TilingFunction tiling = nullptr;
  TilingParseFunction tiling_parse = nullptr;
  void (*reference)(ReferenceContext&) = nullptr;
  void* (*new_compile_info)() = nullptr;
  void (*delete_compile_info)(void*) = nullptr;
  uint64_t inputs_read_by_host = 0;  // One bit per declared input.
  // Only tests ask for these.
  ge::graphStatus (*infer_range)(gert::InferShapeRangeContext*) = nullptr;
  ge::graphStatus (*simplified_key)(gert::TilingContext*, char*) = nullptr;
  size_t max_tiling_bytes = 0;
};

// The entry for this operator in the library that is being loaded.
Functions& FunctionsOf(const char* operator_type);

}  // namespace ascsim::op
