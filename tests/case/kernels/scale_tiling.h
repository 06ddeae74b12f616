#pragma once

#include <cstdint>

constexpr float kExtraGain = 1;

struct ScaleTiling {
  uint32_t count;
  struct {
    float factors[2];
  } gain;
};
