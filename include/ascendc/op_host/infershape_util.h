// Ready-made shape inference for elementwise, broadcasting and reducing operators.
#pragma once

#include "util/shape_util.h"

namespace Ops::Base {

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
// The axes are input 1, and attribute 0 says whether they stay.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result);
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);

ge::graphStatus ReduceDims(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep, gert::Shape& result);

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return ReduceDims(*shape, std::vector<int64_t>(axes, axes + count), true, *result);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return ReduceDims(*shape, std::vector<int64_t>(axes, axes + count), false, *result);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keep,
                           gert::Shape* result) {
  return ReduceDims(*shape, std::vector<int64_t>(axes->GetData<T>(), axes->GetData<T>() + count), keep, *result);
}

}  // namespace Ops::Base
