// Launches of pure SIMT kernels. Their sources get this header first, as they get the API without an include.
#pragma once

#include "ascsim/kernel/program.h"
#include "kernel_operator.h"

namespace ascsim::program {

// With --enable-simt, a kernel is one thread, and a launch is `kernel<<<grid, block, UB bytes, stream>>>(arguments)`.
template <class... Parameters>
static auto AsKernel(void (*thread)(Parameters...)) {
  return [thread](const auto&... arguments) {
    auto body = [&] { thread(arguments...); };
    simt::RunBlockOfGrid(facade::CallClosure<decltype(body)>, &body);
  };
}

template <class Call>
auto Chevrons(const char* name, Site site, Call call, bool test_mode = false) {
  return [=](dim3 grid, dim3 block, uint64_t ub_bytes = 0, const void* stream = nullptr) {
    const double blocks = 1.0 * grid.x * grid.y * grid.z;  // The product may not fit in 64 bits.
    return [=](auto... arguments) {
      const ErasedArgument erased[] = {Erase(arguments)..., {}};
      const uint32_t sizes[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z};
      const int64_t count = blocks < 0x1p62 ? static_cast<int64_t>(blocks) : INT64_MAX;
      Launch({name, site, count, test_mode, stream, erased, sizeof...(arguments), ub_bytes, sizes}, [&] {
        simt::DeclareGrid({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, site);
        DeclareDynamicUb(ub_bytes);
        call(arguments...);
      });
    };
  };
}

}  // namespace ascsim::program
