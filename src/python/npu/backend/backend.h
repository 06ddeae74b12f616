// What the parts of PyTorch's device `npu` share. They are compiled on the user's machine, as C++17 or later.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include "torch_npu/csrc/core/NPUStorageImpl.h"

namespace ascsim::npu {

inline constexpr c10::DeviceType kDeviceType = c10::DeviceType::PrivateUse1;

// Each of these three is called once.
void StartDevices(c10::DeviceIndex count);
void StartMemory();
void StartOperators();

// With its index. It throws for one that does not exist, and -1 is the current one.
c10::Device DeviceAt(c10::DeviceIndex index);

const at::Generator& DefaultGenerator(c10::DeviceIndex index);

// The generator of the CPU that draws the numbers of one of the device's.
at::Generator HostGeneratorOf(const at::Generator& generator);

struct MemoryFigures {
  int64_t bytes = 0;
  int64_t peak_bytes = 0;
  int64_t blocks = 0;
};

// Of all devices together.
MemoryFigures ReadMemoryFigures();
void ResetPeak();

c10::Allocator* PinnedAllocator();
bool IsPinned(const void* address);

c10::Storage NewStorage(size_t bytes, c10::Device device);

// It keeps the bytes that fit.
void ResizeStorage(const c10::Storage& storage, size_t bytes);

// Undefined, with the type, the sizes and the strides of `form`, which is on any device.
at::Tensor NewTensor(const at::TensorBase& form, c10::Device device);

// The same elements of another storage, and on its device.
at::Tensor TensorOn(c10::Storage storage, const at::TensorBase& form);

// The host can reach GM in place. The result does not own the bytes, but it may be resized, and then has its own.
c10::Storage HostAliasOf(const c10::Storage& storage);

// Whether it is in FRACTAL_NZ. PyTorch's operators then work on a plain copy of it.
bool IsBlocked(const c10::Storage& storage);
c10::Storage Unblock(const c10::Storage& storage);
void WriteBlocked(const c10::Storage& storage, const c10::Storage& plain);

void AllowBlockedFormats(bool allowed);

}  // namespace ascsim::npu
