#include "host/library_call.h"

#include <dlfcn.h>

namespace ascsim::program {
namespace {

thread_local LibraryCall* current_library_call = nullptr;

}  // namespace

const void* ImageOf(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

LibraryCall::LibraryCall(LaunchConfig config, std::optional<KernelType> kernel_type, std::vector<GlobalBuffer> buffers)
    : config(std::move(config)), kernel_type(kernel_type), buffers(std::move(buffers)) {
  current_library_call = this;
}

LibraryCall::~LibraryCall() { current_library_call = nullptr; }

LibraryCall* LibraryCall::Current() { return current_library_call; }

bool LibraryCall::IsInImage(const void* address) const { return ImageOf(address) == ImageOf(config.image); }

}  // namespace ascsim::program
