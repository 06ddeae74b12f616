#include "operator/folder.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/files.h"
#include "operator/word_search.h"

namespace ascsim {

std::vector<std::string> BuiltinOperators() {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(BuiltinOperatorsDir(), absent)) {
    if (is_directory(entry.path() / "op_host")) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

namespace operators {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

constexpr char kReferenceFile[] = "reference.cpp";

bool IsBelow(const Path& path, const Path& folder) { return path.string().starts_with((folder / "").string()); }

// The sources below `folder`, without those that call, test or package the operator.
Paths SourcesBelow(const Path& folder) {
  static const std::set<Path> kOtherFolders = {"op_api", "op_graph", "framework", "tests",
                                               "test",   "examples", "build",     "build_out"};
  Paths files;
  std::error_code unreadable;
  for (auto entry = std::filesystem::recursive_directory_iterator(folder, unreadable); entry != end(entry);
       entry.increment(unreadable)) {
    const Path& path = entry->path();
    const std::string name = path.filename();
    if (name.starts_with('.') || name.starts_with("aclnn_") || kOtherFolders.contains(name)) {
      entry.disable_recursion_pending();
    } else if (path.extension() == ".cpp" || path.extension() == ".cc" || path.extension() == ".asc") {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

// A small project keeps host and kernel sources side by side.
Path PartOf(const Path& folder, const char* part) { return is_directory(folder / part) ? folder / part : folder; }

// The vendor marks sources for one architecture in the name of the file or of its folder.
bool SuitsChip(const Path& relative, const Soc& soc) { return soc.architecture->Builds(relative.string()); }

// Falls back on those for another chip, for an operator that runs where it is not registered.
Paths ForChip(const Paths& files, const Path& folder, const Soc& soc) {
  Paths suited = files;
  std::erase_if(suited, [&](const Path& file) { return !SuitsChip(file.lexically_relative(folder), soc); });
  return suited.empty() ? files : suited;
}

bool HasTiling(const WordSearch& text, const std::string& type) {
  return text.Has({"IMPL_OP_OPTILING", "(", type}) || text.Has({"IMPL_OP", "(", type}) ||
         (text.Has({"OP_ADD", "(", type}) && text.Has({"SetTiling", "("}));
}

Path FindProject(const Path& folder) {
  for (Path above = folder.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (is_directory(above / "common/inc") || is_directory(above / "scripts/kernel/binary_config")) return above;
  }
  return {};
}

// The source that defines what a header of a sibling operator, or of the project's common part, declares.
Path SourceOfHeader(Path header, const Path& project) {
  header.replace_extension(".cpp");
  if (!project.empty() && IsBelow(header, project / "common/inc")) {
    return project / "common/src" / header.lexically_relative(project / "common/inc");
  }
  return std::ranges::find(header, "op_host") != header.end() ? header : Path();
}

}  // namespace

std::string Folded(std::string_view name) {
  std::string folded;
  for (unsigned char c : name) {
    if (std::isalnum(c) != 0) folded += static_cast<char>(std::tolower(c));
  }
  return folded;
}

std::string SnakeCase(std::string_view type) {
  const auto is_upper = [&](size_t i) { return std::isupper(static_cast<unsigned char>(type[i])) != 0; };
  const auto is_lower = [&](size_t i) {
    return i < type.size() && std::islower(static_cast<unsigned char>(type[i])) != 0;
  };
  std::string name;
  for (size_t i = 0; i < type.size(); ++i) {
    if (i > 0 && is_upper(i) && type[i - 1] != '_' && (!is_upper(i - 1) || is_lower(i + 1))) name += '_';
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(type[i])));
  }
  return name;
}

OperatorFolder::OperatorFolder(const OperatorSource& source) : source_(source) {
  const std::vector<std::string> builtins = BuiltinOperators();
  builtin_ = std::ranges::find(builtins, source.name) != builtins.end();
  std::error_code absent;
  if (!builtin_ && !std::filesystem::is_directory(source.name, absent)) {
    Fail("'{}' is neither a folder nor a built-in operator ({})", source.name, fmt::join(builtins, ", "));
  }
  path_ = builtin_ ? BuiltinOperatorsDir() / source.name : std::filesystem::canonical(source.name);
  if (!builtin_) project_ = FindProject(path_);

  // Without this, a whole repository would be read as one operator.
  const auto is_source = [](const Path& file) { return file.extension() == ".cpp" || file.extension() == ".cc"; };
  if (!is_directory(path_ / "op_host") && std::ranges::none_of(std::filesystem::directory_iterator(path_), is_source)) {
    Fail("{} is not an operator's folder: it has no op_host/", source.name);
  }

  Paths files = SourcesBelow(PartOf(path_, "op_host"));
  for (const Path& file : source.host_sources) files.push_back(file);
  std::map<std::string, WordSearch> definitions;
  for (const Path& file : files) {
    const WordSearch text(file);
    for (const std::string& type : text.After({"OP_ADD", "("})) definitions[type] = text;
  }
  std::vector<std::string> types;
  for (const auto& [type, text] : definitions) {
    types.push_back(type);
    if (source.type.empty() ? definitions.size() == 1 || Folded(type) == Folded(path_.filename().string())
                            : Folded(type) == Folded(source.type)) {
      type_ = type;
    }
  }
  if (types.empty()) Fail("no source in {} defines an operator with OP_ADD", PartOf(path_, "op_host").string());
  if (type_.empty()) Fail("{} defines {}; choose one with --type", source.name, fmt::join(types, ", "));

  // The chip decides which sources are compiled, so it is needed before the definition can run.
  const WordSearch& definition = definitions[type_];
  const auto registered =
      std::ranges::find_if(KnownSocs(), [&](const Soc& soc) { return definition.Has({'"' + soc.config_name + '"'}); });
  soc_ = !source.soc.empty()                                     ? FindSoc(source.soc)
         : registered != KnownSocs().end() && !source.assume_soc ? *registered
                                                                 : FindSoc();
}

Paths OperatorFolder::IncludeDirs() const {
  Paths folders;
  for (const Path& folder : source_.include_dirs) {
    if (!is_directory(folder)) Fail("there is no include folder {}", folder.string());
    folders.push_back(std::filesystem::canonical(folder));
  }
  folders.push_back(PartOf(path_, "op_kernel"));
  folders.push_back(PartOf(path_, "op_host"));
  if (!project_.empty()) folders.insert(folders.end(), {project_ / "common/inc", project_});
  return folders;
}

Paths OperatorFolder::SiblingFolders() const {
  const auto folders_in = [](const Path& parent) {
    std::error_code unreadable;
    Paths folders(std::filesystem::directory_iterator(parent, unreadable), {});
    std::erase_if(folders, [&](const Path& entry) { return !is_directory(entry, unreadable); });
    std::ranges::sort(folders);
    return folders;
  };
  Paths siblings = folders_in(path_.parent_path());
  for (const Path& group : project_.empty() ? Paths() : folders_in(project_)) {
    if (group != path_.parent_path()) std::ranges::copy(folders_in(group), std::back_inserter(siblings));
  }
  return siblings;
}

Paths OperatorFolder::OwnHostFiles() const {
  const Path host = PartOf(path_, "op_host");
  Paths files;
  std::set<Path> others;  // Sources and subfolders of the project's other operators.
  for (const Path& file : ForChip(SourcesBelow(host), host, soc_)) {
    const WordSearch text(file);
    const bool is_program = text.Has({"__global__"}) || text.Has({"int", "main", "("});
    if (is_program || file == path_ / kReferenceFile) continue;
    files.push_back(file);
    if (text.Has({"OP_ADD"}) && !text.Has({"OP_ADD", "(", type_})) {
      others.insert(file.parent_path() == host ? file : file.parent_path());
    }
  }
  std::erase_if(files, [&](const Path& file) { return others.contains(file) || others.contains(file.parent_path()); });
  if (is_regular_file(path_ / kReferenceFile)) files.push_back(path_ / kReferenceFile);
  for (const Path& file : source_.host_sources) {
    if (std::ranges::find(files, canonical(file)) == files.end()) files.push_back(canonical(file));
  }
  return files;
}

BuildRequest OperatorFolder::HostRequest() const {
  Paths files = OwnHostFiles();
  const auto has_tiling = [&](const Path& file) { return HasTiling(WordSearch(file), type_); };
  // Some operators have their tiling registered by a sibling.
  if (!project_.empty() && std::ranges::none_of(files, has_tiling)) {
    for (const Path& sibling : SiblingFolders()) {
      if (sibling.parent_path() != path_.parent_path() || sibling == path_) continue;
      for (const Path& file : SourcesBelow(sibling / "op_host")) {
        if (SuitsChip(file.lexically_relative(sibling), soc_) && has_tiling(file)) files.push_back(file);
      }
    }
  }
  BuildRequest request = {MakeSources(files), false, soc_};
  if (builtin_) return request;
  request.source_of_header = [own = path_, project = project_, soc = soc_](const Path& header) {
    if (IsBelow(header, own) || IsBelow(header, IncludeDir())) return Path();
    const Path file = SourceOfHeader(header, project);
    return !file.empty() && SuitsChip(file.lexically_relative(own), soc) ? file : Path();
  };
  return request;
}

Path OperatorFolder::FindKernelFile(const std::string& stem) const {
  if (!source_.kernel_file.empty()) {
    if (!is_regular_file(source_.kernel_file)) Fail("there is no kernel file {}", source_.kernel_file.string());
    return canonical(source_.kernel_file);
  }
  if (Path named = ProjectKernelFile(*this); !named.empty()) return named;
  const Path folder = PartOf(path_, "op_kernel");
  Paths files = SourcesBelow(folder);
  std::erase_if(files, [](const Path& file) { return !WordSearch(file).Has({"__global__"}); });
  files = ForChip(files, folder, soc_);
  if (files.empty()) Fail("no source in {} has a __global__ function", folder.string());
  if (files.size() == 1) return files[0];

  for (const std::string& wanted : {stem, type_, type_ + "_kernel"}) {
    // A file in a chip's own folder comes before a general one of the same name.
    const auto named =
        std::ranges::find(files, Folded(wanted), [](const Path& file) { return Folded(file.stem().string()); });
    if (named != files.end()) return *named;
  }
  const std::vector<std::string> names(files.begin(), files.end());
  Fail("the kernel of {} could be in {}; choose one with --kernel", type_, fmt::join(names, ", "));
}

Sources OperatorFolder::KernelSources(const std::string& stem) const {
  Sources sources = MakeSources({FindKernelFile(stem)});
  if (builtin_) return sources;
  // Kernels are installed side by side without their op_kernel level, and include one another in that layout.
  sources.find_header = [folder = *this](const std::string& name) -> Path {
    std::string_view rest = name;
    while (rest.starts_with("../")) rest.remove_prefix(3);
    const size_t slash = rest.find('/');
    if (rest.size() == name.size() || slash == std::string_view::npos) return {};
    for (const Path& sibling : folder.SiblingFolders()) {
      Path file = sibling / "op_kernel" / rest.substr(slash + 1);
      if (sibling.filename() == rest.substr(0, slash) && is_regular_file(file)) return file;
    }
    return {};
  };
  return sources;
}

Sources OperatorFolder::MakeSources(const Paths& files) const {
  Sources sources{files, IncludeDirs(), source_.defines};
  if (builtin_) {
    sources.builtin = source_.name;
    for (Paths* paths : {&sources.files, &sources.include_dirs}) {
      for (Path& path : *paths) path = IsBelow(path, path_) ? path.lexically_relative(path_) : path;
    }
  }
  return sources;
}

}  // namespace operators
}  // namespace ascsim
