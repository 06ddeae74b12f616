// SIMT's functions that have the names of the C library's.
#pragma once

#include "compile/text_edits.h"

namespace ascsim::compile {

// For a pass of the device. Where the C library's function is declared too, it would win each call. So the facade's
// function and the user's calls get another name. Host code in this pass follows, but it never runs.
void RenameSimtFunctions(const TokenStream& tokens, TextEdits& edits);

// Whether <math.h> brings functions of this name from std. Some are templates, so an entry beside them has no address.
bool IsOverloadedByMathHeader(const TokenStream& tokens, std::string_view name);

}  // namespace ascsim::compile
