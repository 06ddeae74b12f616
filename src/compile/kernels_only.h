// Compiling the kernels of a source that also holds their binding to PyTorch, with no PyTorch at hand.
#pragma once

#include <string_view>

#include "ascsim/compile.h"
#include "compile/text_edits.h"

namespace ascsim::compile {

// Whether an #include names a header of PyTorch, torch_npu, pybind11 or Python.
bool IsFrameworkHeader(std::string_view name);

// What stands in for each of them.
inline constexpr std::string_view kFrameworkStandIn =
    "#include <cstring>\n#include <string>\n#include <tuple>\n#include <vector>\n#include \"acl/acl.h\"\n";

// Erases the user's host functions, and every other declaration that needs them or those headers.
void EraseBinding(const TokenStream& tokens, TextEdits& edits);

}  // namespace ascsim::compile
