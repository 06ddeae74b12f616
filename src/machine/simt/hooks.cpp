// What the compiler calls before each access of a source that has SIMT code. compile/simt_code.cpp gives its calls
// these names. The scalar unit's code of such a source comes here too.
#include <cstring>

#include "machine/simt/block.h"

namespace ascsim::simt {
namespace {

// No simulated memory lies this near above a stack.
[[gnu::always_inline]] inline bool IsOnOwnStack(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()) < kFiberStackBytes;
}

template <Use kUse>
[[gnu::noinline]] uintptr_t Hook(const void* pointer, size_t bytes, void* code, uint32_t hook = kNoHook) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (IsOnOwnStack(pointer)) return address;
  if (Block* const block = Block::CurrentOrNull()) return block->accesses().Note<kUse>(code, address, bytes, hook);
  NoteScalarAccess(code, pointer, bytes, kUse == Use::kStore);
  return address;
}

// A copy is two sources.
[[gnu::always_inline]] inline void* SecondAt(void* code) { return static_cast<char*>(code) - 1; }

}  // namespace
}  // namespace ascsim::simt

// NOLINTBEGIN(readability-identifier-naming)
using ascsim::simt::Hook;
using ascsim::simt::Use;

#define ASCSIM_HOOKS(size)                                         \
  extern "C" void ascsim_thread_load##size(const void* address) {  \
    Hook<Use::kLoad>(address, size, __builtin_return_address(0));  \
  }                                                                \
  extern "C" void ascsim_thread_store##size(const void* address) { \
    Hook<Use::kStore>(address, size, __builtin_return_address(0)); \
  }
ASCSIM_HOOKS(1)
ASCSIM_HOOKS(2)
ASCSIM_HOOKS(4)
ASCSIM_HOOKS(8)
ASCSIM_HOOKS(16)
#undef ASCSIM_HOOKS

// After an access has not passed the window of the hook with this number.
extern "C" void ascsim_thread_window_load(const void* address, size_t bytes, uint32_t hook) {
  Hook<Use::kLoad>(address, bytes, __builtin_return_address(0), hook);
}

// Returns where the store has to go.
extern "C" uintptr_t ascsim_thread_window_store(const void* address, size_t bytes, uint32_t hook) {
  return Hook<Use::kStore>(address, bytes, __builtin_return_address(0), hook);
}

extern "C" void ascsim_thread_loadN(const void* address, size_t bytes) {
  Hook<Use::kLoad>(address, bytes, __builtin_return_address(0));
}

extern "C" void ascsim_thread_storeN(const void* address, size_t bytes) {
  Hook<Use::kStore>(address, bytes, __builtin_return_address(0));
}

extern "C" void* ascsim_thread_memmove(void* to, const void* from, size_t bytes) {
  Hook<Use::kLoad>(from, bytes, ascsim::simt::SecondAt(__builtin_return_address(0)));
  Hook<Use::kStore>(to, bytes, __builtin_return_address(0));
  return std::memmove(to, from, bytes);
}

extern "C" void* ascsim_thread_memset(void* to, int value, size_t bytes) {
  Hook<Use::kStore>(to, bytes, __builtin_return_address(0));
  return std::memset(to, value, bytes);
}

extern "C" void ascsim_thread_volatile(const void* address, size_t bytes, int is_store) {
  void* const code = __builtin_return_address(0);
  if (ascsim::simt::IsOnOwnStack(address)) return;
  ascsim::simt::Block* const block = ascsim::simt::Block::CurrentOrNull();
  if (block == nullptr) return ascsim::NoteScalarAccess(code, address, bytes, is_store != 0);
  block->NoteVolatile(ascsim::simt::Source(code), reinterpret_cast<uintptr_t>(address), bytes, is_store != 0);
}
// NOLINTEND(readability-identifier-naming)
