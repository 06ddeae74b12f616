#include "case/packed_arguments.h"

#include <algorithm>

namespace ascsim::golden {

std::vector<uint64_t> PackArguments(const Case& setup, std::span<uint8_t* const> addresses) {
  std::vector<uint64_t> words;
  for (size_t i = 0; i < addresses.size(); ++i) {
    const Argument& argument = setup.arguments[i];
    if (addresses[i] == nullptr && !argument.bytes.empty()) return {};
    // The runtime passes all of the workspace, and the generated entry skips the system's part.
    words.push_back(reinterpret_cast<uintptr_t>(addresses[i]) - argument.workspace_offset);
  }
  for (const Argument& argument : setup.arguments) {
    const size_t first = words.size();
    words.resize(first + (argument.bytes.size() + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    std::ranges::copy(argument.bytes, reinterpret_cast<uint8_t*>(words.data() + first));
  }
  return words;
}

}  // namespace ascsim::golden
