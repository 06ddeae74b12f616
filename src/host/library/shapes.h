// What the library's tiling functions share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ascsim/error.h"
#include "tiling/library/classes.h"

namespace ascsim::op::sizing {

inline constexpr uint32_t kBlock = 32;
inline constexpr uint32_t kRepeat = 256;
inline constexpr uint32_t kFloat = sizeof(float);
inline constexpr uint32_t kBlockFloats = kBlock / kFloat;
inline constexpr uint32_t kRepeatFloats = kRepeat / kFloat;

constexpr uint32_t Padded(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit * unit; }
constexpr uint32_t Whole(uint32_t count, uint32_t unit) { return unit == 0 ? 0 : count - count % unit; }

// Whether the library of the chip that is being tiled for is written over vector registers.
bool IsOnRegisters();

inline uint32_t ElementsOf(const ge::Shape& shape) { return static_cast<uint32_t>(shape.GetShapeSize()); }

// Throws Error unless `type_bytes` is the size of an element.
inline uint32_t BlockElements(uint32_t type_bytes) {
  if (type_bytes == 0 || kBlock % type_bytes != 0) {
    throw Error(fmt::format("a tiling function of the library was given elements of {} bytes", type_bytes));
  }
  return kBlock / type_bytes;
}

// The first axes. Throws Error if the shape has fewer.
template <size_t kRank>
std::array<uint32_t, kRank> Axes(const ge::Shape& shape) {
  if (shape.GetDimNum() < kRank) {
    throw Error(fmt::format("a tiling function of the library needs a shape of {} axes, but this one has {}", kRank,
                            shape.GetDimNum()));
  }
  std::array<uint32_t, kRank> axes = {};
  for (size_t i = 0; i < kRank; ++i) axes[i] = static_cast<uint32_t>(shape.GetDim(i));
  return axes;
}

inline uint32_t LastAxis(const ge::Shape& shape) { return static_cast<uint32_t>(shape.GetDim(shape.GetDimNum() - 1)); }

#define ASCSIM_PUT_UINT(name) result.host->set_##name(tiling.name);
#define ASCSIM_PUT_FIELD(type, name) ASCSIM_PUT_UINT(name)
#define ASCSIM_PUT(Name, FIELDS)                                                     \
  inline void Put(const Name##Result& result, const AscendC::tiling::Name& tiling) { \
    if (result.plain != nullptr) {                                                   \
      *result.plain = tiling;                                                        \
    } else {                                                                         \
      FIELDS(ASCSIM_PUT_UINT, ASCSIM_PUT_FIELD)                                      \
    }                                                                                \
  }
ASCSIM_LIBRARY_TILINGS(ASCSIM_PUT)
#undef ASCSIM_PUT
#undef ASCSIM_PUT_FIELD
#undef ASCSIM_PUT_UINT

}  // namespace ascsim::op::sizing
