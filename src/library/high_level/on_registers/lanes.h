// More vocabulary, for chips whose library is written over vector registers. Values have one row.
#pragma once

#include <limits>

#include "library/high_level/condition.h"

namespace ascsim::library::on_registers {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kQuietNan = std::numeric_limits<double>::quiet_NaN();

// x * y + z, rounded once.
Value Fma(const Value& x, const Value& y, const Value& z);
inline Value Fma(const Value& x, double c, const Value& z) { return Fma(x, Constant(x, c), z); }
inline Value Fma(const Value& x, const Value& y, double c) { return Fma(x, y, Constant(x, c)); }

// Horner's rule with one rounding in each step.
Value FusedPolynomial(const Value& x, std::initializer_list<double> coefficients);

inline Value Neg(const Value& x) { return Apply(Opcode::kNeg, x); }
inline Value MulHigh(const Value& x, const Value& y) { return Apply(Opcode::kMulHigh, x, y); }

// Of integers.
inline Value operator&(const Value& x, const Value& y) { return Apply(Opcode::kAnd, x, y); }
inline Value operator|(const Value& x, const Value& y) { return Apply(Opcode::kOr, x, y); }
inline Value operator^(const Value& x, const Value& y) { return Apply(Opcode::kXor, x, y); }
inline Value operator&(const Value& x, uint32_t bits) { return x & Constant(x, bits); }
inline Value operator|(const Value& x, uint32_t bits) { return x | Constant(x, bits); }
inline Value operator^(const Value& x, uint32_t bits) { return x ^ Constant(x, bits); }
inline Value operator<<(const Value& x, int bits) { return Apply(Opcode::kShiftLeft, x, bits); }
inline Value operator>>(const Value& x, int bits) { return Apply(Opcode::kShiftRight, x, bits); }

// Between a float and its bits.
inline Value Word(const Value& x) { return x.As(DType::kUint32); }
inline Value FromWord(const Value& x) { return x.As(DType::kFloat32); }

// The bits of `x`, with the sign bit of `from` set in them too.
inline Value WithSignOf(const Value& x, const Value& from) { return FromWord(Word(x) | (Word(from) & 0x80000000)); }

inline Condition IsNan(const Value& x) { return Compare(x, Comparison::kNotEqual, x); }
inline Condition IsInfinite(const Value& x) { return Equal(x, kInfinity) | Equal(x, -kInfinity); }
inline Condition AtMost(const Value& x, double c) { return Compare(x, Comparison::kLessEqual, c); }

// 0, 1, 2 and so on.
Value Count(DType type, uint32_t columns);

// The SatMode of a register's Cast, which matters only if CTRL lets it.
enum class Overflow : uint8_t { kFree, kSaturates };

// Stores `x`, or its nearest value in a narrower type.
void StoreNearest(const Value& dst, const Value& x, Overflow overflow = Overflow::kFree);
Value Narrowed(const Value& x, DType type, Overflow overflow = Overflow::kFree);

// A store that need not start on a block.
inline void StoreUnaligned(const Value& dst, const Value& x) {
  Rearrange(dst, x, dst.columns(), {}, 0, 0, ByteSize(dst.type(), 1));
}

}  // namespace ascsim::library::on_registers
