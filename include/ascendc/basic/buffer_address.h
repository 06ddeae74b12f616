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

  // The rest is for the facade itself. `placed` holds for as long as the fields above agree with it.
  static constexpr uint8_t kUnplaced = 0xFF;
  uint8_t placed_at = static_cast<uint8_t>(TPosition::VECCALC);
  ascsim::LocalView placed = {};

  static TBuffAddr Of(const ascsim::LocalView& view, TPosition position) {
    const auto at = static_cast<uint8_t>(position);
    return {view.bytes, static_cast<uint32_t>(view.address), reinterpret_cast<TBufHandle>(view.address), at, at, view};
  }

  void Place(const ascsim::LocalView& view) {
    dataLen = view.bytes;
    bufferAddr = static_cast<uint32_t>(view.address);
    placed_at = logicPos;
    placed = view;
  }

  // An address that a kernel has written belongs to no buffer.
  ascsim::LocalView View() const {
    const bool agrees =
        bufferAddr == static_cast<uint32_t>(placed.address) && dataLen == placed.bytes && logicPos == placed_at;
    if (__builtin_expect(agrees, 1)) return placed;
    const ascsim::Space space = SpaceAt(logicPos);
    return {ascsim::LocalAddress(space, bufferAddr), 0, dataLen, space};
  }

 private:
  // Out of line, as every use of a tensor has this path.
  __attribute__((noinline, cold, const)) static ascsim::Space SpaceAt(uint8_t position) {
    return ascsim::facade::SpaceOf(static_cast<TPosition>(position));
  }
};

}  // namespace AscendC
