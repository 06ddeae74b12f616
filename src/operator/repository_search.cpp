#include "operator/repository_search.h"

#include <dirent.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "ascsim/compile.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/hash.h"
#include "case/stored_case.h"
#include "operator/word_search.h"

namespace ascsim::operators {
namespace {

using Path = std::filesystem::path;

constexpr size_t kMostFiles = 500'000;

// What stands in for the real code, or was made from it.
const std::set<std::string> kSideFolders = {"tests", "test", "ut", "stub", "stubs", "examples", "build", "build_out"};

// These hold code that runs on the device, or in the vendor's frameworks.
const std::set<Path> kFoldersWithoutHostCode = {"op_kernel", "op_kernel_aicpu", "op_api", "framework"};

bool Passes(const Path& path, const std::set<Path>& folders) {
  return std::ranges::any_of(path, [&](const Path& step) { return folders.contains(step); });
}

using Listing = std::map<std::string, bool>;  // Whether each name is a folder's. The others are regular files.

// Links to folders are left out. A repository has thousands of folders, so this asks the system as little as it can.
Listing ListingOf(const std::string& folder) {
  Listing listing;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  for (const dirent* entry = stream ? readdir(stream.get()) : nullptr; entry != nullptr;
       entry = readdir(stream.get())) {
    const std::string name = entry->d_name;
    if (name == "." || name == "..") continue;
    std::error_code broken;
    const bool is_known = entry->d_type == DT_DIR || entry->d_type == DT_REG;
    if (is_known) {
      listing.emplace(name, entry->d_type == DT_DIR);
    } else if (const Path path = Path(folder) / name; is_regular_file(path, broken)) {
      listing.emplace(name, false);
    } else if (is_directory(symlink_status(path, broken))) {
      listing.emplace(name, true);
    }
  }
  return listing;
}

// The copies of sources that ascsim and other tools leave.
bool IsNamedAsCopies(const std::string& name, const Listing& parent) {
  const bool is_in_cache = name.size() == Hash("").size() && name.find_first_not_of("0123456789abcdef") == name.npos;
  return is_in_cache || (name == "kernel" && parent.contains("case.json"));
}

bool IsMarkedAsCopies(const Listing& listing) {
  return listing.contains("CMakeCache.txt") || listing.contains("pyvenv.cfg") ||
         listing.contains(golden::kExportManifest);
}

// Visits the files below a folder, except in folders of tests and copies. Those on the way to `start` all count.
template <typename Visit>
void ForEachFile(const std::string& folder, const Listing& listing, const Path& start, const Visit& visit) {
  static const std::string own_headers = IncludeDir();
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  for (const auto& [name, is_folder] : listing) {
    const std::string path = prefix + name;
    if (!is_folder) {
      visit(path);
      continue;
    }
    const auto leads_to_start = [&] { return IsBelow(start / "", path); };
    const bool is_aside =
        name.starts_with('.') || kSideFolders.contains(name) || IsNamedAsCopies(name, listing) || path == own_headers;
    if (is_aside && !leads_to_start()) continue;
    const Listing inner = ListingOf(path);
    if (!IsMarkedAsCopies(inner) || leads_to_start()) ForEachFile(path, inner, start, visit);
  }
}

ptrdiff_t SharedSteps(const Path& one, const Path& other) {
  return std::distance(one.begin(), std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first);
}

// The steps of a path after those that it shares with `start`.
std::string WayFrom(const Path& start, const std::string& text) {
  const std::string folder = start.native() + '/';
  const size_t shared = std::ranges::mismatch(text, folder).in1 - text.begin();
  return text.substr(text.rfind('/', shared - 1) + 1);
}

bool EndsWithOneOf(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

bool IsSource(std::string_view path) { return EndsWithOneOf(path, {".cpp", ".cc"}); }

// Kernels are installed side by side without their op_kernel level, and include one another in that layout.
Path AsInstalled(const Path& path) {
  Path installed;
  for (const Path& step : path) {
    if (step != "op_kernel") installed /= step;
  }
  return installed;
}

// "a::B<int>::f[abi:cxx11](int) const" has the scope B and the name f. A class's tables have no name.
struct SymbolName {
  explicit SymbolName(const std::string& symbol) : has_parameters(symbol.find('(') != std::string::npos) {
    int depth = 0;
    for (const char c : symbol) {
      if (depth == 0 && c == '(') break;
      if (c == '<' || c == '[') ++depth;
      if (depth == 0 && (c == ' ' || c == ':')) {
        if (c == ' ' || !name.empty()) scope = c == ':' ? name : "";
        name.clear();
      } else if (depth == 0 && c != '~') {
        name += c;
      }
      if (c == '>' || c == ']') --depth;
    }
    if (symbol.starts_with("vtable for ") || symbol.starts_with("typeinfo for ") || symbol.starts_with("VTT for "))
      scope = std::exchange(name, "");
  }

  bool SeemsDefinedIn(const std::string& text) const {
    if (text.find(name) == std::string::npos || text.find(scope) == std::string::npos) return false;
    WordSearch words;
    words.Add(text);
    if (name.empty()) return words.SeemsToDefineMemberOf(scope);
    if (!scope.empty() && !words.Has({scope})) return false;
    // The symbol of a C function shows no parameters.
    return words.SeemsToDefineFunction(name) || (!has_parameters && words.SeemsToDefineVariable(name));
  }

  bool has_parameters;
  std::string scope;
  std::string name;
};

}  // namespace

RepositorySearch::RepositorySearch(Path folder, Repository repository, std::vector<Path> libraries,
                                   const Architecture& architecture)
    : folder_(std::move(folder)),
      repository_(std::move(repository)),
      libraries_(std::move(libraries)),
      architecture_(architecture) {}

std::string RepositorySearch::Identity() const {
  std::string identity = architecture_.target + '\0' + folder_.string() + '\0' + repository_.root().string();
  for (const Path& library : libraries_) identity += '\0' + library.string();
  return identity;
}

std::string RepositorySearch::HashOfListing() const {
  Files();
  return listing_hash_;
}

const std::vector<RepositorySearch::File>& RepositorySearch::Files() const {
  const std::lock_guard lock(files_mutex_);
  if (files_) return *files_;
  std::map<std::string, std::string> ways;
  const auto list = [&](const Path& top, const Path& start) {
    ForEachFile(top, ListingOf(top), start, [&](const std::string& path) {
      ways.emplace(path, WayFrom(start, path));
      if (ways.size() <= kMostFiles) return;
      Fail("{} has more than {} files to search; give the missing folders with -I, and the sources with --source",
           top.string(), kMostFiles);
    });
  };
  for (const Path& library : libraries_) list(library, library);
  list(repository_.root().empty() ? folder_ : repository_.root(), folder_);
  std::vector<File>& files = files_.emplace();
  const std::string own_step = fmt::format("/{}/", folder_.filename().string());
  Hasher listing;
  for (const auto& [path, way] : ways) {
    // Another version of the same operator would fit every name, and hide that a file is missing.
    if (("/" + way + "/").find(own_step) != std::string::npos && !IsBelow(path, folder_)) continue;
    files.push_back({path, way});
    if (IsSource(path) || EndsWithOneOf(path, {".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"})) listing.AddField(path);
  }
  listing_hash_ = listing.Hex();
  return files;
}

const std::vector<std::pair<const RepositorySearch::File*, std::string>>& RepositorySearch::HostSources() const {
  const std::lock_guard lock(sources_mutex_);
  if (host_sources_) return *host_sources_;
  std::vector<std::pair<const File*, std::string>> sources;
  for (const File& file : Files()) {
    if (IsSource(file.path) && !Passes(file.way, kFoldersWithoutHostCode))
      sources.emplace_back(&file, ReadFile(file.path));
  }
  return host_sources_.emplace(std::move(sources));
}

compile::SourceFinder::Ranking RepositorySearch::Rank(const std::vector<const File*>& files, const Path& from) const {
  const auto is_kernel = [](const Path& path) { return Passes(path, {"op_kernel"}); };
  std::map<std::tuple<bool, ptrdiff_t, ptrdiff_t, bool>, std::vector<Path>, std::greater<>> groups;
  for (const File* file : files) {
    std::vector<Path>& group = groups[{architecture_.Builds(file->way), SharedSteps(file->path, from),
                                       SharedSteps(file->path, folder_), is_kernel(file->path) == is_kernel(from)}];
    if (group.empty() || ReadFile(group[0]) != ReadFile(file->path)) group.emplace_back(file->path);
  }
  Ranking ranking;
  for (auto& [rank, group] : groups) ranking.push_back(std::move(group));
  return ranking;
}

compile::SourceFinder::Ranking RepositorySearch::Headers(const std::string& name, const Path& from) const {
  const std::string ending = ("/" / Path(name)).lexically_normal();
  const std::string last_step = ending.substr(ending.rfind('/'));
  std::vector<const File*> fitting;
  for (const File& file : Files()) {
    if (!file.path.ends_with(last_step)) continue;
    if (file.path.ends_with(ending) || AsInstalled(file.path).native().ends_with(ending)) fitting.push_back(&file);
  }
  for (const std::string& mark : architecture_.foreign_marks) {
    const Path stand_in = IncludeDir() / "ascsim/other_chips" / mark += ending;
    if (fitting.empty() && is_regular_file(stand_in)) return {{stand_in}};
  }
  return Rank(fitting, from.lexically_normal());
}

// It may register a tiling template, for which no symbol asks.
Path RepositorySearch::SourceOfHeader(const Path& header) const {
  if (!Passes(header, {"op_host"}) || IsBelow(header, folder_) || IsBelow(header, IncludeDir())) return {};
  const Path source = Path(header).replace_extension(".cpp");
  return architecture_.Builds(source.lexically_relative(folder_).string()) ? source : Path();
}

compile::SourceFinder::Ranking RepositorySearch::SourcesOfSymbol(const std::string& symbol, bool of_any_chip) const {
  const SymbolName name(symbol);
  std::vector<const File*> fitting;
  for (const auto& [file, text] : HostSources()) {
    if ((of_any_chip || architecture_.Builds(file->way)) && name.SeemsDefinedIn(text)) fitting.push_back(file);
  }
  return Rank(fitting, folder_);
}

}  // namespace ascsim::operators
