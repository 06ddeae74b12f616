// Telling code that needs what ascsim does not model from code that is wrong.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ascsim::compile {

// "NAME is not modelled: REASON", if the first error of a compiler's or a linker's report is that it misses a name or a
// header of chips/refused/. Later errors may only follow from the first, so they do not count.
std::optional<std::string> RefusalIn(std::string_view report);

// Throws NotModelled if that is what the report comes to, and otherwise CompileError.
[[noreturn]] void FailWithReport(const std::string& report);

}  // namespace ascsim::compile
