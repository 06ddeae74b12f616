// The C API for A2. Most calls have the parameters of an intrinsic, and a form with a count or a size.
#pragma once

#include "pointers/api_cube.h"
#include "pointers/api_scalar.h"
#include "pointers/api_vector.h"
