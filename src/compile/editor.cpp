#include "compile/editor.h"

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "compile/cache.h"
#include "compile/device_pass.h"
#include "compile/missing_headers.h"

namespace ascsim::compile {
namespace {

// Without these, the facade defines the vendor's keywords away, as it does for any compiler but ours.
bool NeedsRewriting(const std::string& flag) {
  const size_t equals = flag.find('=');
  return flag == "-D__ASCSIM__" || (equals != flag.npos && flag.substr(2, equals - 2) == flag.substr(equals + 1));
}

Flags FlagsFor(const BuildRequest& request, CoreKind core, const Compiler& clang, const CompileOptions& options) {
  Flags flags = LanguageFlags(clang, options) + Flags{std::string(kEditorFlag)};
  if (request.device_code) {
    Flags macros = PassMacros(request.soc, core, false);
    std::erase_if(macros, NeedsRewriting);
    flags = flags + macros;
  }
  for (const std::string& define : request.sources.defines) flags.push_back("-D" + define);
  return flags;
}

}  // namespace

std::vector<Json> EditorCommands(const BuildRequest& request, CoreKind core, const CompileOptions& options) {
  const std::filesystem::path program = FindClang(options);
  const Compiler clang = Compiler::Probe(program);
  const Sources& sources = request.sources;
  std::vector<Json> entries(sources.files.size());
  InParallel(entries.size(), [&](size_t i) {
    const std::filesystem::path& file = sources.files[i];
    Unit unit = {.source = file, .name = file, .include_dirs = sources.include_dirs, .finder = sources.finder};
    unit.work = absolute(CacheRoot(options)) / "editor" / Hasher().AddField(file.native()).Add(request.soc.name).Hex();
    std::filesystem::remove_all(unit.work);
    WriteFile(unit.work / "prelude.h", sources.prelude);
    unit.flags = FlagsFor(request, core, clang, options) + Flags{"-include", unit.work / "prelude.h"};
    std::ranges::copy(OwnIncludeDirs(), std::back_inserter(unit.include_dirs));
    Preprocess(clang, unit);  // It writes a header for each one that only the finder knows.
    std::filesystem::remove(unit.work / "source.ii");

    Flags arguments = Flags{program, "-x", "c++"} + unit.flags;
    for (const std::filesystem::path& folder : unit.include_dirs) arguments = arguments + Flags{"-I", folder};
    entries[i] = {{"directory", file.parent_path()},
                  {"file", file},
                  {"arguments", arguments + Flags{"-I", SuppliedHeadersOf(unit), "-c", file}}};
  });
  return entries;
}

bool AreEditorCommands(const Json& commands) {
  return commands.is_array() && !commands.empty() && std::ranges::all_of(commands, [](const Json& entry) {
           return entry.contains("arguments") && std::ranges::count(entry["arguments"], Json(kEditorFlag)) > 0;
         });
}

}  // namespace ascsim::compile
