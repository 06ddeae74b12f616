// Which functions of LLVM's assembly the SIMT threads run.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace ascsim::compile {

struct AssemblyFunction {
  std::vector<std::string> lines;  // From `define` to the closing brace.
  bool has_hooks = false;

  // Threads come to it by direct calls.
  bool is_of_threads = false;
  // Threads start in it, and each access to GM that they can then make has a hook.
  bool starts_watched_threads = false;
};

// Sets those two. `kernels` has the symbols of the pure SIMT kernels.
void FindFunctionsOfThreads(std::span<AssemblyFunction> functions, std::span<const std::string> kernels);

}  // namespace ascsim::compile
