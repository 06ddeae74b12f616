// Registers that steer no instruction of the model, and the ones that guard ranges of UB.
#pragma once

#include "basic/language.h"

namespace AscendC {

// For the compiler's atomic stores of scalars. SetValue is not one of them.
enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

// Guards the blocks of UB after `startAddr`, up to and including `endAddr`.
struct CheckLocalMemoryIAParam {
  uint8_t enableBit = 0;  // Which of the four registers.
  uint32_t startAddr = 0;
  uint32_t endAddr = 0;
  bool isScalarRead = false;
  bool isScalarWrite = false;
  bool isVectorRead = false;
  bool isVectorWrite = false;
  bool isMteRead = false;
  bool isMteWrite = false;
  bool isEnable = false;
  uint32_t reserved = 0;

  CheckLocalMemoryIAParam() = default;
  CheckLocalMemoryIAParam(uint8_t which, uint32_t start, uint32_t end, bool scalar_read, bool scalar_write,
                          bool vector_read, bool vector_write, bool copy_read, bool copy_write, bool enabled)
      : enableBit(which),
        startAddr(start),
        endAddr(end),
        isScalarRead(scalar_read),
        isScalarWrite(scalar_write),
        isVectorRead(vector_read),
        isVectorWrite(vector_write),
        isMteRead(copy_read),
        isMteWrite(copy_write),
        isEnable(enabled) {}
};

}  // namespace AscendC

namespace ascsim::facade {

// A kernel reads back what it has written.
struct SystemRegisters {
  uint16_t store_atomic_type = 0;
  uint16_t store_atomic_op = 0;
  uint64_t flags_address = 0;
  uint8_t fixpipe_words = 0;
  bool fixpipe_clears_unit_flags = false;
};

SystemRegisters& ThisCoresSystemRegisters();

void GuardUb(const AscendC::CheckLocalMemoryIAParam& guard, Site site);

}  // namespace ascsim::facade

namespace AscendC {

template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
  ascsim::facade::ThisCoresSystemRegisters().store_atomic_type = static_cast<uint16_t>(type);
  ascsim::facade::ThisCoresSystemRegisters().store_atomic_op = static_cast<uint16_t>(op);
}

inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& op) {
  type = ascsim::facade::ThisCoresSystemRegisters().store_atomic_type;
  op = ascsim::facade::ThisCoresSystemRegisters().store_atomic_op;
}

inline void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& guard, ASCSIM_SITE) {
  ascsim::facade::GuardUb(guard, site);
}

}  // namespace AscendC
