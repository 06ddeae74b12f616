#include "basic/compound.h"

#include <algorithm>

#include "base/align.h"
#include "chips/library.h"
#include "library/register_loops.h"
#include "library/reserved_ub.h"
#include "library/steps.h"
#include "machine/core.h"
#include "numerics/elements.h"

namespace ascsim::facade {
namespace {

// AddDeqRelu's sums, as floats times the scale, in the core's own scratch.
Operand ScaledSums(Site site, const Lanes& lanes, const Operand& src0, const Operand& src1,
                   const AscendC::BinaryRepeatParams& strides) {
  Core& core = Core::Current();
  const Operand sums = ScratchOf(DType::kFloat32);
  IssueBinary(Opcode::kAdd, site, lanes, sums.As(src0.type), src0, src1,
              {1, strides.src0BlkStride, strides.src1BlkStride, kBlocksPerRepeat, strides.src0RepStride,
               strides.src1RepStride});
  VectorBarrier(site);
  IssueUnary(Opcode::kCast, site, lanes, sums, sums.As(src0.type));
  const auto scale = static_cast<float>(num::ToDouble(DType::kFloat16, core.plan().registers.deq_scale & 0xFFFF));
  for (const float factor : {0x1p-17F, scale, 0x1p17F}) {
    VectorBarrier(site);
    IssueUnary(Opcode::kMuls, site, lanes, sums, sums, {}, BitsOf(factor));
  }
  VectorBarrier(site);
  return sums;
}

// The device works in passes that fill the reserved UB. Each leaves its floats at the start of its part of `src0`, and
// their halves at the start of its part of `src1`. A source that the result lies in keeps the result.
void LeaveSumsInSources(Site site, const Lanes& lanes, const Operand& sums, const Operand& dst, const Operand& src0,
                        const Operand& src1, const AscendC::BinaryRepeatParams& strides) {
  constexpr uint32_t kPassRepeats = 32;
  constexpr uint32_t kWidth = kRepeatBytes / sizeof(float);
  const bool counted = lanes.kind == Lanes::Kind::kCount;
  const uint64_t repeats = counted ? (lanes.low + kWidth - 1) / kWidth : lanes.repeats;
  const uint64_t source_bytes = counted ? lanes.low * sizeof(float) : repeats * kRepeatBytes;
  const auto holds_results = [&](const Operand& src) {
    return isa::Overlap({dst.address, dst.address + source_bytes / 2}, {src.address, src.address + source_bytes});
  };
  for (uint64_t first = 0; first < repeats; first += kPassRepeats) {
    Lanes pass = lanes;
    if (counted) pass.low = std::min<uint64_t>(lanes.low - first * kWidth, uint64_t{kPassRepeats} * kWidth);
    if (!counted) pass.repeats = std::min<uint64_t>(repeats - first, kPassRepeats);
    const auto part = [&](const Operand& all, uint32_t stride, DType type) {
      return all.As(type) + static_cast<int64_t>(first * stride * kBlockBytes);
    };
    const Operand floats = part(sums, kBlocksPerRepeat, DType::kFloat32);
    VectorBarrier(site);
    if (!holds_results(src0)) {
      IssueUnary(Opcode::kMuls, site, pass, part(src0, strides.src0RepStride, DType::kFloat32), floats, {},
                 BitsOf(1.0F));
    }
    VectorBarrier(site);
    if (!holds_results(src1)) {
      IssueUnary(Opcode::kCast, site, pass, part(src1, strides.src1RepStride, DType::kFloat16), floats,
                 {1, 1, kBlocksPerRepeat / 2, kBlocksPerRepeat});
    }
  }
}

// The last steps of a call whose values are in scratch.
void CastFromScratch(Site site, const Lanes& lanes, const Operand& dst, Operand values, bool rectifies,
                     const AscendC::BinaryRepeatParams& strides) {
  const auto cast = [&](const Operand& to, const AscendC::UnaryRepeatParams& steps) {
    const Rounding rounding = IsFloat(values.type) || IsFloat(to.type) ? Rounding::kNearestEven : Rounding::kNone;
    IssueUnary(Opcode::kCast, site, lanes, to, values, steps, 0, static_cast<uint8_t>(rounding));
    values = to;
  };
  if (rectifies) IssueUnary(Opcode::kMaxs, site, lanes, values, values);
  if (values.type == DType::kInt16) cast(values.As(DType::kFloat16), {});
  cast(dst, {strides.dstBlkStride, 1, strides.dstRepStride, kBlocksPerRepeat});
}

}  // namespace

void IssueThenCast(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                   const Operand& src1, const AscendC::BinaryRepeatParams& strides) {
  if (!LoopsOverRegisters()) return IssueBinary(opcode, site, lanes, dst, src0, src1, strides);
  if (BitWidth(src0.type) != 2 * BitWidth(dst.type))
    FailBadArgument("the result must be half as wide as the sources", site);
  const Opcode first = opcode == Opcode::kMulCast       ? Opcode::kMul
                       : opcode == Opcode::kAddReluCast ? Opcode::kAdd
                                                        : Opcode::kSub;
  const Operand values = ScratchOf(src0.type);
  IssueBinary(first, site, lanes, values, src0, src1,
              {1, strides.src0BlkStride, strides.src1BlkStride, kBlocksPerRepeat, strides.src0RepStride,
               strides.src1RepStride});
  CastFromScratch(site, lanes, dst, values, opcode != Opcode::kMulCast, strides);
}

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
  if (LoopsOverRegisters()) {
    if (src0.type != DType::kInt32 || dst.type != DType::kFloat16)
      FailBadArgument("AddDeqRelu takes int32_t to half", site);
    return CastFromScratch(site, lanes, dst, ScaledSums(site, lanes, src0, src1, strides), true, strides);
  }
  Core& core = Core::Current();
  const bool works_in_sources = core.plan().soc->architecture->library->works_in_reserved_ub &&
                                core.identity().kind == CoreKind::kVector && src0.type == DType::kInt32;
  const Operand sums = works_in_sources ? ScaledSums(site, lanes, src0, src1, strides) : Operand{};
  IssueBinary(opcode, site, lanes, dst, src0, src1, strides);
  if (works_in_sources) LeaveSumsInSources(site, lanes, sums, dst, src0, src1, strides);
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
  // With a count, a loop over registers stores whole repeats, in which the other bytes are 0.
  if (LoopsOverRegisters() && lanes.kind == Lanes::Kind::kCount && dst.space != Space::kScratch) {
    const Lanes bytes = Lanes::Count(static_cast<int64_t>(RoundUp(2 * lanes.low, kRepeatBytes)));
    const Operand results = ScratchOf(dst.type);
    IssueUnary(Opcode::kDuplicate, site, bytes, results, {});
    IssueCastDequant(site, lanes, results, src, scale_per_lane, upper_halves);
    return IssueUnary(Opcode::kCopy, site, bytes, dst, results);
  }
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
