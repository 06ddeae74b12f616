// The ranges of a matrix product, as distances from the model's results. docs/reference/ranges.md derives them.
#pragma once

#include <vector>

#include "isa/cube/product.h"
#include "numerics/panels.h"
#include "observers/ranges/step.h"

namespace ascsim::ranges {

class ProductFollower {
 public:
  void Before(Step& step);
  void After(Step& step);

 private:
  // A factor's values, and the middle and the radius of each range as distances from them.
  struct Factor {
    bool is_ranged = false;
    std::vector<float> values;
    std::vector<float> shifts;
    std::vector<float> radii;
    std::vector<float> grids;  // For each line: a power of two that divides all its values.
  };

  void LoadFactor(Step& step, bool is_a, Factor& factor) const;
  void LoadInitial(Step& step);
  void AddRangedFactors();
  void AddRoundings(Step& step);

  const isa::ProductInstruction* product_ = nullptr;
  num::PanelShape shape_{};
  Factor a_;
  Factor b_;
  // These are laid out as the results.
  std::array<std::vector<double>, 3> wide_initial_;  // With its two ends.
  std::vector<float> initial_;
  std::vector<float> shifts_;
  std::vector<float> radii_;
  std::vector<float> errors_;
  std::vector<float> highest_;
};

}  // namespace ascsim::ranges
