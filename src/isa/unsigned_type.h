#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim::isa {

constexpr DType UnsignedOf(uint64_t bytes) {
  return bytes == 1 ? DType::kUint8 : bytes == 2 ? DType::kUint16 : bytes == 4 ? DType::kUint32 : DType::kUint64;
}

}  // namespace ascsim::isa
