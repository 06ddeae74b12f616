// What a running kernel can ask of its core, apart from issuing instructions.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim {

struct CoreIdentity {
  CoreKind kind = CoreKind::kVector;
  KernelType kernel_type = KernelType::kVector;
  uint32_t block = 0;  // Counts AI Cores in a mixed kernel.
  uint32_t blocks = 1;
  uint32_t sub_block = 0;   // Which of the block's vector cores this is.
  uint32_t sub_blocks = 1;  // Cores of this kind in the block.
  uint64_t tiling_key = 0;
};

// The core that runs the calling thread. Outside a kernel it throws ascsim::Error, as every call below does.
const CoreIdentity& ThisCore();

// The start of the launch's workspace, or null. The kernel may replace it.
uint8_t*& SystemWorkspace();

// The CTRL register.
uint64_t ControlRegister();

// Copies tiling data from GM through the scalar pipe.
void LoadTiling(void* destination, const void* gm, size_t bytes, Site site);

// Warns if the tiling data at `gm` is longer than the struct as which the kernel reads all of it.
void CheckTilingSize(const void* gm, size_t struct_bytes, Site site);

// The address of a byte of this core's local memory. Its low 32 bits are the offset.
uintptr_t LocalAddress(Space space, uint32_t offset);

// The kernel takes the address of a buffer, or with 0 one that belongs to none. Outside a kernel this does nothing.
void ExposeBuffer(uint64_t owner);

// The line of the call that returns to this address, or else that of the core's last instruction.
Site SiteOfCall(const void* return_address);

// The storage of a `__ubuf__` array. A line gets the same block each time it runs.
void* AllocateStaticUb(size_t bytes, Site site);

// The storage of every `extern __ubuf__` array, which follows the static ones.
void* DynamicUb(Site site);
// Its size, if the launch gives one. Outside a kernel this does nothing.
void DeclareDynamicUb(uint64_t bytes);

// These end the launch with a fatal diagnostic. They do not unwind the kernel's stack.
[[noreturn]] void FailUnsupported(const char* what, Site site);
[[noreturn]] void FailBadArgument(const char* text, Site site);
[[noreturn]] void FailUncompiledCore();

}  // namespace ascsim
