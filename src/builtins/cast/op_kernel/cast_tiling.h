#pragma once

#include <cstdint>

enum class CastType : uint32_t { kBool, kInt8, kUint8, kInt16, kInt32, kInt64, kHalf, kBfloat16, kFloat };

struct CastTiling {
  uint64_t count;
  uint64_t per_core;  // Elements. The last core may have fewer.
  uint32_t per_tile;
  CastType from;
  CastType to;
  uint16_t from_bytes;
  uint16_t to_bytes;
};

// Each element of a tile has room for one 16-bit and one 32-bit value on its way.
constexpr uint32_t kCastScratchBytes = 2 + 4;
constexpr uint32_t kCastBuffers = 2;
