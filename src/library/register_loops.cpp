#include "library/register_loops.h"

#include <algorithm>
#include <optional>

#include "a950/operands.h"
#include "chips/library.h"
#include "isa/vector/grid.h"
#include "isa/vector/library_steps.h"
#include "library/steps.h"
#include "machine/core.h"

namespace ascsim::facade {
namespace {

void CopyRun(Site site, const Operand& dst, const Operand& src, uint64_t bytes) {
  Issue(isa::RearrangeInstruction{{Opcode::kRearrange, site}, dst, src, 0, 0, bytes});
}

// The element need not start a block.
void RepeatElement(Site site, const Operand& dst, const Operand& element, int64_t count) {
  if (count < 0) FailBadArgument("the count is negative", site);
  const auto size = static_cast<int64_t>(ByteSize(element.type, 1));
  const int64_t offset = static_cast<int64_t>(element.address % kBlockBytes) / size * size;
  Issue(isa::RearrangeInstruction{{Opcode::kRearrange, site},
                                  dst,
                                  element + -offset,
                                  0,
                                  offset,
                                  static_cast<uint64_t>(size),
                                  {{{static_cast<uint64_t>(count), size, 0}}},
                                  1});
}

// The instruction that takes the scalar as it is, on either side.
std::optional<Opcode> WithScalarItself(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAdd: return Opcode::kAdds;
    case Opcode::kMul: return Opcode::kMuls;
    case Opcode::kMax: return Opcode::kMaxs;
    case Opcode::kMin: return Opcode::kMins;
    default: return std::nullopt;
  }
}

class RowSums {
 public:
  RowSums(Site site, DType type)
      : site_(site), size_(std::max<int64_t>(ByteSize(type, 1), 1)), width_(kRepeatBytes / size_) {}

  int64_t RowsOf(int64_t count) const { return (count + width_ - 1) / width_; }

  void OfEachRow(const Operand& dst, const Operand& src, Lanes lanes, int32_t stride = kBlocksPerRepeat) const {
    const int64_t rows = std::max<int64_t>(lanes.repeats, 1);
    for (int64_t row = 0; row < rows; row += kMostRepeats) {
      lanes.repeats = std::min<int64_t>(rows - row, kMostRepeats);
      IssueReduce(Opcode::kWholeReduceSum, site_, lanes, dst + row * size_, src + row * stride * kBlockBytes, 1, 1,
                  stride);
    }
  }

  // Rounds of that, in place, until one row is left.
  void OfSums(const Operand& dst, const Operand& sums, int64_t count) const {
    for (; count > width_; count = RowsOf(count)) OfEachRow(sums, sums, Lanes::Count(count));
    OfEachRow(dst, sums, Lanes::Count(count));
  }

  // Up to four rows are added lane by lane first, in pairs.
  void OfFewRows(const Operand& dst, const Operand& src, int64_t count, int32_t stride) const {
    if (count == 0) IssueUnary(Opcode::kDuplicate, site_, Lanes::Count(1), ScratchOf(src.type), {});
    if (count <= width_)
      return OfEachRow(dst, count == 0 ? ScratchOf(src.type) : src, Lanes::Count(std::max<int64_t>(count, 1)));
    const auto add = [&](const Operand& sums, const Operand& more, int64_t lanes) {
      IssueBinary(Opcode::kAdd, site_, Lanes::Count(std::min(lanes, width_)), sums, sums, more);
    };
    const auto row = [&](int64_t index) { return src + index * stride * kBlockBytes; };
    const auto pair = [&](int64_t first) {
      const Operand sums = ScratchOf(src.type) + first * kRepeatBytes;
      CopyRun(site_, sums, row(first), kRepeatBytes);
      add(sums, row(first + 1), count - (first + 1) * width_);
      return sums;
    };
    const Operand sums = pair(0);
    if (RowsOf(count) == 3) add(sums, row(2), count - 2 * width_);
    if (RowsOf(count) == 4) add(sums, pair(2), width_);
    OfEachRow(dst, sums, Lanes::Count(width_));
  }

 private:
  Site site_;
  int64_t size_;
  int64_t width_;
};

void SumOverRegisters(Site site, Lanes lanes, const Operand& dst, const Operand& src, const Operand& work,
                      int32_t stride) {
  const bool is_long = !IsFloat(src.type);
  if (is_long && BitWidth(src.type) != 64) FailBadArgument("ReduceSum takes half, float, int64_t or uint64_t", site);
  const RowSums sum(site, src.type);
  const Operand sums = is_long || work.address == 0 ? ScratchOf(src.type) : work;
  int64_t rows = static_cast<int32_t>(lanes.repeats);
  if (lanes.kind == Lanes::Kind::kCount || Core::Current().plan().registers.counter_mode) {
    const auto count = static_cast<int64_t>(lanes.low);
    rows = sum.RowsOf(count);
    if (rows <= 4) return sum.OfFewRows(dst, src, count, stride);
    lanes.repeats = 1;
  }
  if (rows < 0) FailBadArgument("the repeat count of a reduction is negative", site);
  sum.OfEachRow(rows <= 1 ? dst : sums, src, lanes, stride);
  if (rows > 1) sum.OfSums(dst, sums, rows);
}

}  // namespace

bool LoopsOverRegisters() { return Core::Current().plan().soc->architecture->library->loops_over_registers; }

Operand ScratchOf(DType type) { return {Core::Current().Base(Space::kScratch), 0, type, Space::kScratch}; }

Operand Spread(Site site, const Lanes& lanes, DType type, const Operand& element, uint64_t bits) {
  const int64_t count =
      lanes.kind == Lanes::Kind::kCount ? static_cast<int64_t>(lanes.low) : isa::LanesPerRepeat(BitWidth(type));
  const Operand spread = ScratchOf(type);
  if (element.address != 0) {
    RepeatElement(site, spread, element, count);
  } else {
    IssueUnary(Opcode::kDuplicate, site, Lanes::Count(count), spread, {}, {}, bits);
  }
  return spread.Strided(1, 0);
}

void ReduceOverRegisters(AscendC::ReduceType type, Site site, const Lanes& lanes, const Operand& dst,
                         const Operand& src, const Operand& work, int32_t repeat_stride, bool with_index) {
  using AscendC::ReduceType;
  if (lanes.kind == Lanes::Kind::kCount && static_cast<int64_t>(lanes.low) < 0)
    FailBadArgument("the count of a reduction is negative", site);
  if (type != ReduceType::SUM) {
    return Issue(VectorInstruction{{type == ReduceType::MAX ? Opcode::kReduceMax : Opcode::kReduceMin, site},
                                   lanes,
                                   dst,
                                   src.Strided(1, repeat_stride),
                                   {},
                                   {},
                                   0,
                                   with_index ? kWithIndex : uint8_t{0}});
  }
  SumOverRegisters(site, lanes, dst, src, work, repeat_stride);
  if (lanes.kind != Lanes::Kind::kCount || !IsFloat(src.type) || ThisCore().kind == CoreKind::kCube) return;
  // The scalar unit keeps the sum, for GetReduceRepeatSumSpr.
  Synchronize({Pipe::kVector, Pipe::kScalar}, site);
  IssueMove(Opcode::kScalarMove, site, OperandOf(ResultRegister::kSum, src.type), dst, ByteSize(src.type, 1));
}

void IssueWithScalar(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const TensorAndScalar& sources,
                     const AscendC::UnaryRepeatParams& strides, uint8_t mode) {
  const bool is_number = sources.element.address == 0;
  const std::optional<Opcode> direct = opcode == Opcode::kCompare ? Opcode::kCompareScalar : WithScalarItself(opcode);
  if (is_number && direct) {
    // In the order of Comparison.
    constexpr Comparison kMirrored[] = {Comparison::kGreater,      Comparison::kLess,      Comparison::kEqual,
                                        Comparison::kGreaterEqual, Comparison::kLessEqual, Comparison::kNotEqual};
    if (opcode == Opcode::kCompare && sources.scalar_is_first && mode < std::size(kMirrored))
      mode = static_cast<uint8_t>(kMirrored[mode]);
    return IssueUnary(*direct, site, lanes, dst, sources.tensor, strides, sources.bits, mode);
  }
  const Operand tensor = sources.tensor.Strided(strides.srcBlkStride, strides.srcRepStride);
  const Operand scalar = Spread(site, lanes, tensor.type, sources.element, sources.bits);
  Issue(VectorInstruction{{opcode, site},
                          lanes,
                          dst.Strided(strides.dstBlkStride, strides.dstRepStride),
                          sources.scalar_is_first ? scalar : tensor,
                          sources.scalar_is_first ? tensor : scalar,
                          {},
                          0,
                          mode});
}

void SelectWithScalar(Site site, const Lanes& lanes, const Operand& dst, const Operand& bits,
                      const TensorAndScalar& sources, SelectBits mode, const AscendC::BinaryRepeatParams& strides) {
  if (mode != SelectBits::kWithScalar) FailBadArgument("Select with a scalar takes only VSEL_TENSOR_SCALAR_MODE", site);
  const Operand tensor = sources.tensor.Strided(strides.src0BlkStride, strides.src0RepStride);
  const Operand scalar = Spread(site, lanes, tensor.type, sources.element, sources.bits);
  Issue(VectorInstruction{{Opcode::kSelect, site},
                          lanes,
                          dst.Strided(strides.dstBlkStride, strides.dstRepStride),
                          sources.scalar_is_first ? scalar : tensor,
                          sources.scalar_is_first ? tensor : scalar,
                          bits.As(DType::kUint8),
                          0,
                          static_cast<uint8_t>(SelectBits::kWithTensor)});
}

void MultiplyAndCast(Site site, const Lanes& lanes, const Operand& dst, const TensorAndScalar& sources) {
  if (sources.element.address == 0)
    return IssueUnary(Opcode::kMulsCast, site, lanes, dst, sources.tensor, {}, sources.bits);
  if (sources.tensor.type != DType::kFloat32 || dst.type != DType::kFloat16)
    FailBadArgument("MulsCast takes float to half", site);
  const Operand products = Spread(site, lanes, sources.tensor.type, sources.element, 0);
  IssueBinary(Opcode::kMul, site, lanes, products, sources.tensor, products);
  IssueUnary(Opcode::kMulsCast, site, lanes, dst, products, {}, BitsOf(1.0F));
}

// Either result may replace a source.
void MultiplyInFull(Site site, const Lanes& lanes, const Operand& low, const Operand& high, const Operand& src0,
                    const Operand& src1) {
  const bool saturates = (Core::Current().plan().registers.ctrl & isa::kCtrlSaturateIntegers) != 0;
  IssueBinary(Opcode::kMulHigh, site, lanes, ScratchOf(high.type), src0, src1);
  if (saturates) IssueControl(Opcode::kSetControl, site, 0, isa::kCtrlSaturateIntegers);
  IssueBinary(Opcode::kMul, site, lanes, low, src0, src1);
  if (saturates) IssueControl(Opcode::kSetControl, site, isa::kCtrlSaturateIntegers, isa::kCtrlSaturateIntegers);
  IssueUnary(Opcode::kCopy, site, lanes, high, ScratchOf(high.type));
}

void DuplicateElement(Site site, int32_t count, const Operand& dst, const Operand& element) {
  const Lanes lanes = Lanes::Count(count);
  IssueUnary(Opcode::kCopy, site, lanes, dst, Spread(site, lanes, dst.type, element, 0));
}

}  // namespace ascsim::facade
