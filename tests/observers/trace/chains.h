// Reading explanations in tests.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ascsim/explain.h"

namespace ascsim::test {

// The instruction's name, or else the kind of step.
inline std::string NameOfStep(const Explanation& explanation, const ChainStep& step) {
  return step.instruction ? explanation.instructions[*step.instruction].name : std::string(Name(step.kind));
}

inline std::vector<std::string> StepNames(const Explanation& explanation) {
  std::vector<std::string> names;
  names.reserve(explanation.steps.size());
  for (const ChainStep& step : explanation.steps) names.push_back(NameOfStep(explanation, step));
  return names;
}

// Sorted.
inline std::vector<std::string> PlacesOf(const Explanation& explanation, ChainStep::Kind kind) {
  std::vector<std::string> places;
  for (const ChainStep& step : explanation.steps) {
    if (step.kind == kind) places.push_back(step.place);
  }
  std::ranges::sort(places);
  return places;
}

inline std::vector<ChainStep> StepsWith(const Explanation& explanation, Loss loss) {
  std::vector<ChainStep> steps;
  std::ranges::copy_if(explanation.steps, std::back_inserter(steps),
                       [&](const ChainStep& step) { return step.losses.Has(loss); });
  return steps;
}

}  // namespace ascsim::test
