#include "compile/tree_layout.h"

#include <algorithm>
#include <set>

#include "compile/directives.h"
#include "compile/snapshot.h"
#include "compile/toolchain.h"

namespace ascsim::compile {
namespace {

namespace fs = std::filesystem;

// The tree's folder for what stays where it is when the sources move: files that an absolute path or CPATH leads to.
constexpr char kOutside[] = "ascsim-outside";

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return StaysInside(path.lexically_normal().lexically_relative(folder.lexically_normal()));
}

bool IsSameFile(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent);
}

bool HasFolder(const std::vector<fs::path>& folders, const fs::path& folder) {
  return std::ranges::any_of(folders, [&](const fs::path& other) { return IsSameFile(folder, other); });
}

void WidenTo(fs::path& root, const fs::path& folder) {
  if (root.empty()) root = (folder / "").lexically_normal().parent_path();
  while (!IsWithin(folder, root) && root.has_relative_path()) root = root.parent_path();
}

std::string QuotedPath(const fs::path& target, const fs::path& from) {
  return fmt::format("\"{}\"", ("/" / target).lexically_relative("/" / from.parent_path()).string());
}

class TreeArranger {
 public:
  TreeArranger(const Sources& sources, const Reading& reading, const CompilerDirs& dirs, fs::path root)
      : sources_(sources), reading_(reading), dirs_(dirs), search_dirs_(sources.include_dirs), root_(std::move(root)) {
    std::ranges::copy(OwnIncludeDirs(), std::back_inserter(search_dirs_));
    std::ranges::copy(dirs.all, std::back_inserter(search_dirs_));
  }

  TreeLayout Run() {
    layout_.is_plain = reading_.is_exhaustive;
    for (const fs::path& file : sources_.files) AddFile(file, Owner::kSources);
    for (const Lookup& lookup : reading_.lookups) Follow(lookup);
    ChooseRoots();
    for (const std::string& path : order_) {
      if (reading_.texts.contains(path)) Store(path);
    }
    for (const Hit& hit : hits_) Connect(hit);
    for (const Lookup* test : failed_tests_) Seal(*test);
    for (const auto& [name, edits] : edits_) ApplyEdits(edits, tree()[name]);
    ListFilesAndFolders();
    return std::move(layout_);
  }

 private:
  enum class Owner : uint8_t {
    kSources,      // It moves with them.
    kEnvironment,  // The user's, at a fixed place.
    kInstallation,
  };

  struct File {
    Owner owner;
    fs::path name;  // In the tree, once it is there.
  };

  // A search that ended at a file of the user's.
  struct Hit {
    const Lookup* lookup;
    fs::path folder;
    bool is_beside;
    std::string path;
  };

  struct Edit {
    const Lookup* lookup;
    std::string operand;
  };

  std::map<std::string, std::string>& tree() { return layout_.snapshot.sources.tree; }

  void AddFile(const std::string& path, Owner owner) {
    if (files_.emplace(path, File{owner}).second) order_.push_back(path);
  }

  Owner OwnerOfFolder(const fs::path& folder) {
    const auto [known, is_new] = folder_owners_.emplace(folder, Owner::kInstallation);
    if (is_new && !IsWithin(folder, IncludeDir()) && !HasFolder(dirs_.standard, folder)) {
      known->second = std::ranges::count(sources_.include_dirs, folder) > 0 ? Owner::kSources : Owner::kEnvironment;
    }
    return known->second;
  }

  std::optional<Hit> Search(const Lookup& lookup) const {
    if (!lookup.elsewhere.empty()) return Hit{&lookup, {}, false, lookup.elsewhere};
    const std::vector<fs::path> folders = FoldersFor(lookup, search_dirs_);
    std::optional<Hit> first;
    for (size_t i = 0; i < folders.size(); ++i) {
      const fs::path path = folders[i] / lookup.name;
      const auto found = reading_.dependencies.find(path);
      if (found == reading_.dependencies.end() || found->second.empty() || !fs::is_regular_file(path)) continue;
      Hit hit{&lookup, folders[i], i == 0 && folders.size() > search_dirs_.size(), path};
      if (!lookup.entered.empty()) {
        if (!IsSameFile(path, lookup.entered)) continue;
        hit.path = lookup.entered;
        return hit;
      }
      if (lookup.is_next && (hit.is_beside || IsSameFile(path, lookup.from))) {
        first.reset();
      } else if (!first) {
        first = hit;
      }
    }
    return first;
  }

  Owner OwnerOf(const Hit& hit) {
    if (IsWithin(hit.path, IncludeDir())) return Owner::kInstallation;
    if (!hit.lookup->elsewhere.empty()) return Owner::kSources;
    if (hit.is_beside) {
      const auto from = files_.find(hit.lookup->from);
      return from != files_.end() ? from->second.owner : Owner::kInstallation;
    }
    if (!hit.folder.empty()) return OwnerOfFolder(hit.folder);
    const auto holds_it = [&](const fs::path& folder) { return IsWithin(hit.path, folder); };
    return std::ranges::any_of(dirs_.standard, holds_it) ? Owner::kInstallation : Owner::kEnvironment;
  }

  void Follow(const Lookup& lookup) {
    const bool is_users = files_.contains(lookup.from);
    // Every source repeats the searches of the same system headers.
    const auto search = std::tuple(std::string_view(lookup.name), std::string_view(lookup.from),
                                   std::string_view(lookup.entered), lookup.is_quoted, lookup.is_next);
    const bool is_installations = !is_users && lookup.elsewhere.empty();
    if (is_installations && within_installation_.contains(search)) return;
    if (!is_users && std::ranges::count(sources_.files, fs::path(lookup.name)) > 0) return;
    const std::optional<Hit> hit = Search(lookup);
    if (!hit && is_users && lookup.is_test) failed_tests_.push_back(&lookup);
    const Owner owner = hit ? OwnerOf(*hit) : Owner::kInstallation;
    if (!hit || owner == Owner::kInstallation) {
      if (is_installations) within_installation_.insert(search);
      return;
    }
    hits_.push_back(*hit);
    if (!lookup.entered.empty() || lookup.is_test) AddFile(hit->path, owner);
    if (!hit->is_beside && !hit->folder.empty()) used_folders_.insert(hit->folder);
    if (lookup.is_next || lookup.is_test || owner == Owner::kEnvironment) layout_.is_plain = false;
  }

  void ChooseRoots() {
    if (root_.empty()) {
      for (const std::string& path : order_) {
        if (files_.at(path).owner == Owner::kSources) WidenTo(root_, fs::path(path).parent_path());
      }
      for (const fs::path& folder : sources_.include_dirs) {
        const auto is_below = [&](const std::string& path) { return path.starts_with((folder / "").string()); };
        const bool counts = used_folders_.contains(folder) || std::ranges::any_of(order_, is_below);
        if (counts && OwnerOfFolder(folder) == Owner::kSources) WidenTo(root_, folder);
      }
      layout_.snapshot.root = root_;
    }
    for (const std::string& path : order_) {
      if (IsWithin(path, root_)) continue;
      layout_.outside.push_back(path);
      layout_.is_plain = false;
      WidenTo(outside_root_, fs::path(path).parent_path());
    }
    for (const fs::path& folder : used_folders_) {
      if (IsOutside(folder)) WidenTo(outside_root_, folder);
    }
  }

  // A folder from CPATH always is, so that on the user's present files the variable decides again.
  bool IsOutside(const fs::path& folder) {
    return OwnerOfFolder(folder) == Owner::kEnvironment || !IsWithin(folder, root_);
  }

  fs::path NameOf(const fs::path& path, bool is_outside) const {
    const fs::path name = path.lexically_normal().lexically_relative(is_outside ? outside_root_ : root_);
    return is_outside ? (kOutside / name / "x").lexically_normal().parent_path() : name;
  }

  // A file that was only tested for is stored empty.
  void Store(const std::string& path) {
    const auto read = reading_.texts.find(path);
    std::string text = read != reading_.texts.end() ? read->second : "";
    const fs::path first_choice = NameOf(path, !IsWithin(path, root_));
    if (!IsSameFile(path, fs::path(path).lexically_normal())) layout_.is_plain = false;
    fs::path name = first_choice;
    // "link/../x.h" and "x.h" are two files.
    for (int n = 2; paths_.contains(name) && !IsSameFile(paths_.at(name), path); ++n) {
      name = fs::path(first_choice).replace_extension(std::to_string(n) + first_choice.extension().string());
    }
    files_.at(path).name = name;
    if (!paths_.emplace(name, path).second) return;
    // For #pragma once, g++ takes two files with the same text and time for one.
    while (HasPragmaOnce(text) && !once_texts_.insert(text).second) text += '\n';
    tree()[name] = std::move(text);
  }

  static bool HasPragmaOnce(std::string_view text) { return text.find("pragma once") != std::string_view::npos; }

  // What `name` leads to in the tree, from `folder`. Nothing if it leaves the tree, or passes a folder that it lacks.
  std::optional<fs::path> Walk(fs::path folder, const fs::path& name) {
    if (name.is_absolute()) return std::nullopt;
    if (folder == ".") folder.clear();
    for (const fs::path& step : name) {
      if (step == "..") {
        const std::string prefix = folder / "";
        const auto next = tree().lower_bound(prefix);
        if (folder.empty() || next == tree().end() || !next->first.starts_with(prefix)) return std::nullopt;
        folder = folder.parent_path();
      } else if (step != ".") {
        folder /= step;
      }
    }
    return folder;
  }

  // The stored file that a search stands for. The compiler skips one that it has read under another path.
  const File* TargetOf(const Hit& hit) {
    if (const auto same = files_.find(hit.path); same != files_.end()) {
      if (same->second.name.empty() && hit.lookup->is_test) Store(hit.path);
      if (reading_.texts.contains(hit.path) || (hit.lookup->is_test && !FindRead(hit.path))) return &same->second;
    }
    const std::optional<std::string> read = FindRead(hit.path);
    return read ? &files_.at(*read) : nullptr;
  }

  std::optional<std::string> FindRead(const std::string& path) const {
    const auto found = std::ranges::find_if(order_, [&](const std::string& other) {
      return reading_.texts.contains(other) && reading_.dependencies.at(other) == reading_.dependencies.at(path);
    });
    return found != order_.end() ? std::optional(*found) : std::nullopt;
  }

  // Makes the search end at the same text in the tree.
  void Connect(const Hit& hit) {
    const Lookup& lookup = *hit.lookup;
    const File* target = TargetOf(hit);
    if (target == nullptr) {
      layout_.is_plain = false;
      return;
    }
    std::optional<fs::path> slot;
    if (hit.is_beside) {
      slot = Walk(files_.at(lookup.from).name.parent_path(), lookup.name);
    } else if (!hit.folder.empty()) {
      slot = Walk(NameOf(hit.folder, IsOutside(hit.folder)), lookup.name);
    }
    if (slot == target->name) return;
    layout_.is_plain = false;
    const bool is_taken = slot && paths_.contains(*slot);
    if (!slot || (is_taken && !IsSameFile(paths_.at(*slot), hit.path))) return Redirect(lookup, target->name);
    if (is_taken && reading_.texts.contains(paths_.at(*slot))) return;
    paths_.emplace(*slot, hit.path);
    tree()[*slot] = fmt::format("#include {}\n", QuotedPath(target->name, *slot));
  }

  // Keeps a test that found nothing from looking outside the tree, where another machine may have the file.
  void Seal(const Lookup& test) {
    if (!StaysInside(files_.at(test.from).name.parent_path() / test.name))
      Redirect(test, fs::path(kOutside) / "absent");
  }

  void Redirect(const Lookup& lookup, const fs::path& target) {
    layout_.is_plain = false;
    const auto from = files_.find(lookup.from);
    if (from != files_.end()) edits_[from->second.name].push_back({&lookup, QuotedPath(target, from->second.name)});
  }

  static void ApplyEdits(const std::vector<Edit>& edits, std::string& text) {
    std::string edited;
    const char* copied = text.data();
    const auto replace = [&](std::string_view old, std::string_view with) {
      edited.append(copied, old.data()).append(with);
      copied = old.data() + old.size();
    };
    for (const Mention& mention : FindMentions(text)) {
      const auto edit = std::ranges::find_if(edits, [&](const Edit& candidate) {
        const Lookup& lookup = *candidate.lookup;
        if (lookup.is_test != mention.is_test) return false;
        if (!mention.is_literal()) return lookup.line == mention.line;
        return lookup.name == mention.name() && lookup.is_quoted == (mention.operand[0] == '"');
      });
      if (edit == edits.end()) continue;
      if (!mention.next.empty()) replace(mention.next, "");
      replace(mention.operand, edit->operand);
      edited.append(std::ranges::count(mention.operand, '\n'), '\n');
    }
    text = edited.append(copied, text.data() + text.size() - copied);
  }

  void ListFilesAndFolders() {
    Sources& stored = layout_.snapshot.sources;
    for (const fs::path& file : sources_.files) stored.files.push_back(files_.at(file).name);
    for (const fs::path& folder : search_dirs_) {
      fs::path name;
      if (used_folders_.contains(folder)) {
        name = NameOf(folder, IsOutside(folder));
      } else if (OwnerOfFolder(folder) == Owner::kSources && (!IsOutside(folder) || !layout_.snapshot.root.empty())) {
        name = NameOf(folder, false);  // A header may appear there later.
      }
      if (!name.empty() && std::ranges::count(stored.include_dirs, name) == 0) stored.include_dirs.push_back(name);
    }
  }

  const Sources& sources_;
  const Reading& reading_;
  const CompilerDirs& dirs_;
  std::vector<fs::path> search_dirs_;
  fs::path root_;
  fs::path outside_root_;
  std::map<fs::path, Owner> folder_owners_;
  std::set<fs::path> used_folders_;
  std::map<std::string, File> files_;      // The user's, by the path that the compiler gave them.
  std::vector<std::string> order_;         // In which they were met.
  std::map<fs::path, std::string> paths_;  // By name in the tree.
  std::set<std::string> once_texts_;
  std::set<std::tuple<std::string_view, std::string_view, std::string_view, bool, bool>> within_installation_;
  std::vector<Hit> hits_;
  std::vector<const Lookup*> failed_tests_;
  std::map<fs::path, std::vector<Edit>> edits_;
  TreeLayout layout_;
};

}  // namespace

TreeLayout LayOutTree(const Sources& sources, const Reading& reading, const CompilerDirs& dirs,
                      const std::filesystem::path& root) {
  return TreeArranger(sources, reading, dirs, root).Run();
}

}  // namespace ascsim::compile
