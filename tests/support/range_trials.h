// Cases for judging the ranges: kernels that rest on assumed behaviour, and mistakes that can be planted in them.
#pragma once

#include <functional>

#include "ascsim/golden_case.h"

namespace ascsim::test {

enum class Fault : uint8_t { kNone, kRounding, kConstant, kHalfAccumulator, kReciprocal, kDroppedTail };
inline constexpr Fault kFaults[] = {Fault::kRounding, Fault::kConstant, Fault::kHalfAccumulator, Fault::kReciprocal,
                                    Fault::kDroppedTail};

struct RangeTrial {
  std::string name;
  // A tile is about 8192 elements. A fault that the kernel has no place for changes nothing.
  std::function<Case(uint32_t tiles, uint64_t seed, Fault fault)> make;
};

// The attention kernel is among them only with ../shared.
std::vector<RangeTrial> RangeTrials();

}  // namespace ascsim::test
