// In LLVM's assembly, gives the hooks of SIMT threads the tests of machine/simt/windows.h. A call for each access would
// cost several times as much as the access.
#pragma once

#include <string>
#include <string_view>

#include "compile/thread_functions.h"

namespace ascsim::compile {

void AppendWithInlineHooks(const AssemblyFunction& function, std::string& out);

// What that text refers to.
inline constexpr std::string_view kInlineHookDeclarations = R"(
@ascsim_thread_windows = external thread_local(initialexec) global i64*
declare void @ascsim_thread_window_load(i64, i64, i32) cold nonlazybind
declare i64 @ascsim_thread_window_store(i64, i64, i32) cold nonlazybind
)";
// And this, unless the source has it already.
inline constexpr std::string_view kPrefetchDeclaration = "declare void @llvm.prefetch.p0i8(i8*, i32, i32, i32)\n";

}  // namespace ascsim::compile
