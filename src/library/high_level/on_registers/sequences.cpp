// The calls that have no source: progressions and random numbers.
#include <algorithm>
#include <array>

#include "base/align.h"
#include "high_level/a950/runtime.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"

namespace ascsim::library {
namespace on_registers {
namespace {

Value WithScalar(Opcode opcode, const Value& x, uint64_t bits) {
  Value result = Value::Scratch(x.type(), 1, x.columns());
  Compute(opcode, result, x, {}, bits);
  return result;
}

// Each counter gives this many numbers.
constexpr uint32_t kPhiloxWords = 4;
using PhiloxWords = std::array<Value, kPhiloxWords>;

// The 128-bit sums of one counter and each offset.
PhiloxWords Counters(const uint32_t* counter, const Value& offsets) {
  PhiloxWords words;
  Value addend = offsets;
  for (uint32_t i = 0; i < kPhiloxWords; ++i) {
    words[i] = addend + counter[i];
    addend = Where(Compare(words[i], Comparison::kLess, addend), Constant(addend, 1), 0);
  }
  return words;
}

// Philox 4x32, of Salmon, Moraes, Dror and Shaw.
PhiloxWords Philox(PhiloxWords words, const uint32_t* key, uint32_t rounds) {
  const Value first_factor = Constant(words[0], 0xD2511F53);
  const Value second_factor = Constant(words[0], 0xCD9E8D57);
  for (uint32_t round = 0; round < rounds; ++round) {
    words = {MulHigh(words[2], second_factor) ^ words[1] ^ (key[0] + round * 0x9E3779B9), words[2] * second_factor,
             MulHigh(words[0], first_factor) ^ words[3] ^ (key[1] + round * 0xBB67AE85), words[0] * first_factor};
  }
  return words;
}

void FillWithRandomRows(const TensorArgument& dst, const uint32_t* key, const uint32_t* counter,
                        const RandomRows& shape, uint32_t rounds) {
  const uint32_t each_row = DivideUp(shape.columns, kPhiloxWords);
  const uint32_t total = shape.rows * each_row;
  const Value offsets = Value::Scratch(DType::kUint32, 1, total);
  const Value row_starts = Value::Scratch(DType::kUint32, 1, total);
  Rearrange(offsets, Count(DType::kUint32, each_row), each_row, {{shape.rows, each_row, 0}});
  Rearrange(row_starts, Count(DType::kUint32, shape.rows), 1, {{each_row, 1, 0}, {shape.rows, each_row, 1}});
  const uint32_t counters_apart = shape.stride / kPhiloxWords;
  const PhiloxWords words = Philox(Counters(counter, row_starts * counters_apart + offsets), key, rounds);

  Value numbers = Value::Scratch(DType::kUint32, 1, total * kPhiloxWords);
  for (uint32_t i = 0; i < kPhiloxWords; ++i) Rearrange(numbers, words[i], 1, {{total, kPhiloxWords, 1}}, i, 0, 1);
  // 23 random bits make a float in [1, 2).
  if (IsFloat(dst.type())) numbers = FromWord((numbers & 0x7fffff) | 0x3f800000) - 1;
  Store(Value::Row(dst, shape.rows * shape.columns), numbers.As(dst.type()));
}

}  // namespace

// The first register is computed, and each further one is the one before plus a step: rounding errors add up.
void Arange(const TensorArgument& dst, uint64_t first, uint64_t step, int32_t count) {
  const uint32_t lanes = std::max(PerRepeat(dst.type()), PerRepeat(DType::kFloat32));
  const Value terms = Value::Row(dst, static_cast<uint32_t>(std::max(count, 0)));
  Value next = WithScalar(Opcode::kAdds, WithScalar(Opcode::kMuls, Count(dst.type(), lanes), step), first);
  const Value stride = WithScalar(Opcode::kMuls, Constant(next, lanes), step);
  for (uint32_t done = 0; done < terms.columns(); done += lanes) {
    if (done > 0) next = next + stride;
    Store(terms.Columns(done, std::min(lanes, terms.columns() - done)), next);
  }
}

}  // namespace on_registers

void PhiloxRandom(const Caller& caller, const TensorArgument& dst, const uint32_t* key, const uint32_t* counter,
                  const RandomRows& shape, uint32_t rounds) {
  Call::Run(CallId::kPhiloxRandom, caller, dst.type(), [&](Call& call) {
    const uint64_t count = uint64_t{shape.rows} * shape.columns;
    call.Require(count <= UINT16_MAX, "its shape is larger than UB");
    if (count == 0) return;
    const bool is_one_run = shape.rows == 1 || shape.stride == shape.columns;
    call.Require(is_one_run || (shape.columns % on_registers::kPhiloxWords == 0 &&
                                shape.stride % on_registers::kPhiloxWords == 0 && shape.stride > shape.columns),
                 "column is {} and stride {}; both must be multiples of 4, and the stride no less", shape.columns,
                 shape.stride);
    on_registers::FillWithRandomRows(dst, key, counter,
                                     is_one_run ? RandomRows{1, static_cast<uint32_t>(count), 0} : shape, rounds);
  });
}

}  // namespace ascsim::library
