// What the timing probes can be asked to do.
#pragma once

#include <cstdint>

namespace probe {

enum Work : uint8_t { kLoad, kStore, kCompute, kElements, kQueue, kLoadAddStore };

constexpr uint32_t kLongestCopy = 64 << 10;
constexpr uint32_t kWordsOfABlock = 8;  // A line of the scalar cache.

}  // namespace probe
