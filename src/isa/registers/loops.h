// Vector loops over one whole register. They give the bytes that the lanes of move.h and lanes.h define.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "numerics/kernels.h"

namespace ascsim::isa {

// dst[i] = src[i], between unsigned lanes of two widths. The lanes are a multiple of kResizedAtOnce.
using ResizeLoop = void (*)(uint8_t* dst, const uint8_t* src, uint32_t lanes);
inline constexpr uint32_t kResizedAtOnce = 32;

// Those for lanes of one width. A mask has a byte for each of its bits.
struct LaneLoops {
  // Without `second`, the lanes that are off get the scalar.
  void (*select)(uint8_t* dst, const uint8_t* mask, const uint8_t* first, const uint8_t* second, uint64_t scalar);
  // Each lane that is on gets its bit, and the others 0. A null mask has all on.
  void (*spread_bits)(uint8_t* dst, const uint8_t* mask, const uint8_t* bits);
  void (*fill)(uint8_t* dst, uint64_t value);
  void (*repeat)(uint8_t* dst, const uint8_t* lane);
  void (*count)(uint8_t* dst, uint64_t first);
  // To the width of 1 << i bytes. Null where no Cast takes those widths.
  std::array<ResizeLoop, 4> resize;

  // The rest are for lanes of 16 and 32 bits only.
  std::array<uint32_t, 2> (*least_and_greatest)(const uint8_t* indices);
  void (*gather)(uint8_t* dst, const uint8_t* elements, const uint8_t* indices);
  // Of floats, under the default model and without saturation. The first lane gets the tree's sum, and the others 0.
  void (*sum)(uint8_t* dst, const uint8_t* x);
};

class RegisterLoops {
 public:
  // Those of the chosen vector target.
  static const RegisterLoops& Active();

  const LaneLoops& For(uint32_t lane_bytes) const { return by_width[std::countr_zero(lane_bytes)]; }
  ResizeLoop Resize(uint32_t from_bytes, uint32_t to_bytes) const {
    return For(from_bytes).resize[std::countr_zero(to_bytes)];
  }

  // One loop for a cast between float and the lower halves of its lanes, in place of `dense` and a resize. It is null
  // for any other loop.
  decltype(num::Kernel::run) CastInLanes(num::Kernel dense) const;

  struct ShortFloatLoops {
    DType type;
    decltype(num::Kernel::run) to_float;
    decltype(num::Kernel::run) from_float;  // To nearest even.
  };

  std::array<LaneLoops, 4> by_width;
  std::array<ShortFloatLoops, 2> short_floats;
};

}  // namespace ascsim::isa
