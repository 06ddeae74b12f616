// Host code that runs as a guest of the library's user, and not as a program of its own.
#pragma once

#include <optional>
#include <vector>

#include "ascsim/launch.h"

namespace ascsim::program {

// The start of the program or the shared object that holds the address, or null.
const void* ImageOf(const void* address);

// While one lives, this thread's launches take their settings from it, and their findings are kept and not printed.
class LibraryCall {
 public:
  // `config.image` is an address in the host code's image. ACL calls take `buffers` for device memory.
  LibraryCall(LaunchConfig config, std::optional<KernelType> kernel_type, std::vector<GlobalBuffer> buffers);
  ~LibraryCall();
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;

  // Null in a program.
  static LibraryCall* Current();

  // Other images may hold kernels of the same names.
  bool IsInImage(const void* address) const;

  const LaunchConfig config;
  const std::optional<KernelType> kernel_type;
  const std::vector<GlobalBuffer> buffers;
  std::vector<Diagnostic> findings;
};

}  // namespace ascsim::program
