// Where a LocalTensor lies, in the vendor's fields and as the model knows it.
#pragma once

#include "basic/language.h"
#include "basic/position.h"

namespace AscendC {

using TBufHandle = uint8_t*;

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);

  // The rest is for the facade itself. It holds for as long as `bufferAddr` and `logicPos` agree with it.
  static constexpr uint8_t kNowhere = 0xFF;  // The facade has given it neither its place nor its size.
  mutable uint8_t placed_at = kNowhere;
  mutable ascsim::Space space = ascsim::Space::kUb;
  mutable uintptr_t address = 0;
  mutable uint64_t owner = 0;

  static TBuffAddr Of(const ascsim::LocalView& view, TPosition position) {
    const auto at = static_cast<uint8_t>(position);
    return {view.bytes,
            static_cast<uint32_t>(view.address),
            reinterpret_cast<TBufHandle>(view.address),
            at,
            at,
            view.space,
            view.address,
            view.owner};
  }

  __attribute__((always_inline)) bool IsSettled() const {
    return bufferAddr == static_cast<uint32_t>(address) && logicPos == placed_at;
  }

  // Brings the facade's fields up to date.
  void Settle() const {
    if (__builtin_expect(!IsSettled(), 0)) FollowKernel();
  }

 private:
  // An address that nobody has written stays null, and one that a kernel has written belongs to no buffer.
  __attribute__((noinline)) void FollowKernel() const {
    if (placed_at == kNowhere && dataLen == 0 && bufferAddr == static_cast<uint32_t>(address) &&
        logicPos == static_cast<uint8_t>(TPosition::VECCALC)) {
      return;
    }
    placed_at = logicPos;
    space = ascsim::facade::SpaceOf(static_cast<TPosition>(logicPos));
    address = ascsim::LocalAddress(space, bufferAddr);
    owner = 0;
  }
};

}  // namespace AscendC
