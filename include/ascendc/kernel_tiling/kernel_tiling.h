// The tiling structs of the high-level calls, as kernels see them.
#pragma once

#include "kernel_tiling/cube_tiling.h"

using AscendC::tiling::TCubeTiling;
