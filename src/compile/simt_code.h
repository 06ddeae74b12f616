// Compiling a pass that has SIMT code. What C++ has no way to ask for is changed in clang's intermediate code.
#pragma once

#include "ascsim/compile.h"
#include "compile/outline.h"
#include "compile/text_edits.h"
#include "compile/translate.h"

namespace ascsim::compile {

// Tells the lanes of a warp where they are, so that they know when they are together again. See simt::Frame.
void MarkPlacesOfLanes(const std::vector<WarpFunction>& functions, TextEdits& edits);

// In LLVM's assembly: a float quotient, and a product with its sum, become calls of the runtime, and so does the hook
// of a volatile access. The other hooks of threads get their inline tests. `kernels` has the symbols of the
// pure SIMT kernels.
std::string RewriteForThreads(std::string_view assembly, std::span<const std::string> kernels);

// As CompileObject, with that change.
std::string CompileForThreads(const Compiler& clang, const Unit& unit, const std::string& text,
                              const std::filesystem::path& object, std::span<const std::string> kernels);

}  // namespace ascsim::compile
