// The C API. On A2 its calls work on UB, and on the Ascend950 on registers.
#pragma once

#include "basic/language.h"

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "basic/vector_functions.h"
#include "pointers/a950/arithmetic.h"
#include "pointers/a950/control.h"
#include "pointers/a950/conversions.h"
#include "pointers/a950/copies.h"
#include "pointers/a950/cube.h"
#include "pointers/a950/loads.h"
#include "pointers/a950/rearrange.h"
#include "pointers/a950/stores.h"
#else
#include "pointers/api_cube.h"
#include "pointers/api_scalar.h"
#include "pointers/api_vector.h"
#endif
