// The claims about a chip's SIMT arithmetic whose bits the vendor leaves open.
#pragma once

#include "ascsim/evidence.h"

namespace ascsim::chips {

struct SimtEvidence {
  Behaviour exp;
  Behaviour log;
  Behaviour pow;
  Behaviour sqrt;
  Behaviour divide;
  Behaviour multiply_add;  // A product and a sum that the device's compiler may fuse.
  Behaviour whole_zero;    // A negative number that rounds to a whole number of 0.
  Behaviour hybrid_cast;
  Behaviour warp_sum;    // Of floats.
  Behaviour atomic_sum;  // Of floats.
};

}  // namespace ascsim::chips
