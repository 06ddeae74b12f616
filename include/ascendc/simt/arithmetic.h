// The arithmetic of one SIMT thread.
//
// The global functions are templates with an unused pack, like those of basic/builtins.h. That makes each the worse
// match beside a kernel's own function of that name, and beside the C library's in host code.
#pragma once

#include "simt/constants.h"
#include "simt/conversions.h"
#include "simt/cpp_forms.h"
#include "simt/integers.h"
#include "simt/mathematics.h"
#include "simt/short_floats.h"
#include "simt/short_vectors.h"
