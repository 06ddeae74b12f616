// The repository around an operator's folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::operators {

inline constexpr char kSettingsFile[] = "ascsim.json";

inline bool IsBelow(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return path.string().starts_with((folder / "").string());
}

class Repository {
 public:
  // Of a built-in, which has none.
  Repository() = default;
  explicit Repository(const std::filesystem::path& folder);

  // Empty if the folder lies in none.
  std::filesystem::path root() const { return levels_.empty() ? "" : levels_.back(); }
  const std::string& mark() const { return mark_; }  // The file or folder by which the root was known.

  // The operator's folder and those above it, up to the root.
  const std::vector<std::filesystem::path>& levels() const { return levels_; }

  // The nearest one. Empty if there is none.
  std::filesystem::path Find(const std::filesystem::path& name) const;

  // Those that the vendor's repositories give to every operator.
  std::vector<std::filesystem::path> CommonIncludeDirs() const;

 private:
  std::vector<std::filesystem::path> levels_;
  std::string mark_;
};

}  // namespace ascsim::operators
