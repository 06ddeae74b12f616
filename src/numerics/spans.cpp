// Chooses between a vector loop and the scalar definition, for all but casts.
#include "numerics/spans.h"

#include <algorithm>
#include <cstring>

#include "numerics/cast_tables.h"
#include "numerics/function.h"
#include "numerics/interpolation.h"
#include "numerics/interval.h"
#include "numerics/kernel_runs.h"

namespace ascsim::num {
namespace {

Kernel UntreatedKernelFor(const Function& function, DType type, const Rules& rules) {
  return function.loop != nullptr ? function.loop(type, rules) : Kernel{};
}

[[gnu::noinline]] void RunWithoutKernel(const Function& function, DType type, void* dst, const void* x, SecondOperand y,
                                        size_t count, const Rules& rules) {
  const SpanOperands span = {BytesAt(dst), BytesAt(x), y.data, y.scalar, count};
  if (function.steps != nullptr && SimdEnabled() && function.steps(type, span, rules)) return;
  StoreEach(type, dst, count,
            [&](size_t i) { return Apply(function, type, LoadElement(type, x, i), y.At(type, i), rules); });
}

inline void FunctionSpan(const Function& function, const Kernel& kernel, DType type, void* dst, const void* x,
                         SecondOperand y, size_t count, const Rules& rules) {
  if (kernel.run == nullptr || (function.shifts && y.data != nullptr))
    return RunWithoutKernel(function, type, dst, x, y, count, rules);
  if (function.bitwise || IsUntreated(type, rules)) return RunOnTypes(kernel, type, type, dst, x, y, count);
  RunTreated(type, type, dst, x, y, count, rules,
             [kernel, type](uint8_t* results, const uint8_t* first, SecondOperand second, size_t lanes) {
               RunOnTypes(kernel, type, type, results, first, second, lanes);
             });
}

inline void BinarySpan(BinaryOp op, DType type, void* dst, const void* x, SecondOperand y, size_t count,
                       const Rules& rules) {
  FunctionSpan(FunctionOf(op), num::UntreatedKernelFor(op, type, rules), type, dst, x, y, count, rules);
}

bool RunByQuadratics(const Interpolation* table, const Kernel& correctly_rounded, DType type, const SpanOperands& span,
                     const Rules& rules) {
  if (type != DType::kFloat32 || table == nullptr) return false;
  RunTreated(type, type, span.dst, span.x, {span.y, span.scalar}, span.count, rules,
             [&](uint8_t* results, const uint8_t* x, SecondOperand y, size_t lanes) {
               InterpolateSpan(*table, correctly_rounded, {results, x, y.data, y.scalar, lanes});
             });
  return true;
}

const Interpolation* QuadraticsOf(UnaryOp op, const NumericModel& model) {
  return op == UnaryOp::kExp    ? model.float_exp.get()
         : op == UnaryOp::kLn   ? model.float_ln.get()
         : op == UnaryOp::kSqrt ? model.float_sqrt.get()
                                : nullptr;
}

Kernel MultiplyAddKernel(DType type, bool by_scalar, const Rules& rules) {
  const bool applies =
      rules.lean == 0 && (IsFloat(type) ? FusesMultiplyAdd(type, *rules.model) : !rules.saturate_integers);
  return applies ? (by_scalar ? ActiveKernels().scale_add : ActiveKernels().multiply_add)[type] : Kernel{};
}

void RunMultiplyAdd(const Kernel& kernel, DType type, void* dst, const void* x, SecondOperand y, const uint8_t* z,
                    size_t count) {
  const SecondOperand rest =
      y.data == nullptr ? SecondOperand{z, y.scalar} : SecondOperand{y.data, reinterpret_cast<uintptr_t>(z)};
  RunOnTypes(kernel, type, type, dst, x, rest, count);
}

void MultiplyAddAny(DType source, DType result, void* dst, const void* x, SecondOperand y, const void* z, size_t count,
                    const Rules& rules) {
  const NumericModel& model = *rules.model;
  const bool by_scalar = y.data == nullptr;
  if (const Kernel kernel = MultiplyAddKernel(source, by_scalar, rules); source == result && kernel.run != nullptr) {
    if (IsUntreated(result, rules)) return RunMultiplyAdd(kernel, result, dst, x, y, BytesAt(z), count);
    OperandPiece addends;
    return RunTreated(result, source, dst, x, y, count, rules,
                      [&](uint8_t* results, const uint8_t* first, SecondOperand second, size_t lanes) {
                        const uint8_t* third = addends.Read(result, BytesAt(z, results - BytesAt(dst)), lanes, model);
                        RunMultiplyAdd(kernel, result, results, first, second, third, lanes);
                      });
  }
  if (!SimdEnabled() || (source == result && FusesMultiplyAdd(source, model))) {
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
  if (kernel.run == nullptr) {
    return StoreEach(type, dst, count, [=](size_t i) {
      return (bits[i / 8] >> i % 8 & 1) != 0 ? LoadElement(type, x, i) : y.At(type, i);
    });
  }
  const size_t whole = count & ~(kernel.step - 1);
  if (whole != 0) kernel.run(BytesAt(dst), bits, BytesAt(x), y.data, y.scalar, whole);
  if (whole == count) return;
  // The last step is padded, as in RunRagged.
  const size_t offset = ByteSize(type, whole);
  const size_t rest = ByteSize(type, count - whole);
  alignas(64) uint8_t last[2][kMaxStepBytes] = {};
  uint8_t last_bits[kMaxStepBytes / 8] = {};
  std::memcpy(last[0], BytesAt(x, offset), rest);
  if (y.data != nullptr) std::memcpy(last[1], y.data + offset, rest);
  std::memcpy(last_bits, bits + whole / 8, (count - whole + 7) / 8);
  kernel.run(last[0], last_bits, last[0], y.data != nullptr ? last[1] : nullptr, y.scalar, kernel.step);
  std::memcpy(BytesAt(dst, offset), last[0], rest);
}

uint64_t ReduceTree(BinaryOp op, DType type, const void* x, size_t first, size_t width, const Rules& rules) {
  if (width == 1) return LoadElement(type, x, first);
  return Apply(op, type, ReduceTree(op, type, x, first, width / 2, rules),
               ReduceTree(op, type, x, first + width / 2, width / 2, rules), rules);
}

}  // namespace

void RunRagged(const Kernel& kernel, Widths widths, void* dst, const void* x, SecondOperand y, size_t count) {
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

void WholeLoop::RunRagged(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) const {
  num::RunRagged(kernel, {8U * dst_bytes, 8U * source_bytes}, dst, x, {y, scalar}, count);
}

Kernel UntreatedKernelFor(UnaryOp op, DType type, const Rules& rules) {
  const Kernels& kernels = ActiveKernels();
  if (!IsFloat(type) && op == UnaryOp::kAbs && rules.saturate_integers)
    return kernels.saturating[IntegerOp::kAbs][type];
  if (TableOf(op, type, *rules.model) != nullptr) return {};
  const Interpolation* table = type == DType::kFloat32 ? QuadraticsOf(op, *rules.model) : nullptr;
  if (table == nullptr) return kernels.unary[op][type];
  static const Interpolation* const kRecorded = RecordedExpTable().get();
  return table == kRecorded ? kernels.recorded_exp : Kernel{};
}

Kernel UntreatedKernelFor(BinaryOp op, DType type, const Rules& rules) {
  const Kernels& kernels = ActiveKernels();
  if (!IsFloat(type) && rules.saturate_integers) {
    if (op == BinaryOp::kAdd) return kernels.saturating[IntegerOp::kAdd][type];
    if (op == BinaryOp::kSub) return kernels.saturating[IntegerOp::kSub][type];
    if (op == BinaryOp::kMul) return kernels.saturating[IntegerOp::kMul][type];
  }
  if (op != BinaryOp::kDiv || type != DType::kFloat32 || !rules.model->float_div) return kernels.binary[op][type];
  static const Interpolation* const kRecorded = RecordedDivTable().get();
  return rules.model->float_div.get() == kRecorded ? kernels.recorded_div : Kernel{};
}

Kernel KernelFor(UnaryOp op, DType type, const Rules& rules) {
  return HasDefaultFloats(type, *rules.model) ? UntreatedKernelFor(op, type, rules) : Kernel{};
}

Kernel KernelFor(BinaryOp op, DType type, const Rules& rules) {
  return HasDefaultFloats(type, *rules.model) ? UntreatedKernelFor(op, type, rules) : Kernel{};
}

Kernel KernelFor(IntegerOp op, DType type, const Rules& rules) {
  return (rules.saturate_integers ? ActiveKernels().saturating : ActiveKernels().wrapping)[op][type];
}

bool RunByTable(UnaryOp op, DType type, const SpanOperands& span, const Rules& rules) {
  const HalfTable* table = TableOf(op, type, *rules.model);
  if (table == nullptr)
    return RunByQuadratics(QuadraticsOf(op, *rules.model), ActiveKernels().unary[op][type], type, span, rules);
  LookUpSpan(type, type, table->data(), span.dst, span.x, span.count);
  if (rules.saturate_floats) TreatResults(type, span.dst, span.count, rules);
  return true;
}

bool RunByTable(BinaryOp op, DType type, const SpanOperands& span, const Rules& rules) {
  return op == BinaryOp::kDiv &&
         RunByQuadratics(rules.model->float_div.get(), ActiveKernels().binary[op][type], type, span, rules);
}

WholeLoop WholeLoopOf(const Function& function, DType type, const Rules& rules) {
  if (!function.bitwise && !IsUntreated(type, rules)) return {};
  return AsWholeLoop(UntreatedKernelFor(function, type, rules), type, type);
}

WholeLoop WholeLoopOfFill(DType type) { return AsWholeLoop(ActiveKernels().fill[type], type, type); }

WholeLoop WholeLoopOfMultiplyAdd(DType type, bool by_scalar, const Rules& rules) {
  return IsUntreated(type, rules) ? AsWholeLoop(MultiplyAddKernel(type, by_scalar, rules), type, type) : WholeLoop();
}

void ApplySpan(const Function& function, DType type, void* dst, const void* x, const void* y, uint64_t scalar,
               size_t count, const Rules& rules) {
  FunctionSpan(function, UntreatedKernelFor(function, type, rules), type, dst, x, {BytesAt(y), scalar}, count, rules);
}

void ApplySpan(UnaryOp op, DType type, void* dst, const void* x, size_t count, const Rules& rules) {
  FunctionSpan(FunctionOf(op), UntreatedKernelFor(op, type, rules), type, dst, x, {}, count, rules);
}

void ApplySpan(BinaryOp op, DType type, void* dst, const void* x, const void* y, size_t count, const Rules& rules) {
  BinarySpan(op, type, dst, x, {BytesAt(y)}, count, rules);
}

void ApplyScalarSpan(BinaryOp op, DType type, void* dst, const void* x, uint64_t y, size_t count, const Rules& rules) {
  BinarySpan(op, type, dst, x, {nullptr, y}, count, rules);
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
  if (loop != nullptr && count > 0 && !Saturates(type, rules) && !FlushesSubnormals(type, *rules.model)) {
    const uint64_t sum = loop(total, BytesAt(x), count);
    return IsUntreated(type, rules) ? sum : FloatResult(type, sum, rules);
  }
  for (size_t i = 0; i < count; ++i) total = Apply(BinaryOp::kAdd, type, total, LoadElement(type, x, i), rules);
  return total;
}

// Neighbours in one level of all the trees are neighbours in memory, so a level is one pass over many groups.
void ReduceTreeSpan(BinaryOp op, DType type, void* dst, const void* x, size_t width, size_t groups,
                    const Rules& rules) {
  const bool clamps = op == BinaryOp::kAdd && !IsFloat(type) && rules.saturate_integers;
  const Kernel& kernel = clamps ? ActiveKernels().saturating_pairs[type] : ActiveKernels().pairs[op][type];
  if (kernel.run == nullptr) {
    return StoreEach(type, dst, groups,
                     [=, &rules](size_t g) { return ReduceTree(op, type, x, g * width, width, rules); });
  }
  constexpr size_t kChunkLeaves = 2048;
  const uint32_t bits = BitWidth(type);
  const size_t size = bits / 8;
  const bool is_treated = !IsUntreated(type, rules);
  alignas(64) uint8_t level[kChunkLeaves * sizeof(float) + kMaxStepBytes];
  for (size_t leaf = 0; leaf < groups * width; leaf += kChunkLeaves) {
    size_t nodes = std::min(kChunkLeaves, groups * width - leaf) / 2;
    const uint8_t* leaves = BytesAt(x, leaf * size);
    if (is_treated && FlushesSubnormals(type, *rules.model)) {
      FlushSpan(type, level, leaves, 2 * nodes);
      leaves = level;
    }
    RunKernel(kernel, {bits, 2 * bits}, level, leaves, {}, nodes);
    if (is_treated) TreatResults(type, level, nodes, rules);
    std::memset(level + nodes * size, 0, kMaxStepBytes);  // Later levels run in whole steps, past their last node.
    for (size_t remaining = width / 2; remaining > 1; remaining /= 2) {
      nodes /= 2;
      kernel.run(level, level, nullptr, 0, (nodes + kernel.step - 1) & ~(kernel.step - 1));
      if (is_treated) TreatResults(type, level, nodes, rules);
    }
    std::memcpy(BytesAt(dst, leaf / width * size), level, nodes * size);
  }
}

}  // namespace ascsim::num
