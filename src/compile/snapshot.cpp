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
  rooted.is_stored = false;
  rooted.flaw.clear();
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

std::filesystem::path TreeFolder(const Sources& sources, const CompileOptions& options) {
  Hasher hasher;
  for (const auto& [name, content] : sources.tree) {
    if (!StaysInside(name)) Fail("the source '{}' must have a relative path, with no '..'", name);
    hasher.AddField(name).AddField(content);
  }
  return CacheRoot(options) / "sources" / hasher.Hex();
}

void WriteTree(const Sources& sources, const std::filesystem::path& root) {
  for (const auto& [name, content] : sources.tree) {
    if (!AreCurrent({{root / name, Hash(content)}})) WriteFile(root / name, content);
  }
  // An include such as "../common/x.h" needs the folder that it starts from, even an empty one.
  for (const std::filesystem::path& folder : sources.include_dirs) {
    if (StaysInside(folder)) std::filesystem::create_directories(root / folder);
  }
}

Sources RootedInTree(Sources sources, const std::filesystem::path& root) {
  // These tell where to look among the user's present files. The tree took nothing from them.
  std::erase_if(sources.include_dirs, [](const auto& folder) { return folder.is_relative() && !StaysInside(folder); });
  return Rooted(sources, root);
}

}  // namespace compile
}  // namespace ascsim
