// The vendor's public calls hand raw pointers to its internal ones. Here it is the other way round.
#pragma once

#include "basic/tensor.h"
#include "pointers/calls.h"

namespace ascsim::facade {

// A tensor at a pointer. Nothing is known of its buffer, so only the end of the memory bounds it.
template <TPosition kPosition, typename T>
auto TensorAt(T* pointer) {
  if constexpr (kPosition == TPosition::GM) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(pointer);
    return tensor;
  } else {
    const Operand at = pointers::Pointer(pointer).In(SpaceOf(kPosition));
    return AscendC::LocalTensor<T>(LocalView{at.address, at.owner, INT32_MAX, at.space}, kPosition);
  }
}

}  // namespace ascsim::facade

#define ASCSIM_AT(position, pointer) ::ascsim::facade::TensorAt<::AscendC::TPosition::position>(pointer)
#define ASCSIM_UB(pointer) ASCSIM_AT(VECCALC, pointer)
