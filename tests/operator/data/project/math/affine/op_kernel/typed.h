#pragma once

#include "kernel_operator.h"

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> Typed(__gm__ void* address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<__gm__ T*>(address));
  return tensor;
}
