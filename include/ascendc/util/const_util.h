// Reading the values of an int32 or int64 input in host code.
#pragma once

#include "log/log.h"

namespace Ops::Base {

// As in the vendor's header. Operators that open Ops::Base count on it.
using namespace ge;

template <typename Stored, typename T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
  if (tensor->GetAddr() == nullptr) return false;
  value = static_cast<T>(*tensor->GetData<Stored>());
  return true;
}

template <typename T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& values) {
  if (tensor->GetAddr() == nullptr && tensor->GetShapeSize() > 0) return false;
  values.SetDimNum(0);
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) values.AppendDim(tensor->GetData<T>()[i]);
  return true;
}

// False if the input is absent, or of another type.
bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input, gert::Shape& values);

// For callers that name the context's type.
template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& values) {
  return GetConstIntToShape(static_cast<const gert::ExtendedKernelContext*>(context), input, values);
}

template <typename T>
bool GetConstInt(const gert::ExtendedKernelContext* context, int64_t input, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, input, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Ops::Base
