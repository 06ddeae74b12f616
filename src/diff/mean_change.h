// One figure for how far a tensor has moved.
#pragma once

#include "diff/scan.h"

namespace ascsim::diff {

class ChangeMeter {
 public:
  // The tensor outlives the meter.
  ChangeMeter(const Tensor& before, Coverage coverage);

  // A ULP is taken at an element's magnitude, or at the typical one if that is larger. No element counts for more than
  // that magnitude, which is also what a NaN or an infinity counts for.
  double MeanUlps(const Tensor& after) const;

  bool HasNonFinite() const;

 private:
  Tensor before_;
  Coverage coverage_;
  double typical_;
};

}  // namespace ascsim::diff
