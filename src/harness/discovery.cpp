// Finding test files, in the places where the vendor's repositories and projects keep them.
#include <algorithm>

#include "ascsim/operator_tests.h"
#include "base/fail.h"
#include "base/files.h"
#include "operator/folder.h"

namespace ascsim {
namespace harness {
namespace {

using Path = std::filesystem::path;

std::vector<Path> SortedEntries(const Path& folder) {
  std::vector<Path> entries(std::filesystem::directory_iterator(folder), {});
  std::erase_if(entries, [](const Path& entry) { return entry.filename().native().starts_with('.'); });
  std::ranges::sort(entries);
  return entries;
}

// A link could lead in a circle, and a build holds copies.
bool IsWorthEntering(const Path& entry) {
  return is_directory(entry) && !is_symlink(entry) && !exists(entry / "CMakeCache.txt") &&
         !exists(entry / "pyvenv.cfg") && !IsGoldenCase(entry);
}

bool IsTestFolder(const Path& name) { return name == "tests" || name == "test"; }

void AddOperatorFolders(const Path& folder, std::vector<Path>& found) {
  if (is_directory(folder / "op_host")) return found.push_back(folder);
  for (const Path& entry : SortedEntries(folder)) {
    if (IsWorthEntering(entry) && !IsTestFolder(entry.filename())) AddOperatorFolders(entry, found);
  }
}

bool FileHas(const Path& file, std::string_view word) { return ReadFile(file).find(word) != std::string::npos; }

// `way` starts in the operator's folder.
std::optional<TestKind> KindOf(const Path& file, const Path& way) {
  const auto passes = [&](const char* step) { return std::ranges::count(way, Path(step)) > 0; };
  const std::string name = operators::Folded(file.stem().native());
  const std::string extension = operators::Folded(file.extension().native());
  const bool is_in_tests = IsTestFolder(*way.begin());
  if (extension == "json" && !passes("ut")) {
    const bool is_msopst = FileHas(file, "\"input_desc\"") && (is_in_tests || FileHas(file, "\"case_name\""));
    if (is_msopst || (is_in_tests && (name.starts_with("atk") || FileHas(file, "\"range_values\""))))
      return TestKind::kCases;
  }
  if (extension == "csv" && is_in_tests && !passes("ut")) return TestKind::kCases;
  if ((extension != "cpp" && extension != "cc") || !name.starts_with("test")) return std::nullopt;
  if (*way.begin() == "examples")
    return name.starts_with("testaclnn") ? std::optional(TestKind::kExample) : std::nullopt;
  if (!is_in_tests || passes("op_api") || name.starts_with("testaclnn")) return std::nullopt;
  if (passes("op_kernel")) return TestKind::kKernel;
  if (!passes("op_host")) return std::nullopt;
  return name.find("infer") != name.npos && name.find("tiling") == name.npos ? TestKind::kInference : TestKind::kTiling;
}

void AddTestFiles(const Path& operator_folder, const Path& folder, std::vector<TestFile>& files) {
  for (const Path& entry : SortedEntries(folder)) {
    const Path way = entry.lexically_relative(operator_folder);
    if (IsWorthEntering(entry)) {
      if (IsTestFolder(*way.begin()) || *way.begin() == "examples") AddTestFiles(operator_folder, entry, files);
    } else if (const std::optional<TestKind> kind = is_regular_file(entry) ? KindOf(entry, way) : std::nullopt) {
      files.push_back({.operator_folder = operator_folder, .file = entry, .kind = *kind});
    }
  }
}

// The operator in which `path` lies, or else those below it. The tests have folders named op_host too.
std::vector<Path> OperatorFoldersOf(const Path& path) {
  for (Path above = path; above.has_relative_path(); above = above.parent_path()) {
    const bool is_part = IsTestFolder(above.filename()) || above.filename() == "examples" || is_regular_file(above);
    const Path parent = above.parent_path();
    const bool is_in_tests = parent.filename() == "ut";
    if (is_part && !is_in_tests && is_directory(parent / "op_host")) return {parent};
  }
  std::vector<Path> folders;
  if (is_directory(path)) AddOperatorFolders(path, folders);
  return folders;
}

}  // namespace
}  // namespace harness

std::vector<TestFile> FindTests(const std::filesystem::path& path, const TestOptions& options) {
  if (!exists(path)) Fail("there is no file or folder {}", path.string());
  const std::filesystem::path start = canonical(path);
  std::vector<TestFile> files;
  size_t operators = 0;
  for (const std::filesystem::path& folder : harness::OperatorFoldersOf(start)) {
    std::vector<TestFile> own;
    harness::AddTestFiles(folder, folder, own);
    std::erase_if(own, [&](const TestFile& one) {
      return (one.file != start && !operators::IsBelow(one.file, start)) ||
             (!options.kinds.empty() && !options.kinds.contains(one.kind));
    });
    if (own.empty() || operators++ % options.shard.count != options.shard.index - 1) continue;
    for (TestFile& one : own) {
      one.name = one.file.lexically_relative(operators::IsBelow(folder, start) ? start : folder.parent_path());
      files.push_back(std::move(one));
    }
  }
  if (operators == 0) {
    Fail("{} has no tests{}; they lie in tests/ and examples/, beside an operator's op_host/", path.string(),
         options.kinds.empty() ? "" : " of these kinds");
  }
  if (files.empty()) Fail("this shard is empty: only {} operators have tests", operators);
  return files;
}

}  // namespace ascsim
