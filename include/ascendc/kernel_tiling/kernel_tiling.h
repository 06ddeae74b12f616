// The tiling structs of the high-level calls, as kernels see them.
#pragma once

// As in the vendor's header. The tiling headers of tests count on it.
#ifdef ASCENDC_CPU_DEBUG
#include <cstring>
#endif

#include "kernel_tiling/communication_tiling.h"
#include "kernel_tiling/cube_tiling.h"
#include "kernel_tiling/library_tiling.h"

using AscendC::tiling::TCubeTiling;

#define ASCSIM_GLOBAL_NAME(Name, FIELDS) using AscendC::tiling::Name;
ASCSIM_LIBRARY_TILINGS(ASCSIM_GLOBAL_NAME)
#undef ASCSIM_GLOBAL_NAME
