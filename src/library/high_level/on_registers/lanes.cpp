#include "library/high_level/on_registers/lanes.h"

#include <algorithm>

namespace ascsim::library::on_registers {

Value Fma(const Value& x, const Value& y, const Value& z) {
  Call& call = Call::Current();
  Value result = Value::Scratch(x.type(), 1, x.columns());
  call.Step(VectorInstruction{
      {Opcode::kMulAddDst, call.site()}, Lanes::Count(x.columns()), result.At(), x.At(), y.At(), z.At()});
  return result;
}

Value FusedPolynomial(const Value& x, std::initializer_list<double> coefficients) {
  Value sum;
  for (const double coefficient : coefficients) sum = sum ? Fma(sum, x, coefficient) : Constant(x, coefficient);
  return sum;
}

Value Count(DType type, uint32_t columns) {
  Value numbers = Value::Scratch(type, 1, columns);
  // The instruction fills no more than a register.
  Compute(Opcode::kCountLanes, numbers.Columns(0, std::min(columns, PerRepeat(type))), {});
  for (uint32_t done = PerRepeat(type); done < columns; done *= 2) {
    const uint32_t length = std::min(done, columns - done);
    Compute(Opcode::kAdds, numbers.Columns(done, length), numbers.Columns(0, length), {}, ScalarBits(type, done));
  }
  return numbers;
}

void StoreNearest(const Value& dst, const Value& x, Overflow overflow) {
  if (BitWidth(dst.type()) == BitWidth(x.type())) return Store(dst.As(x.type()), x);
  const uint8_t flags = kCastOfRegister | (overflow == Overflow::kSaturates ? kCastSaturates : 0);
  Compute(Opcode::kCast, dst, x, {}, 0, static_cast<uint8_t>(Rounding::kNearestEven) | flags);
}

Value Narrowed(const Value& x, DType type, Overflow overflow) {
  if (x.type() == type) return x;
  Value narrow = Value::Scratch(type, x.rows(), x.columns());
  StoreNearest(narrow, x, overflow);
  return narrow;
}

}  // namespace ascsim::library::on_registers
