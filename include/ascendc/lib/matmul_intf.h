// The Matmul object, and its registration.
#pragma once

#include "kernel_operator.h"
#include "lib/matmul/helpers.h"
#include "lib/matmul/object.h"

namespace AscendC {

template <ASCSIM_MATMUL_PARAMETERS>
#ifdef ASCENDC_CUBE_ONLY
using Matmul = MatmulImpl<A, B, C, Bias, kConfig, Callbacks, MATMUL_POLICY>;
#else
using Matmul = MatmulClient<A, B, C, Bias, kConfig, Callbacks, MATMUL_POLICY>;
#endif

}  // namespace AscendC

// In a mixed kernel the cube core serves the vector cores from here on, and runs no more of the function.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                     \
  if (static_cast<void>(pipe), static_cast<void>(workspace),                        \
      !::ascsim::facade::RegisterMatmuls(::ascsim::Site::Here(), 0, __VA_ARGS__)) { \
    return;                                                                         \
  }
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
