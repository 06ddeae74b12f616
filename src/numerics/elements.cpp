#include "numerics/elements.h"

namespace ascsim::num {
namespace {

// What the chip's model says of one floating-point type.
struct FloatTreatment {
  bool flushes_subnormals;
  uint64_t nan;
};

FloatTreatment TreatmentOf(DType type, const NumericModel& model) {
  if (type == DType::kFloat16) return {model.flush_half_subnormals, model.half_nan};
  if (type == DType::kFloat32) return {model.flush_float_subnormals, model.float_nan};
  if (type == DType::kBfloat16) return {model.flush_float_subnormals, model.bfloat16_nan};
  if (type == DType::kFloat64) return {false, kDoubleFormat.nan()};
  FailWithout(type, "floating-point arithmetic in the chip's model");
}

}  // namespace

uint64_t FloatOperand(DType type, uint64_t bits, const Rules& rules) {
  if (TreatmentOf(type, *rules.model).flushes_subnormals) {
    const FloatFormat format = FloatFormatOf(type);
    if (format.Magnitude(bits) < format.smallest_normal()) return bits & format.sign();
  }
  return bits & AllBits(type);
}

uint64_t FloatResult(DType type, uint64_t bits, const Rules& rules) {
  const FloatFormat format = FloatFormatOf(type);
  if (format.IsFinite(bits)) return FloatOperand(type, bits, rules);
  if (Saturates(type, rules)) return format.IsNan(bits) ? 0 : bits - 1;
  return format.IsNan(bits) ? TreatmentOf(type, *rules.model).nan : bits;
}

const HalfTable* TableOf(UnaryOp op, DType type, const NumericModel& model) {
  if (type != DType::kFloat16) return nullptr;
  switch (op) {
    case UnaryOp::kExp: return model.half_exp.get();
    case UnaryOp::kLn: return model.half_ln.get();
    case UnaryOp::kSqrt: return model.half_sqrt.get();
    case UnaryOp::kRsqrt: return model.half_rsqrt.get();
    case UnaryOp::kReciprocal: return model.half_reciprocal.get();
    default: return nullptr;
  }
}

}  // namespace ascsim::num
