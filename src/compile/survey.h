// A look at a kernel's source that does not have to compile yet.
#pragma once

#include "ascsim/compile.h"
#include "compile/outline.h"

namespace ascsim::compile {

struct Survey {
  Outline outline;                           // Only its entries, records, keys, header, statements and `anywhere`.
  std::map<std::string, std::string> texts;  // Of the user's files that the compiler read.
};

// For one source on the disk. The answer is cached as an image is. Throws CompileError if it cannot be preprocessed.
Survey SurveyOf(const BuildRequest& request, const CompileOptions& options);

}  // namespace ascsim::compile
