// The aclnn library's names for the 16-bit floats of host code.
#pragma once

#include "util/fp16.h"

namespace op {

using ascsim::facade::bfloat16;
using ascsim::facade::fp16_t;

}  // namespace op
