// Reductions and running sums. Only float sums and products depend on the order, which depends on the shape.
#include <bit>

#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"
#include "library/high_level/rows.h"

namespace ascsim::library::on_registers {
namespace {

// The device folds this many registers at a time.
constexpr uint32_t kGroup = 16;

// 64-bit lanes fill a pair of registers.
uint32_t LanesOf(DType type) { return std::max(PerRepeat(type), PerRepeat(DType::kFloat32)); }

float InverseOf(uint32_t count) { return 1.0F / static_cast<float>(count); }

Opcode CombinerOf(CallId id) {
  switch (id) {
    case CallId::kReduceProd: return Opcode::kMul;
    case CallId::kReduceMax:
    case CallId::kReduceAny: return Opcode::kMax;
    case CallId::kReduceMin:
    case CallId::kReduceAll: return Opcode::kMin;
    default: return Opcode::kAdd;
  }
}

// A reduction of a matrix without padding.
class AxisReduction {
 public:
  AxisReduction(Call& call, const TensorArgument& src, uint32_t rows, uint32_t columns)
      : call_(call),
        src_(src),
        opcode_(CombinerOf(call.id())),
        lanes_(LanesOf(src.type())),
        is_aligned_(columns % PerBlock(src.type()) == 0),
        is_in_place_(call.lends_source() || !is_aligned_),
        x_(Value::Scratch(src.type(), rows, columns)) {
    Rearrange(x_, Value::Row(src, rows * columns), columns, {{rows, x_.pitch(), columns}});
  }

  // Sum, Max and Min have code for rows that are not whole blocks.
  bool has_unaligned_code() const {
    return call_.id() != CallId::kReduceProd && call_.id() != CallId::kReduceAny && call_.id() != CallId::kReduceAll;
  }

  // Short rows are reduced eight at a time, a block of each.
  bool takes_rows_by_eights() const {
    const bool has_block_reduction =
        BitWidth(x_.type()) == 32 || (BitWidth(x_.type()) == 16 && x_.type() != DType::kBfloat16);
    return has_unaligned_code() && has_block_reduction && is_aligned_ && x_.columns() < lanes_ / 2;
  }

  // Both of these give a vector.
  Value OfEachRow() {
    if (x_.columns() == 1) return Transposed(x_);
    if (takes_rows_by_eights()) x_ = FoldStrips(opcode_, x_, PerBlock(x_.type()));
    if (x_.columns() > lanes_) FoldToOneRegister();
    if (x_.type() == DType::kFloat32 && opcode_ == Opcode::kAdd)
      return Transposed(takes_rows_by_eights() ? BlockSums(x_) : TreeSum(x_));
    if (opcode_ == Opcode::kMul) return ProductOfNeighbours();
    return FoldRowsByHalves(opcode_, Transposed(FoldStrips(opcode_, x_, PerBlock(x_.type()))));
  }

  Value OfEachColumn() {
    if (x_.rows() == 1) return x_;
    const uint32_t kept = KeptOf(x_.rows());
    const uint32_t rest = x_.rows() - kept;
    const uint64_t row_bytes = ByteSize(x_.type(), x_.columns());
    const bool is_narrow = is_aligned_ && BitWidth(x_.type()) < 64 && x_.columns() <= lanes_;
    const bool folds_as_one_row = is_narrow && x_.columns() <= lanes_ / 2;
    if (x_.rows() > 2) NeedRoom(kept * row_bytes, rest > 0 || kept >= kGroup || folds_as_one_row);
    if (folds_as_one_row && kept > 2 && is_in_place_ && x_.rows() * row_bytes < kRepeatBytes)
      call_.WritePast(src_, x_.rows() * row_bytes, kRepeatBytes - x_.rows() * row_bytes, "when it folds short rows");

    Compute(opcode_, x_.Rows(0, rest), x_.Rows(0, rest), x_.Rows(kept, rest));
    x_ = x_.Rows(0, kept);
    while (is_narrow && !folds_as_one_row && x_.rows() >= kGroup) x_ = FoldGroups(x_, x_.columns());
    return FoldRowsByHalves(opcode_, x_);
  }

 private:
  // The length after the first step. Into a temporary buffer, that step always combines something.
  uint32_t KeptOf(uint32_t length) const { return std::bit_floor(is_in_place_ ? length : length - 1); }

  void NeedRoom(uint64_t bytes, bool writes_in_place) {
    if (!is_in_place_) return call_.NeedTmp(bytes);
    if (writes_in_place) call_.Clobber(src_.operand, ByteSize(x_.type(), uint64_t{x_.rows()} * x_.columns()));
  }

  Value FoldColumnsByHalves(Value x, uint32_t width) const {
    while (x.columns() > width) {
      const uint32_t half = x.columns() / 2;
      x = Apply(opcode_, x.Columns(0, half), x.Columns(half, half));
    }
    return x;
  }

  // Makes one row of each group of neighbouring runs of `width` elements. The rows of `x` have no gaps.
  Value FoldGroups(const Value& x, uint32_t width) const {
    return FoldColumnsByHalves(x.Reshaped(x.rows() * x.columns() / (kGroup * width), kGroup * width), width);
  }

  void FoldToOneRegister() {
    const uint32_t kept = KeptOf(x_.columns());
    const uint32_t rest = x_.columns() - kept;
    NeedRoom(ByteSize(x_.type(), uint64_t{x_.rows()} * kept), rest > 0 || kept >= kGroup * lanes_);
    // In a temporary buffer, a last register that is not full goes onto the first one.
    const uint32_t stray = is_in_place_ ? 0 : rest % lanes_;
    const auto combine = [&](uint32_t first, uint32_t length) {
      Compute(opcode_, x_.Columns(0, length), x_.Columns(0, length), x_.Columns(first, length));
    };
    combine(kept, rest - stray);
    combine(x_.columns() - stray, stray);
    x_ = Copy(x_.Columns(0, kept));
    while (is_aligned_ && x_.columns() >= kGroup * lanes_)
      x_ = FoldGroups(x_, lanes_).Reshaped(x_.rows(), x_.columns() / kGroup);
    x_ = FoldColumnsByHalves(x_, lanes_);
  }

  Value ProductOfNeighbours() const {
    Value factors = Constant(Value::Scratch(x_.type(), std::bit_ceil(x_.columns()), x_.rows()), 1);
    Store(factors.Rows(0, x_.columns()), Transposed(x_));
    while (factors.rows() > 1) {
      const Value pairs = factors.Reshaped(factors.rows() / 2, 2 * factors.pitch());
      factors = pairs.Columns(0, x_.rows()) * pairs.Columns(factors.pitch(), x_.rows());
    }
    return factors;
  }

  Call& call_;
  const TensorArgument& src_;
  Opcode opcode_;
  uint32_t lanes_;
  bool is_aligned_;
  bool is_in_place_;
  Value x_;
};

// Sklansky's scan: in each round, the second half of each group gets the last row of its first half.
void ScanRowsByDoubling(const Value& x) {
  for (uint32_t half = 1; half < x.rows(); half *= 2) {
    for (uint32_t first = half; first < x.rows(); first += 2 * half) {
      const Value later = x.Rows(first, std::min(half, x.rows() - first));
      Compute(Opcode::kAdd, later, x.Rows(first - 1, 1), later);
    }
  }
}

}  // namespace

void ReduceAxis(Call& call, const TensorArgument& dst, const TensorArgument& src, const uint32_t* shape,
                bool along_rows) {
  AxisReduction reduction(call, src, shape[0], shape[1]);
  const bool needs_whole_blocks = !reduction.has_unaligned_code() && shape[0] > 1 && (shape[1] > 1 || !along_rows);
  call.Require(!needs_whole_blocks || shape[1] % PerBlock(src.type()) == 0,
               "its rows have {} bytes, which is not a multiple of 32", ByteSize(src.type(), shape[1]));
  Value reduced = along_rows ? reduction.OfEachRow() : reduction.OfEachColumn();
  if (call.id() == CallId::kReduceMean) reduced = reduced * InverseOf(shape[along_rows ? 1 : 0]);
  StoreUnaligned(Value::Row(dst, reduced.columns()), reduced);
  if (along_rows && reduction.takes_rows_by_eights()) {
    call.WritePast(dst, ByteSize(dst.type(), shape[0]),
                   ByteSize(dst.type(), RoundUp(shape[0], kBlocksPerRepeat) - shape[0]),
                   "for short rows, which it reduces eight at a time");
  }
}

// The partial sums of a row take a multiple of 32 elements of the buffer, and all rows are there at once.
void SumRows(Call& call, const TensorArgument& dst, const TensorArgument& src, const AscendC::SumParams& shape,
             DType accumulator) {
  const uint32_t registers = DivideUp(shape.n, PerRepeat(accumulator));
  const uint64_t pitch = RoundUp(DivideUp(shape.inner, PerRepeat(accumulator)), 32);
  if (registers > 1 && shape.outter > 0)
    call.NeedTmp(ByteSize(accumulator, (shape.outter - 1) * pitch + registers), ByteSize(accumulator, registers));
  const Value sums = Transposed(TreeSum(Convert(Value::Matrix(src, shape.outter, shape.n, shape.inner), accumulator)));
  const Value results = Narrowed(call.id() == CallId::kMean ? sums * InverseOf(shape.n) : sums, dst.type());
  StoreUnaligned(Value::Row(dst, shape.outter), results);
}

void ReduceXorSum(const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y, uint32_t count) {
  const Value terms = Float(Value::Row(x, count) ^ Value::Row(y, count));
  const Value sum = SumRowsInOrder(Transposed(StripSums(terms, PerRepeat(DType::kFloat32))));
  StoreUnaligned(Value::Row(dst, 1), Narrowed(sum, dst.type(), Overflow::kSaturates));
}

// Sums along rows go through a transpose, of 16 rows at least.
void CumSum(Call& call, const TensorArgument& dst, const TensorArgument& last_row, const TensorArgument& src,
            const AscendC::CumSumInfo& shape, const AscendC::CumSumConfig& config) {
  const bool is_half = src.type() == DType::kFloat16;
  const uint64_t rows_in_tmp = config.isLastAxis ? (is_half ? 24 : 32) : (is_half ? shape.outter : 0);
  call.NeedTmp(rows_in_tmp * shape.inner * sizeof(float));
  const Value x = Float(Value::Matrix(src, shape.outter, shape.inner));
  const Value running = config.isLastAxis ? Transposed(x) : Copy(x);
  if (config.algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY) {
    ScanRowsByDoubling(running);
  } else {
    AccumulateRows(running);
  }
  const Value sums = Value::Matrix(dst, shape.outter, shape.inner);
  StoreNearest(sums, config.isLastAxis ? Transposed(running) : running);
  if (config.outputLastRow) Store(Value::Row(last_row, shape.inner), sums.Rows(shape.outter - 1, 1));
}

}  // namespace ascsim::library::on_registers
