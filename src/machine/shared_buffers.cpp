#include "machine/shared_buffers.h"

#include <cstring>

#include "ascsim/kernel/shared_buffer.h"
#include "machine/core.h"

namespace ascsim {
namespace {

constexpr uint64_t kBytesPerCore = 1024;
constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kPitch = 2 * kPageBytes;

}  // namespace

ByteRange SharedBuffers::Of(const Core& core) {
  const CoreIdentity& self = core.identity();
  std::call_once(made_, [&] {
    // Pointer accesses are sorted by page, so these pages hold nothing else.
    bytes_ = (self.blocks + 1) * kPitch;
    memory_ = std::make_unique<uint8_t[]>(bytes_ + kPageBytes);
    std::memset(memory_.get(), kPoisonByte, bytes_ + kPageBytes);
    begin_.store(RoundUp(reinterpret_cast<uintptr_t>(memory_.get()), kPageBytes), std::memory_order_release);
  });
  const bool is_mixed = self.kernel_type == KernelType::kMix1To1 || self.kernel_type == KernelType::kMix1To2;
  const uintptr_t begin = begin_ + kPageBytes + self.block * kPitch;
  return {begin, begin + (is_mixed ? 3 : 1) * kBytesPerCore};
}

uintptr_t SharedBufferAddress(uintptr_t offset_or_address) {
  Core& core = Core::Current();
  SharedBuffers& buffers = core.machine().shared_buffers();
  const uintptr_t begin = buffers.Of(core).begin;
  return buffers.IsNear(offset_or_address) ? offset_or_address : begin + offset_or_address;
}

}  // namespace ascsim
