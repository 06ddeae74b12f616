#include "numerics/elements.h"

namespace ascsim::num {

uint64_t FloatOperand(DType type, uint64_t bits, const Rules& rules) {
  const FloatFormat format = FormatOf(type);
  const bool flush = type == DType::kFloat16 ? rules.model->flush_half_subnormals
                                             : type != DType::kFloat64 && rules.model->flush_float_subnormals;
  return bits & (flush && format.Magnitude(bits) < format.smallest_normal() ? format.sign() : AllBits(type));
}

uint64_t FloatResult(DType type, uint64_t bits, const Rules& rules) {
  const FloatFormat format = FormatOf(type);
  if (format.Magnitude(bits) < format.infinity()) return FloatOperand(type, bits, rules);
  if (Saturates(type, rules)) return format.IsNan(bits) ? 0 : bits - 1;
  if (!format.IsNan(bits)) return bits;
  switch (type) {
    case DType::kFloat16: return rules.model->half_nan;
    case DType::kBfloat16: return rules.model->bfloat16_nan;
    case DType::kFloat32: return rules.model->float_nan;
    default: return format.nan();
  }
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
