// What the tiling tells the kernel. Lengths count elements.
#pragma once

#include <cstdint>

struct ScaledAddTilingData {
  uint64_t length;
  uint64_t core_length;  // The last core may have fewer.
  uint32_t tile_length;
  float alpha;
};
