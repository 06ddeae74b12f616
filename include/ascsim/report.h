// Showing diagnostics to the user.
#pragma once

#include "ascsim/diagnostic.h"

namespace ascsim {

std::vector<Code> AllCodes();

// One line of JSON, ending in a newline.
std::string FormatJson(const Diagnostic& diagnostic);

// What to tell the user of any exception. It names the limit of the host that is behind a lack of memory or threads.
std::string MessageOf(const std::exception& error);

// To standard error, as text or as JSON.
void PrintDiagnostics(const std::vector<Diagnostic>& diagnostics, bool as_json);

}  // namespace ascsim
