#pragma once

#include "reader/syntax.h"

namespace ascsim::reader {

// Those of the user's device functions, in the order of the text. A template counts although nothing instantiates it.
// A constexpr function does not, because the compiler may be the one who runs it.
std::vector<compile::Statement> FindStatements(const Source& source);

}  // namespace ascsim::reader
