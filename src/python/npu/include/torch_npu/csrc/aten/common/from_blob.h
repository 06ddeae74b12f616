// Tensors on device memory that the caller owns.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

namespace at_npu::native {

using BlobDeleter = std::function<void(void*)>;

at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::OptionalIntArrayRef strides, int64_t storage_offset,
                     const BlobDeleter& deleter, const at::TensorOptions& options = {},
                     std::optional<c10::Device> target_device = std::nullopt);

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides, const BlobDeleter& deleter,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt) {
  return from_blob(data, sizes, strides, 0, deleter, options, target_device);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, const BlobDeleter& deleter,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt) {
  return from_blob(data, sizes, std::nullopt, 0, deleter, options, target_device);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t storage_offset,
                            const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt) {
  return from_blob(data, sizes, strides, storage_offset, BlobDeleter(), options, target_device);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const at::TensorOptions& options = {}) {
  return from_blob(data, sizes, strides, 0, BlobDeleter(), options);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, const at::TensorOptions& options = {},
                            std::optional<c10::Device> target_device = std::nullopt) {
  return from_blob(data, sizes, std::nullopt, 0, BlobDeleter(), options, target_device);
}

}  // namespace at_npu::native
