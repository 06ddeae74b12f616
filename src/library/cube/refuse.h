#pragma once

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim {

// Ends the launch with a fatal finding. The arguments must own nothing, because no destructor runs.
template <typename... Args>
[[noreturn]] void RefuseCall(Code code, Site site, fmt::format_string<const Args&...> text, const Args&... args) {
  Core::Current().Fault(code, site, [&](Diagnostic& found) { found.text = fmt::format(text, args...); });
}

}  // namespace ascsim
