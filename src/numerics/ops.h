// The scalar definition of the vector unit's arithmetic. Values travel as their bits, zero-extended to 64.
#pragma once

#include <cstdint>

#include "ascsim/kernel/types.h"
#include "ascsim/numeric_model.h"

namespace ascsim::num {

class RoundingListener;

// The control registers and chip parameters that a result can depend on.
struct Rules {
  const NumericModel* model = nullptr;  // Never null in a call.
  bool saturate_floats = false;  // Float results of 8 or 16 bits: infinity becomes the largest value, and NaN zero.
  bool saturate_integers = false;
  bool clamp_casts = true;               // Off, a cast to an integer keeps the low bits.
  uint16_t deq_scale = 0x3C00;           // The half that scales a cast from int32 to half.
  RoundingListener* listener = nullptr;  // Told of each operation that the scalar calls below make.
  // -1 or 1 moves an intermediate value down or up, past any that keeps more bits. That gives an end of a range.
  int8_t lean = 0;
  bool clamp_infinities = false;   // A cast clamps an infinity, even where it keeps the low bits of a number.
  bool keep_nan_in_bytes = false;  // Saturation leaves a NaN of e4m3 or e5m2 as it is.
};

// The operations that several instructions share. An instruction that is none of them has a Function of its own.
enum class UnaryOp : uint8_t { kAbs, kRelu, kExp, kLn, kSqrt, kRsqrt, kReciprocal, kNot };
inline constexpr UnaryOp kLastUnaryOp = UnaryOp::kNot;

// The second operand of a shift is its distance.
enum class BinaryOp : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kShiftLeft,
  kShiftRight,
  kShiftRightRounded
};
inline constexpr BinaryOp kLastBinaryOp = BinaryOp::kShiftRightRounded;

// Between a float type and itself, any rounding but kNone rounds to an integral value. From int32 to half, the value is
// scaled by Rules::deq_scale and always rounds to nearest even.
struct Conversion {
  DType from;
  DType to;
  Rounding rounding;
};

// Callers check that the device has the operation for the type.
uint64_t Apply(UnaryOp op, DType type, uint64_t x, const Rules& rules);
uint64_t Apply(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules);
uint64_t Convert(Conversion conversion, uint64_t x, const Rules& rules);
bool Compare(Comparison comparison, DType type, uint64_t x, uint64_t y);

// x * y + z. The factors are of type `source`; z and the result are of type `result`, which is the same or, for half
// factors, float.
uint64_t MultiplyAdd(DType source, DType result, uint64_t x, uint64_t y, uint64_t z, const Rules& rules);

// Plain conversions, free of any chip's rules. Integers clamp, NaN gives the integer 0, and an int64 may round.
double ToDouble(DType type, uint64_t bits);
uint64_t FromDouble(DType type, double value, Rounding rounding = Rounding::kNearestEven);

}  // namespace ascsim::num
