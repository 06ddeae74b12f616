#pragma once

#include <cstdint>

struct ScaleRowsTiling {
  uint32_t rows;
  uint32_t columns;
  uint32_t negates;
  // The planted faults.
  uint32_t loses_tail;
  uint32_t loses_last;
  uint32_t drifts_at;
  uint32_t traps_at;
};
