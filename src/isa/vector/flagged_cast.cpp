#include "isa/vector/flagged_cast.h"

#include "ascsim/dtype.h"
#include "ascsim/kernel/rounding.h"
#include "base/names.h"
#include "isa/vector/spans.h"
#include "numerics/format_loops.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

// A call, with what its flags and CTRL make of it.
struct ResolvedCast {
  explicit ResolvedCast(const Plan& plan)
      : call(plan.As<VectorInstruction>()),
        from(PartOf(call.src0.type)),
        to(PartOf(call.dst.type)),
        rules(plan.rules()) {
    const uint64_t ctrl = plan.registers.ctrl;
    if ((ctrl & FlaggedCast::kIgnoresSatMode) == 0) {
      // The call on tensors asks for saturation, except after its scale.
      rules.saturate_floats = rules.clamp_casts = is_of_register() ? (call.mode & kCastSaturates) != 0 : !is_scaled();
    }
    // These pairs have no SatMode.
    if (from == to || BitWidth(from) < BitWidth(to) || (from == DType::kFloat16 && to == DType::kBfloat16)) {
      rules.saturate_floats = false;
    }
    is_clamp_in_doubt = !rules.clamp_casts && from == DType::kFloat16 && to == DType::kInt16;
    if (is_clamp_in_doubt || from == DType::kFloat64 || (from == DType::kInt16 && to == DType::kUint32)) {
      rules.clamp_casts = true;
    }
    rules.clamp_infinities = true;
    rules.keep_nan_in_bytes = (ctrl & FlaggedCast::kKeepsNanInBytes) != 0;
    if (!plan.registers.has_deq_scale) rules.deq_scale = num::Rules().deq_scale;
  }

  bool is_of_register() const { return (call.mode & kCastOfRegister) != 0; }
  bool is_scaled() const { return from == DType::kInt32 && to == DType::kFloat16; }
  Rounding rounding() const { return static_cast<Rounding>(call.mode & kCastRounding); }
  num::Conversion of_parts() const { return {from, to, rounding()}; }

  const VectorInstruction& call;
  DType from;  // Of a complex number's parts.
  DType to;
  num::Rules rules;
  bool is_clamp_in_doubt = false;
};

// A pair can have several signatures, as its evidence may depend on the mode.
const Signature& RequireMode(Plan& plan, const ResolvedCast& cast) {
  const DType from = cast.call.src0.type;
  const DType to = cast.call.dst.type;
  Signature all = RequireTypes(plan, from, to);
  const bool is_known = (cast.call.mode & ~(kCastRounding | kCastSaturates | kCastOfRegister)) == 0;
  for (const Signature& pair : plan.support->signatures) {
    if (!pair.Matches(from, to)) continue;
    // Where nothing rounds, Reg::Cast does not read the mode of its trait.
    const bool ignores_mode = cast.is_of_register() && pair.roundings == 1 << static_cast<int>(Rounding::kNone);
    if (is_known && (ignores_mode || pair.Takes(cast.rounding()))) return pair;
    all.roundings |= pair.roundings;
  }
  Refuse(Code::kBadArgument, "Cast from {} to {} does not take {}; it takes {}", KernelName(from), KernelName(to),
         Name(is_known ? cast.rounding() : static_cast<Rounding>(cast.call.mode)), all.RoundingNames());
}

// For the pairs that are the vendor's software, and no one instruction.
void RequireFormOfSoftware(const Plan& plan, const ResolvedCast& cast) {
  const DType from = cast.call.src0.type;
  const DType to = cast.call.dst.type;
  const bool needs_count = IsComplex(from) || from == DType::kFloat64 || to == DType::kFloat64;
  if ((needs_count || cast.is_scaled()) && cast.is_of_register()) {
    Refuse(Code::kBadArgument, "Cast from {} to {} takes tensors, and not registers", KernelName(from), KernelName(to));
  }
  if (needs_count && cast.call.lanes.kind != Lanes::Kind::kCount) {
    Refuse(Code::kBadArgument, "Cast from {} to {} takes a count, and not a mask", KernelName(from), KernelName(to));
  }
  if (from == DType::kFloat64 && IsFloat(to) && plan.registers.WholeCtrl() >> 48 == 1) {
    Refuse(Code::kUnsupported,
           "Cast from double to {} is not modelled while CTRL bit 48 is set and all above it are clear; the vendor's "
           "code then takes a path that mishandles values out of range",
           KernelName(to));
  }
}

}  // namespace

void FlaggedCast::Decode(Plan& plan) {
  const ResolvedCast cast(plan);
  plan.behaviour = RequireMode(plan, cast).evidence;
  RequireFormOfSoftware(plan, cast);
  RequireWholeBytes(cast.of_parts(), DecodeLanewise<1>(plan));
  if (cast.is_scaled()) plan.scalar = {DType::kFloat16, cast.rules.deq_scale};
  if (cast.is_clamp_in_doubt) plan.behaviour = &RequireVariant(plan, Variant::kUnclamped);
  if (VariantOf(cast.of_parts(), cast.rules) == Variant::kToIntegral) {
    plan.behaviour = &RequireVariant(plan, Variant::kToIntegral);
  }
}

uint64_t FlaggedCast::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  const ResolvedCast cast(plan);
  if (!IsComplex(cast.call.dst.type)) return num::Convert(cast.of_parts(), values[0], cast.rules);
  const uint64_t imaginary = values[0] >> BitWidth(cast.from);
  const uint64_t real = num::Convert(cast.of_parts(), values[0] ^ imaginary << BitWidth(cast.from), cast.rules);
  return real | num::Convert(cast.of_parts(), imaginary, cast.rules) << BitWidth(cast.to);
}

bool FlaggedCast::RunFast(const Plan& plan) {
  const ResolvedCast cast(plan);
  const num::WholeLoop loop = num::FormatLoopOf(cast.of_parts(), cast.rules);
  const size_t parts = IsComplex(cast.call.dst.type) ? 2 : 1;
  RunLanewise<1>(plan, [&](void* dst, auto& src, size_t count) {
    if (!loop) return num::ConvertSpan(cast.of_parts(), dst, src[0], parts * count, cast.rules);
    loop.Run(static_cast<uint8_t*>(dst), static_cast<const uint8_t*>(src[0]), nullptr, 0, count);
  });
  return true;
}

num::WholeLoop FlaggedCast::CachedLoop(const Plan& plan) {
  const ResolvedCast cast(plan);
  // A cached loop gets the scale register as it is.
  if (IsComplex(cast.call.dst.type) || (cast.is_scaled() && !plan.registers.has_deq_scale)) return {};
  const num::WholeLoop loop = num::FormatLoopOf(cast.of_parts(), cast.rules);
  return loop ? loop : num::WholeLoopOf(cast.of_parts(), cast.rules);
}

std::string FlaggedCast::Detail(const Plan& plan) { return std::string(Name(ResolvedCast(plan).rounding())); }

}  // namespace ascsim::isa
