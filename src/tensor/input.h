// The tensors that a case takes as inputs. GM can share their pages, and nothing outside the case can change them.
#pragma once

#include "ascsim/tensor.h"
#include "base/large_bytes.h"

namespace ascsim {

// To be filled once.
inline Tensor ZerosForInput(DType dtype, const Shape& shape) {
  return {dtype, shape, ZerosToCopy(ByteSize(dtype, ElementCount(shape))).data};
}

// For a tensor from LoadTensor of which there is no copy. The file may then change, or go.
inline void DetachFromFile(Tensor& loaded) {
  Tensor own = ZerosForInput(loaded.dtype(), loaded.shape());
  MoveBytes(own.data(), loaded.data(), loaded.byte_size());
  loaded = std::move(own);
}

}  // namespace ascsim
