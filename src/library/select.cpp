#include <cstring>

#include "a950/operands.h"
#include "basic/compare.h"
#include "library/register_loops.h"
#include "library/reserved_ub.h"

namespace ascsim::facade {

// The vendor's Select brings barriers of its own, around the loading of the compare register, and kernels rely on them.
void IssueSelect(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& bits,
                 const Operand& src0, const Operand& src1, uint64_t scalar, AscendC::SELMODE mode,
                 const AscendC::BinaryRepeatParams& strides) {
  if (opcode == Opcode::kSelect && mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE && LoopsOverRegisters())
    return SelectWithScalar(site, lanes, dst, bits, {src0, src1}, SelectBits::kWithScalar, strides);
  const auto barrier = [&] { IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kVector); };
  if (lanes.kind != Lanes::Kind::kRegister) {
    // The scalar, or the address of the bits, reaches that register by way of 32 copies in UB.
    if (opcode == Opcode::kSelectScalar) {
      ClobberReservedUb(ByteSize(dst.type, 32), site);
    } else if (mode == AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE) {
      ClobberReservedUb(32 * sizeof(uint32_t), site);
    }
    barrier();
  }
  Issue(VectorInstruction{{opcode, site},
                          lanes,
                          dst.Strided(strides.dstBlkStride, strides.dstRepStride),
                          src0.Strided(strides.src0BlkStride, strides.src0RepStride),
                          src1.Strided(strides.src1BlkStride, strides.src1RepStride),
                          bits.As(DType::kUint8),
                          scalar,
                          static_cast<uint8_t>(mode)});
  if (lanes.kind == Lanes::Kind::kCount && opcode == Opcode::kSelect) barrier();
}

Operand SelectBitsInRegister(AscendC::SELMODE mode) {
  const Operand bits = OperandOf(ResultRegister::kCompareMask, DType::kUint8);
  if (mode == AscendC::SELMODE::VSEL_CMPMASK_SPR) return bits;
  uint32_t offset = 0;
  std::memcpy(&offset, reinterpret_cast<const void*>(bits.address), sizeof(offset));
  return OperandAt(offset, DType::kUint8, Space::kUb);
}

}  // namespace ascsim::facade
