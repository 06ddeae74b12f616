#include "compile/translate.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "base/files.h"
#include "compile/rewrite.h"

namespace ascsim::compile {

Preprocessed Preprocess(const Compiler& compiler, const Unit& unit) {
  Flags arguments = unit.flags + unit.preprocessor_flags;
  for (const std::filesystem::path& folder : unit.include_dirs) arguments = arguments + Flags{"-I", folder};
  arguments = arguments + Flags{"-E", "-dI", "-dD", "-x", "c++", unit.source, "-o", unit.scratch};

  Preprocessed result;
  // If a file was saved while the preprocessor ran, we cannot tell which version it read. So repeat until none was, or
  // until two passes agree, which is how this ends on a file server whose clock runs ahead.
  for (;;) {
    timespec start{};
    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    result.warnings = compiler.Run(arguments, unit.name + " does not compile");
    const std::string text = ReadFile(unit.scratch);
    const TokenStream tokens(text);
    const Dependencies earlier = std::exchange(result.dependencies, FindDependencies(tokens, unit.include_dirs));
    if (unit.generated) {
      const std::string folder = unit.source.parent_path() / "";
      std::erase_if(result.dependencies, [&](const auto& found) { return found.first.starts_with(folder); });
    }
    if (ChangedSince(result.dependencies, start) && result.dependencies != earlier) continue;
    result.entries = FindEntries(tokens);
    result.text = Rewrite(text, tokens, result.entries);
    return result;
  }
}

std::string CompileObject(const Compiler& compiler, const Unit& unit, const std::string& text,
                          const std::filesystem::path& object) {
  WriteFile(unit.scratch, text);
  return compiler.Run(unit.flags + Flags{"-pipe", "-c", "-x", "c++-cpp-output", unit.scratch, "-o", object},
                      unit.name + " does not compile");
}

WorkDir::WorkDir(const std::filesystem::path& parent) {
  std::string name = parent / "ascsim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) Fail("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
  path_ = name;
}

WorkDir::~WorkDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace ascsim::compile
