// The contexts in which an operator derives the shapes and types of its outputs.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const;
  const Shape* GetRequiredInputShape(size_t declared) const { return GetDynamicInputShape(declared, 0); }
  const Shape* GetOptionalInputShape(size_t declared) const { return GetDynamicInputShape(declared, 0); }
  const Shape* GetDynamicInputShape(size_t declared, size_t member) const;
  Shape* GetOutputShape(size_t index);

  // Ours. An inference that never asks for a shape leaves it unknown, and does not make it a scalar's.
  std::vector<const Shape*> shapes_handed_out;
};

// An absent tensor has the type DT_UNDEFINED.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const;
  ge::DataType GetRequiredInputDataType(size_t declared) const { return GetDynamicInputDataType(declared, 0); }
  ge::DataType GetOptionalInputDataType(size_t declared) const { return GetDynamicInputDataType(declared, 0); }
  ge::DataType GetDynamicInputDataType(size_t declared, size_t member) const;
  ge::DataType GetOutputDataType(size_t index) const;
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);
};

using TensorRange = Range<Tensor>;

// Ranges serve graphs whose shapes are unknown. Here every shape is known, so no such context is ever made.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  InferShapeRangeContext() = delete;

  const Range<Shape>* GetInputShapeRange(size_t index) const;
  const Range<Shape>* GetRequiredInputShapeRange(size_t declared) const;
  const Range<Shape>* GetOptionalInputShapeRange(size_t declared) const;
  const Range<Shape>* GetDynamicInputShapeRange(size_t declared, size_t member) const;
  const Range<Tensor>* GetInputTensorRange(size_t index) const;
  const Range<Tensor>* GetRequiredInputTensorRange(size_t declared) const;
  const Range<Tensor>* GetOptionalInputTensorRange(size_t declared) const;
  const Range<Tensor>* GetDynamicInputTensorRange(size_t declared, size_t member) const;
  Range<Shape>* GetOutputShapeRange(size_t index);
};

}  // namespace gert
