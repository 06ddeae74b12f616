#include "library/high_level/rows.h"

#include <algorithm>
#include <bit>

#include "ascsim/kernel/vector.h"
#include "base/align.h"

namespace ascsim::library {
namespace {

// Each strip of `width` columns gives `results` columns.
Value ReduceStrips(Opcode opcode, const Value& x, uint32_t width, uint32_t results) {
  Call& call = Call::Current();
  const uint32_t strips = DivideUp(x.columns(), width);
  Value reduced = Value::Scratch(x.type(), x.rows(), strips * results);
  const auto step = [&](uint32_t row, uint32_t strip, uint32_t repeats, uint32_t dst_stride, uint32_t src_stride) {
    const Operand src = x.At(row, strip * width).Strided(1, src_stride);
    const bool finds_extreme = opcode == Opcode::kWholeReduceMax || opcode == Opcode::kWholeReduceMin;
    call.Step(
        VectorInstruction{{opcode, call.site()},
                          Lanes::Masked(std::min(width, x.columns() - strip * width), std::min(repeats, kMostRepeats)),
                          reduced.At(row, strip * results).Strided(1, dst_stride),
                          src,
                          {},
                          finds_extreme ? OperandOf(ResultRegister::kExtreme, x.type()) : Operand{},
                          0,
                          static_cast<uint8_t>(ExtremeLayout::kValue)});
  };
  // Repeats run along whichever axis is longer.
  const uint32_t across = x.columns() / width > x.rows() ? x.columns() / width : 0;
  for (uint32_t strip = 0; strip < across; strip += kMostRepeats) {
    for (uint32_t row = 0; row < x.rows(); ++row) step(row, strip, across - strip, 1, width / PerBlock(x.type()));
  }
  for (uint32_t strip = across; strip < strips; ++strip) {
    for (uint32_t row = 0; row < x.rows(); row += kMostRepeats) {
      step(row, strip, x.rows() - row, reduced.pitch() / results, x.pitch_blocks());
    }
  }
  return reduced;
}

Value ReduceToColumn(Opcode opcode, const Value& x) {
  Value reduced = ReduceStrips(opcode, x, PerRepeat(x.type()), 1);
  while (reduced.columns() > 1) reduced = ReduceStrips(opcode, reduced, PerRepeat(x.type()), 1);
  return reduced;
}

}  // namespace

Value Transposed(const Value& x) {
  Value transposed = Value::Scratch(x.type(), x.columns(), x.rows());
  Rearrange(transposed, x, 1, {{x.rows(), 1, x.pitch()}, {x.columns(), transposed.pitch(), 1}});
  return transposed;
}

Value BroadcastColumn(const Value& column) {
  const Value blocks = Value::Scratch(column.type(), column.rows(), PerBlock(column.type()));
  Store(blocks, column.PerRow());
  return blocks.PerRow();
}

Value BroadcastVector(const Value& vector, uint32_t rows, uint32_t each) {
  const uint32_t block = PerBlock(vector.type());
  const uint32_t round = vector.columns() * each;
  const Value blocks = Value::Scratch(vector.type(), rows, block);
  Rearrange(
      blocks, vector, 1,
      {{each * block, 1, 0}, {vector.columns(), each * block, 1}, {rows / std::max(round, 1U), round * block, 0}});
  return blocks.PerRow();
}

void StoreColumn(const TensorArgument& dst, const Value& column) {
  Store(Value::Row(dst, column.rows()), Transposed(column.Columns(0, 1)));
}

void StorePadded(const Value& dst, const Value& x) {
  if (dst.columns() == x.columns()) return Store(dst, x);
  const Value padded = Zeros(x.type(), dst.rows(), dst.columns());
  Store(padded.Columns(0, x.columns()), x);
  Store(dst, padded);
}

Value FoldStrips(Opcode opcode, const Value& x, uint32_t width) {
  if (x.columns() <= width) return x;
  Value folded = Copy(x.Columns(0, width));
  for (uint32_t first = width; first < x.columns(); first += width) {
    const Value strip = x.Columns(first, std::min(width, x.columns() - first));
    const Value part = folded.Columns(0, strip.columns());
    Compute(opcode, part, part, strip);
  }
  return folded;
}

Value FoldRowsByHalves(Opcode opcode, const Value& x) {
  const Value folded = Copy(x);
  for (uint32_t rows = x.rows(); rows > 1;) {
    const uint32_t kept = std::bit_floor(rows - 1);
    const Value first = folded.Rows(0, rows - kept);
    Compute(opcode, first, first, folded.Rows(kept, rows - kept));
    rows = kept;
  }
  return folded.Rows(0, 1);
}

Value SumRowsInOrder(const Value& x) {
  Value sum = Copy(x.Rows(0, 1));
  for (uint32_t row = 1; row < x.rows(); ++row) Compute(Opcode::kAdd, sum, sum, x.Rows(row, 1));
  return sum;
}

void AccumulateRows(const Value& x) {
  for (uint32_t row = 1; row < x.rows(); ++row)
    Compute(Opcode::kAdd, x.Rows(row, 1), x.Rows(row - 1, 1), x.Rows(row, 1));
}

Value BlockSums(const Value& x) {
  return ReduceStrips(Opcode::kBlockReduceSum, x, PerRepeat(x.type()), kBlocksPerRepeat)
      .Columns(0, DivideUp(x.columns(), PerBlock(x.type())));
}

Value StripSums(const Value& x, uint32_t width) { return ReduceStrips(Opcode::kWholeReduceSum, x, width, 1); }

Value TreeSum(const Value& x) { return ReduceToColumn(Opcode::kWholeReduceSum, x); }
Value RowMax(const Value& x) { return ReduceToColumn(Opcode::kWholeReduceMax, x); }
Value RowMin(const Value& x) { return ReduceToColumn(Opcode::kWholeReduceMin, x); }

Value FromNz(const Value& nz, uint32_t rows, uint32_t columns, int64_t offset) {
  Value x = Value::Scratch(nz.type(), rows, columns);
  Rearrange(x, nz, kNzWidth, {{rows, x.pitch(), kNzWidth}, {columns / kNzWidth, kNzWidth, rows * kNzWidth}}, 0, offset);
  return x;
}

void StoreAsNz(const Value& nz, const Value& x, uint32_t rows, int64_t offset) {
  Rearrange(nz, x, kNzWidth, {{x.rows(), kNzWidth, x.pitch()}, {x.columns() / kNzWidth, rows * kNzWidth, kNzWidth}},
            offset);
}

}  // namespace ascsim::library
