#include "compile/dependencies.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "compile/entries.h"

namespace ascsim::compile {
namespace {

// Equals no file's hash, so that a header which vanished under the compiler is never taken as current.
constexpr char kVanished[] = "vanished";

std::string HashOrEmpty(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? Hash(ReadFile(path)) : "";
}

// The preprocessor does not report what __has_include looked for.
void AddTestedIncludes(const std::string& file, std::vector<IncludeDirective>& includes) {
  constexpr std::string_view kTest = "__has_include";
  const std::string text = ReadFile(file);
  for (size_t at = text.find(kTest); at != std::string::npos; at = text.find(kTest, at + 1)) {
    const size_t open = text.find_first_not_of(" \t(", at + kTest.size());
    if (open == std::string::npos || (text[open] != '"' && text[open] != '<')) continue;
    const size_t close = text.find_first_of("\">\n", open + 1);
    includes.push_back({text.substr(open + 1, close - open - 1), text[open] == '"' ? file : ""});
  }
}

}  // namespace

Dependencies FindDependencies(const TokenStream& tokens, const std::vector<std::filesystem::path>& include_dirs) {
  Dependencies dependencies;
  std::vector<IncludeDirective> includes = tokens.includes();
  for (const SourceFile& file : tokens.files()) {
    if (!file.entered) continue;
    const std::string hash = HashOrEmpty(file.path);
    dependencies[file.path] = {hash.empty() ? kVanished : hash, IsUsers(file)};
    if (!hash.empty() && !file.system) AddTestedIncludes(file.path, includes);
  }

  // Retrace each search, up to the file that ended it.
  const auto finds = [&](const std::string& path, bool may_be_users) {
    const auto [place, is_new] = dependencies.try_emplace(path);
    if (is_new) place->second = {HashOrEmpty(path), may_be_users && IsUsers({path})};
    return !place->second.hash.empty();
  };
  for (const auto& [name, beside] : includes) {
    if (!beside.empty() && finds(std::filesystem::path(beside).parent_path() / name,
                                 dependencies.contains(beside) && dependencies.at(beside).is_users)) {
      continue;
    }
    for (const std::filesystem::path& folder : include_dirs) {
      if (finds(folder / name, true)) break;
    }
  }
  return dependencies;
}

bool ChangedSince(const Dependencies& dependencies, timespec time) {
  return std::ranges::any_of(dependencies, [&](const auto& dependency) {
    struct stat status {};
    return dependency.second.is_users && stat(dependency.first.c_str(), &status) == 0 &&
           std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >= std::pair(time.tv_sec, time.tv_nsec);
  });
}

bool AreCurrent(const Dependencies& dependencies) {
  return std::ranges::all_of(
      dependencies, [](const auto& dependency) { return HashOrEmpty(dependency.first) == dependency.second.hash; });
}

}  // namespace ascsim::compile
