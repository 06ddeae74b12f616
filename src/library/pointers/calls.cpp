// From pointers and strides to the instructions that the tensor calls also issue.
#include "pointers/calls.h"

#include <algorithm>
#include <cstring>

#include "basic/compare.h"
#include "basic/compound.h"
#include "basic/data_copy.h"
#include "basic/gather.h"
#include "basic/reduce.h"
#include "basic/transpose.h"
#include "chips/chips.h"
#include "library/register_loops.h"
#include "machine/core.h"
#include "machine/pointer_owner.h"
#include "numerics/elements.h"

namespace ascsim::pointers {
namespace {

struct AddressRegisters {
  static constexpr size_t kAddresses = 8;
  static constexpr size_t kCount = 8;

  std::array<uint64_t, kCount * kAddresses> addresses{};
};

struct Operands {
  Operand dst;
  Operand src0;
  Operand src1;
};

bool IsReduction(Opcode opcode) { return chips::DefinitionOf(opcode).shape.form == isa::Form::kReduction; }

Operands OperandsOf(VectorOp op, Pointer dst, Pointer src0, Pointer src1) {
  if (op.to != DType::kOpaque) std::tie(dst.type, src0.type) = std::pair(op.to, op.from);
  if (op.opcode == Opcode::kDuplicate || op.opcode == Opcode::kGather || op.opcode == Opcode::kGatherBlocks)
    src0.type = dst.type;
  return {dst.In(Space::kUb), src0.In(Space::kUb), src1.In(Space::kUb)};
}

uint64_t ScalarOf(VectorOp op, DType type, Number scalar) {
  const num::Function* function = chips::DefinitionOf(op.opcode).function;
  const bool is_shift = function != nullptr && function->shifts;
  const uint64_t bits = scalar.As(is_shift ? DType::kInt64 : type);
  if (op.opcode != Opcode::kAdds || op.mode != kNegatedScalar) return bits;
  return IsFloat(type) ? num::FromDouble(type, 0 - num::ToDouble(type, bits)) : (0 - bits) & num::AllBits(type);
}

void IssueSelection(Site site, uint8_t mode, const Lanes& lanes, const Operands& x,
                    const AscendC::BinaryRepeatParams& strides) {
  using AscendC::SELMODE;
  if (mode > static_cast<uint8_t>(SELMODE::VSEL_TENSOR_TENSOR_MODE))
    FailBadArgument("vsel has the modes 0, 1 and 2", site);
  const auto how = static_cast<SELMODE>(mode);
  if (how == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    const Operand scalar = OperandOf(ResultRegister::kCompareMask, x.dst.type);
    return facade::IssueSelect(Opcode::kSelectScalar, site, lanes, x.dst, x.src1, x.src0, scalar, 0, how, strides);
  }
  facade::IssueSelect(Opcode::kSelect, site, lanes, x.dst, facade::SelectBitsInRegister(how), x.src0, x.src1, 0, how,
                      strides);
}

// The tensor calls for these two also set the mask, which an intrinsic leaves alone.
void IssueUnmaskedGather(Site site, VectorOp op, const Steps& steps, const Operands& x) {
  const isa::Registers before = Core::Current().plan().registers;
  if (op.opcode == Opcode::kGatherMask) {
    facade::IssueGatherMask(site, x.dst, x.src0, op.mode == 0 ? x.src1 : Operand{}, op.mode, before.counter_mode,
                            before.mask.Word(0),
                            AscendC::GatherMaskParams(steps.block[1], steps.repeats, steps.repeat[1], steps.repeat[2]));
  } else {
    AscendC::GatherRepeatParams strides;
    strides.dstBlkStride = steps.block[0];
    strides.dstRepStride = steps.repeat[0];
    if (before.counter_mode) IssueControl(Opcode::kSetMaskMode, site, 0);
    facade::IssueGatherBlocks(site, steps.repeats, x.dst, x.src0, x.src1, strides);
  }
  if (before.counter_mode) IssueControl(Opcode::kSetMaskMode, site, 1);
  IssueControl(Opcode::kSetMask, site, before.mask.Word(0), before.mask.Word(1));
}

void IssueSteps(Site site, VectorOp op, const Steps& steps, Operands x, Number scalar) {
  const Lanes lanes = {Lanes::Kind::kRegister, steps.repeats};
  const AscendC::UnaryRepeatParams unary(steps.block[0], steps.block[1], steps.repeat[0], steps.repeat[1]);
  const AscendC::BinaryRepeatParams binary(steps.block[0], steps.block[1], steps.block[2], steps.repeat[0],
                                           steps.repeat[1], steps.repeat[2]);
  const uint64_t bits = ScalarOf(op, x.src0.type, scalar);
  switch (op.opcode) {
    case Opcode::kAxpy: return facade::IssueAxpy(site, lanes, x.dst, x.src0, bits, unary);
    case Opcode::kMulAddDst:
    case Opcode::kFusedMulAdd:
    case Opcode::kMulAddRelu: return facade::IssueMultiplyAdd(op.opcode, site, lanes, x.dst, x.src0, x.src1, binary);
    case Opcode::kCastDequant:
      return facade::IssueCastDequant(site, lanes, x.dst, x.src0, (op.mode & kScalePerLane) != 0,
                                      (op.mode & kIntoUpperHalves) != 0, unary);
    case Opcode::kSelect: return IssueSelection(site, op.mode, lanes, x, binary);
    case Opcode::kGather:
      return facade::IssueGather(site, lanes, x.dst, x.src0, x.src1, scalar.As(DType::kUint32), steps.repeat[0]);
    case Opcode::kGatherBlocks:
    case Opcode::kGatherMask: return IssueUnmaskedGather(site, op, steps, x);
    case Opcode::kTranspose: return facade::TransposeTensor(site, x.dst, x.src0);
    case Opcode::kReduceSum: x.dst = OperandOf(ResultRegister::kSum, x.src0.type); break;
    case Opcode::kCompareToRegister: x.dst = OperandOf(ResultRegister::kCompareMask, DType::kUint8); break;
    case Opcode::kCompare:
    case Opcode::kCompareScalar: x.dst.type = DType::kUint8; break;
    case Opcode::kAdds: op.mode = 0; break;
    case Opcode::kAddRelu: op.opcode = x.dst.type == x.src0.type ? op.opcode : Opcode::kAddReluCast; break;
    case Opcode::kSubRelu: op.opcode = x.dst.type == x.src0.type ? op.opcode : Opcode::kSubReluCast; break;
    default:
      if (!IsReduction(op.opcode)) break;
      return facade::IssueReduce(op.opcode, site, lanes, x.dst, x.src0, steps.repeat[0], steps.block[1],
                                 steps.repeat[1], static_cast<AscendC::ReduceOrder>(op.mode));
  }
  Issue(VectorInstruction{{op.opcode, site},
                          lanes,
                          x.dst.Strided(steps.block[0], steps.repeat[0]),
                          x.src0.Strided(steps.block[1], steps.repeat[1]),
                          x.src1.Strided(steps.block[2], steps.repeat[2]),
                          {},
                          bits,
                          op.mode});
}

// The tensor calls leave this to their templates.
void RequireOneType(Site site, VectorOp op, const Operands& x, bool has_second_source) {
  const bool selects_scalar = op.opcode == Opcode::kSelect && op.mode == 1;
  const bool is_elementwise = chips::DefinitionOf(op.opcode).shape.one_type && !selects_scalar;
  const bool sources_agree = !has_second_source || x.src0.type == x.src1.type;
  const bool is_comparison = op.opcode == Opcode::kCompare || op.opcode == Opcode::kCompareToRegister;
  if ((is_elementwise && x.dst.type != x.src0.type) || ((is_elementwise || is_comparison) && !sources_agree)) {
    FailBadArgument("the pointers of this call must have one element type", site);
  }
}

}  // namespace

Operand Pointer::In(Space space) const {
  Operand operand = OperandAt(address, type, space);
  if (operand.space == Space::kGm) return operand;
  // get_imm cannot know which memory its offset is for.
  if (operand.space == Space::kUb && space != Space::kUb && space != Space::kGm)
    operand = OperandAt(static_cast<uint32_t>(address), type, space);
  operand.owner = kBehindPointer;
  return operand;
}

uint64_t Number::As(DType other) const {
  if (other == type || other == DType::kOpaque) return bits;
  if (!IsFloat(type) && !IsFloat(other)) return num::IntegerBits(other, num::IntegerValue(type, bits), false);
  return num::FromDouble(other, num::ToDouble(type, bits), IsFloat(other) ? Rounding::kNearestEven : Rounding::kTrunc);
}

void Vector(Site site, VectorOp op, const Steps& steps, Pointer dst, Pointer src0, Pointer src1, Number scalar) {
  // Beside registers, a chip still sorts and transposes in UB.
  if (facade::LoopsOverRegisters() && op.opcode != Opcode::kSort32 && op.opcode != Opcode::kTranspose)
    FailUnsupported("a vector intrinsic on pointers, which this chip does not have,", site);
  const Operands operands = OperandsOf(op, dst, src0, src1);
  RequireOneType(site, op, operands, src1.type != DType::kOpaque);
  IssueSteps(site, op, steps, operands, scalar);
}

void Vector(Site site, VectorOp op, Count count, Pointer dst, Pointer src0, Pointer src1, Number scalar) {
  const Operands x = OperandsOf(op, dst, src0, src1);
  const uint32_t widest = std::max(BitWidth(x.dst.type), BitWidth(x.src0.type));
  const auto dense = [&](const Operand& operand) {
    return static_cast<uint16_t>(kBlocksPerRepeat * BitWidth(operand.type) / widest);
  };
  // A dequantised repeat fills half of each of eight blocks.
  const uint16_t dst_stride = IsReduction(op.opcode)              ? 1
                              : op.opcode == Opcode::kCastDequant ? kBlocksPerRepeat
                                                                  : dense(x.dst);
  IssueControl(Opcode::kSetMaskMode, site, 1);
  IssueControl(Opcode::kSetMask, site, count.elements);
  Vector(site, op, Steps{1, {1, 1, 1}, {dst_stride, dense(x.src0), dense(x.src0)}}, dst, src0, src1, scalar);
  IssueControl(Opcode::kSetMaskMode, site, 0);
}

void MergeLists(Site site, Pointer dst, const Pointer (&lists)[4], const uint16_t (&lengths)[4], uint8_t repeats,
                bool stops_at_empty_list, uint8_t valid_lists) {
  MergeInstruction merge{
      {Opcode::kMergeSort, site}, dst.In(Space::kUb), OperandOf(ResultRegister::kMerged, DType::kUint16)};
  for (uint32_t i = 0; i < MergeInstruction::kLists; ++i) {
    merge.lists[i] = lists[i].In(Space::kUb);
    merge.lengths[i] = lengths[i];
  }
  merge.valid_lists = valid_lists;
  merge.repeats = repeats;
  merge.stops_at_empty_list = stops_at_empty_list;
  Issue(merge);
}

void SetAddressRegister(ub_addr8_t which, const uint64_t* addresses) {
  std::copy_n(addresses, AddressRegisters::kAddresses,
              &Core::Current().State<AddressRegisters>().addresses.at(which * AddressRegisters::kAddresses));
}

void TransposeBlocks(Site site, DType type, ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride,
                     uint16_t src_stride, bool dst_upper_half, bool src_upper_half) {
  if (dst % 2 != 0 || src % 2 != 0) FailBadArgument("a list of 16 blocks starts at VA0, VA2, VA4 or VA6", site);
  const auto& addresses = Core::Current().State<AddressRegisters>().addresses;
  TransposeInstruction transpose =
      facade::BlockListTranspose({dst_upper_half, src_upper_half, repeats, dst_stride, src_stride}, site);
  for (uint32_t i = 0; i < TransposeInstruction::kBlocks; ++i) {
    transpose.dst[i] = UbAt(addresses.at(dst * AddressRegisters::kAddresses + i)).In(Space::kUb).As(type);
    transpose.src[i] = UbAt(addresses.at(src * AddressRegisters::kAddresses + i)).In(Space::kUb).As(type);
  }
  Issue(transpose);
}

void MoveCompareMask(Site site, Pointer memory, bool into_register) {
  const Operand bits = OperandOf(ResultRegister::kCompareMask, DType::kUint8);
  const Operand bytes = memory.In(Space::kUb);
  IssueMove(Opcode::kMoveRegister, site, into_register ? bits : bytes, into_register ? bytes : bits, kCompareMaskBytes);
}

// The vendor's own code reads the count of kept elements with no event, and a half fills only part of its register. So
// these reads are not checked.
int64_t ReadRegister(ResultRegister which, Site site) {
  // The checks see one byte, since how many of the others an instruction writes depends on its type.
  Operand first_byte = OperandOf(which, DType::kUint8);
  first_byte.owner = kBehindPointer;
  facade::LoadScalar<uint8_t>(first_byte, 0, site);
  int64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(OperandOf(which, DType::kInt64).address), sizeof(bits));
  return which == ResultRegister::kSum ? static_cast<uint32_t>(bits) : bits;
}

void CopyBlocks(Site site, Space to, Pointer dst, Space from, Pointer src, uint16_t bursts, uint16_t length,
                uint16_t src_gap, uint16_t dst_gap) {
  facade::CopyBlocks(dst.In(to), src.In(from), {bursts, length, src_gap, dst_gap}, site);
}

void CopyBytes(Site site, Space to, Pointer dst, Pointer src, uint32_t element_bytes, uint16_t bursts, uint32_t length,
               uint8_t left_padding, uint8_t right_padding, uint32_t src_gap, uint32_t dst_gap) {
  facade::CopyBytes(dst.In(to), src.In(to == Space::kGm ? Space::kUb : Space::kGm),
                    AscendC::DataCopyExtParams(bursts, length, src_gap, dst_gap, 0), site, element_bytes,
                    AscendC::DataCopyPadParams(false, left_padding, right_padding, 0));
}

}  // namespace ascsim::pointers
