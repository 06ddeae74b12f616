#include "basic/scalar.h"

#include "ascsim/dtype.h"
#include "base/names.h"
#include "machine/core.h"

namespace ascsim::facade {

uint64_t CastScalar(DType from, DType to, Rounding rounding, uint64_t bits, Site site) {
  Core& core = Core::Current();
  if (core.plan().soc->architecture != kArchitectureA2) FailUnsupported("a scalar Cast on this chip", site);
  const bool to_integer =
      to == DType::kInt32 && rounding >= Rounding::kNearestEven && rounding <= Rounding::kNearestAway;
  if (from != DType::kFloat32 || !(to_integer || (to == DType::kFloat16 && rounding == Rounding::kOdd))) {
    core.Fault(Code::kBadArgument, site, [&](Diagnostic& found) {
      found.text = fmt::format("the scalar unit has no Cast from {} to {} with {}", KernelName(from), KernelName(to),
                               Name(rounding));
      found.help = "it casts float to half with CAST_ODD, and to int32_t with RINT, FLOOR, CEIL or ROUND";
    });
  }
  const num::Conversion conversion = {from, to, rounding};
  core.RelyOn(num::BehaviourOf(conversion, core.plan().rules()));
  return num::Convert(conversion, bits, core.plan().rules());
}

int64_t InstructionsIssued() { return static_cast<int64_t>(Core::Current().instructions()); }

}  // namespace ascsim::facade
