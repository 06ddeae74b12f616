#include "operator/repository.h"

#include <algorithm>

#include "operator/word_search.h"

namespace ascsim::operators {
namespace {

using Path = std::filesystem::path;

constexpr const char* kCommonIncludeDirs[] = {"common/inc", "common/include", "utils/inc"};

bool Exists(const Path& path) {
  std::error_code unreadable;
  return exists(path, unreadable);
}

// Such as /tmp, where a file may be another user's.
bool IsShared(const Path& folder) {
  return (status(folder).permissions() & std::filesystem::perms::sticky_bit) != std::filesystem::perms::none;
}

// Each of these returns the mark of a root that the folder has, or nothing.
std::string SettingsMark(const Path& folder) { return Exists(folder / kSettingsFile) ? kSettingsFile : ""; }

std::string VendorMark(const Path& folder) {
  for (const char* mark : kCommonIncludeDirs) {
    if (Exists(folder / mark)) return mark;
  }
  return Exists(folder / "scripts/kernel/binary_config") ? "scripts/kernel/binary_config" : "";
}

std::string ProjectMark(const Path& folder) {
  if (Exists(folder / ".git")) return ".git";
  if (!Exists(folder / "CMakeLists.txt")) return "";
  const WordSearch text(folder / "CMakeLists.txt");
  return text.Has({"project", "("}) || text.Has({"PROJECT", "("}) ? "a CMake project" : "";
}

}  // namespace

Repository::Repository(const Path& folder) : levels_{folder} {
  for (Path above = folder.parent_path(); above.has_relative_path() && !IsShared(above); above = above.parent_path())
    levels_.push_back(above);
  // The nearest mark of each kind counts, and the outermost of those is the root. An operator's folder is often a
  // project of its own, so that mark counts only above it.
  size_t count = 0;
  for (const auto mark_of : {SettingsMark, VendorMark, ProjectMark}) {
    for (size_t i = mark_of == SettingsMark ? 0 : 1; i < levels_.size(); ++i) {
      const std::string mark = mark_of(levels_[i]);
      if (mark.empty()) continue;
      if (i >= count) std::tie(count, mark_) = std::pair(i + 1, mark);
      break;
    }
  }
  levels_.resize(count);
}

Path Repository::Find(const Path& name) const {
  const auto level = std::ranges::find_if(levels_, [&](const Path& folder) { return Exists(folder / name); });
  return level != levels_.end() ? *level / name : Path();
}

std::vector<Path> Repository::CommonIncludeDirs() const {
  std::vector<Path> folders;
  for (const Path& level : levels_) {
    if (VendorMark(level).empty()) continue;
    for (const char* name : kCommonIncludeDirs) {
      if (Exists(level / name)) folders.push_back(level / name);
    }
    folders.push_back(level);
  }
  return folders;
}

}  // namespace ascsim::operators
