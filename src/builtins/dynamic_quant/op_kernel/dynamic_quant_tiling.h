#pragma once

#include <cstdint>

// A tile is several whole rows, or a part of one row that does not fit in UB.
struct DynamicQuantTiling {
  uint64_t rows;
  uint64_t length;
  uint32_t tile_rows;
  uint32_t tile_columns;  // Also the distance between rows in UB.
  uint32_t smooths;
  uint32_t is_asymmetric;
};

constexpr uint32_t kQuantBuffers = 2;
