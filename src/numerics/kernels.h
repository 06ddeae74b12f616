// The vector loops behind spans.h. Each is the scalar definition under the default model, without saturation.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "numerics/ops.h"

namespace ascsim::num {

// No kernel reads or writes more of one operand in a step.
inline constexpr size_t kMaxStepBytes = 128;

template <class Function>
struct KernelOf {
  Function* run = nullptr;  // Null where only the scalar definition exists.
  size_t step = 1;          // A power of two that divides every count passed to `run`.
};

// A second operand is `y`, or `scalar` where `y` is null.
using Kernel = KernelOf<void(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count)>;
using SelectKernel = KernelOf<void(uint8_t* dst, const uint8_t* bits, const uint8_t* x, const uint8_t* y,
                                   uint64_t scalar, size_t count)>;

// An array indexed by an enumeration that ends with kLast.
template <auto kLast, class T>
struct EnumArray {
  T items[static_cast<size_t>(kLast) + 1];

  constexpr T& operator[](decltype(kLast) key) { return items[static_cast<size_t>(key)]; }
  constexpr const T& operator[](decltype(kLast) key) const { return items[static_cast<size_t>(key)]; }
};

template <class T>
using ByType = EnumArray<DType::kFloat64, T>;

struct Kernels {
  EnumArray<UnaryOp::kNot, ByType<Kernel>> unary;
  EnumArray<BinaryOp::kLeakyRelu, ByType<Kernel>> binary;  // Shifts take only `scalar`.
  EnumArray<BinaryOp::kLeakyRelu, ByType<Kernel>> pairs;   // dst[i] = op(x[2 * i], x[2 * i + 1])
  EnumArray<Comparison::kNotEqual, ByType<Kernel>> compare;
  ByType<ByType<EnumArray<Rounding::kOdd, Kernel>>> convert;  // By source, then result. `scalar` is the deq scale.
  ByType<Kernel> saturate;
  ByType<Kernel> fill;
  ByType<SelectKernel> select;
};

// These add the loops of Highway's current target.
void AddArithmeticKernels(Kernels& kernels);
void AddConversionKernels(Kernels& kernels);
void AddElementaryKernels(Kernels& kernels);

extern std::atomic<const Kernels*> active_kernels;
const Kernels& ChooseKernels();

inline const Kernels& ActiveKernels() {
  const Kernels* kernels = active_kernels.load(std::memory_order_acquire);
  return kernels != nullptr ? *kernels : ChooseKernels();
}

// The loop that alone is all of ApplySpan for two operands in memory, or none.
Kernel WholeKernelOf(BinaryOp op, DType type, const Rules& rules);

// False where the user asked for the scalar definitions. After this call HWY_DYNAMIC_DISPATCH uses the chosen target.
bool SimdEnabled();

}  // namespace ascsim::num
