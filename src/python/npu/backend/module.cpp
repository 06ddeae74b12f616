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

c10_npu::NPUStream StreamOf(c10::StreamId id, c10::DeviceIndex device) {
  return c10_npu::NPUStream::unpack3(id, device, kDeviceType);
}

}  // namespace
}  // namespace ascsim::npu

PYBIND11_MODULE(_C, module) {
  namespace own = ascsim::npu;
  namespace native = at_npu::native;
  // PyTorch's own handlers turn its errors and warnings into Python's, whichever pybind11 this is.
  const auto define = [&](const char* name, auto function) { module.def(name, torch::wrap_pybind_function(function)); };
  module.attr("RETHROW") = reinterpret_cast<uintptr_t>(own::ThrowPendingError);
  define("start", own::Start);
  define("soc_version", [] { return static_cast<int>(c10_npu::GetSocVersion()); });
  define("device_count", [] { return c10_npu::device_count(); });
  define("current_device", c10_npu::current_device);
  define("set_device", c10_npu::set_device);
  define("synchronize", c10_npu::device_synchronize);
  define("current_stream", [](c10::DeviceIndex device) { return c10_npu::getCurrentNPUStream(device).id(); });
  define("set_stream",
         [](c10::StreamId id, c10::DeviceIndex device) { c10_npu::setCurrentNPUStream(own::StreamOf(id, device)); });
  define("stream_handle", [](c10::StreamId id, c10::DeviceIndex device) {
    return reinterpret_cast<uintptr_t>(own::StreamOf(id, device).stream());
  });
  define("default_generator", [](c10::DeviceIndex device) { return own::DefaultGenerator(device); });
  define("memory_figures", [] {
    const own::MemoryFigures figures = own::ReadMemoryFigures();
    return std::tuple(figures.bytes, figures.peak_bytes, figures.blocks);
  });
  define("reset_peak", own::ResetPeak);
  define("empty_cache", c10_npu::NPUCachingAllocator::emptyCache);
  define("allow_blocked_formats", own::AllowBlockedFormats);
  define("forbids_blocked_formats", native::env::CheckForbidInternalFormat);
  define("format_of", native::get_npu_format);
  define("storage_sizes", native::get_npu_storage_sizes);
  define("format_cast", native::npu_format_cast);
  define("empty_with_format", [](const at::Tensor& like, const std::vector<int64_t>& sizes, int64_t format) {
    return native::empty_with_format(sizes, like.options(), format);
  });
}
