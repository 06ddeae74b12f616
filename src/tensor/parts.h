// Complex tensors as tensors of floats.
#pragma once

#include "ascsim/tensor.h"

namespace ascsim {

// The same bytes, with a last axis for the real and the imaginary part. A tensor that is not complex stays as it is.
inline Tensor PartsOf(const Tensor& tensor) {
  if (!IsComplex(tensor.dtype())) return tensor;
  Shape shape = tensor.shape();
  shape.push_back(2);
  const auto owner = std::make_shared<Tensor>(tensor);
  return {PartOf(tensor.dtype()), std::move(shape), {owner, owner->data()}};
}

}  // namespace ascsim
