// Instructions: the plain data that every Ascend C call turns into.
#pragma once

#include "ascsim/kernel/opcode.h"
#include "ascsim/kernel/types.h"

namespace ascsim {

inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kBlocksPerRepeat = 8;
inline constexpr uint32_t kRepeatBytes = kBlockBytes * kBlocksPerRepeat;

struct Operand {
  uintptr_t address = 0;
  // What the access is meant to stay within, or 0 if unknown: a local buffer's handle, or the GM address that the
  // tensor was made from.
  uint64_t owner = 0;
  DType type = DType::kOpaque;
  Space space = Space::kUb;
  uint16_t block_stride = 1;  // Both in blocks, and for vector instructions only.
  uint32_t repeat_stride = kBlocksPerRepeat;

  constexpr Operand Strided(uint16_t block, uint32_t repeat) const {
    return {address, owner, type, space, block, repeat};
  }
  constexpr Operand As(DType other) const { return {address, owner, other, space, block_stride, repeat_stride}; }
  constexpr Operand operator+(int64_t bytes) const {
    return {address + static_cast<uintptr_t>(bytes), owner, type, space, block_stride, repeat_stride};
  }
};

// The opcode tells which of the derived structs an instruction is.
struct Instruction {
  Opcode opcode{};
  Site site;
};

// Which lanes of a vector instruction take part.
struct Lanes {
  enum class Kind : uint8_t {
    kCount,       // The first `low` elements, without gaps. Leaves the mask register in its default state.
    kContinuous,  // Sets the mask register to the first `low` lanes; in counter mode, to `low` elements in all.
    kBits,        // Sets the mask register to `high` and `low`.
    kRegister,    // Uses the mask register as it is.
  };

  Kind kind = Kind::kCount;
  uint32_t repeats = 0;
  uint64_t low = 0;
  uint64_t high = 0;

  static constexpr Lanes Count(int64_t count) { return {Kind::kCount, 0, static_cast<uint64_t>(count)}; }
  static constexpr Lanes Masked(uint64_t mask, uint32_t repeats) { return {Kind::kContinuous, repeats, mask}; }
};

struct VectorInstruction : Instruction {
  Lanes lanes;
  Operand dst;
  Operand src0;
  Operand src1;
  Operand src2;
  uint64_t scalar = 0;  // The bits of a scalar operand.
  uint8_t mode = 0;     // A Rounding, a Comparison or the like, by opcode.
};

// `bursts` runs of bytes. A gap counts bytes in GM, and blocks in local memory, where each burst starts on a block.
struct CopyInstruction : Instruction {
  Operand dst;
  Operand src;
  uint32_t bursts = 1;
  uint64_t burst_bytes = 0;
  int64_t src_gap = 0;
  int64_t dst_gap = 0;
  // For kDataCopyPad into local memory.
  uint32_t left_padding = 0;  // In elements of `element_bytes`.
  uint32_t right_padding = 0;
  uint32_t element_bytes = 1;
  bool has_pad_value = false;
  uint64_t pad_value = 0;
};

// One value between memory and the kernel's own C++.
struct ScalarInstruction : Instruction {
  Operand memory;
  uint32_t bytes = 0;
};

// Synchronisation, and writes to control registers. It has no memory operand.
struct ControlInstruction : Instruction {
  Pipe from = Pipe::kScalar;
  Pipe to = Pipe::kScalar;
  uint64_t value = 0;  // An event or flag id, or the register's new value.
  uint64_t mode = 0;
};

enum class AtomicOp : uint8_t { kNone, kAdd, kMax, kMin };

// Who takes part in a cross-core flag, in the vendor's numbering.
enum class CrossCoreMode : uint8_t { kSameKind, kVectorsOfBlock, kCubeAndVectors, kCubeAndOneVector = 4 };

// Runs an instruction to completion on the calling core. After a fatal finding it does not return, and the kernel's
// stack is not unwound: callers must own nothing that needs a destructor.
void Issue(const Instruction& instruction);

inline void IssueControl(Opcode opcode, Site site, uint64_t value = 0, uint64_t mode = 0, Pipe from = Pipe::kScalar,
                         Pipe to = Pipe::kScalar) {
  Issue(ControlInstruction{{opcode, site}, from, to, value, mode});
}

// Issues a scalar access, and returns where its bytes are. A stray GM access gets a poisoned stand-in.
void* ScalarAccess(Opcode opcode, const Operand& memory, uint32_t bytes, Site site);
void ScalarStore(const Operand& memory, const void* value, uint32_t bytes, Site site,
                 Opcode opcode = Opcode::kScalarStore);

// The operand for a raw pointer. A value below 4 GiB is an offset into `assumed`; any other names its own space.
Operand OperandAt(uintptr_t pointer, DType type, Space assumed);

}  // namespace ascsim
