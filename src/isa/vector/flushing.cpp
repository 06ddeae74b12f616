#include "isa/vector/flushing.h"

#include "ascsim/dtype.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {

void DecodePrecision(Plan& plan, num::FlushingOp op) {
  const auto& vector = plan.As<VectorInstruction>();
  plan.RequireRange("the precision", vector.mode, 0, static_cast<int64_t>(Precision::kExactWithSubnormals));
  const auto precision = static_cast<Precision>(vector.mode);
  const DType type = vector.dst.type;
  if (precision == Precision::kWithSubnormals) {
    if (IsFloat(type)) plan.behaviour = &RequireVariant(plan, Variant::kWithSubnormals);
    return;
  }
  const bool is_complex_quotient =
      op == num::FlushingOp::kDiv && type == DType::kComplex64 && precision == Precision::kExact;
  if (type != DType::kFloat32 && !is_complex_quotient)
    Refuse(Code::kBadArgument, "{} within 0 ULP takes float, and not {}", plan.name(), KernelName(type));
  plan.behaviour = &RequireVariant(plan, Variant::kCorrectlyRounded);
}

}  // namespace ascsim::isa
