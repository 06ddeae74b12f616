// A new operator is a copy of the example, under another name.
#include <regex>

#include "ascsim/operator.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/text.h"

namespace ascsim {
namespace {

std::string CamelCase(const std::string& name) {
  std::string type;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '_') type += i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return type;
}

std::string Renamed(std::string text, const std::string& name) {
  ReplaceAll(text, "scaled_add", name);
  ReplaceAll(text, "ScaledAdd", CamelCase(name));
  return text;
}

// Running the example leaves these beside its files.
bool IsLeftOver(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name == "compile_commands.json" || name.ends_with("cache") || name == "__pycache__" || name == "cases";
}

void RequireNothingAt(const std::filesystem::path& folder) {
  if (exists(folder) && !(is_directory(folder) && is_empty(folder)))
    Fail("{} already exists; choose another name, or remove it", folder.string());
}

}  // namespace

void CreateOperator(const std::filesystem::path& given, const CompileOptions& options) {
  const std::filesystem::path folder = given.has_filename() ? given : given.parent_path();
  const std::string name = folder.filename();
  if (name.size() > 64 || !std::regex_match(name, std::regex("[a-z][a-z0-9]*(_[a-z0-9]+)*")))
    Fail("'{}' is no name for an operator; use up to 64 lower-case letters, digits and single underscores", name);
  RequireNothingAt(folder);

  const std::filesystem::path example = BuiltinOperatorsDir().parent_path() / "examples/scaled_add";
  AtomicDirectory copy(folder, RequireNothingAt);
  for (auto entry = std::filesystem::recursive_directory_iterator(example); entry != end(entry); ++entry) {
    if (IsLeftOver(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      WriteFile(copy.path() / Renamed(entry->path().lexically_relative(example), name),
                Renamed(ReadFile(entry->path()), name));
    }
  }
  copy.Commit();

  try {
    const Operator op = Operator::Load({.name = absolute(folder)}, options);
    op.Precompile({}, 1, options);
    Operator::WriteCompileCommands({op}, folder / "compile_commands.json");
  } catch (const Error& error) {
    std::filesystem::remove_all(folder);
    Fail("an operator named '{}' does not build here, so nothing was written:\n{}", name, error.what());
  }
}

}  // namespace ascsim
