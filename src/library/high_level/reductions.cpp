#include "high_level/reductions.h"

#include <bit>

#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/rows.h"

namespace ascsim::library {
namespace {

constexpr uint32_t kRowsPerSumPass = 248;

float InverseOf(uint32_t count) { return 1.0F / static_cast<float>(count); }

Opcode CombinerOf(CallId id, DType type) {
  switch (id) {
    case CallId::kReduceProd: return Opcode::kMul;
    case CallId::kReduceMax: return Opcode::kMax;
    case CallId::kReduceMin: return Opcode::kMin;
    case CallId::kReduceAny: return IsFloat(type) ? Opcode::kMax : Opcode::kOr;
    case CallId::kReduceAll: return IsFloat(type) ? Opcode::kMin : Opcode::kAnd;
    default: return Opcode::kAdd;
  }
}

// A row longer than a repeat is first folded to the largest power of two below its length. The device's tree then has
// no idle lanes, which would add +0, so any are filled with -0 here.
Value SumOfRow(const Value& x) {
  const uint32_t lanes = PerRepeat(x.type());
  if (x.columns() <= PerBlock(x.type())) return BlockSums(x);
  if (x.columns() <= lanes) return TreeSum(x);
  Value sums = StripSums(FoldStrips(Opcode::kAdd, x, std::bit_floor(x.columns() - 1)), lanes);
  while (sums.columns() > 1) {
    const Value whole = Constant(Value::Scratch(x.type(), x.rows(), RoundUp(sums.columns(), lanes)), -0.0);
    Store(whole.Columns(0, sums.columns()), sums);
    sums = StripSums(whole, lanes);
  }
  return sums;
}

// Unless it may work in the source, the device starts from a copy of the first block or repeat of each row. It copies
// by adding 0, which turns -0 into +0.
Value WithFirstStripCopied(const Value& x) {
  if (Call::Current().lends_source() || x.columns() <= PerBlock(x.type())) return x;
  Value copy = Copy(x);
  const Value strip = copy.Columns(0, x.columns() < PerRepeat(x.type()) ? PerBlock(x.type()) : PerRepeat(x.type()));
  Compute(Opcode::kAdds, strip, strip);
  return copy;
}

// Both of these give a vector.
Value ReduceEachRow(CallId id, const Value& x) {
  const Value numbers = x.type() == DType::kUint8 ? Convert(x, DType::kFloat16) : x;
  switch (CombinerOf(id, numbers.type())) {
    case Opcode::kMul: return FoldRowsByHalves(Opcode::kMul, Transposed(x)) + 0;
    case Opcode::kMax: return Transposed(RowMax(WithFirstStripCopied(numbers)));
    case Opcode::kMin: return Transposed(RowMin(WithFirstStripCopied(numbers)));
    default: return Transposed(SumOfRow(x));
  }
}

// Bytes are combined in pairs, so an odd number of them gives one result more.
Value ReduceEachColumn(CallId id, const Value& x) {
  const Opcode combiner = CombinerOf(id, x.type());
  if (IsFloat(x.type())) return FoldRowsByHalves(combiner, x) + 0;
  const Value pairs = x.Columns(0, RoundUp(x.columns(), 2)).As(DType::kUint16);
  return FoldRowsByHalves(combiner, pairs).As(DType::kUint8);
}

// No more than the device needs for any of these calls.
uint64_t LeastTmpToReduce(CallId id, const Value& x, bool along_rows) {
  if (!along_rows) return x.rows() < 2 ? 0 : uint64_t{std::bit_floor(x.rows() - 1)} * x.pitch_blocks() * kBlockBytes;
  if (x.columns() <= PerRepeat(x.type())) return 0;
  const bool adds = id == CallId::kReduceSum || id == CallId::kReduceMean;
  return uint64_t{x.rows()} * (adds ? std::bit_floor(x.columns() - 1) * sizeof(float) : kBlockBytes);
}

// Whether the device needs more than one step, and so a place for what lies between them.
bool HasIntermediates(CallId id, const Value& x, bool along_rows) {
  if (!along_rows) return x.rows() > 1;
  if (x.type() == DType::kUint8) return false;  // Those go to the temporary buffer, as halves.
  switch (CombinerOf(id, x.type())) {
    case Opcode::kAdd: return x.columns() > PerRepeat(x.type());
    case Opcode::kMul: return true;
    default: return x.columns() > PerBlock(x.type());
  }
}

// Short rows are reduced under masks of lanes.
bool SetsLaneMasks(CallId id, const Value& x) {
  const Opcode combiner = CombinerOf(id, x.type());
  if (!IsFloat(x.type()) || combiner == Opcode::kMul) return false;
  return x.columns() < PerBlock(x.type()) || (combiner == Opcode::kAdd && x.columns() == PerBlock(x.type()));
}

// How many partial sums the last round of a Sum adds.
uint32_t LastPartialSums(uint32_t repeats, DType type) {
  while (repeats > PerRepeat(type)) repeats = DivideUp(repeats, PerRepeat(type));
  return repeats;
}

}  // namespace

void SumRows(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
             const AscendC::SumParams& shape, DType accumulator) {
  Call::Run(id, caller, src.type(), [&](Call& call) {
    call.RequireType(accumulator, {src.type(), DType::kFloat32}, "its accumulator");
    call.Require(shape.n >= 1 && (shape.n <= shape.inner || shape.outter == 1), "n is {}, outside [1, {}]", shape.n,
                 shape.inner);
    if (call.is_on_registers()) return on_registers::SumRows(call, dst, src, shape, accumulator);
    const uint32_t repeats = DivideUp(shape.n, PerRepeat(accumulator));
    // The vendor's size for a Mean has only one byte for each partial sum, which is too little for long rows.
    const bool widens = accumulator != src.type();
    const uint64_t partial_sums = widens || repeats > 1 ? ByteSize(accumulator, repeats) : 0;
    call.NeedTmp(partial_sums + (widens ? shape.inner * sizeof(float) : 0),
                 widens ? shape.n * sizeof(float) : partial_sums);
    // The device leaves its last count in the mask register.
    if (repeats > 1 && !widens)
      call.LeaveMask({id == CallId::kMean ? shape.outter : LastPartialSums(repeats, accumulator)});
    const Value sums =
        Transposed(TreeSum(Convert(Value::Matrix(src, shape.outter, shape.n, shape.inner), accumulator)));
    const Value results = Value::Row(dst, shape.outter);
    if (id == CallId::kMean) return Store(results, sums * InverseOf(shape.n));
    // The device writes each sum by itself, so these need not start on a block.
    Rearrange(results, sums, shape.outter, {}, 0, 0, ByteSize(dst.type(), 1));
  });
}

void ReduceAxis(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
                const uint32_t* shape, AscendC::ReducePattern pattern) {
  Call::Run(id, caller, src.type(), [&](Call& call) {
    const bool along_rows = pattern == AscendC::ReducePattern::AR;
    call.Require(along_rows || pattern == AscendC::ReducePattern::RA, "its pattern can only be AR or RA");
    call.Require(shape[0] != 0 && shape[1] != 0, "its shape is {}x{}", shape[0], shape[1]);
    if (call.is_on_registers()) return on_registers::ReduceAxis(call, dst, src, shape, along_rows);
    const Value x = Value::Matrix(src, shape[0], shape[1], RoundUp(shape[1], PerBlock(src.type())));
    if (!call.lends_source()) call.NeedTmp(LeastTmpToReduce(id, x, along_rows), kBlockBytes);
    if (along_rows && SetsLaneMasks(id, x)) call.NeedNormalMask();
    if (along_rows && call.lends_source() && x.rows() > kRowsPerSumPass && CombinerOf(id, x.type()) == Opcode::kAdd &&
        HasIntermediates(id, x, true)) {
      call.Quirk(
          fmt::format("has {} rows and isReuseSource, and after {} rows the vendor's code looks for its partial sums "
                      "in the wrong place",
                      x.rows(), kRowsPerSumPass),
          "pass a temporary buffer without isReuseSource, or reduce fewer rows in each call");
    }
    const Value reduced = along_rows ? ReduceEachRow(id, x) : ReduceEachColumn(id, x);
    if (HasIntermediates(id, x, along_rows))
      call.WorkInSource(src, uint64_t{x.rows()} * x.pitch_blocks() * kBlockBytes);
    Store(Value::Row(dst, reduced.columns()),
          id == CallId::kReduceMean ? reduced * InverseOf(shape[along_rows ? 1 : 0]) : reduced);
  });
}

// The sum is made in float, and saturates.
void ReduceXorSum(const Caller& caller, const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y,
                  uint32_t count) {
  Call::Run(CallId::kReduceXorSum, caller, x.type(), [&](Call& call) {
    call.Require(count != 0, "the count is 0");
    if (call.is_on_registers()) return on_registers::ReduceXorSum(dst, x, y, count);
    call.NeedTmp(uint64_t{count} * sizeof(float));
    const Value terms = Float(Xor(Value::Row(x, count), Value::Row(y, count)));
    const Value sum = SumRowsInOrder(Transposed(StripSums(terms, PerRepeat(DType::kFloat32))));
    Store(Value::Row(dst, 1), sum, Rounding::kNearestAway);
  });
}

void CumSum(const Caller& caller, const TensorArgument& dst, const TensorArgument& last_row, const TensorArgument& src,
            const AscendC::CumSumInfo& shape, const AscendC::CumSumConfig& config) {
  Call::Run(CallId::kCumSum, caller, src.type(), [&](Call& call) {
    call.Require(shape.outter != 0 && shape.inner != 0, "its shape is {}x{}", shape.outter, shape.inner);
    if (call.is_on_registers()) return on_registers::CumSum(call, dst, last_row, src, shape, config);
    const bool is_half = src.type() == DType::kFloat16;
    const uint64_t rows_in_tmp = config.isLastAxis ? (is_half ? 24 : 32) : (is_half ? shape.outter : 0);
    call.NeedTmp(rows_in_tmp * shape.inner * sizeof(float));
    const Value x = Float(Value::Matrix(src, shape.outter, shape.inner));
    const Value running = config.isLastAxis ? Transposed(x) : Copy(x);
    AccumulateRows(running);
    const Value sums = Value::Matrix(dst, shape.outter, shape.inner);
    Store(sums, (config.isLastAxis ? Transposed(running) : running) + 0);
    if (config.outputLastRow) Store(Value::Row(last_row, shape.inner), sums.Rows(shape.outter - 1, 1));
  });
}

}  // namespace ascsim::library
