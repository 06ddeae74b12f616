// What the operands of vector instructions hold, where they are more than lanes.
#pragma once

#include "ascsim/kernel/instruction.h"
#include "ascsim/kernel/runtime.h"

namespace ascsim {

// The registers of Space::kResults, by their offsets.
enum class ResultRegister : uint32_t {
  kCompareMask = 0,  // One bit for each lane.
  kSum = 32,         // Of the last ReduceSum with a count.
  kExtreme = 64,     // The value, and at byte 4 the index, from the last WholeReduceMax or WholeReduceMin.
  kSelected = 96,    // How many elements the last GatherMask kept, in 8 bytes.
  kMerged = 128,     // How many records the last MrgSort took from each list, in 2 bytes each.
  kKept = 160,       // Stands for the scalar unit's own registers, inside composite calls.
};
inline constexpr uint32_t kCompareMaskBytes = 16;
inline constexpr uint32_t kExtremeIndexOffset = 4;

inline Operand OperandOf(ResultRegister which, DType type) {
  return {LocalAddress(Space::kResults, static_cast<uint32_t>(which)), 0, type, Space::kResults};
}

// The mode of Exp, Ln, Log2, Log10, Sqrt, Rsqrt, Reciprocal and Div, on a chip whose own instructions flush subnormals.
// Only Sqrt, Rsqrt and Div of float have the last two, in which each root and each quotient is correctly rounded.
enum class Precision : uint8_t { kIntrinsic = 0, kWithSubnormals, kExact, kExactWithSubnormals };

// The mode of a ReduceMax or ReduceMin that also stores an index.
inline constexpr uint8_t kWithIndex = 1;

// The mode of a Select, whose `src2` holds the bits. In the order of the vendor's SELMODE.
enum class SelectBits : uint8_t { kSameEachRepeat, kWithScalar, kWithTensor };

// The mode of a WholeReduceMax or WholeReduceMin. In the order of the vendor's ReduceOrder.
enum class ExtremeLayout : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };

// Bits of the mode of a CastDequant. With kScalePerLane, `src1` holds 16 words like the scale register's.
inline constexpr uint8_t kIntoUpperHalves = 1;
inline constexpr uint8_t kScalePerLane = 2;

// Each repeat transposes 16 blocks, which may lie anywhere.
struct TransposeInstruction : Instruction {
  static constexpr uint32_t kBlocks = 16;

  Operand dst[kBlocks];
  Operand src[kBlocks];
  uint32_t repeats = 1;
  uint32_t dst_stride = 0;  // In blocks. With one repeat, the device takes them as offsets.
  uint32_t src_stride = 0;
  bool dst_upper_half = false;  // For 8-bit elements, of which a repeat moves half of each block.
  bool src_upper_half = false;
};

// Transposes `matrices` matrices of `rows` by `columns` elements, and clobbers `work_bytes` of `work`.
struct PermuteInstruction : Instruction {
  Operand dst;
  Operand src;
  Operand work;
  uint32_t matrices = 0;
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint32_t work_bytes = 0;
};

// A sorted record is a score, padded to 4 bytes, and a 4-byte index.
inline constexpr uint32_t kRecordBytes = 8;

struct MergeInstruction : Instruction {
  static constexpr uint32_t kLists = 4;

  Operand dst;
  Operand taken;  // ResultRegister::kMerged.
  Operand lists[kLists];
  uint16_t lengths[kLists] = {};
  uint32_t valid_lists = 0;  // One bit for each.
  uint32_t repeats = 1;
  bool stops_at_empty_list = false;
};

// Copies a few bytes between UB and the registers: kScalarMove on the scalar pipe, or kMoveRegister on the vector pipe.
inline void IssueMove(Opcode opcode, Site site, const Operand& dst, const Operand& src, uint32_t bytes) {
  Issue(CopyInstruction{{opcode, site}, dst, src, 1, bytes});
}

}  // namespace ascsim
