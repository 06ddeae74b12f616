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

// The scales of a matrix in L0A or L0B lie at a sixteenth of its address, in a memory beside it.
inline Operand ScalesOf(const Operand& factor) {
  const Space space = factor.space == Space::kL0A ? Space::kScalesA : Space::kScalesB;
  return {LocalAddress(space, static_cast<uint32_t>(factor.address) / 16), 0, DType::kFloat8E8m0, space};
}

}  // namespace ascsim
