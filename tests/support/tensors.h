#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/tensor.h"
#include "numerics/ops.h"
#include "tensor/packed_ranges.h"

namespace ascsim::test {

inline Tensor TensorOfBits(DType dtype, const std::vector<uint64_t>& bits) {
  Tensor tensor(dtype, {static_cast<int64_t>(bits.size())});
  for (size_t i = 0; i < bits.size(); ++i) tensor.SetBits(i, bits[i]);
  return tensor;
}

inline Tensor TensorOfValues(DType dtype, const std::vector<double>& values) {
  Tensor tensor(dtype, {static_cast<int64_t>(values.size())});
  for (size_t i = 0; i < values.size(); ++i) tensor.SetBits(i, num::FromDouble(dtype, values[i]));
  return tensor;
}

inline std::vector<uint64_t> BitsOfTensor(const Tensor& tensor) {
  std::vector<uint64_t> bits(tensor.size());
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = tensor.Bits(i);
  return bits;
}

// With bytes of its own.
inline Tensor CopyOfTensor(const Tensor& tensor) {
  Tensor copy(tensor.dtype(), tensor.shape());
  for (uint64_t i = 0, count = tensor.size(); i < count; ++i) copy.SetBits(i, tensor.Bits(i));
  return copy;
}

inline Tensor PackedRanges(const Tensor& values, const Tensor& low, const Tensor& high, const Tensor& earlier = {}) {
  RangePacker packer(values, earlier);
  packer.Add(low.data(), high.data(), values.size());
  return packer.Finish();
}

}  // namespace ascsim::test
