// Parsing the standard library is most of the time that an operator's host code takes to compile. g++ can do it once.
#pragma once

#include "compile/dependencies.h"
#include "compile/toolchain.h"

namespace ascsim::compile {

struct StandardHeaders {
  Flags preprocessor_flags;
  Dependencies dependencies;  // The preprocessor no longer names the files that they stand for.
};

// Precompiles the headers that the host facade includes, unless the cache has them for this compiler and these flags.
// The result can be used while `work` exists. It is empty for clang, whose preprocessed text cannot refer to one.
StandardHeaders PrecompileStandardHeaders(const Compiler& compiler, const Flags& flags, const CompileOptions& options,
                                          const std::filesystem::path& work);

}  // namespace ascsim::compile
