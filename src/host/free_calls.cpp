// The calls that release host memory. Programs are linked with --wrap for each, so that it comes here first.
#include <dlfcn.h>
#include <malloc.h>

#include <cstdlib>
#include <new>
#include <string_view>

#include "host/streams.h"

namespace ascsim::program {
namespace {

void BeforeRelease(void* block, size_t bytes) {
  if (block == nullptr || !HasPendingHostMemory()) return;
  const auto begin = reinterpret_cast<uintptr_t>(block);
  CheckRelease("free", {}, {begin, begin + bytes}, true);
}

void BeforeFree(void* block) {
  if (HasPendingHostMemory()) BeforeRelease(block, malloc_usable_size(block));
}

// Only the blocks of the standard operator new are known to come from malloc.
void BeforeUnsizedDelete(void* block) {
  static const bool is_standard = [] {
    Dl_info info{};
    void (*const release)(void*) noexcept = ::operator delete;
    return dladdr(reinterpret_cast<void*>(release), &info) != 0 &&
           std::string_view(info.dli_fname).find("/libstdc++.so") != std::string_view::npos;
  }();
  is_standard ? BeforeFree(block) : BeforeRelease(block, 1);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker and the ABI chose them.
extern "C" {

void __wrap_free(void* block) {
  BeforeFree(block);
  std::free(block);
}

void* __wrap_realloc(void* block, size_t bytes) {
  BeforeFree(block);
  return std::realloc(block, bytes);
}

void __wrap__ZdlPv(void* block) {
  BeforeUnsizedDelete(block);
  ::operator delete(block);
}

void __wrap__ZdaPv(void* block) {
  BeforeUnsizedDelete(block);
  ::operator delete[](block);
}

void __wrap__ZdlPvm(void* block, size_t bytes) {
  BeforeRelease(block, bytes);
  ::operator delete(block);
}

void __wrap__ZdaPvm(void* block, size_t bytes) {
  BeforeRelease(block, bytes);
  ::operator delete[](block);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace ascsim::program
