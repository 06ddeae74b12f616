#include "isa/vector/cast.h"

#include "ascsim/dtype.h"
#include "base/names.h"
#include "isa/vector/spans.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

num::Conversion ConversionOf(const Plan& plan) {
  const auto& cast = plan.As<VectorInstruction>();
  return {cast.src0.type, cast.dst.type, static_cast<Rounding>(cast.mode)};
}

}  // namespace

void RequireWholeBytes(num::Conversion conversion, const Grid& grid) {
  const DType narrow = BitWidth(conversion.from) < 8 ? conversion.from : conversion.to;
  if (BitWidth(narrow) >= 8) return;
  bool splits_a_byte = grid.tail % 2 != 0;
  grid.mask.ForEachRun([&](uint32_t first, uint32_t end) { splits_a_byte |= (first | end) % 2 != 0; });
  if (splits_a_byte) {
    Refuse(Code::kBadArgument, "Cast of {} needs a count or mask that covers whole bytes, two elements each",
           KernelName(narrow));
  }
}

void Cast::Decode(Plan& plan) {
  const num::Conversion conversion = ConversionOf(plan);
  const Signature& pair = RequireTypes(plan, conversion.from, conversion.to);
  if (!pair.Takes(conversion.rounding)) {
    Refuse(Code::kBadArgument, "Cast from {} to {} does not take {}; it takes {}", KernelName(conversion.from),
           KernelName(conversion.to), Name(conversion.rounding), pair.RoundingNames());
  }

  const Grid grid = DecodeLanewise<1>(plan);
  RequireWholeBytes(conversion, grid);
  if (conversion.from == DType::kInt32 && conversion.to == DType::kFloat16 && !plan.registers.has_deq_scale) {
    plan.warnings.push_back({Code::kUninitialized, Severity::kWarning,
                             "Cast from int32_t to half multiplies by a scale that this kernel never set",
                             "call SetDeqScale first; the scale is 0 here, and whatever was left in it on a device"});
  }
  const Variant variant = VariantOf(conversion, plan.rules());
  if (variant == Variant::kScaled) plan.scalar = {DType::kFloat16, plan.rules().deq_scale};
  if (variant != Variant::kUsual) plan.behaviour = &RequireVariant(plan, variant);
}

uint64_t Cast::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  return num::Convert(ConversionOf(plan), values[0], plan.rules());
}

bool Cast::RunFast(const Plan& plan) {
  const num::Conversion conversion = ConversionOf(plan);
  const num::Rules rules = plan.rules();
  RunLanewise<1>(plan,
                 [&](void* dst, auto& src, size_t count) { num::ConvertSpan(conversion, dst, src[0], count, rules); });
  return true;
}

num::WholeLoop Cast::CachedLoop(const Plan& plan) { return num::WholeLoopOf(ConversionOf(plan), plan.rules()); }

std::string Cast::Detail(const Plan& plan) { return std::string(Name(ConversionOf(plan).rounding)); }

Variant VariantOf(num::Conversion conversion, const num::Rules& rules) {
  const auto [from, to, rounding] = conversion;
  if (from == DType::kInt32 && to == DType::kFloat16 && rules.deq_scale != num::Rules().deq_scale)
    return Variant::kScaled;
  if (IsFloat(from) && !IsFloat(to) && !rules.clamp_casts) return Variant::kUnclamped;
  // Rounding down never takes a negative value to zero, whose sign is in doubt.
  const bool may_give_either_zero = rounding != Rounding::kNone && rounding != Rounding::kFloor;
  return IsFloat(from) && from == to && may_give_either_zero ? Variant::kToIntegral : Variant::kUsual;
}

}  // namespace ascsim::isa
