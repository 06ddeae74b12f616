// The vocabulary of formulas. Each operation on a Value issues vector instructions for the current call, and rounds
// to the value's own type.
#pragma once

#include <initializer_list>

#include "library/high_level/call.h"

namespace ascsim::library {

constexpr uint32_t PerBlock(DType type) { return 8 * kBlockBytes / BitWidth(type); }
constexpr uint32_t PerRepeat(DType type) { return kBlocksPerRepeat * PerBlock(type); }

// A matrix in UB or in scratch, whose rows start on blocks. In arithmetic, a single row stands for all rows.
class Value {
 public:
  Value() = default;
  Value(const Value& other);
  Value& operator=(Value other);
  ~Value();

  // New and unwritten.
  static Value Scratch(DType type, uint32_t rows, uint32_t columns);

  // The start of a caller's tensor. `pitch` counts the elements from one row to the next, and must be whole blocks.
  static Value Row(const TensorArgument& tensor, uint32_t count);
  static Value Matrix(const TensorArgument& tensor, uint32_t rows, uint32_t columns, uint32_t pitch);
  static Value Matrix(const TensorArgument& tensor, uint32_t rows, uint32_t columns) {
    return Matrix(tensor, rows, columns, columns);
  }

  explicit operator bool() const { return data_.address != 0; }
  DType type() const { return data_.type; }
  uint32_t rows() const { return rows_; }
  uint32_t columns() const { return columns_; }
  uint32_t pitch_blocks() const { return pitch_blocks_; }
  uint32_t pitch() const { return pitch_blocks_ * PerBlock(type()); }
  bool is_per_row() const { return is_per_row_; }

  Operand At(uint32_t row = 0, uint32_t column = 0) const;

  // Views of the same bytes.
  Value Rows(uint32_t first, uint32_t count) const;
  Value Columns(uint32_t first, uint32_t count) const;
  Value As(DType type) const;
  Value Reshaped(uint32_t rows, uint32_t columns) const;  // Only for contiguous rows.
  // Each row's first block stands for the whole row. It should hold one number, repeated.
  Value PerRow() const;

 private:
  static constexpr Call::Piece kNoPiece = 255;

  Operand data_;
  uint32_t rows_ = 0;
  uint32_t columns_ = 0;
  uint32_t pitch_blocks_ = 0;
  bool is_per_row_ = false;
  Call::Piece piece_ = kNoPiece;
};

// A number as an element. It is rounded to float first, as the constants of the device's code are.
uint64_t ScalarBits(DType type, double number);

// The same, as a number again.
double Nearest(DType type, double number);

// One lane-wise instruction over all of `dst`.
void Compute(Opcode opcode, const Value& dst, const Value& x, const Value& y = {}, uint64_t scalar = 0,
             uint8_t mode = 0);

// Moves runs of `run` elements. Offsets and strides count elements, and loops come innermost first. The operands must
// not overlap.
void Rearrange(const Value& dst, const Value& src, uint32_t run, std::initializer_list<isa::Loop> loops,
               int64_t dst_offset = 0, int64_t src_offset = 0, uint8_t dst_alignment = kBlockBytes);

// Copies, or converts with the usual rounding.
void Store(const Value& dst, const Value& x);
void Store(const Value& dst, const Value& x, Rounding rounding);
void Fill(const Value& dst, double number);

Value Copy(const Value& x);
Value Zeros(DType type, uint32_t rows, uint32_t columns);
Value Undefined(DType type, uint32_t rows, uint32_t columns);  // Bytes that the checks know to be unspecified.
Value Constant(const Value& like, double number);
Value Convert(const Value& x, DType type, Rounding rounding);
// These return `x` itself if it has the type.
Value Convert(const Value& x, DType type);
inline Value Float(const Value& x) { return Convert(x, DType::kFloat32); }

Value Apply(Opcode opcode, const Value& x);
Value Apply(Opcode opcode, const Value& x, const Value& y);
Value Apply(Opcode opcode, const Value& x, double number);

inline Value operator+(const Value& x, const Value& y) { return Apply(Opcode::kAdd, x, y); }
inline Value operator-(const Value& x, const Value& y) { return Apply(Opcode::kSub, x, y); }
inline Value operator*(const Value& x, const Value& y) { return Apply(Opcode::kMul, x, y); }
inline Value operator/(const Value& x, const Value& y) { return Apply(Opcode::kDiv, x, y); }
inline Value operator+(const Value& x, double c) { return Apply(Opcode::kAdds, x, c); }
inline Value operator*(const Value& x, double c) { return Apply(Opcode::kMuls, x, c); }
inline Value operator*(double c, const Value& x) { return x * c; }
inline Value operator-(const Value& x, double c) { return x + -c; }
inline Value operator-(const Value& x) { return x * -1; }
inline Value operator-(double c, const Value& x) { return -x + c; }
inline Value operator/(double c, const Value& x) { return Constant(x, c) / x; }

inline Value Abs(const Value& x) { return Apply(Opcode::kAbs, x); }
inline Value Exp(const Value& x) { return Apply(Opcode::kExp, x); }
inline Value Ln(const Value& x) { return Apply(Opcode::kLn, x); }
inline Value Sqrt(const Value& x) { return Apply(Opcode::kSqrt, x); }
inline Value Reciprocal(const Value& x) { return Apply(Opcode::kReciprocal, x); }  // An 8-bit estimate.
inline Value Square(const Value& x) { return x * x; }
inline Value Max(const Value& x, const Value& y) { return Apply(Opcode::kMax, x, y); }
inline Value Min(const Value& x, const Value& y) { return Apply(Opcode::kMin, x, y); }
inline Value Max(const Value& x, double c) { return Apply(Opcode::kMaxs, x, c); }
inline Value Min(const Value& x, double c) { return Apply(Opcode::kMins, x, c); }
inline Value Clip(const Value& x, double limit) { return Max(Min(x, limit), -limit); }
inline Value Xor(const Value& x, const Value& y) {
  return Apply(Opcode::kAnd, Apply(Opcode::kOr, x, y), Apply(Opcode::kNot, Apply(Opcode::kAnd, x, y)));
}

// To whole numbers, in float.
inline Value Floor(const Value& x) { return Convert(x, x.type(), Rounding::kFloor); }
inline Value Trunc(const Value& x) { return Convert(x, x.type(), Rounding::kTrunc); }
inline Value RoundToEven(const Value& x) { return Convert(x, x.type(), Rounding::kNearestEven); }
inline Value RoundAway(const Value& x) { return Convert(x, x.type(), Rounding::kNearestAway); }

// A polynomial by Horner's rule, from the highest power down.
Value Polynomial(const Value& x, std::initializer_list<double> coefficients);

// A store by the scalar unit. The caller orders it against the vector unit.
void SetElement(const Value& dst, uint32_t row, uint32_t column, double number);

}  // namespace ascsim::library
