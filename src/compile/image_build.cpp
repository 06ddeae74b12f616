#include "compile/image_build.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "ascsim/version.h"
#include "base/files.h"
#include "compile/image_random.h"
#include "compile/missing_headers.h"
#include "compile/missing_symbols.h"
#include "compile/outline_json.h"
#include "compile/snapshot.h"
#include "compile/tree_layout.h"

namespace ascsim::compile {
namespace {

// The same sources give the same image, whenever and wherever they are compiled.
const Flags kSteadyMacros = {"-Wno-builtin-macro-redefined", "-D__DATE__=\"Jan  1 1970\"", "-D__TIME__=\"00:00:00\"",
                             "-D__TIMESTAMP__=\"Thu Jan  1 00:00:00 1970\"", "-D__BASE_FILE__=\"<generated>\""};

Sources ExistingSources(Sources sources) {
  for (const std::filesystem::path& file : sources.files) {
    if (!std::filesystem::is_regular_file(file)) Fail("there is no source file {}", file.string());
  }
  return sources;
}

Reading ReadingOfAll(const std::vector<std::unique_ptr<CachedUnit>>& units) {
  Reading reading;
  for (const auto& unit : units) reading.Append(unit->reading());
  return reading;
}

void RefuseStrayFiles(const Dependencies& dependencies, const Sources& sources, const std::filesystem::path& folder) {
  for (const auto& [path, hash] : dependencies) {
    if (hash.empty() || !path.starts_with((folder / "").string())) continue;
    const std::filesystem::path name = std::filesystem::path(path).lexically_normal().lexically_relative(folder);
    const auto is_it = [&](const auto& file) { return std::filesystem::path(file.first).lexically_normal() == name; };
    if (StaysInside(name) && std::ranges::none_of(sources.tree, is_it) && std::filesystem::is_regular_file(path)) {
      Fail("{} is in the cache's copy of the sources, but is not one of them; remove it", path);
    }
  }
}

}  // namespace

Hasher HashRequest(const BuildRequest& request, const Sources& sources) {
  Hasher hasher;
  const auto add_all = [&](const auto& list) {
    hasher.AddField(std::to_string(list.size()));
    for (const auto& item : list) hasher.AddField(std::string(item));
  };
  add_all(sources.files);
  add_all(sources.include_dirs);
  add_all(sources.defines);
  add_all(request.flags);
  add_all(request.device_code ? PassMacros(request.soc, CoreKind::kVector, false) : Flags{});
  hasher.AddField(sources.prelude).AddField(sources.epilogue).AddField(sources.builtin);
  if (sources.finder) hasher.AddField(sources.finder->Identity());
  if (request.launches_kernels) hasher.AddField("launches");
  if (!request.takes_snapshot) hasher.AddField("no snapshot");
  if (request.kernel_type) hasher.AddField(Name(*request.kernel_type));
  return hasher;
}

ImageBuild::ImageBuild(const BuildRequest& request, const std::filesystem::path& folder, const CompileOptions& options,
                       bool heeds_include_variables, Product product)
    : request_(request),
      options_(options),
      tree_folder_(request.sources.builtin.empty() ? folder : ""),
      sources_(ExistingSources(tree_folder_.empty() ? Rooted(request.sources, folder)
                                                    : RootedInTree(request.sources, folder))),
      product_(product),
      program_{.soc = request.soc, .auto_sync = request.auto_sync},
      compilers_(ProbeCompilers(heeds_include_variables)),
      entry_(CacheRoot(options) / "images" / Key()),
      manifest_(Manifest::Read(entry_.folder()).value_or(Manifest())) {
  const bool may_find_others = !manifest_.listing.empty() && manifest_.listing != sources_.finder->HashOfListing();
  if (manifest_.library != LibraryIdentity() || !AreCurrent(manifest_.dependencies) || may_find_others) Update();
}

std::vector<std::filesystem::path> ImageBuild::Compilers::SearchDirs() const {
  std::vector<std::filesystem::path> folders;
  for (const std::optional<Compiler>* compiler : {&host, &clang}) {
    if (*compiler) std::ranges::copy((*compiler)->search_dirs, std::back_inserter(folders));
  }
  return folders;
}

ImageBuild::Compilers ImageBuild::ProbeCompilers(bool heeds_include_variables) const {
  Compilers found;
  if (!request_.device_code || request_.launches_kernels)
    found.host = Compiler::Probe(FindCompiler(options_), request_.flags, heeds_include_variables).Quoting(options_);
  if (request_.device_code)
    found.clang = Compiler::Probe(FindClang(options_), found.host ? Flags() : request_.flags, heeds_include_variables);
  return found;
}

Flags ImageBuild::OwnFlags(const Compiler& compiler) const {
  // Host code runs once, so it is not optimised.
  return LanguageFlags(compiler, options_) + ImageFlags(compiler) + (request_.device_code ? Flags{} : Flags{"-O0"});
}

Target ImageBuild::TargetFor(const Compilers& compilers) const {
  Target target = {.soc = request_.soc,
                   .options = options_,
                   .host = compilers.host ? &*compilers.host : nullptr,
                   .own_flags = [this](const Compiler& compiler) { return OwnFlags(compiler); },
                   .kernel_type = request_.kernel_type,
                   .program = MakesObject() ? &program_ : nullptr};
  if (compilers.clang) target.clang = [&clang = *compilers.clang]() -> const Compiler& { return clang; };
  return target;
}

std::string ImageBuild::Key() const {
  Hasher hasher = HashRequest(request_, sources_);
  hasher.AddField(Version()).AddField(IncludeDir().string()).AddField(tree_folder_.string());
  hasher.AddField(product_ == Product::kOutline ? "outline" : options_.dialect ? "strict" : "lenient");
  if (MakesObject())
    hasher.AddField(fmt::format("object {} {} {}", static_cast<int>(product_), program_.soc.name, program_.auto_sync));
  for (const std::optional<Compiler>* compiler : {&compilers_.host, &compilers_.clang}) {
    if (!*compiler) continue;
    const Flags checks = request_.device_code ? CheckFlags(**compiler, options_) : Flags{};
    hasher.AddField((*compiler)->identity).AddField(fmt::to_string(fmt::join(OwnFlags(**compiler) + checks, " ")));
  }
  return hasher.Hex();
}

// Whatever has changed, the preprocessor's output tells whether it matters.
void ImageBuild::Update() {
  entry_.Tidy(manifest_);
  const WorkDir work(entry_.folder());
  const Target target = TargetFor(compilers_);
  Units units;
  Reading reading;
  Reasons found;
  const bool completes = sources_.finder && !request_.device_code && product_ != Product::kObject;
  do {
    PreprocessRest(target, sources_, work.path(), Need::kProduct, units);
    reading = ReadingOfAll(units);
  } while (completes && AddSourcesOfHeaders(reading, found));
  if (completes) AddSourcesOfSymbols(target, work.path(), units, reading, found);
  if (sources_.finder) ExplainFoundHeaders(reading, *sources_.finder, found);
  if (!tree_folder_.empty()) RefuseStrayFiles(reading.dependencies, request_.sources, tree_folder_);

  std::string code_hash;
  for (const auto& unit : units) code_hash += unit->code_hash();
  compiled_now_ = code_hash != manifest_.code_hash;
  if (compiled_now_) manifest_.image_hash = CompileAndLink(units, work.path());
  const bool is_as_before = !compiled_now_ && !reading.is_exhaustive && reading.dependencies == manifest_.dependencies;
  if (request_.takes_snapshot && request_.sources.builtin.empty() && !is_as_before && !MakesObject())
    manifest_.snapshot = TakeSnapshot(units, reading, work.path());
  manifest_.code_hash = code_hash;
  manifest_.found = found;
  manifest_.listing = found.empty() ? "" : sources_.finder->HashOfListing();
  manifest_.library = reading.is_exhaustive ? LibraryIdentity() : "";
  manifest_.dependencies = reading.dependencies;
  manifest_.Write(entry_.folder());
  entry_.Tidy(manifest_);
}

// Those files of the sources that have no unit yet.
void ImageBuild::PreprocessRest(const Target& target, const Sources& sources, const std::filesystem::path& work,
                                Need need, Units& units) const {
  const size_t first = units.size();
  units.resize(sources.files.size());
  InParallel(units.size() - first, [&](size_t job) {
    const size_t i = first + job;
    units[i] = Preprocess(target, sources, sources.files[i], work / std::to_string(i), need);
  });
}

std::unique_ptr<CachedUnit> ImageBuild::Preprocess(const Target& target, const Sources& sources,
                                                   const std::filesystem::path& file, const std::filesystem::path& stem,
                                                   Need need) const {
  Unit unit = {stem.string() + ".cpp", file, sources.include_dirs, kSteadyMacros, request_.flags, stem, true,
               sources.finder};
  if (sources.finder)
    unit.hints = CacheRoot(options_) / "hints" / Hasher().AddField(file.native()).Add(sources.finder->Identity()).Hex();
  for (const std::filesystem::path& folder : OwnIncludeDirs()) unit.include_dirs.push_back(folder);
  for (const std::string& define : sources.defines) unit.preprocessor_flags.push_back("-D" + define);
  WriteFile(unit.source, fmt::format("#line 1 \"<generated>\"\n{}\n{}\n{}\n", sources.prelude, IncludeLine(file),
                                     stem.filename() == "0" ? sources.epilogue : ""));
  return std::make_unique<CachedUnit>(target, std::move(unit), need, files_);
}

// Returns whether there are any. One that does not exist yet becomes a dependency.
bool ImageBuild::AddSourcesOfHeaders(Reading& reading, Reasons& found) {
  std::set<std::filesystem::path> read;
  for (const auto& [path, text] : reading.texts) read.insert(std::filesystem::path(path).lexically_normal());
  const size_t known = sources_.files.size();
  for (const std::filesystem::path& header : read) {
    const std::filesystem::path source = sources_.finder->SourceOfHeader(header);
    if (source.empty() || read.contains(source) || std::ranges::count(sources_.files, source) > 0) continue;
    if (is_regular_file(source)) {
      sources_.files.push_back(source);
      found[source] = "it belongs with " + header.filename().string();
    } else if (!exists(source)) {
      reading.dependencies.emplace(source, "");
    }
  }
  return sources_.files.size() > known;
}

// A source that is tried and left out becomes a dependency, since an edit may make it fit.
void ImageBuild::AddSourcesOfSymbols(const Target& target, const std::filesystem::path& work, Units& units,
                                     Reading& reading, Reasons& found) {
  InParallel(units.size(), [&](size_t i) { units[i]->Objects(); });
  std::mutex mutex;
  std::map<std::filesystem::path, std::unique_ptr<CachedUnit>> tried;
  const auto object_of = [&](const std::filesystem::path& source) {
    const size_t given = std::ranges::find(sources_.files, source) - sources_.files.begin();
    if (given < units.size()) return ReadFile(units[given]->Objects()[0]);
    std::unique_lock lock(mutex);
    std::unique_ptr<CachedUnit>& unit = tried[source];
    lock.unlock();
    unit = Preprocess(target, sources_, source, work / Hash(source.string()), Need::kProduct);
    return ReadFile(unit->Objects()[0]);
  };
  const std::vector<std::filesystem::path> added =
      SourcesOfMissingSymbols(sources_.files, *sources_.finder, object_of, found);
  for (const std::filesystem::path& source : added) {
    sources_.files.push_back(source);
    units.push_back(std::move(tried.extract(source).mapped()));
    reading.Append(units.back()->reading());
  }
  for (const auto& [source, unit] : tried) {
    // Nothing tells which files a failed preprocessor read.
    reading.Append({unit ? unit->reading().dependencies : Dependencies{{source, Hash(ReadFile(source))}}});
  }
}

// These two return the hash of the product.
std::string ImageBuild::Store(const std::filesystem::path& product) const {
  const Manifest built{Hash(ReadFile(product))};
  std::filesystem::rename(product, built.ImageIn(entry_.folder()));
  return built.image_hash;
}

std::string ImageBuild::CompileAndLink(const Units& units, const std::filesystem::path& work) const {
  const std::filesystem::path image = work / "image.so";
  if (product_ == Product::kOutline) {
    WriteFile(image, Encode(units[0]->Survey()));
    return Store(image);
  }
  std::vector<std::vector<std::filesystem::path>> objects(units.size());
  InParallel(units.size(), [&](size_t i) { objects[i] = units[i]->Objects(); });
  if (MakesObject()) {
    Flags merge = {"-r", "-nostdlib", "-o", image};
    for (const auto& of_unit : objects) merge.insert(merge.end(), of_unit.begin(), of_unit.end());
    compilers_.linker().Run(merge, sources_.files[0].string() + " does not link");
    return Store(image);
  }
  // Real tiling code names functions for other chips, which nothing defines and nothing calls.
  Flags link = {"-shared", "-Wl,-Bsymbolic", request_.device_code ? "-Wl,--no-undefined" : "-Wl,-z,lazy", "-o", image};
  for (const auto& of_unit : objects) link.insert(link.end(), of_unit.begin(), of_unit.end());
  const Compiler& linker = compilers_.linker();
  linker.Run(link + Flags{"-Wl,--wrap=__cxa_thread_atexit", kRandomLinkFlag, LibraryFile()} + OwnFlags(linker) +
                 request_.flags,
             sources_.files[0].string() + " does not link");
  return Store(image);
}

// Empty if the sources are a tree that needs nothing more.
Snapshot ImageBuild::TakeSnapshot(const Units& units, const Reading& reading, const std::filesystem::path& work) const {
  const Compilers bare = compilers_.linker().SeesIncludeVariables() ? ProbeCompilers(false) : compilers_;
  TreeLayout layout = LayOutTree(sources_, reading, {compilers_.SearchDirs(), bare.SearchDirs()}, tree_folder_);
  if (!tree_folder_.empty() && layout.outside.empty()) return {};
  // A survey needs only the texts.
  if (layout.is_plain || product_ == Product::kOutline) return std::move(layout.snapshot);

  // The compiler tells whether the tree stands for the files.
  Sources& stored = layout.snapshot.sources;
  Sources trial = sources_;
  const std::filesystem::path root = entry_.CopyFolder();
  try {
    WriteTree(stored, root);
    const Sources rooted = RootedInTree(stored, root);
    trial.files = rooted.files;
    trial.include_dirs = rooted.include_dirs;
    trial.finder = nullptr;
    const Target target = TargetFor(bare);
    Units again;
    PreprocessRest(target, trial, work / "trial", Need::kReading, again);
    const TreeLayout check = LayOutTree(trial, ReadingOfAll(again), {bare.SearchDirs(), bare.SearchDirs()}, root);
    if (!check.outside.empty()) Fail("a copy of them would still need {}", check.outside.front());
    for (size_t i = 0; i < units.size(); ++i) {
      if (again[i]->TokensHash() == units[i]->TokensHash()) continue;
      Fail("a copy of {} compiles to other code; look for a __has_include whose name a macro puts together",
           sources_.files[i].string());
    }
  } catch (const CompileError& error) {
    stored.flaw = fmt::format("their copy {}", error.what());
  } catch (const Error& error) {
    stored.flaw = error.what();
  }
  return std::move(layout.snapshot);
}

}  // namespace ascsim::compile
