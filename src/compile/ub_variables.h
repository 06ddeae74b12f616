// Variables that are declared in UB, as in `__ubuf__ float tile[32][32];`.
#pragma once

#include "compile/text_edits.h"

namespace ascsim::compile {

// If the `__ubuf__` at `keyword` declares such variables, makes them references into the core's UB. The host's pass
// has no use for that word.
void RewriteUbVariables(const TokenStream& tokens, size_t keyword, bool is_for_host, TextEdits& edits);

}  // namespace ascsim::compile
