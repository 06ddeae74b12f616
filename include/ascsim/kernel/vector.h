// What the operands of vector instructions hold, where they are more than lanes.
#pragma once

#include "ascsim/kernel/instruction.h"
#include "ascsim/kernel/runtime.h"

namespace ascsim {

// The registers of Space::kResults, by their offsets.
enum class ResultRegister : uint32_t {
  kCompareMask = 0,      // One bit for each lane.
  kSum = 32,             // Of the last ReduceSum with a count.
  kExtreme = 64,         // The value, and at byte 4 the index, from the last WholeReduceMax or WholeReduceMin.
  kSelected = 96,        // How many elements the last GatherMask kept, in 8 bytes.
  kMerged = 128,         // How many records the last MrgSort took from each list, in 2 bytes each.
  kDequantScales = 160,  // The 16 words of a CastDequant with one scale for each lane.
  kScratch = 288,        // Stands for the scalar unit's own registers, inside composite calls.
};
inline constexpr uint32_t kCompareMaskBytes = 16;
inline constexpr uint32_t kExtremeIndexOffset = 4;

inline Operand OperandOf(ResultRegister which, DType type) {
  return {LocalAddress(Space::kResults, static_cast<uint32_t>(which)), 0, type, Space::kResults};
}

// The mode of a Select, whose `src2` holds the bits. In the order of the vendor's SELMODE.
enum class SelectBits : uint8_t { kSameEachRepeat, kWithScalar, kWithTensor };

// The mode of a WholeReduceMax or WholeReduceMin. In the order of the vendor's ReduceOrder.
enum class ExtremeLayout : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };

// Copies a few bytes between UB and the registers: kScalarMove on the scalar pipe, or kMoveRegister on the vector pipe.
inline void IssueMove(Opcode opcode, Site site, const Operand& dst, const Operand& src, uint32_t bytes) {
  Issue(CopyInstruction{{opcode, site}, dst, src, 1, bytes});
}

}  // namespace ascsim
