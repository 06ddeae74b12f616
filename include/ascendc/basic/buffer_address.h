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
  uint8_t placed_at = static_cast<uint8_t>(TPosition::VECCALC);
  ascsim::Space space = ascsim::Space::kUb;
  bool is_known = false;  // The facade has given it its place or its size.
  uintptr_t address = 0;
  uint64_t owner = 0;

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

  // An address that a kernel has written belongs to no buffer. One that nobody has written stays null.
  __attribute__((always_inline)) ascsim::Operand Resolve(ascsim::DType type) const {
    const uint32_t changed =
        (bufferAddr ^ static_cast<uint32_t>(address)) | (logicPos ^ placed_at) | (is_known ? 0 : dataLen);
    if (__builtin_expect(changed == 0, 1)) return {address, owner, type, space};
    const Place place = PlaceOf(logicPos, bufferAddr);
    return {place.address, 0, type, place.space};
  }

  // A copy of Resolve at each use of a tensor would slow the compilation of kernels.
  __attribute__((noinline)) ascsim::Operand ResolveOutOfLine(ascsim::DType type) const { return Resolve(type); }

 private:
  // Small enough to come back in registers.
  struct Place {
    uintptr_t address;
    ascsim::Space space;
  };

  __attribute__((noinline)) static Place PlaceOf(uint8_t position, uint32_t offset) {
    const ascsim::Space named = ascsim::facade::SpaceOf(static_cast<TPosition>(position));
    return {ascsim::LocalAddress(named, offset), named};
  }
};

}  // namespace AscendC
