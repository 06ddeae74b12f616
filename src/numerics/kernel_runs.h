// What the calls of spans.h share. It gives a loop its ragged end, and the chip's treatment of floats.
#pragma once

#include <algorithm>

#include "numerics/elements.h"
#include "numerics/kernels.h"

namespace ascsim::num {

inline uint8_t* BytesAt(void* data, size_t offset = 0) { return static_cast<uint8_t*>(data) + offset; }
inline const uint8_t* BytesAt(const void* data, size_t offset = 0) {
  return static_cast<const uint8_t*>(data) + offset;
}

// Elements in memory, or one value for all of them.
struct SecondOperand {
  const uint8_t* data = nullptr;
  uint64_t scalar = 0;

  uint64_t At(DType type, size_t i) const { return data != nullptr ? LoadElement(type, data, i) : scalar; }
  SecondOperand After(size_t bytes) const { return {data != nullptr ? data + bytes : nullptr, scalar}; }
};

// Bits in an element of the result, and in what one such element reads from a source.
struct Widths {
  uint32_t dst;
  uint32_t source;
};

// Pads the last elements to a whole step, so that no kernel needs a second loop or touches a neighbour's bytes.
void RunRagged(const Kernel& kernel, Widths widths, void* dst, const void* x, SecondOperand y, size_t count);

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

// Out of line, so that the short path to a kernel saves no registers for it.
template <class Element>
[[gnu::noinline]] void StoreEach(DType type, void* dst, size_t count, Element element) {
  for (size_t i = 0; i < count; ++i) StoreElement(type, dst, i, element(i));
}

inline bool FlushesSubnormals(DType type, const NumericModel& model) {
  if (type == DType::kFloat16) return model.flush_half_subnormals;
  return (type == DType::kFloat32 || type == DType::kBfloat16) && model.flush_float_subnormals;
}

// Whether the model has the NaN and the subnormals of the kernels. It has, for a type that it says nothing of.
inline bool HasDefaultFloats(DType type, const NumericModel& model) {
  const bool has_other_nan = type == DType::kFloat32 ? model.float_nan != kFloatFormat.nan()
                             : type == DType::kFloat16
                                 ? model.half_nan != kHalfFormat.nan()
                                 : type == DType::kBfloat16 && model.bfloat16_nan != kBfloat16Format.nan();
  return !has_other_nan && !FlushesSubnormals(type, model);
}

inline bool IsUntreated(DType type, const Rules& rules) {
  return HasDefaultFloats(type, *rules.model) && !Saturates(type, rules);
}

// This and the next two are for half, bfloat16 and float.
inline Treatment TreatmentOfResults(DType type, const Rules& rules) {
  return {FloatResult(type, FloatFormatOf(type).nan(), rules), FlushesSubnormals(type, *rules.model),
          Saturates(type, rules)};
}

inline void TreatSpan(DType type, void* dst, const void* x, size_t count, Treatment treatment) {
  RunOnTypes(ActiveKernels().treat[type], type, type, dst, x, {nullptr, treatment.bits()}, count);
}

inline void FlushSpan(DType type, void* dst, const void* x, size_t count) {
  TreatSpan(type, dst, x, count, {.nan = FloatFormatOf(type).nan(), .flushes = true});
}

// Turns the results of a kernel into those of the chip.
inline void TreatResults(DType type, void* dst, size_t count, const Rules& rules) {
  if (!IsUntreated(type, rules)) TreatSpan(type, dst, dst, count, TreatmentOfResults(type, rules));
}

// Room for the flushed copy of a piece of an operand.
class OperandPiece {
 public:
  static constexpr size_t kLanes = 1024;

  // The elements as the chip reads them. Null stays null.
  const uint8_t* Read(DType type, const uint8_t* x, size_t count, const NumericModel& model) {
    if (x == nullptr || !FlushesSubnormals(type, model)) return x;
    FlushSpan(type, bytes_, x, count);
    return bytes_;
  }

 private:
  alignas(64) uint8_t bytes_[kLanes * sizeof(float)];
};

// Calls run(dst, x, y, count) for pieces that stay in the host's first cache, with the operands as the chip reads them.
// Then it treats the piece's results.
template <class Run>
[[gnu::noinline]] void RunTreated(DType to, DType from, void* dst, const void* x, SecondOperand y, size_t count,
                                  const Rules& rules, Run run) {
  const NumericModel& model = *rules.model;
  if (FlushesSubnormals(from, model)) y.scalar = FloatOperand(from, y.scalar, rules);
  OperandPiece pieces[2];
  for (size_t first = 0; first < count; first += OperandPiece::kLanes) {
    const size_t lanes = std::min(OperandPiece::kLanes, count - first);
    const size_t offset = ByteSize(from, first);
    uint8_t* const results = BytesAt(dst, ByteSize(to, first));
    run(results, pieces[0].Read(from, BytesAt(x, offset), lanes, model),
        SecondOperand{pieces[1].Read(from, y.After(offset).data, lanes, model), y.scalar}, lanes);
    TreatResults(to, results, lanes, rules);
  }
}

// Empty for a type of less than a byte.
inline WholeLoop AsWholeLoop(Kernel kernel, DType to, DType from) {
  if (BitWidth(to) < 8 || BitWidth(from) < 8) return {};
  return {kernel, static_cast<uint8_t>(ByteSize(to, 1)), static_cast<uint8_t>(ByteSize(from, 1))};
}

}  // namespace ascsim::num
