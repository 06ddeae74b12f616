// Variables that are declared in UB or in a memory of the Cube, as in `__ubuf__ float tile[32][32];`.
#pragma once

#include "compile/text_edits.h"

namespace ascsim::compile {

// If the word at `keyword` declares such variables, makes them references into the core's memory. The host's pass
// has no use for that word.
void RewriteUbVariables(const TokenStream& tokens, size_t keyword, bool is_for_host, TextEdits& edits);

}  // namespace ascsim::compile
