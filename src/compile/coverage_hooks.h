// Code that tells a sweep what it has run and compared. suite/recorder.cpp has the functions that it calls.
#pragma once

#include "compile/outline.h"
#include "compile/text_edits.h"
#include "compile/toolchain.h"

namespace ascsim::compile {

// Among an operator's macros, it asks for the hooks in the host code. kCoverageMacro does so for a kernel.
inline constexpr std::string_view kHostCoverageMacro = "ASCSIM_HOST_COVERAGE";

inline constexpr std::string_view kStatementHookDeclaration =
    "extern \"C\" void ascsim_reached(const char*, unsigned, unsigned) noexcept;\n";

void HookStatements(const std::vector<Statement>& statements, TextEdits& edits);

// With these, clang calls a hook at each comparison of integers. Give its calls the names from CoverageHookFor.
Flags KernelCoverageFlags();

// The same for either compiler, with the branches, floats and texts too. They rename the calls by themselves.
Flags HostCoverageFlags();

// Under their own names, the calls would meet a real sanitizer in the process. Any other name stays.
std::string CoverageHookFor(std::string_view callee);

}  // namespace ascsim::compile
