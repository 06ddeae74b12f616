// The buffer for the indices of a sparse B, which kernels cannot address.
#pragma once

#include "ascsim/kernel/instruction.h"
#include "ascsim/kernel/runtime.h"

namespace ascsim {

inline constexpr uint32_t kValuesPerIndexByte = 4;

// It mirrors L0B at a quarter of the size, in the scratch memory that a cube core has no other use for.
inline Operand IndicesOf(const Operand& in_l0b) {
  const uint32_t offset = static_cast<uint32_t>(in_l0b.address) / kValuesPerIndexByte;
  return {LocalAddress(Space::kScratch, offset), 0, DType::kUint8, Space::kScratch};
}

}  // namespace ascsim
