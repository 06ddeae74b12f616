#include "basic/gather.h"

#include <algorithm>

#include "isa/vector/grid.h"
#include "library/register_loops.h"
#include "library/steps.h"
#include "machine/core.h"
#include "numerics/elements.h"

namespace ascsim::facade {
namespace {

uint32_t LanesIn(uint32_t bytes, DType type) { return bytes / std::max<uint32_t>(ByteSize(type, 1), 1); }

// first + offset, as the scalar unit adds them: in float, or as integers that wrap.
uint64_t IndexAfter(DType type, uint64_t first, uint32_t offset) {
  if (!IsFloat(type)) return (first + offset) & num::AllBits(type);
  return num::FromDouble(type, static_cast<float>(num::ToDouble(type, first)) + static_cast<float>(offset));
}

}  // namespace

void IssueGather(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, const Operand& offsets,
                 uint32_t base, uint32_t dst_repeat_stride) {
  Issue(VectorInstruction{{Opcode::kGather, site}, lanes, dst.Strided(1, dst_repeat_stride), src, offsets, {}, base});
}

// The whole repeats are one instruction and the rest is another, so the mask of the last one stays in the register.
void GatherElements(Site site, uint32_t count, const Operand& dst, const Operand& src, const Operand& offsets,
                    uint32_t base) {
  if (LoopsOverRegisters()) return IssueGather(site, Lanes::Count(count), dst, src, offsets, base);
  if (count == 0) return IssueGather(site, {Lanes::Kind::kRegister, 0}, dst, src, offsets, base);
  const uint32_t width = LanesIn(kRepeatBytes, dst.type);
  const uint32_t repeats = count / width;
  const uint32_t rest = count % width;
  if (repeats > kMostRepeats) {
    ReportQuirk(
        site,
        fmt::format("Gather of {} elements needs {} repeats, but the vendor's code keeps that number in 8 bits, "
                    "and so does {}",
                    count, repeats, repeats & kMostRepeats),
        fmt::format("gather fewer than {} elements in each call", (kMostRepeats + 1) * width));
  }
  if ((repeats & kMostRepeats) != 0) {
    IssueGather(site, Lanes::Masked(width, repeats & kMostRepeats), dst, src, offsets, base);
  }
  if (rest == 0) return;
  IssueGather(site, Lanes::Masked(rest, 1), dst + int64_t{repeats} * kRepeatBytes, src,
              offsets + int64_t{count - rest} * int64_t{sizeof(uint32_t)}, base);
}

void IssueGatherBlocks(Site site, uint32_t repeats, const Operand& dst, const Operand& src, const Operand& offsets,
                       const AscendC::GatherRepeatParams& strides) {
  const bool ignores_mask = LoopsOverRegisters();
  const bool leaves_counter_mode = ignores_mask && Core::Current().plan().registers.counter_mode;
  if (leaves_counter_mode) IssueControl(Opcode::kSetMaskMode, site, 0);
  Issue(VectorInstruction{{Opcode::kGatherBlocks, site},
                          ignores_mask ? Lanes::Masked(LanesIn(kRepeatBytes, dst.type), repeats)
                                       : Lanes{Lanes::Kind::kBits, repeats, ~uint64_t{0}, ~uint64_t{0}},
                          dst.Strided(std::max<uint16_t>(strides.dstBlkStride, 1), strides.dstRepStride),
                          src,
                          offsets,
                          {}});
  if (leaves_counter_mode) IssueControl(Opcode::kSetMaskMode, site, 1);
}

void IssueScatter(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, const Operand& offsets,
                  uint32_t base) {
  if (!LoopsOverRegisters())
    FailBadArgument("Scatter does not exist on this chip; use Gather with the inverse offsets", site);
  Issue(VectorInstruction{{Opcode::kScatter, site}, lanes, dst, src, offsets, {}, base});
}

uint64_t IssueGatherMask(Site site, const Operand& dst, const Operand& src, const Operand& bits, uint8_t pattern,
                         bool counted, uint32_t count, const AscendC::GatherMaskParams& params) {
  const Operand counter = OperandOf(ResultRegister::kSelected, DType::kUint64);
  Issue(VectorInstruction{{Opcode::kGatherMask, site},
                          Lanes::Masked(counted ? count : LanesIn(kRepeatBytes, dst.type), params.repeatTimes),
                          dst,
                          src.Strided(params.src0BlockStride, params.src0RepeatStride),
                          bits.Strided(1, params.src1RepeatStride),
                          counter,
                          count,
                          pattern});
  return KeptByGatherMask();
}

uint64_t KeptByGatherMask() {
  if (ThisCore().kind == CoreKind::kCube) return 0;
  return num::LoadElement(
      DType::kUint64, reinterpret_cast<const void*>(OperandOf(ResultRegister::kSelected, DType::kUint64).address), 0);
}

// The scalar unit writes the first lanes. Each later block, and each later repeat, is the one before it plus a
// constant, which matters once half can no longer hold every integer. The first repeat is written even if none is
// asked for.
void FillWithIndices(Site site, const Lanes& lanes, const Operand& dst, uint64_t first) {
  if (LoopsOverRegisters())
    return Issue(VectorInstruction{{Opcode::kCreateVecIndex, site}, lanes, dst, {}, {}, {}, first});
  if (isa::InstructionsOf(*Core::Current().plan().soc)[Opcode::kAdds].Find(dst.type, dst.type) == nullptr)
    FailBadArgument("CreateVecIndex takes int16_t, int32_t, half or float", site);
  const uint32_t block = LanesIn(kBlockBytes, dst.type);
  const isa::Grid grid = {LanesIn(kRepeatBytes, dst.type)};
  const bool counted = lanes.kind == Lanes::Kind::kCount;
  const bool scattered = lanes.kind == Lanes::Kind::kBits;
  if (!counted && !scattered && lanes.low > 0 && lanes.low < block) {
    ReportQuirk(site,
                fmt::format("CreateVecIndex has a mask of {}, and below {} the vendor's code computes the indices from "
                            "the block before its destination",
                            lanes.low, block),
                "give the mask as bits, or use the call that takes a count");
  }
  const auto at = [&](uint64_t repeat, uint32_t lane) {
    return dst + static_cast<int64_t>(grid.Offset(dst, repeat, lane) / 8);
  };
  const auto add = [&](const Lanes& which, const Operand& to, const Operand& from, uint32_t step) {
    Issue(VectorInstruction{{Opcode::kAdds, site}, which, to, from, {}, {}, IndexAfter(dst.type, 0, step)});
    VectorBarrier(site);
  };

  const auto in_first_repeat =
      static_cast<uint32_t>(scattered ? grid.width : std::min<uint64_t>(lanes.low, grid.width));
  for (uint32_t lane = 0; lane < (scattered ? grid.width : std::min(in_first_repeat, block)); ++lane) {
    const uint64_t value = IndexAfter(dst.type, first, lane);
    if (!scattered || isa::MaskBits::FromWords(lanes.low, lanes.high).Has(lane))
      ScalarStore(at(0, lane), &value, ByteSize(dst.type, 1), site);
  }
  Synchronize({Pipe::kScalar, Pipe::kVector}, site);
  for (uint32_t lane = block; lane < in_first_repeat && !scattered; lane += block) {
    add(Lanes::Masked(std::min(block, in_first_repeat - lane), 1), at(0, lane), at(0, lane - block), block);
  }
  for (uint64_t repeat = 1; counted ? repeat * grid.width < lanes.low : repeat < lanes.repeats; ++repeat) {
    const Lanes which = counted ? Lanes::Masked(std::min<uint64_t>(grid.width, lanes.low - repeat * grid.width), 1)
                                : Lanes{lanes.kind, 1, lanes.low, lanes.high};
    add(which, at(repeat, 0), at(repeat - 1, 0), grid.width);
  }
}

void InterpolateBlocks(Site site, const Bilinear& shape, const Operand& dst, const Operand& src, const Operand& offsets,
                       const Operand& weights, const Operand& work) {
  if (dst.type != DType::kFloat16) FailBadArgument("BilinearInterpolation takes only half", site);
  const uint32_t all_terms = shape.terms * shape.rows;
  const uint32_t spread_repeats = shape.weights / kBlocksPerRepeat & kMostRepeats;
  const bool uses_work = !LoopsOverRegisters();
  if (uses_work &&
      (all_terms > kMostRepeats || (shape.weights / kBlocksPerRepeat > kMostRepeats &&
                                    spread_repeats * (shape.weight_per_block ? 1 : kBlocksPerRepeat) < all_terms))) {
    ReportQuirk(
        site,
        fmt::format("BilinearInterpolation has {} terms and {} weights, but the vendor's code keeps the repeats "
                    "for each in 8 bits",
                    all_terms, shape.weights),
        "keep hRepeat * vRepeat below 256, and the size of src1 below 2048");
  }
  const Operand blocks = uses_work ? work.As(dst.type) : ScratchOf(dst.type);
  const Operand factors = blocks + int64_t{shape.terms} * kRepeatBytes;
  for (uint32_t row = 0; row < shape.rows; ++row) {
    const int64_t first_term = int64_t{row} * shape.terms;
    const Operand sums = (dst + int64_t{row} * shape.row_pitch * 2).Strided(shape.dst_block_stride, 0);
    IssueGatherBlocks(site, shape.terms, blocks, src, offsets + first_term * kBlocksPerRepeat * 4, {});
    for (int64_t term = 0; term < shape.terms; ++term) {
      // Brcb spreads 16 weights at a time, because its source starts on a block.
      const int64_t weight = (first_term + term) * (shape.weight_per_block ? kBlocksPerRepeat : 1);
      const uint32_t halves = weight % 16 < 8 ? 1 : 2;
      Issue(VectorInstruction{{Opcode::kBrcb, site},
                              {Lanes::Kind::kRegister, halves},
                              factors,
                              weights + weight / 16 * kBlockBytes,
                              {},
                              {}});
      VectorBarrier(site);
      const Operand values = blocks + term * kRepeatBytes;
      const Operand factor = (factors + weight % 16 * kBlockBytes).Strided(shape.weight_per_block ? 1 : 0, 0);
      Issue(VectorInstruction{{Opcode::kMul, site}, shape.lanes, term == 0 ? sums : values, values, factor, {}});
      VectorBarrier(site);
      if (term > 0) Issue(VectorInstruction{{Opcode::kAdd, site}, shape.lanes, sums, sums, values, {}});
      VectorBarrier(site);
    }
    // The device copies each row out by adding 0, which turns -0 into +0.
    if (shape.terms > 0) Issue(VectorInstruction{{Opcode::kAdds, site}, shape.lanes, sums, sums});
  }
  if (uses_work) ClobberBytes(work, uint64_t{all_terms + spread_repeats} * kRepeatBytes, site);
}

}  // namespace ascsim::facade
