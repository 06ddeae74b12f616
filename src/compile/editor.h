// Commands with which an editor's own clang can parse sources as they are, with no rewriting by ascsim.
#pragma once

#include "ascsim/compile.h"
#include "base/json_file.h"

namespace ascsim::compile {

// Tells our commands from those of a project's own build.
inline constexpr std::string_view kEditorFlag = "-D__ASCSIM_EDITOR__";

// An entry of compile_commands.json for each file, whose path has to be absolute. Device code is seen as `core` sees
// it. The headers that a build would generate are written to the cache. Throws CompileError.
std::vector<Json> EditorCommands(const BuildRequest& request, CoreKind core, const CompileOptions& options);

// Whether this is the content of a compile_commands.json that holds only such entries.
bool AreEditorCommands(const Json& commands);

}  // namespace ascsim::compile
