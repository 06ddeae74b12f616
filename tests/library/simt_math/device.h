// The Ascend950's SIMT calls under names that the C library cannot take.
#pragma once

#define ASCSIM_ARCH 3510

#include "basic/language.h"

// After the language
#include "a950/scalar.h"
#include "simt/arithmetic.h"

namespace device = ascsim::facade::builtin;
namespace device_cpp = AscendC::Simt;
