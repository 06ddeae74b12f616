#include "basic/scalar.h"

#include <algorithm>

#include "ascsim/dtype.h"
#include "base/names.h"
#include "chips/library.h"
#include "isa/vector/cast.h"
#include "machine/core.h"

namespace ascsim::facade {

uint64_t CastScalar(DType from, DType to, Rounding rounding, uint64_t bits, Site site) {
  Core& core = Core::Current();
  const Architecture& chip = *core.plan().soc->architecture;
  const std::vector<isa::Signature>& casts = chip.library->scalar_casts;
  if (casts.empty()) FailUnsupported("a scalar Cast on this chip", site);
  const auto cast =
      std::ranges::find_if(casts, [&](const isa::Signature& x) { return x.Matches(from, to) && x.Takes(rounding); });
  if (cast == casts.end()) {
    core.Fault(Code::kBadArgument, site, [&](Diagnostic& found) {
      found.text = fmt::format("the scalar unit has no Cast from {} to {} with {}", KernelName(from), KernelName(to),
                               Name(rounding));
      for (const isa::Signature& known : casts) {
        found.help += fmt::format("{} {} to {} with {}", found.help.empty() ? "it casts" : ", and", known.from.Names(),
                                  known.to.Names(), known.RoundingNames());
      }
    });
  }
  const num::Conversion conversion = {from, to, rounding};
  const num::Rules rules = core.plan().rules();
  // The modes that change a vector Cast change this one too.
  const Behaviour* in_this_mode = (*chip.instructions)[Opcode::kCast].EvidenceOf(isa::VariantOf(conversion, rules));
  core.RelyOn(in_this_mode != nullptr ? *in_this_mode : *cast->evidence);
  return num::Convert(conversion, bits, rules);
}

int64_t InstructionsIssued() { return static_cast<int64_t>(Core::Current().instructions()); }

}  // namespace ascsim::facade
