#include "basic/compound.h"

#include "library/reserved_ub.h"
#include "machine/core.h"

namespace ascsim::facade {

void IssueMultiplyAdd(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                      const Operand& src1, const AscendC::BinaryRepeatParams& strides) {
  const Operand result = dst.Strided(strides.dstBlkStride, strides.dstRepStride);
  const Operand second = src1.Strided(strides.src1BlkStride, strides.src1RepStride);
  const bool accumulates = opcode == Opcode::kMulAddDst;
  Issue(VectorInstruction{{opcode, site},
                          lanes,
                          result,
                          src0.Strided(strides.src0BlkStride, strides.src0RepStride),
                          accumulates ? second : result,
                          accumulates ? result : second});
}

// With a mask, only the lanes of the first repeat are certain to be written there.
void IssueThroughReservedUb(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                            const Operand& src1, const AscendC::BinaryRepeatParams& strides) {
  IssueBinary(opcode, site, lanes, dst, src0, src1, strides);
  if (lanes.kind == Lanes::Kind::kCount || (lanes.kind == Lanes::Kind::kContinuous && lanes.repeats > 0)) {
    ClobberReservedUb(lanes.low * sizeof(int32_t), site);
  }
}

void IssueAxpy(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, uint64_t scalar,
               const AscendC::UnaryRepeatParams& strides) {
  const Operand result = dst.Strided(strides.dstBlkStride, strides.dstRepStride);
  Issue(VectorInstruction{{Opcode::kAxpy, site},
                          lanes,
                          result,
                          src.Strided(strides.srcBlkStride, strides.srcRepStride),
                          result,
                          {},
                          scalar});
}

void IssueCastDequant(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, bool scale_per_lane,
                      bool upper_halves, const AscendC::UnaryRepeatParams& strides) {
  if (src.type == DType::kInt32 && dst.type == DType::kFloat16)
    return IssueUnary(Opcode::kCast, site, lanes, dst, src, strides);
  const uint64_t block = Core::Current().plan().registers.deq_scale & 0x3FFF;
  Issue(VectorInstruction{
      {Opcode::kCastDequant, site},
      lanes,
      dst.Strided(strides.dstBlkStride, strides.dstRepStride),
      src.Strided(strides.srcBlkStride, strides.srcRepStride),
      scale_per_lane ? OperandAt(block * kBlockBytes, DType::kUint64, Space::kUb) : Operand{},
      {},
      0,
      static_cast<uint8_t>((scale_per_lane ? kScalePerLane : 0) | (upper_halves ? kIntoUpperHalves : 0))});
}

}  // namespace ascsim::facade
