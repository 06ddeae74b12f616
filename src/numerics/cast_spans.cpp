// Chooses how a cast runs over contiguous elements: by one loop, by several, or through a table.
#include <vector>

#include "numerics/cast_tables.h"
#include "numerics/format_loops.h"
#include "numerics/interval.h"
#include "numerics/kernel_runs.h"
#include "numerics/spans.h"

namespace ascsim::num {
namespace {

// Before any treatment of floats.
Kernel CastKernel(Conversion conversion, const Rules& rules) {
  const auto [from, to, rounding] = conversion;
  const Kernels& kernels = ActiveKernels();
  const NumericModel& model = *rules.model;
  if (!IsFloat(to)) {
    const bool always_fits = from == DType::kInt32 && to == DType::kInt64;
    return rules.clamp_casts || always_fits ? kernels.convert[from][to][rounding] : Kernel{};
  }
  const bool overflows = model.casts_overflow_to_infinity && to == DType::kFloat16 && IsFloat(from);
  if (!overflows && !(model.integral_zero_keeps_sign && from == to)) return kernels.convert[from][to][rounding];
  return from == DType::kFloat32 ? kernels.convert_otherwise[to][rounding] : Kernel{};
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

// The casts from float that take two steps. Returns false for any other.
bool ConvertFloatsInSteps(Conversion conversion, void* dst, const void* x, size_t count, const Rules& rules) {
  using enum DType;
  const auto [from, to, rounding] = conversion;
  const Kernel loop = StepOfCast(conversion);
  if (loop.run == nullptr || (to != kHifloat8 && rules.clamp_casts)) return false;
  const Kernel& to_whole = ActiveKernels().convert[from][from][std::max(rounding, Rounding::kNearestEven)];
  if (to != kHifloat8 && to_whole.run == nullptr) return false;
  alignas(64) uint8_t between[OperandPiece::kLanes * sizeof(float)];
  RunTreated(to, from, dst, x, {}, count, rules, [&](uint8_t* results, const uint8_t* piece, SecondOperand, size_t n) {
    if (conversion.to == kHifloat8) {
      RunOnTypes(loop, kBfloat16, kFloat32, between, piece, {}, n);
      ConvertByTable({kBfloat16, kHifloat8, Rounding::kNearestAway}, results, between, n, rules);
    } else {
      RunOnTypes(to_whole, kFloat32, kFloat32, between, piece, {}, n);
      RunOnTypes(loop, conversion.to, kFloat32, results, between, {nullptr, rules.clamp_infinities ? 1U : 0U}, n);
    }
  });
  return true;
}

// For a cast that has no kernel of its own.
[[gnu::noinline]] void ConvertOtherwise(Conversion conversion, void* dst, const void* x, size_t count,
                                        const Rules& rules) {
  const DType from = conversion.from;
  const bool splits_a_byte = count % 2 != 0 && (BitWidth(from) < 8 || BitWidth(conversion.to) < 8);
  if (SimdEnabled() && !splits_a_byte) {
    if (const WholeLoop loop = FormatLoopOf(conversion, rules))
      return loop.Run(BytesAt(dst), BytesAt(x), nullptr, 0, count);
    if (HasCastTable(conversion)) return ConvertByTable(conversion, dst, x, count, rules);
    if (ConvertFloatsInSteps(conversion, dst, x, count, rules)) return;
  }
  StoreEach(conversion.to, dst, count, [&](size_t i) { return Convert(conversion, LoadElement(from, x, i), rules); });
}

bool IsUntreatedCast(Conversion conversion, const Rules& rules) {
  return !FlushesSubnormals(conversion.from, *rules.model) && IsUntreated(conversion.to, rules);
}

}  // namespace

WholeLoop WholeLoopOf(Conversion conversion, const Rules& rules) {
  if (!IsUntreatedCast(conversion, rules)) return {};
  return AsWholeLoop(CastKernel(conversion, rules), conversion.to, conversion.from);
}

void ConvertSpan(Conversion conversion, void* dst, const void* x, size_t count, const Rules& rules) {
  const DType from = conversion.from;
  const DType to = conversion.to;
  if (rules.lean != 0 && from == DType::kInt32 && to == DType::kFloat16) return DequantiseLeaning(dst, x, count, rules);
  const Kernel kernel = CastKernel(conversion, rules);
  const bool splits_a_byte = count % 2 != 0 && (BitWidth(from) < 8 || BitWidth(to) < 8);
  if (kernel.run == nullptr || splits_a_byte) return ConvertOtherwise(conversion, dst, x, count, rules);
  if (IsUntreatedCast(conversion, rules))
    return RunOnTypes(kernel, to, from, dst, x, {nullptr, rules.deq_scale}, count);
  const uint64_t scale = FloatOperand(DType::kFloat16, rules.deq_scale, rules);
  RunTreated(to, from, dst, x, {}, count, rules, [&](uint8_t* results, const uint8_t* piece, SecondOperand, size_t n) {
    RunOnTypes(kernel, to, from, results, piece, {nullptr, scale}, n);
  });
}

}  // namespace ascsim::num
