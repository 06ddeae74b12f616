// The opaque tiling structs of operators that exchange data with other devices. Only their sizes matter here.
#pragma once

#include <cstdint>

namespace AscendC::tiling {

struct Mc2InitTiling {
  uint8_t reserved[64];
};

struct Mc2CcTiling {
  uint8_t reserved[512];
};

}  // namespace AscendC::tiling

using AscendC::tiling::Mc2CcTiling;
using AscendC::tiling::Mc2InitTiling;
