#include "compile/standard_headers.h"

#include "base/files.h"
#include "base/hash.h"
#include "compile/cache.h"
#include "compile/translate.h"

namespace ascsim::compile {

StandardHeaders PrecompileStandardHeaders(const Compiler& compiler, const Flags& flags, const CompileOptions& options,
                                          const std::filesystem::path& work) {
  // g++ writes the path into a string literal without escaping it.
  if (compiler.is_clang || work.string().find_first_of("\"\\\n\r") != std::string::npos) return {};
  std::string text;
  for (const char* name : {"algorithm", "cmath", "cstdint", "cstring", "functional", "limits", "list", "map", "memory",
                           "set", "sstream", "string", "utility", "vector"}) {
    text += fmt::format("#include <{}>\n", name);
  }
  Hasher key;
  key.AddField(compiler.identity).AddField(fmt::to_string(fmt::join(flags, " "))).AddField(text);
  const CacheEntry entry(CacheRoot(options) / "headers" / key.Hex());
  std::optional<CachedImage> cached = entry.Find();
  if (!cached) {
    entry.Clear();
    const WorkDir own(entry.folder());
    Unit unit{own.path() / "standard.h", "the standard library", {}, {}, flags, own.path() / "standard.ii"};
    unit.generated = true;
    WriteFile(unit.source, text);
    Dependencies dependencies = Preprocess(compiler, unit).dependencies;
    const std::filesystem::path built = own.path() / "standard.gch";
    compiler.Run(flags + Flags{"-x", "c++-header", unit.source, "-o", built}, unit.name + " does not compile");
    cached = entry.Store(built, std::move(dependencies));
  }
  // If a user's macros make the precompiled form unfit, g++ reads the text beside it.
  WriteFile(work / "standard.h", text);
  std::filesystem::create_symlink(cached->file, work / "standard.h.gch");
  return {{"-fpch-preprocess", "-include", work / "standard.h"}, std::move(cached->dependencies)};
}

}  // namespace ascsim::compile
