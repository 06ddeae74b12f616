// Showing diagnostics to the user.
#pragma once

#include "ascsim/diagnostic.h"

namespace ascsim {

std::vector<Code> AllCodes();

// One line of JSON, ending in a newline.
std::string FormatJson(const Diagnostic& diagnostic);

// To standard error, as text or as JSON.
void PrintDiagnostics(const std::vector<Diagnostic>& diagnostics, bool as_json);

}  // namespace ascsim
