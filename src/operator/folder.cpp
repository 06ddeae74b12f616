#include "operator/folder.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/files.h"
#include "operator/repository_search.h"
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

bool HasInference(const WordSearch& text, const std::string& type) {
  return text.Has({"IMPL_OP_INFERSHAPE", "(", type}) ||
         (text.Has({"OP_ADD", "(", type}) && text.Has({"SetInferShape", "("}));
}

// A program of its own, or code with which the graph engine calls other operators in place of this one.
bool IsNoHostCode(const WordSearch& text, const std::string& type) {
  const bool is_fallback = text.Has({"OpExecuteFunc", "("}) || text.Has({"namespace", "fallback"});
  return text.Has({"__global__"}) || text.Has({"int", "main", "("}) ||
         (is_fallback && !text.Has({"OP_ADD"}) && !text.Has({"IMPL_OP_OPTILING", "(", type}) &&
          !text.Has({".", "Tiling", "("}));
}

Paths FoldersIn(const Path& parent) {
  std::error_code unreadable;
  Paths folders(std::filesystem::directory_iterator(parent, unreadable), {});
  std::erase_if(folders, [&](const Path& entry) { return !is_directory(entry, unreadable); });
  std::ranges::sort(folders);
  return folders;
}

Paths ExistingFolders(const Paths& named, std::string_view kind) {
  Paths folders;
  for (const Path& folder : named) {
    if (!is_directory(folder)) Fail("there is no {} folder {}", kind, folder.string());
    folders.push_back(std::filesystem::canonical(folder));
  }
  return folders;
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

OperatorFolder::OperatorFolder(const OperatorSource& given) : given_(given) {
  const std::vector<std::string> builtins = BuiltinOperators();
  builtin_ = std::ranges::find(builtins, given.name) != builtins.end();
  std::error_code absent;
  if (!builtin_ && !std::filesystem::is_directory(given.name, absent)) {
    Fail("'{}' is neither a folder nor a built-in operator ({})", given.name, fmt::join(builtins, ", "));
  }
  path_ = builtin_ ? BuiltinOperatorsDir() / given.name : std::filesystem::canonical(given.name);
  if (!builtin_) repository_ = Repository(path_);

  // Without this, a whole repository would be read as one operator.
  const auto is_source = [](const Path& file) { return file.extension() == ".cpp" || file.extension() == ".cc"; };
  if (!is_directory(path_ / "op_host") && std::ranges::none_of(std::filesystem::directory_iterator(path_), is_source)) {
    Fail("{} is not an operator's folder: it has no op_host/", given.name);
  }

  settings_ = ReadRepositorySettings(given, path_, repository_);
  ChooseTypeAndChip();
  host_files_ = HostFiles();
  if (builtin_) return;
  finder_ = std::make_shared<RepositorySearch>(path_, repository_, ExistingFolders(source().libraries, "library"),
                                               *soc_.architecture);
}

void OperatorFolder::ChooseTypeAndChip() {
  const OperatorSource& source = settings_.source;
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
  if (!source.soc.empty()) {
    std::tie(soc_, soc_reason_) = std::pair(FindSoc(source.soc), "it was asked for");
  } else if (registered != KnownSocs().end() && !source.assume_soc) {
    std::tie(soc_, soc_reason_) = std::pair(*registered, "the first known chip that the definition names");
  } else {
    std::tie(soc_, soc_reason_) = std::pair(FindSoc(), "the default");
  }
  const std::vector<std::string> chips = definition.After({"AddConfig", "("});
  const auto is_other = [&](const std::string& word) { return word[0] == '"' && word != '"' + soc_.config_name + '"'; };
  is_only_for_other_chips_ = !chips.empty() && std::ranges::all_of(chips, is_other);
}

Paths OperatorFolder::IncludeDirs() const {
  Paths folders = ExistingFolders(source().include_dirs, "include");
  folders.push_back(PartOf(path_, "op_kernel"));
  folders.push_back(PartOf(path_, "op_host"));
  const Paths common = repository_.CommonIncludeDirs();
  if (!common.empty()) folders.push_back(IncludeDir() / "ascendc");  // The vendor's build too asks the toolkit first.
  std::ranges::copy(common, std::back_inserter(folders));
  return folders;
}

std::vector<ChosenFile> OperatorFolder::OwnHostFiles() const {
  const Path host = PartOf(path_, "op_host");
  std::vector<ChosenFile> files;
  std::set<Path> others;  // Sources and subfolders of the project's other operators.
  for (const Path& file : ForChip(SourcesBelow(host), host, soc_)) {
    const WordSearch text(file);
    if (IsNoHostCode(text, type_) || file == path_ / kReferenceFile) continue;
    files.push_back({file, "the operator's own"});
    if (text.Has({"OP_ADD"}) && !text.Has({"OP_ADD", "(", type_})) {
      others.insert(file.parent_path() == host ? file : file.parent_path());
    }
  }
  std::erase_if(files, [&](const ChosenFile& one) {
    return others.contains(one.file) || others.contains(one.file.parent_path());
  });
  if (is_regular_file(path_ / kReferenceFile)) files.push_back({path_ / kReferenceFile, "the operator's reference"});
  for (const Path& file : source().host_sources) {
    if (std::ranges::count(files, canonical(file), &ChosenFile::file) == 0)
      files.push_back({canonical(file), "it was asked for"});
  }
  return files;
}

std::vector<ChosenFile> OperatorFolder::HostFiles() const {
  std::vector<ChosenFile> files = OwnHostFiles();
  const auto lacks = [&](const auto& has) {
    return std::ranges::none_of(files, [&](const ChosenFile& one) { return has(WordSearch(one.file), type_); });
  };
  const auto add = [&](const Path& folder, const auto& has, bool of_any_chip, const char* reason) {
    for (const Path& file : SourcesBelow(folder)) {
      const bool suits = of_any_chip || SuitsChip(file.lexically_relative(folder), soc_);
      if (!suits || ReadFile(file).find(type_) == std::string::npos) continue;
      const bool is_chosen = std::ranges::count(files, file, &ChosenFile::file) > 0;
      if (!is_chosen && has(WordSearch(file), type_)) files.push_back({file, reason});
    }
  };
  const auto add_of_siblings = [&](const auto& has, const char* reason) {
    if (!lacks(has) || repository_.levels().size() < 2) return;
    for (const Path& sibling : FoldersIn(path_.parent_path())) {
      if (sibling != path_) add(sibling / "op_host", has, false, reason);
    }
  };
  add_of_siblings(HasTiling, "it registers the tiling");
  if (lacks(HasTiling))
    add(path_ / "op_host", HasTiling, true, "it has the only tiling, though it is marked for another chip");
  if (lacks(HasTiling) && repository_.levels().size() > 2) {
    for (const Path& family : FoldersIn(repository_.levels()[2])) {
      for (const Path& cousin : FoldersIn(family)) add(cousin / "op_host", HasTiling, false, "it registers the tiling");
    }
  }
  if (lacks(HasInference)) add(path_ / "op_graph", HasInference, false, "it registers the shape inference");
  add_of_siblings(HasInference, "it registers the shape inference");
  return files;
}

BuildRequest OperatorFolder::HostRequest() const {
  Paths files;
  std::ranges::transform(host_files_, std::back_inserter(files), &ChosenFile::file);
  BuildRequest request = {MakeSources(files), false, soc_};
  // Sources name size_t, which an older library brought with any header.
  request.sources.prelude += "#include <stddef.h>\n" + ProjectTextMacros(*this);
  return request;
}

ChosenFile OperatorFolder::KernelFile(const std::string& stem) const {
  if (const Path& asked = source().kernel_file; !asked.empty()) {
    if (!is_regular_file(asked)) Fail("there is no kernel file {}", asked.string());
    return {canonical(asked), "it was asked for"};
  }
  if (Path named = ProjectKernelFile(*this); !named.empty()) return {named, "the CMake files name it"};
  const Path folder = PartOf(path_, "op_kernel");
  Paths files = SourcesBelow(folder);
  const auto named_in = [&](const Paths& candidates) -> Path {
    for (const std::string& wanted : {stem, type_, type_ + "_kernel"}) {
      // A file in a chip's own folder comes before a general one of the same name.
      const auto named =
          std::ranges::find(candidates, Folded(wanted), [](const Path& file) { return Folded(file.stem().string()); });
      if (named != candidates.end()) return *named;
    }
    return {};
  };
  const Path namesake = named_in(ForChip(files, folder, soc_));
  std::erase_if(files, [](const Path& file) { return !WordSearch(file).Has({"__global__"}); });
  files = ForChip(files, folder, soc_);
  if (files.size() == 1) return {files[0], "the only source for this chip with a __global__ function"};
  // With no such source, the entry is in a header.
  if (Path named = files.empty() ? namesake : named_in(files); !named.empty())
    return {named, "it has the operator's name"};
  if (files.empty()) Fail("no source in {} has a __global__ function", folder.string());
  const std::vector<std::string> names(files.begin(), files.end());
  Fail("the kernel of {} could be in {}; choose one with --kernel", type_, fmt::join(names, ", "));
}

std::vector<OperatorChoice> OperatorFolder::Choices(const std::string& stem,
                                                    const std::map<std::string, std::string>& found) const {
  if (builtin_) return {};
  const Path root = repository_.root();
  const auto shown = [&](const Path& file) {
    const Path& base = root.empty() ? path_ : root;
    return (IsBelow(file, base) ? file.lexically_relative(base) : file).string();
  };
  std::vector<OperatorChoice> choices = settings_.choices;
  if (!root.empty()) choices.insert(choices.begin(), {"repository", root, "it has " + repository_.mark()});
  choices.push_back({"chip", soc_.name, soc_reason_});
  const ChosenFile kernel = KernelFile(stem);
  choices.push_back({"kernel", shown(kernel.file), kernel.reason});
  for (const auto& [file, reason] : host_files_) choices.push_back({"host", shown(file), reason});
  for (const auto& [file, reason] : found) choices.push_back({"found", shown(file), reason});
  return choices;
}

Sources OperatorFolder::MakeSources(const Paths& files) const {
  Sources sources{files, IncludeDirs(), source().defines, settings_.prelude};
  sources.finder = finder_;
  if (builtin_) {
    sources.builtin = given_.name;
    for (Paths* paths : {&sources.files, &sources.include_dirs}) {
      for (Path& path : *paths) path = IsBelow(path, path_) ? path.lexically_relative(path_) : path;
    }
  }
  return sources;
}

}  // namespace operators
}  // namespace ascsim
