// The rule "scaled". docs/reference/rules.md gives its formulas, and the reason for each constant.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/diff.h"
#include "diff/deviation.h"

namespace ascsim::diff {

class ScaledJudge {
 public:
  // `typical` is the TypicalMagnitude of the reference.
  ScaledJudge(DType type, const Shape& shape, double typical);

  // Takes the elements in order.
  void Add(uint64_t position, const Deviation& deviation);

  Verdict Decide();

 private:
  struct Limits {
    double tensor;
    double stretch;
    double element;
  };

  // The mean error of some elements: the root of the mean square, unless it counts steps.
  struct Mean {
    double sum = 0;
    uint64_t count = 0;
  };

  // Among the elements whose reference is too large to round to zero, those that are zero.
  struct Losses {
    uint64_t lost = 0;
    uint64_t count = 0;
  };

  static Limits LimitsFor(DType type);
  double ErrorOf(const Deviation& deviation, double scale) const;
  double ValueOf(const Mean& mean) const;
  void EndStretch();
  void EndRow();

  DType type_;
  bool is_float_;
  bool counts_steps_;  // An error is what lies beyond half a step: for integers, and for floats of 8 or 4 bits.
  Limits limits_;
  double typical_;
  double least_step_;  // Between the type's values, at zero.
  double loss_floor_;  // A zero is right for a reference up to this.
  uint64_t row_length_;

  std::vector<Deviation> stretch_;
  uint64_t stretch_start_ = 0;
  uint64_t row_end_ = 0;
  Losses row_;

  Mean mean_;
  double worst_stretch_ = 0;
  uint64_t worst_stretch_start_ = 0;
  double worst_element_ = 0;
  Losses losses_;
  uint64_t lost_rows_ = 0;
  uint64_t non_finite_ = 0;
};

}  // namespace ascsim::diff
