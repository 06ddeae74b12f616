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
  mutable uint8_t placed_at = static_cast<uint8_t>(TPosition::VECCALC);
  mutable ascsim::Space space = ascsim::Space::kUb;
  mutable bool is_known = false;  // The facade has given it its place or its size.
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
            true,
            view.address,
            view.owner};
  }

  // Brings the facade's fields up to date. An address that nobody has written stays null.
  __attribute__((always_inline)) void Settle() const {
    const uint32_t changed =
        (bufferAddr ^ static_cast<uint32_t>(address)) | (logicPos ^ placed_at) | (is_known ? 0 : dataLen);
    if (__builtin_expect(changed != 0, 0)) FollowKernel();
  }

  // A copy of Settle at each use of a tensor would slow the compilation of kernels.
  __attribute__((noinline)) void SettleOutOfLine() const { Settle(); }

 private:
  // An address that a kernel has written belongs to no buffer.
  __attribute__((noinline)) void FollowKernel() const {
    placed_at = logicPos;
    space = ascsim::facade::SpaceOf(static_cast<TPosition>(logicPos));
    is_known = true;
    address = ascsim::LocalAddress(space, bufferAddr);
    owner = 0;
  }
};

}  // namespace AscendC
