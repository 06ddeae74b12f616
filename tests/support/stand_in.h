// A device that departs from the model as far as the stated bounds allow. It shares no arithmetic with the ranges.
#pragma once

#include <memory>

#include "ascsim/golden_case.h"

namespace ascsim::test {

enum class Bias : uint8_t { kDown, kUp, kRandom };
inline constexpr Bias kBiases[] = {Bias::kDown, Bias::kUp, Bias::kRandom};

// An observer that overwrites results. It needs the serial schedule, and only the outputs show its order of atomic
// adds.
std::shared_ptr<Observer> MakeStandIn(Bias bias, uint64_t seed);

std::map<std::string, Tensor> RunOnStandIn(const Case& setup, Bias bias, uint64_t seed);

}  // namespace ascsim::test
