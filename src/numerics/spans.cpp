// Chooses between a vector loop and the scalar definition, and gives the loops their ragged ends and saturation.
#include "numerics/spans.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "numerics/elements.h"
#include "numerics/function.h"
#include "numerics/interval.h"

namespace ascsim::num {
namespace {

uint8_t* BytesAt(void* data, size_t offset = 0) { return static_cast<uint8_t*>(data) + offset; }
const uint8_t* BytesAt(const void* data, size_t offset = 0) { return static_cast<const uint8_t*>(data) + offset; }

// Elements in memory, or one value for all of them.
struct SecondOperand {
  const uint8_t* data = nullptr;
  uint64_t scalar = 0;

  uint64_t At(DType type, size_t i) const { return data != nullptr ? LoadElement(type, data, i) : scalar; }
  SecondOperand After(size_t bytes) const { return {data != nullptr ? data + bytes : nullptr, scalar}; }
};

bool HasDefaultFloats(const NumericModel& model) {
  return model.half_nan == kHalfFormat.nan() && model.bfloat16_nan == kBfloat16Format.nan() &&
         model.float_nan == kFloatFormat.nan() && !model.flush_half_subnormals && !model.flush_float_subnormals;
}

bool KernelsApply(DType type, const Rules& rules) {
  return IsFloat(type) ? HasDefaultFloats(*rules.model) : !rules.saturate_integers;
}

Kernel KernelFor(const Function& function, DType type, const Rules& rules) {
  return function.loop != nullptr && KernelsApply(type, rules) ? function.loop(type, rules) : Kernel{};
}

Kernel KernelFor(Conversion conversion, const Rules& rules) {
  const auto [from, to, rounding] = conversion;
  const NumericModel& model = *rules.model;
  const bool special =
      IsFloat(to) ? model.casts_overflow_to_infinity || model.integral_zero_keeps_sign : !rules.clamp_casts;
  return !special && HasDefaultFloats(model) ? ActiveKernels().convert[from][to][rounding] : Kernel{};
}

WholeLoop AsWholeLoop(Kernel kernel, DType to, DType from, bool saturates) {
  if (saturates || BitWidth(to) < 8 || BitWidth(from) < 8) return {};
  return {kernel, static_cast<uint8_t>(ByteSize(to, 1)), static_cast<uint8_t>(ByteSize(from, 1))};
}

// Bits in an element of the result, and in what one such element reads from a source.
struct Widths {
  uint32_t dst;
  uint32_t source;
};

// Pads the last elements to a whole step, so that no kernel needs a second loop or touches a neighbour's bytes.
[[gnu::noinline]] void RunRagged(const Kernel& kernel, Widths widths, void* dst, const void* x, SecondOperand y,
                                 size_t count) {
  const size_t whole = count & ~(kernel.step - 1);
  const size_t offset = whole * widths.source / 8;
  const size_t rest = (count - whole) * widths.source / 8;
  alignas(64) uint8_t last_x[kMaxStepBytes] = {};
  alignas(64) uint8_t last_y[kMaxStepBytes] = {};
  alignas(64) uint8_t last_dst[kMaxStepBytes];
  if (x != nullptr) std::memcpy(last_x, BytesAt(x, offset), rest);
  if (y.data != nullptr) std::memcpy(last_y, y.data + offset, rest);
  if (whole != 0) kernel.run(BytesAt(dst), BytesAt(x), y.data, y.scalar, whole);
  kernel.run(last_dst, last_x, y.data != nullptr ? last_y : nullptr, y.scalar, kernel.step);
  std::memcpy(BytesAt(dst, whole * widths.dst / 8), last_dst, (count - whole) * widths.dst / 8);
}

inline void RunKernel(const Kernel& kernel, Widths widths, void* dst, const void* x, SecondOperand y, size_t count) {
  if ((count & (kernel.step - 1)) != 0) return RunRagged(kernel, widths, dst, x, y, count);
  kernel.run(BytesAt(dst), BytesAt(x), y.data, y.scalar, count);
}

// As RunKernel, but looks up the widths only where they are needed.
inline void RunOnTypes(const Kernel& kernel, DType to, DType from, void* dst, const void* x, SecondOperand y,
                       size_t count) {
  if ((count & (kernel.step - 1)) != 0) return RunRagged(kernel, {BitWidth(to), BitWidth(from)}, dst, x, y, count);
  kernel.run(BytesAt(dst), BytesAt(x), y.data, y.scalar, count);
}

// Saturation acts on results alone, so it can be a pass of its own.
inline void SaturateResults(DType type, void* dst, size_t count, const Rules& rules) {
  if (Saturates(type, rules)) RunOnTypes(ActiveKernels().saturate[type], type, type, dst, dst, {}, count);
}

// Out of line, so that the short path to a kernel saves no registers for it.
template <class Function>
[[gnu::noinline]] void StoreEach(DType type, void* dst, size_t count, Function element) {
  for (size_t i = 0; i < count; ++i) StoreElement(type, dst, i, element(i));
}

inline void FunctionSpan(const Function& function, const Kernel& kernel, DType type, void* dst, const void* x,
                         SecondOperand y, size_t count, const Rules& rules) {
  if (kernel.run == nullptr || (function.shifts && y.data != nullptr)) {
    return StoreEach(type, dst, count, [=, &function, &rules](size_t i) {
      return Apply(function, type, LoadElement(type, x, i), y.At(type, i), rules);
    });
  }
  RunOnTypes(kernel, type, type, dst, x, y, count);
  if (!function.bitwise) SaturateResults(type, dst, count, rules);
}

inline void BinarySpan(BinaryOp op, DType type, void* dst, const void* x, SecondOperand y, size_t count,
                       const Rules& rules) {
  FunctionSpan(FunctionOf(op), num::KernelFor(op, type, rules), type, dst, x, y, count, rules);
}

Kernel MultiplyAddKernel(DType type, bool by_scalar, const Rules& rules) {
  const bool applies =
      KernelsApply(type, rules) && rules.lean == 0 && (!IsFloat(type) || FusesMultiplyAdd(type, *rules.model));
  return applies ? (by_scalar ? ActiveKernels().scale_add : ActiveKernels().multiply_add)[type] : Kernel{};
}

void MultiplyAddAny(DType source, DType result, void* dst, const void* x, SecondOperand y, const void* z, size_t count,
                    const Rules& rules) {
  const NumericModel& model = *rules.model;
  const bool by_scalar = y.data == nullptr;
  if (const Kernel kernel = MultiplyAddKernel(source, by_scalar, rules); source == result && kernel.run != nullptr) {
    const SecondOperand rest =
        by_scalar ? SecondOperand{BytesAt(z), y.scalar} : SecondOperand{y.data, reinterpret_cast<uintptr_t>(z)};
    RunOnTypes(kernel, result, source, dst, x, rest, count);
    return SaturateResults(result, dst, count, rules);
  }
  if (!SimdEnabled() || !HasDefaultFloats(model) || (source == result && FusesMultiplyAdd(source, model))) {
    return StoreEach(result, dst, count, [&](size_t i) {
      return MultiplyAdd(source, result, LoadElement(source, x, i), y.At(source, i), LoadElement(result, z, i), rules);
    });
  }
  // A product of halves is exact in float, so widening first still rounds once.
  const Conversion widen{source, result, Rounding::kNone};
  constexpr size_t kChunk = 512;
  alignas(64) uint8_t products[kChunk * sizeof(uint64_t)];
  alignas(64) uint8_t wide_y[kChunk * sizeof(uint64_t)];
  if (source != result && y.data == nullptr) y.scalar = Convert(widen, y.scalar, rules);
  for (size_t i = 0; i < count; i += kChunk) {
    const size_t n = std::min(kChunk, count - i);
    const uint8_t* left = BytesAt(x, ByteSize(source, i));
    SecondOperand right = y.After(ByteSize(source, i));
    if (source != result) {
      ConvertSpan(widen, products, left, n, rules);
      left = products;
      if (right.data != nullptr) {
        ConvertSpan(widen, wide_y, right.data, n, rules);
        right.data = wide_y;
      }
    }
    BinarySpan(BinaryOp::kMul, result, products, left, right, n, rules);
    LeanSpan(result, products, products, n, rules.lean);
    const size_t offset = ByteSize(result, i);
    ApplySpan(BinaryOp::kAdd, result, BytesAt(dst, offset), products, BytesAt(z, offset), n, rules);
  }
}

void CompareAny(Comparison comparison, DType type, void* bits, const void* x, SecondOperand y, size_t count) {
  const Kernel& kernel = ActiveKernels().compare[comparison][type];
  if (kernel.run != nullptr) return RunKernel(kernel, {1, BitWidth(type)}, bits, x, y, count);
  StoreEach(DType::kUint8, bits, count / 8, [&](size_t byte) {
    uint64_t results = 0;
    for (size_t i = byte * 8; i < byte * 8 + 8; ++i) {
      results |= uint64_t{Compare(comparison, type, LoadElement(type, x, i), y.At(type, i))} << i % 8;
    }
    return results;
  });
}

void SelectAny(DType type, void* dst, const uint8_t* bits, const void* x, SecondOperand y, size_t count) {
  const SelectKernel& kernel = ActiveKernels().select[type];
  const size_t whole = kernel.run != nullptr ? count & ~(kernel.step - 1) : 0;
  if (whole != 0) kernel.run(BytesAt(dst), bits, BytesAt(x), y.data, y.scalar, whole);
  for (size_t i = whole; i < count; ++i) {
    StoreElement(type, dst, i, (bits[i / 8] >> i % 8 & 1) != 0 ? LoadElement(type, x, i) : y.At(type, i));
  }
}

[[gnu::noinline]] void ConvertEach(DType from, DType to, Rounding rounding, void* dst, const void* x, size_t count,
                                   const Rules& rules) {
  StoreEach(to, dst, count, [&](size_t i) { return Convert({from, to, rounding}, LoadElement(from, x, i), rules); });
}

// The loop of a scaled cast has no place to lean at, so this takes its steps one by one.
void DequantiseLeaning(void* dst, const void* x, size_t count, const Rules& rules) {
  using enum DType;
  std::vector<float> values(count);
  ConvertSpan({kInt32, kFloat32, Rounding::kNearestEven}, values.data(), x, count, rules);
  LeanSpan(kFloat32, values.data(), values.data(), count, kLeanOfScaled * rules.lean);
  const uint64_t scale = Convert({kFloat16, kFloat32, Rounding::kNone}, rules.deq_scale, rules);
  ApplyScalarSpan(BinaryOp::kMul, kFloat32, values.data(), values.data(), scale, count, rules);
  ConvertSpan({kFloat32, kFloat16, Rounding::kNearestEven}, dst, values.data(), count, rules);
}

uint64_t ReduceTree(BinaryOp op, DType type, const void* x, size_t first, size_t width, const Rules& rules) {
  if (width == 1) return LoadElement(type, x, first);
  return Apply(op, type, ReduceTree(op, type, x, first, width / 2, rules),
               ReduceTree(op, type, x, first + width / 2, width / 2, rules), rules);
}

}  // namespace

void WholeLoop::RunRagged(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) const {
  num::RunRagged(kernel, {8U * dst_bytes, 8U * source_bytes}, dst, x, {y, scalar}, count);
}

Kernel KernelFor(UnaryOp op, DType type, const Rules& rules) {
  const NumericModel& model = *rules.model;
  if (!KernelsApply(type, rules) || TableOf(op, type, model) != nullptr) return {};
  if (type == DType::kFloat32) {
    if (op == UnaryOp::kExp && model.float_exp) {
      return model.float_exp == RecordedExpTable() ? ActiveKernels().recorded_exp : Kernel{};
    }
    if ((op == UnaryOp::kLn && model.float_ln) || (op == UnaryOp::kSqrt && model.float_sqrt)) return {};
  }
  return ActiveKernels().unary[op][type];
}

Kernel KernelFor(BinaryOp op, DType type, const Rules& rules) {
  if (!KernelsApply(type, rules)) return {};
  if (op == BinaryOp::kDiv && type == DType::kFloat32 && rules.model->float_div) {
    return rules.model->float_div == RecordedDivTable() ? ActiveKernels().recorded_div : Kernel{};
  }
  return ActiveKernels().binary[op][type];
}

WholeLoop WholeLoopOf(const Function& function, DType type, const Rules& rules) {
  return AsWholeLoop(KernelFor(function, type, rules), type, type, Saturates(type, rules));
}

WholeLoop WholeLoopOf(Conversion conversion, const Rules& rules) {
  return AsWholeLoop(KernelFor(conversion, rules), conversion.to, conversion.from, Saturates(conversion.to, rules));
}

WholeLoop WholeLoopOfFill(DType type) { return AsWholeLoop(ActiveKernels().fill[type], type, type, false); }

WholeLoop WholeLoopOfMultiplyAdd(DType type, bool by_scalar, const Rules& rules) {
  return AsWholeLoop(MultiplyAddKernel(type, by_scalar, rules), type, type, Saturates(type, rules));
}

void ApplySpan(const Function& function, DType type, void* dst, const void* x, const void* y, uint64_t scalar,
               size_t count, const Rules& rules) {
  FunctionSpan(function, KernelFor(function, type, rules), type, dst, x, {BytesAt(y), scalar}, count, rules);
}

void ApplySpan(UnaryOp op, DType type, void* dst, const void* x, size_t count, const Rules& rules) {
  FunctionSpan(FunctionOf(op), KernelFor(op, type, rules), type, dst, x, {}, count, rules);
}

void ApplySpan(BinaryOp op, DType type, void* dst, const void* x, const void* y, size_t count, const Rules& rules) {
  BinarySpan(op, type, dst, x, {BytesAt(y)}, count, rules);
}

void ApplyScalarSpan(BinaryOp op, DType type, void* dst, const void* x, uint64_t y, size_t count, const Rules& rules) {
  BinarySpan(op, type, dst, x, {nullptr, y}, count, rules);
}

void ConvertSpan(Conversion conversion, void* dst, const void* x, size_t count, const Rules& rules) {
  const DType from = conversion.from;
  const DType to = conversion.to;
  if (rules.lean != 0 && from == DType::kInt32 && to == DType::kFloat16) return DequantiseLeaning(dst, x, count, rules);
  const Kernel kernel = KernelFor(conversion, rules);
  const bool splits_a_byte = count % 2 != 0 && (BitWidth(from) < 8 || BitWidth(to) < 8);
  if (kernel.run == nullptr || splits_a_byte) return ConvertEach(from, to, conversion.rounding, dst, x, count, rules);
  RunOnTypes(kernel, to, from, dst, x, {nullptr, rules.deq_scale}, count);
  SaturateResults(to, dst, count, rules);
}

void FillSpan(DType type, void* dst, uint64_t value, size_t count) {
  const Kernel& kernel = ActiveKernels().fill[type];
  if (kernel.run == nullptr) return StoreEach(type, dst, count, [=](size_t) { return value; });
  RunOnTypes(kernel, type, type, dst, nullptr, {nullptr, value}, count);
}

void StreamSpan(void* dst, const void* x, size_t bytes) {
  constexpr size_t kLineBytes = 64;
  const auto loop = ActiveKernels().stream;
  const size_t head = loop != nullptr ? std::min(bytes, -reinterpret_cast<uintptr_t>(dst) % kLineBytes) : bytes;
  const size_t tail = bytes - (bytes - head) % kLineBytes;
  std::memcpy(dst, x, head);
  if (tail > head) loop(BytesAt(dst, head), BytesAt(x, head), tail - head);
  std::memcpy(BytesAt(dst, tail), BytesAt(x, tail), bytes - tail);
}

void MultiplyAddSpan(DType source, DType result, void* dst, const void* x, const void* y, const void* z, size_t count,
                     const Rules& rules) {
  MultiplyAddAny(source, result, dst, x, {BytesAt(y)}, z, count, rules);
}

void MultiplyAddScalarSpan(DType source, DType result, void* dst, const void* x, uint64_t y, const void* z,
                           size_t count, const Rules& rules) {
  MultiplyAddAny(source, result, dst, x, {nullptr, y}, z, count, rules);
}

void CompareSpan(Comparison comparison, DType type, void* bits, const void* x, const void* y, size_t count) {
  CompareAny(comparison, type, bits, x, {BytesAt(y)}, count);
}

void CompareScalarSpan(Comparison comparison, DType type, void* bits, const void* x, uint64_t y, size_t count) {
  CompareAny(comparison, type, bits, x, {nullptr, y}, count);
}

void SelectSpan(DType type, void* dst, const void* bits, const void* x, const void* y, size_t count) {
  SelectAny(type, dst, BytesAt(bits), x, {BytesAt(y)}, count);
}

void SelectScalarSpan(DType type, void* dst, const void* bits, const void* x, uint64_t y, size_t count) {
  SelectAny(type, dst, BytesAt(bits), x, {nullptr, y}, count);
}

uint64_t AccumulateSpan(DType type, uint64_t total, const void* x, size_t count, const Rules& rules) {
  const auto loop = ActiveKernels().accumulate[type];
  if (loop != nullptr && KernelsApply(type, rules) && !Saturates(type, rules) && count > 0)
    return loop(total, BytesAt(x), count);
  for (size_t i = 0; i < count; ++i) total = Apply(BinaryOp::kAdd, type, total, LoadElement(type, x, i), rules);
  return total;
}

// Neighbours in one level of all the trees are neighbours in memory, so a level is one pass over many groups.
void ReduceTreeSpan(BinaryOp op, DType type, void* dst, const void* x, size_t width, size_t groups,
                    const Rules& rules) {
  const Kernel& kernel = ActiveKernels().pairs[op][type];
  if (kernel.run == nullptr || !KernelsApply(type, rules)) {
    return StoreEach(type, dst, groups,
                     [=, &rules](size_t g) { return ReduceTree(op, type, x, g * width, width, rules); });
  }
  constexpr size_t kChunkLeaves = 2048;
  const uint32_t bits = BitWidth(type);
  const size_t size = bits / 8;
  alignas(64) uint8_t level[kChunkLeaves / 2 * sizeof(float) + kMaxStepBytes];
  for (size_t leaf = 0; leaf < groups * width; leaf += kChunkLeaves) {
    size_t nodes = std::min(kChunkLeaves, groups * width - leaf) / 2;
    RunKernel(kernel, {bits, 2 * bits}, level, BytesAt(x, leaf * size), {}, nodes);
    SaturateResults(type, level, nodes, rules);
    std::memset(level + nodes * size, 0, kMaxStepBytes);  // Later levels run in whole steps, past their last node.
    for (size_t remaining = width / 2; remaining > 1; remaining /= 2) {
      nodes /= 2;
      kernel.run(level, level, nullptr, 0, (nodes + kernel.step - 1) & ~(kernel.step - 1));
      SaturateResults(type, level, nodes, rules);
    }
    std::memcpy(BytesAt(dst, leaf / width * size), level, nodes * size);
  }
}

}  // namespace ascsim::num
