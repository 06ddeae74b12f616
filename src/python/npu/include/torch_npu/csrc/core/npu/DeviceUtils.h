#pragma once

#include <ATen/core/Tensor.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }

inline bool is_npu(const at::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }

template <class Place>
void torch_check_npu(const Place& place) {
  TORCH_CHECK(is_npu(place), "Expected NPU tensor");
}

// The device has started before any binding can run.
template <class Place>
void maybe_initialize_npu(const Place& /*place*/) {}

}  // namespace torch_npu::utils
