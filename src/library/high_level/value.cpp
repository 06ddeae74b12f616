#include "library/high_level/value.h"

#include <algorithm>
#include <utility>

#include "base/align.h"
#include "isa/vector/library_steps.h"
#include "numerics/elements.h"

namespace ascsim::library {
namespace {

void RequireWholeBlocks(DType type, uint32_t rows, uint32_t pitch) {
  Call::Current().Require(rows <= 1 || pitch % PerBlock(type) == 0,
                          "its rows are {} bytes apart, which is not a multiple of 32", ByteSize(type, pitch));
}

bool IsContiguous(const Value& x, uint32_t rows) {
  if (!x) return true;
  if (x.is_per_row() || x.rows() < rows) return false;
  return rows == 1 || x.pitch() == x.columns();
}

// Lays repeats over a matrix, each within one row.
class RepeatCover {
 public:
  RepeatCover(const VectorInstruction& model, const Value& dst, const Value& x, const Value& y)
      : instruction_(model), dst_(dst), x_(x), y_(y) {
    width_ = std::min({PerRepeat(DType::kFloat16), PerRepeat(dst.type()), PerRepeat(x.type())});
  }

  // Repeats run along whichever axis is longer.
  void Issue() {
    const uint32_t rows = dst_.rows();
    const uint32_t strips = dst_.columns() / width_;
    if (rows >= strips) {
      for (uint32_t strip = 0; strip < strips; ++strip) Down(strip * width_, width_);
    } else {
      for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t strip = 0; strip < strips; strip += kMostRepeats) {
          Step(row, strip * width_, width_, std::min(kMostRepeats, strips - strip), false);
        }
      }
    }
    if (dst_.columns() % width_ != 0) Down(strips * width_, dst_.columns() % width_);
  }

 private:
  void Down(uint32_t column, uint32_t lanes) {
    for (uint32_t row = 0; row < dst_.rows(); row += kMostRepeats) {
      Step(row, column, lanes, std::min(kMostRepeats, dst_.rows() - row), true);
    }
  }

  void Step(uint32_t row, uint32_t column, uint32_t lanes, uint32_t repeats, bool down) {
    const auto place = [&](const Value& value) -> Operand {
      if (!value) return {};
      const bool one_row = value.rows() == 1;
      const uint32_t pitch = one_row ? 0 : value.pitch_blocks();
      if (value.is_per_row()) return value.At(one_row ? 0 : row).Strided(0, down ? pitch : 0);
      return value.At(one_row ? 0 : row, column).Strided(1, down ? pitch : width_ / PerBlock(value.type()));
    };
    instruction_.lanes = Lanes::Masked(lanes, repeats);
    instruction_.dst = place(dst_);
    instruction_.src0 = place(x_);
    instruction_.src1 = place(y_);
    Call::Current().Step(instruction_);
  }

  VectorInstruction instruction_;
  const Value& dst_;
  const Value& x_;
  const Value& y_;
  uint32_t width_;
};

// A result has one number per row if all its sources have.
Value ResultOf(Opcode opcode, DType type, const Value& x, const Value& y, uint64_t scalar, uint8_t mode) {
  const Value& shaped = y && x.is_per_row() ? y : x;
  const Value result =
      Value::Scratch(type, std::max(x.rows(), y.rows()), shaped.is_per_row() ? PerBlock(type) : shaped.columns());
  Compute(opcode, result, x, y, scalar, mode);
  return shaped.is_per_row() ? result.PerRow() : result;
}

Rounding UsualRounding(DType from, DType to) {
  const bool has_no_default = from == DType::kFloat32 && to != DType::kFloat16;
  return has_no_default ? Rounding::kNearestEven : Rounding::kNone;
}

}  // namespace

Value::Value(const Value& other)
    : data_(other.data_),
      rows_(other.rows_),
      columns_(other.columns_),
      pitch_blocks_(other.pitch_blocks_),
      is_per_row_(other.is_per_row_),
      piece_(other.piece_) {
  if (piece_ != kNoPiece) Call::Current().Retain(piece_);
}

Value& Value::operator=(Value other) {
  data_ = other.data_;
  rows_ = other.rows_;
  columns_ = other.columns_;
  pitch_blocks_ = other.pitch_blocks_;
  is_per_row_ = other.is_per_row_;
  std::swap(piece_, other.piece_);
  return *this;
}

Value::~Value() {
  if (piece_ != kNoPiece) Call::Current().Release(piece_);
}

Value Value::Scratch(DType type, uint32_t rows, uint32_t columns) {
  Call& call = Call::Current();
  Value value;
  value.rows_ = rows;
  value.columns_ = columns;
  value.pitch_blocks_ = DivideUp(columns, PerBlock(type));
  value.piece_ = call.Allocate(uint64_t{rows} * value.pitch_blocks_ * kBlockBytes);
  value.data_ = {call.AddressOf(value.piece_), 0, type, Space::kScratch};
  return value;
}

Value Value::Row(const TensorArgument& tensor, uint32_t count) { return Matrix(tensor, 1, count, count); }

Value Value::Matrix(const TensorArgument& tensor, uint32_t rows, uint32_t columns, uint32_t pitch) {
  Call& call = Call::Current();
  call.Require(static_cast<bool>(tensor), "a tensor that it needs has no memory");
  RequireWholeBlocks(tensor.type(), rows, pitch);
  Value value;
  value.data_ = tensor.operand;
  value.rows_ = rows;
  value.columns_ = columns;
  value.pitch_blocks_ = DivideUp(pitch, PerBlock(tensor.type()));
  if (rows > 0) call.Touch(tensor.operand, ByteSize(tensor.type(), uint64_t{rows - 1} * pitch + columns));
  return value;
}

Operand Value::At(uint32_t row, uint32_t column) const {
  return data_ + static_cast<int64_t>(uint64_t{row} * pitch_blocks_ * kBlockBytes + ByteSize(type(), column));
}

Value Value::Rows(uint32_t first, uint32_t count) const {
  Value part = *this;
  part.data_ = At(first);
  part.rows_ = count;
  return part;
}

Value Value::Columns(uint32_t first, uint32_t count) const {
  Value part = *this;
  part.data_ = At(0, first);
  part.columns_ = count;
  part.is_per_row_ = false;
  return part;
}

Value Value::As(DType other) const {
  Value same = *this;
  same.data_.type = other;
  same.columns_ = uint64_t{columns_} * BitWidth(type()) / BitWidth(other);
  return same;
}

Value Value::Reshaped(uint32_t rows, uint32_t columns) const {
  RequireWholeBlocks(type(), rows, columns);
  Value same = Columns(0, columns);
  same.rows_ = rows;
  same.pitch_blocks_ = DivideUp(columns, PerBlock(type()));
  return same;
}

Value Value::PerRow() const {
  Value same = Columns(0, PerBlock(type()));
  same.is_per_row_ = true;
  return same;
}

uint64_t ScalarBits(DType type, double number) {
  if (!IsFloat(type)) return static_cast<uint64_t>(static_cast<int64_t>(number)) & LowBits(BitWidth(type));
  // The vendor's source has float constants.
  const float constant = static_cast<float>(number);
  return type == DType::kFloat32 ? BitsOf(constant) : num::FromDouble(type, constant);
}

double Nearest(DType type, double number) { return num::ToDouble(type, ScalarBits(type, number)); }

void Compute(Opcode opcode, const Value& dst, const Value& x, const Value& y, uint64_t scalar, uint8_t mode) {
  Call& call = Call::Current();
  const uint32_t rows = dst.rows();
  const VectorInstruction whole = {
      {opcode, call.site()}, Lanes::Count(int64_t{rows} * dst.columns()), dst.At(), x.At(), y.At(), {}, scalar, mode};
  if (whole.lanes.low == 0) return;
  const auto fits = [&](const Value& value) {
    return IsContiguous(value, rows) && (!value || rows == 1 || value.columns() == dst.columns());
  };
  if (fits(dst) && fits(x) && fits(y)) return call.Step(whole);
  RepeatCover(whole, dst, x, y).Issue();
}

void Rearrange(const Value& dst, const Value& src, uint32_t run, std::initializer_list<isa::Loop> loops,
               int64_t dst_offset, int64_t src_offset, uint8_t dst_alignment) {
  Call& call = Call::Current();
  const auto size = static_cast<int64_t>(ByteSize(dst.type(), 1));
  isa::RearrangeInstruction move = {
      {Opcode::kRearrange, call.site()}, dst.At(), src.At(), dst_offset * size, src_offset * size,
      ByteSize(dst.type(), run)};
  for (const isa::Loop& loop : loops)
    move.loops.at(move.rank++) = {loop.count, loop.dst_stride * size, loop.src_stride * size};
  move.dst_alignment = dst_alignment;
  call.Step(move);
}

void Store(const Value& dst, const Value& x, Rounding rounding) {
  Compute(Opcode::kCast, dst, x, {}, 0, static_cast<uint8_t>(rounding));
}

void Store(const Value& dst, const Value& x) {
  if (dst.type() != x.type()) return Store(dst, x, UsualRounding(x.type(), dst.type()));
  const isa::Loop rows = {dst.rows(), dst.pitch(), x.rows() == 1 ? 0 : x.pitch()};
  if (x.is_per_row()) return Rearrange(dst, x, 1, {{dst.columns(), 1, 0}, rows});
  Rearrange(dst, x, dst.columns(), {rows});
}

void Fill(const Value& dst, double number) { Compute(Opcode::kDuplicate, dst, {}, {}, ScalarBits(dst.type(), number)); }

Value Copy(const Value& x) {
  Value copy = Value::Scratch(x.type(), x.rows(), x.columns());
  Store(copy, x);
  return copy;
}

Value Zeros(DType type, uint32_t rows, uint32_t columns) {
  Value zeros = Value::Scratch(type, rows, columns);
  Fill(zeros, 0);
  return zeros;
}

Value Undefined(DType type, uint32_t rows, uint32_t columns) {
  Value undefined = Value::Scratch(type, rows, columns);
  Call::Current().Clobber(undefined.At(), uint64_t{rows} * undefined.pitch_blocks() * kBlockBytes);
  return undefined;
}

Value Constant(const Value& like, double number) {
  const Value constant = Value::Scratch(like.type(), like.rows(), like.columns());
  Fill(constant, number);
  return like.is_per_row() ? constant.PerRow() : constant;
}

Value Convert(const Value& x, DType type, Rounding rounding) {
  return ResultOf(Opcode::kCast, type, x, {}, 0, static_cast<uint8_t>(rounding));
}

Value Convert(const Value& x, DType type) {
  return x.type() == type ? x : Convert(x, type, UsualRounding(x.type(), type));
}

Value Apply(Opcode opcode, const Value& x) { return ResultOf(opcode, x.type(), x, {}, 0, 0); }

Value Apply(Opcode opcode, const Value& x, const Value& y) { return ResultOf(opcode, x.type(), x, y, 0, 0); }

Value Apply(Opcode opcode, const Value& x, double number) {
  return ResultOf(opcode, x.type(), x, {}, ScalarBits(x.type(), number), 0);
}

Value Polynomial(const Value& x, std::initializer_list<double> coefficients) {
  const double* next = coefficients.begin();
  Value sum = *next == 1 ? x : x * *next;
  for (++next; next + 1 != coefficients.end(); ++next) sum = (sum + *next) * x;
  return *next == 0 ? sum : sum + *next;
}

void SetElement(const Value& dst, uint32_t row, uint32_t column, double number) {
  const uint64_t bits = ScalarBits(dst.type(), number);
  ScalarStore(dst.At(row, column), &bits, ByteSize(dst.type(), 1), Call::Current().site());
}

}  // namespace ascsim::library
