#pragma once

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim {

// Ends the launch with a fatal finding. The arguments must own nothing, because no destructor runs.
template <typename... Args>
[[noreturn]] void RefuseCall(Code code, Site site, fmt::format_string<const Args&...> text, const Args&... args) {
  const Soc& soc = *Core::Current().plan().soc;
  const bool has_cube = isa::InstructionsOf(soc).Find(Opcode::kMmad) != nullptr;
  Core::Current().Fault(has_cube ? code : Code::kUnsupported, site, [&](Diagnostic& found) {
    found.text = fmt::format(text, args...);
    if (!has_cube)
      found.text = fmt::format("the Cube is not modelled on {}, so it may accept this: {}", soc.name, found.text);
  });
}

}  // namespace ascsim
