#include "library/high_level/condition.h"

#include <algorithm>
#include <bit>

#include "ascsim/kernel/vector.h"
#include "base/align.h"

namespace ascsim::library {
namespace {

// A comparison reads whole repeats.
Value WholeRepeats(const Value& x) {
  if (!x || x.columns() % PerRepeat(x.type()) == 0) return x;
  Value padded = Zeros(x.type(), 1, RoundUp(x.columns(), PerRepeat(x.type())));
  Store(padded.Columns(0, x.columns()), x);
  return padded;
}

Condition CompareLanes(Comparison comparison, const Value& x, const Value& y, uint64_t scalar) {
  constexpr DType kByWidth[] = {DType::kUint8, DType::kUint16, DType::kUint32, DType::kUint64};
  const Value bits = Value::Scratch(kByWidth[std::countr_zero(BitWidth(x.type()) / 8U)], 1, x.columns());
  // The instruction has no more lanes than a mask has bits.
  for (uint32_t first = 0; first < x.columns(); first += kRepeatBytes) {
    const auto part = [&](const Value& all) {
      return all ? all.Columns(first, std::min(kRepeatBytes, x.columns() - first)) : Value();
    };
    Compute(y ? Opcode::kCompareLanes : Opcode::kCompareLanesScalar, part(bits), part(x), part(y), scalar,
            static_cast<uint8_t>(comparison));
  }
  return {bits};
}

Value SelectLanes(const Condition& condition, const Value& yes, const Value& no, uint64_t scalar) {
  Call& call = Call::Current();
  Value result = Value::Scratch(yes.type(), 1, yes.columns());
  const Operand mask = condition.bits.At().As(DType::kUint8).Strided(ByteSize(condition.bits.type(), 1), 0);
  call.Step(VectorInstruction{
      {Opcode::kSelectLanes, call.site()}, Lanes::Count(yes.columns()), result.At(), yes.At(), no.At(), mask, scalar});
  return result;
}

Condition IssueCompare(Opcode opcode, Comparison comparison, const Value& x, const Value& y, uint64_t scalar) {
  Call& call = Call::Current();
  if (call.is_on_registers()) return CompareLanes(comparison, x, y, scalar);
  const Value left = WholeRepeats(x);
  const Value right = WholeRepeats(y);
  const Value bits = Value::Scratch(DType::kUint8, 1, left.columns() / 8);
  call.Step(VectorInstruction{{opcode, call.site()},
                              Lanes::Count(left.columns()),
                              bits.At(),
                              left.At(),
                              right.At(),
                              {},
                              scalar,
                              static_cast<uint8_t>(comparison)});
  return {bits};
}

// Select moves bits, but knows only floating-point types.
Value IssueSelect(Opcode opcode, SelectBits mode, const Condition& condition, const Value& yes, const Value& no,
                  uint64_t scalar) {
  Call& call = Call::Current();
  if (call.is_on_registers()) return SelectLanes(condition, yes, no, scalar);
  const DType type = BitWidth(yes.type()) == 16 ? DType::kFloat16 : DType::kFloat32;
  Value result = Value::Scratch(yes.type(), 1, yes.columns());
  call.Step(VectorInstruction{{opcode, call.site()},
                              Lanes::Count(yes.columns()),
                              result.At().As(type),
                              yes.At().As(type),
                              no.At().As(type),
                              condition.bits.At(),
                              scalar,
                              static_cast<uint8_t>(mode)});
  return result;
}

Condition CombineBits(Opcode opcode, const Condition& a, const Condition& b) {
  if (Call::Current().is_on_registers()) return {Apply(opcode, a.bits, b.bits)};
  return {Apply(opcode, a.bits.As(DType::kUint16), b.bits.As(DType::kUint16)).As(DType::kUint8)};
}

}  // namespace

Condition Compare(const Value& x, Comparison comparison, double number) {
  return IssueCompare(Opcode::kCompareScalar, comparison, x, {}, ScalarBits(x.type(), number));
}

Condition Compare(const Value& x, Comparison comparison, const Value& y) {
  return IssueCompare(Opcode::kCompare, comparison, x, y, 0);
}

Condition operator&(const Condition& a, const Condition& b) { return CombineBits(Opcode::kAnd, a, b); }
Condition operator|(const Condition& a, const Condition& b) { return CombineBits(Opcode::kOr, a, b); }

Value Where(const Condition& condition, const Value& yes, const Value& no) {
  return IssueSelect(Opcode::kSelect, SelectBits::kWithTensor, condition, yes, no, 0);
}

Value Where(const Condition& condition, const Value& yes, double no) {
  return IssueSelect(Opcode::kSelectScalar, SelectBits::kWithScalar, condition, yes, {}, ScalarBits(yes.type(), no));
}

}  // namespace ascsim::library
