// The 16-bit floats of host code.
#pragma once

#include "ascsim/kernel/numbers.h"

namespace Ops::Base {

using fp16_t = ascsim::Half;
using bfloat16 = ascsim::Bfloat16;

}  // namespace Ops::Base
