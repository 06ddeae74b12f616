#include "compile/snapshot.h"

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "compile/cache.h"

namespace ascsim {

Sources Rooted(const Sources& sources, const std::filesystem::path& root) {
  Sources rooted = sources;
  rooted.tree.clear();
  rooted.builtin.clear();
  for (auto* paths : {&rooted.files, &rooted.include_dirs}) {
    for (std::filesystem::path& path : *paths) {
      path = std::filesystem::absolute(root / path);
      // Tidying "link/.." would name another folder.
      if (std::filesystem::weakly_canonical(path) == std::filesystem::weakly_canonical(path.lexically_normal())) {
        path = path.lexically_normal();
      } else {
        path = std::filesystem::weakly_canonical(path);
      }
      if (!path.has_filename()) path = path.parent_path();
    }
  }
  return rooted;
}

namespace compile {

bool StaysInside(const std::filesystem::path& path) {
  return !path.empty() && path.is_relative() && *path.lexically_normal().begin() != "..";
}

Snapshot TakeSnapshot(const Sources& sources, const Dependencies& dependencies) {
  std::vector<std::string> files;
  for (const auto& [path, dependency] : dependencies) {
    if (dependency.is_users && !dependency.hash.empty()) files.push_back(path);
  }
  std::filesystem::path root = sources.files.front().parent_path();
  const auto widen_to = [&](const std::filesystem::path& path) {
    while (!StaysInside(path.lexically_normal().lexically_relative(root)) && root.has_relative_path()) {
      root = root.parent_path();
    }
  };
  for (const std::string& file : files) widen_to(std::filesystem::absolute(file));
  for (const std::filesystem::path& folder : sources.include_dirs) {
    const std::string prefix = folder / "";
    if (std::ranges::any_of(files, [&](const std::string& file) { return file.starts_with(prefix); })) widen_to(folder);
  }

  Snapshot snapshot{sources, root};
  const auto relative = [&](const std::filesystem::path& path) {
    return std::filesystem::absolute(path).lexically_normal().lexically_relative(root);
  };
  for (const std::string& file : files) snapshot.sources.tree[relative(file)] = ReadFile(file);
  for (std::filesystem::path& file : snapshot.sources.files) file = relative(file);
  for (std::filesystem::path& folder : snapshot.sources.include_dirs) folder = relative(folder);
  // Nothing was read from these, and they would tie the case to this machine.
  std::erase_if(snapshot.sources.include_dirs, [](const auto& folder) { return !StaysInside(folder); });
  return snapshot;
}

std::filesystem::path TreeFolder(const Sources& sources, const CompileOptions& options) {
  Hasher hasher;
  for (const auto& [name, content] : sources.tree) {
    if (!StaysInside(name)) Fail("the source '{}' must have a relative path, with no '..'", name);
    hasher.AddField(name).AddField(content);
  }
  return CacheRoot(options) / "sources" / hasher.Hex();
}

std::filesystem::path WriteTree(const Sources& sources, const CompileOptions& options) {
  std::filesystem::path root = TreeFolder(sources, options);
  for (const auto& [name, content] : sources.tree) {
    if (!AreCurrent({{root / name, {Hash(content)}}})) WriteFile(root / name, content);
  }
  // An include such as "../common/x.h" needs the folder that it starts from, even an empty one.
  for (const std::filesystem::path& folder : sources.include_dirs) {
    if (StaysInside(folder)) std::filesystem::create_directories(root / folder);
  }
  return root;
}

}  // namespace compile
}  // namespace ascsim
