#pragma once

#include <fmt/core.h>

#include "isa/instruction_set.h"
#include "machine/core.h"

namespace ascsim {

// Ends the launch with a fatal finding. The arguments must own nothing, because no destructor runs.
template <typename... Args>
[[noreturn]] void RefuseCall(Code code, Site site, fmt::format_string<const Args&...> text, const Args&... args) {
  Core::Current().Fault(code, site, [&](Diagnostic& found) { found.text = fmt::format(text, args...); });
}

inline bool CubeWorksInStrips() { return isa::InstructionsOf(*Core::Current().plan().soc).cube_works_in_strips; }

// For what only an older Cube has. A vector core leaves such calls out.
inline void RefuseIfInStrips(std::string_view what, std::string_view instead, Site site) {
  if (!CubeWorksInStrips() || ThisCore().kind != CoreKind::kCube) return;
  RefuseCall(Code::kBadArgument, site, "{} does not exist on {}; {}", what, Core::Current().plan().soc->name, instead);
}

}  // namespace ascsim
