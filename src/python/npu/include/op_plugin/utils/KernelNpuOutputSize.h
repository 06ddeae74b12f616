// Bindings that do not include op-plugin's headers define these themselves.
#pragma once

#include <ATen/ExpandUtils.h>

namespace op_infer {

inline constexpr int N = 32;
inline constexpr int SIZE = 8;

inline c10::SmallVector<int64_t, SIZE> array_to_small_vector(c10::IntArrayRef sizes) {
  return {sizes.begin(), sizes.end()};
}

inline c10::SmallVector<int64_t, SIZE> broadcast_ops_npu_output_size(c10::IntArrayRef first, c10::IntArrayRef second) {
  return array_to_small_vector(at::infer_size(first, second));
}

inline c10::SmallVector<int64_t, SIZE> broadcast_ops_npu_output_size(const at::Tensor& first,
                                                                     const at::Tensor& second) {
  return broadcast_ops_npu_output_size(first.sizes(), second.sizes());
}

}  // namespace op_infer
