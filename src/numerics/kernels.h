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
using ByType = EnumArray<static_cast<DType>(kDTypeCount - 1), T>;

// What has a loop for integers apart from the operations of ops.h, or another one where they saturate. The shifts take
// a signed distance for each lane.
enum class IntegerOp : uint8_t { kAdd, kSub, kMul, kDiv, kAbs, kNeg, kAbsSub, kReciprocal, kShiftLeft, kShiftRight };

// What a chip does to a half, a bfloat16 or a float that a kernel has left alone.
struct Treatment {
  static constexpr uint64_t kFlushes = uint64_t{1} << 32;
  static constexpr uint64_t kSaturates = uint64_t{1} << 33;

  // The scalar of Kernels::treat.
  constexpr uint64_t bits() const { return nan | (flushes ? kFlushes : 0) | (saturates ? kSaturates : 0); }

  uint64_t nan = 0;
  bool flushes = false;
  bool saturates = false;
};

// The operands of a call of spans.h. The second is `y`, or `scalar` where `y` is null.
struct SpanOperands {
  uint8_t* dst;
  const uint8_t* x;
  const uint8_t* y;
  uint64_t scalar;
  size_t count;
};

struct Kernels {
  EnumArray<kLastUnaryOp, ByType<Kernel>> unary;
  EnumArray<kLastBinaryOp, ByType<Kernel>> binary;  // Shifts take only `scalar`.
  EnumArray<kLastBinaryOp, ByType<Kernel>> pairs;   // dst[i] = op(x[2 * i], x[2 * i + 1])
  Kernel recorded_div;                              // For float. Those above are correctly rounded.
  Kernel recorded_exp;
  Kernel flushing_exp;  // For float.
  EnumArray<Comparison::kNotEqual, ByType<Kernel>> compare;
  ByType<ByType<EnumArray<Rounding::kHybrid, Kernel>>> convert;  // By source, then result. `scalar` is the deq scale.
  // Rounded once: x * y + z, where `scalar` is the address of z and any count will do; and x * scalar + y.
  ByType<Kernel> multiply_add;
  ByType<Kernel> scale_add;
  // From float, by result: to half where a cast overflows to infinity, and to float where a zero keeps its sign.
  ByType<EnumArray<Rounding::kHybrid, Kernel>> convert_otherwise;
  EnumArray<IntegerOp::kShiftRight, ByType<Kernel>> wrapping;
  EnumArray<IntegerOp::kShiftRight, ByType<Kernel>> saturating;
  ByType<Kernel> saturating_pairs;  // Sums of integers.
  ByType<Kernel> treat;
  ByType<Kernel> fill;
  ByType<SelectKernel> select;
  void (*stream)(uint8_t* dst, const uint8_t* x, size_t bytes) = nullptr;  // To whole, aligned cache lines.
  ByType<uint64_t (*)(uint64_t total, const uint8_t* x, size_t count)> accumulate;
};

// These add the loops of Highway's current target.
void AddArithmeticKernels(Kernels& kernels);
void AddConversionKernels(Kernels& kernels);
void AddElementaryKernels(Kernels& kernels);
void AddFlushingKernels(Kernels& kernels);
void AddFusedKernels(Kernels& kernels);
void AddIntegerKernels(Kernels& kernels);
void AddInterpolationKernels(Kernels& kernels);

extern std::atomic<const Kernels*> active_kernels;
const Kernels& ChooseKernels();

inline const Kernels& ActiveKernels() {
  const Kernels* kernels = active_kernels.load(std::memory_order_acquire);
  return kernels != nullptr ? *kernels : ChooseKernels();
}

// A loop that is all there is to a call of spans.h: no treatment follows it, and its elements are whole bytes.
struct WholeLoop {
  Kernel kernel;
  uint8_t dst_bytes = 0;  // Of an element.
  uint8_t source_bytes = 0;

  explicit operator bool() const { return kernel.run != nullptr; }

  void Run(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) const {
    (count & (kernel.step - 1)) == 0 ? kernel.run(dst, x, y, scalar, count) : RunRagged(dst, x, y, scalar, count);
  }
  void RunRagged(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) const;
};

// bfloat16 goes with float, whose result it rounds.
inline bool FusesMultiplyAdd(DType type, const NumericModel& model) {
  return type == DType::kFloat16 ? model.fused_half_multiply_add : IsFloat(type) && model.fused_float_multiply_add;
}

// These give no kernel where the rules or the model are beyond it.
Kernel KernelFor(UnaryOp op, DType type, const Rules& rules);
Kernel KernelFor(BinaryOp op, DType type, const Rules& rules);
Kernel KernelFor(IntegerOp op, DType type, const Rules& rules);

// These heed the model's tables, but leave its NaN and its flushing to a Treatment.
Kernel UntreatedKernelFor(UnaryOp op, DType type, const Rules& rules);
Kernel UntreatedKernelFor(BinaryOp op, DType type, const Rules& rules);

// By the model's table for the operation. They return false if it has none.
bool RunByTable(UnaryOp op, DType type, const SpanOperands& span, const Rules& rules);
bool RunByTable(BinaryOp op, DType type, const SpanOperands& span, const Rules& rules);

// Each is empty if there is no such loop.
WholeLoop WholeLoopOf(Conversion conversion, const Rules& rules);
WholeLoop WholeLoopOfFill(DType type);
WholeLoop WholeLoopOfMultiplyAdd(DType type, bool by_scalar, const Rules& rules);

// False where the user asked for the scalar definitions. After this call HWY_DYNAMIC_DISPATCH uses the chosen target.
bool SimdEnabled();

}  // namespace ascsim::num
