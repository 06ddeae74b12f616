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

// Ranges serve graphs whose shapes are unknown. Here every shape is known, so only a test makes such a context.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  InferShapeRangeContext(ComputeNodeInfo& node, std::vector<TensorRange> inputs);

  const Range<Shape>* GetInputShapeRange(size_t index) const;
  const Range<Shape>* GetRequiredInputShapeRange(size_t declared) const {
    return GetDynamicInputShapeRange(declared, 0);
  }
  const Range<Shape>* GetOptionalInputShapeRange(size_t declared) const {
    return GetDynamicInputShapeRange(declared, 0);
  }
  const Range<Shape>* GetDynamicInputShapeRange(size_t declared, size_t member) const {
    return GetInputShapeRange(IndexOf(declared, member));
  }
  const TensorRange* GetInputTensorRange(size_t index) const;
  const TensorRange* GetRequiredInputTensorRange(size_t declared) const {
    return GetDynamicInputTensorRange(declared, 0);
  }
  const TensorRange* GetOptionalInputTensorRange(size_t declared) const {
    return GetDynamicInputTensorRange(declared, 0);
  }
  const TensorRange* GetDynamicInputTensorRange(size_t declared, size_t member) const {
    return GetInputTensorRange(IndexOf(declared, member));
  }
  Range<Shape>* GetOutputShapeRange(size_t index);

 private:
  size_t IndexOf(size_t declared, size_t member) const;

  std::vector<TensorRange> inputs_;
  std::vector<Range<Shape>> input_shapes_;
  std::vector<Shape> output_ends_;
  std::vector<Range<Shape>> output_shapes_;
};

}  // namespace gert
