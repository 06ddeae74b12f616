// Ascend C for kernels. Each call only builds instructions; ascsim's runtime gives them their meaning.
#pragma once

#include "basic/language.h"

// Memory and synchronisation
#include "basic/allocator.h"
#include "basic/core.h"
#include "basic/layout.h"
#include "basic/pipe.h"
#include "basic/registers.h"
#include "basic/software_sync.h"
#include "basic/sync.h"
#include "basic/tensor.h"

// Data movement
#include "basic/composed_copy.h"
#include "basic/data_copy.h"

// The vector unit
#include "basic/cast.h"
#include "basic/compare.h"
#include "basic/compound.h"
#include "basic/elementwise.h"
#include "basic/gather.h"
#include "basic/operators.h"
#include "basic/reduce.h"
#include "basic/sort.h"
#include "basic/transpose.h"

// The Cube
#include "basic/cube.h"
#include "kernel_tiling/kernel_tiling.h"

// The scalar unit
#include "basic/builtins.h"
#include "basic/debug.h"
#include "basic/limits.h"
#include "basic/scalar.h"
#include "basic/system_registers.h"
#include "basic/utility.h"

// The compiler's intrinsics
#include "pointers/cube_intrinsics.h"
#include "pointers/intrinsics.h"

// The high-level library
#include "high_level/library.h"

// What the vendor's headers make visible beyond the manual
#include "internal/constants.h"
#include "internal/control.h"
#include "internal/copies.h"
#include "internal/cube.h"
#include "internal/helpers.h"
#include "internal/macros.h"
#include "internal/vector.h"

// Calls that fail by name
#include "refused/hccl.h"
#include "refused/other_chips.h"

// The Ascend950
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "a950/constants.h"
#include "a950/control.h"
#include "a950/cube.h"
#include "a950/scalar.h"
#include "a950/vector.h"
#include "a950/with_scalar.h"
#include "basic/multi_copy.h"
#include "basic/vector_functions.h"
#include "pointers/a950/copy_intrinsics.h"
#include "pointers/a950/intrinsics.h"
#include "simt/arithmetic.h"
#endif

// What the vendor's build adds to an entry point
#include "basic/tiling_macros.h"

// Last, as it needs all the calls
#include "basic/addresses.h"
