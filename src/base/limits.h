// Naming the host's limit, such as one from `ulimit`, that is behind a failure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ascsim {

enum class Resource : uint8_t { kMemory, kFile, kThread };

// The text of an errno from asking for the resource, followed by each limit that can cause it, with its value. Such as
// "File too large; the size of a file is limited to 1000 KiB (ulimit -f)".
std::string DescribeFailure(int error, Resource resource);

// The same limits, for a program that we started and that failed with this output. Empty if the output points at none.
std::string LimitsBehind(std::string_view output);

// Growing a file past this size raises SIGXFSZ, also if the file is only in memory.
uint64_t FileSizeLimit();

}  // namespace ascsim
