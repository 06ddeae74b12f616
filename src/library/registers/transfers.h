// The loop that does all of a load or a store, for each distribution that has one.
#pragma once

#include <array>

#include "ascsim/kernel/vector_registers.h"
#include "isa/registers/call_loops.h"

namespace ascsim::reg {

inline uint32_t PackingOf(Spread spread) {
  return spread == Spread::kHalfLanes ? 2 : spread == Spread::kQuarterLanes ? 4 : 1;
}

struct Transfer {
  bool Fits(uintptr_t address) const { return loop != nullptr && (address & (alignment - 1)) == 0; }

  isa::ResizeLoop loop = nullptr;
  uint16_t lanes = 0;
  uint16_t bytes = 0;  // In UB.
  uint32_t alignment = kBlockBytes;
};

class Transfers {
 public:
  Transfers(const isa::RegisterLoops& loops, const isa::CallLoops& calls) {
    for (const uint8_t width : {1, 2, 4, 8}) {
      const auto lanes = static_cast<uint16_t>(kBytes / width);
      loads_[IndexOf({Spread::kPlain, width})] =
          stores_[IndexOf({Spread::kPlain, width})] = {calls.copy, lanes, kBytes};
      loads_[IndexOf({Spread::kOneElement, width})] = {calls.repeat_element[std::countr_zero(width)], lanes, width,
                                                       width};
      loads_[IndexOf({Spread::kOneBlock, width})] = {calls.repeat_block, lanes, kBlockBytes};
      for (const Spread spread : {Spread::kHalfLanes, Spread::kQuarterLanes}) {
        const uint32_t narrow = width / PackingOf(spread);
        if (narrow == 0) continue;
        const auto bytes = static_cast<uint16_t>(lanes * narrow);
        loads_[IndexOf({spread, width})] = {loops.Resize(narrow, width), lanes, bytes};
        stores_[IndexOf({spread, width})] = {loops.Resize(width, narrow), lanes, bytes};
      }
    }
  }

  const Transfer& OfLoad(Distribution form) const { return loads_[IndexOf(form)]; }
  const Transfer& OfStore(Distribution form) const { return stores_[IndexOf(form)]; }

 private:
  static constexpr size_t kSpreads = static_cast<size_t>(Spread::kQuarterLanes) + 1;
  static constexpr size_t kWidths = 16;

  static size_t IndexOf(Distribution form) {
    return form.lane_bytes % kWidths * kSpreads + static_cast<size_t>(form.spread);
  }

  std::array<Transfer, kWidths * kSpreads> loads_;
  std::array<Transfer, kWidths * kSpreads> stores_;
};

}  // namespace ascsim::reg
