// The module torch_npu._C. The same file is libtorch_npu.so, which extensions link.
#include <torch/csrc/Exceptions.h>

#include "backend.h"
#include "torch_npu/csrc/core/npu/NPUCachingAllocator.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NpuVariables.h"

namespace ascsim::npu {
namespace {

// PyTorch turns this exception back into the Python error that is pending now, also from the thread of a backward pass.
void ThrowPendingError() {
  python_error error;
  error.persist();
  throw error;  // NOLINT(bugprone-exception-copy-constructor-throws): PyTorch chose the type.
}

void Start(c10::DeviceIndex device_count) {
  StartDevices(device_count);
  StartMemory();
  StartOperators();
}

// With PyTorch's own pybind11, its translator would do this, but a user's may be another.
void Synchronize() {
  try {
    c10_npu::device_synchronize();
  } catch (python_error& error) {
    error.restore();
    throw pybind11::error_already_set();
  }
}

c10_npu::NPUStream StreamOf(c10::StreamId id, c10::DeviceIndex device) {
  return c10_npu::NPUStream::unpack3(id, device, kDeviceType);
}

}  // namespace
}  // namespace ascsim::npu

PYBIND11_MODULE(_C, module) {
  namespace own = ascsim::npu;
  namespace native = at_npu::native;
  module.attr("RETHROW") = reinterpret_cast<uintptr_t>(own::ThrowPendingError);
  module.def("start", own::Start);
  module.def("soc_version", [] { return static_cast<int>(c10_npu::GetSocVersion()); });
  module.def("device_count", c10_npu::device_count);
  module.def("current_device", c10_npu::current_device);
  module.def("set_device", c10_npu::set_device);
  module.def("synchronize", own::Synchronize);
  module.def("current_stream", [](c10::DeviceIndex device) { return c10_npu::getCurrentNPUStream(device).id(); });
  module.def("set_stream", [](c10::StreamId id, c10::DeviceIndex device) {
    c10_npu::setCurrentNPUStream(own::StreamOf(id, device));
  });
  module.def("stream_handle", [](c10::StreamId id, c10::DeviceIndex device) {
    return reinterpret_cast<uintptr_t>(own::StreamOf(id, device).stream());
  });
  module.def("default_generator", [](c10::DeviceIndex device) { return own::DefaultGenerator(device); });
  module.def("memory_figures", [] {
    const own::MemoryFigures figures = own::ReadMemoryFigures();
    return std::tuple(figures.bytes, figures.peak_bytes, figures.blocks);
  });
  module.def("reset_peak", own::ResetPeak);
  module.def("empty_cache", c10_npu::NPUCachingAllocator::emptyCache);
  module.def("allow_blocked_formats", own::AllowBlockedFormats);
  module.def("forbids_blocked_formats", native::env::CheckForbidInternalFormat);
  module.def("format_of", native::get_npu_format);
  module.def("storage_sizes", native::get_npu_storage_sizes);
  module.def("format_cast", native::npu_format_cast);
  module.def("empty_with_format", [](const at::Tensor& like, const std::vector<int64_t>& sizes, int64_t format) {
    return native::empty_with_format(sizes, like.options(), format);
  });
}
