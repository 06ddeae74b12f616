#include "compile/image_build.h"

#include <algorithm>
#include <future>

#include "ascsim/version.h"
#include "base/files.h"
#include "compile/image_random.h"
#include "compile/launches.h"
#include "compile/snapshot.h"
#include "compile/tree_layout.h"

namespace ascsim::compile {
namespace {

// The same sources give the same image, whenever and wherever they are compiled.
const Flags kSteadyMacros = {"-Wno-builtin-macro-redefined", "-D__DATE__=\"Jan  1 1970\"", "-D__TIME__=\"00:00:00\"",
                             "-D__TIMESTAMP__=\"Thu Jan  1 00:00:00 1970\"", "-D__BASE_FILE__=\"<generated>\""};

std::string IncludeLine(const std::string& path) {
  if (path.find_first_of("\"\n") == std::string::npos) return fmt::format("#include \"{}\"", path);
  if (path.find_first_of(">\n") == std::string::npos) return fmt::format("#include <{}>", path);
  Fail("C++ cannot include {}: its path has a newline, or both '\"' and '>'", path);
}

void InParallel(size_t count, const std::function<void(size_t)>& job) {
  std::vector<std::future<void>> jobs;
  jobs.reserve(count);
  for (size_t i = 0; i < count; ++i)
    jobs.push_back(std::async(i == 0 ? std::launch::deferred : std::launch::async, job, i));
  for (std::future<void>& started : jobs) started.get();
}

Sources ExistingSources(Sources sources) {
  for (const std::filesystem::path& file : sources.files) {
    if (!std::filesystem::is_regular_file(file)) Fail("there is no source file {}", file.string());
  }
  return sources;
}

Reading ReadingOfAll(const std::vector<Preprocessed>& units) {
  Reading reading;
  for (const Preprocessed& unit : units) reading.Append(unit.reading);
  return reading;
}

// Without the name of the work folder, which is new each time.
std::string HashCode(const std::vector<Preprocessed>& units, const std::string& work_name) {
  Hasher hasher;
  for (const Preprocessed& unit : units) {
    for (size_t at = 0; at < unit.text.size();) {
      const size_t end = std::min(unit.text.find(work_name, at), unit.text.size());
      hasher.AddField(std::string_view(unit.text).substr(at, end - at));
      at = end + work_name.size();
    }
  }
  return hasher.Hex();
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
  add_all(request.device_code ? DeviceMacros(request.soc) : Flags{});
  hasher.AddField(sources.prelude).AddField(sources.epilogue).AddField(sources.builtin);
  if (request.launches_kernels) hasher.AddField("launches");
  return hasher;
}

ImageBuild::ImageBuild(const BuildRequest& request, const std::filesystem::path& folder, const CompileOptions& options,
                       bool heeds_include_variables)
    : request_(request),
      options_(options),
      tree_folder_(request.sources.builtin.empty() ? folder : ""),
      sources_(ExistingSources(tree_folder_.empty() ? Rooted(request.sources, folder)
                                                    : RootedInTree(request.sources, folder))),
      compiler_(Compiler::Select(options, request.flags, heeds_include_variables)),
      // Host code runs once, so it is not optimised.
      flags_(LanguageFlags(compiler_, options) + ImageFlags(compiler_) +
             (request.device_code ? Flags{} : Flags{"-O0"}) + request.flags),
      checks_(request.device_code ? CheckFlags(compiler_, options) : Flags{}),
      entry_(CacheRoot(options) / "images" / Key()),
      manifest_(Manifest::Read(entry_.folder()).value_or(Manifest())) {
  if (manifest_.library != LibraryIdentity() || !AreCurrent(manifest_.dependencies)) Update();
}

std::string ImageBuild::Key() const {
  return HashRequest(request_, sources_)
      .AddField(Version())
      .AddField(compiler_.identity)
      .AddField(IncludeDir().string())
      .AddField(tree_folder_.string())
      .AddField(fmt::to_string(fmt::join(flags_ + checks_, " ")))
      .Hex();
}

// Whatever has changed, the preprocessor's output tells whether it matters.
void ImageBuild::Update() {
  entry_.Tidy(manifest_);
  const WorkDir work(entry_.folder());
  const std::vector<Preprocessed> units = PreprocessAll(compiler_, sources_, work.path());
  const Reading reading = ReadingOfAll(units);
  if (!tree_folder_.empty()) RefuseStrayFiles(reading.dependencies, request_.sources, tree_folder_);

  const std::string code_hash = HashCode(units, work.path().filename());
  compiled_now_ = code_hash != manifest_.code_hash;
  if (compiled_now_) manifest_.image_hash = CompileAndLink(units, work.path());
  const bool is_as_before = !compiled_now_ && !reading.is_exhaustive && reading.dependencies == manifest_.dependencies;
  if (request_.sources.builtin.empty() && !is_as_before) manifest_.snapshot = TakeSnapshot(units, reading, work.path());
  manifest_.code_hash = code_hash;
  manifest_.library = reading.is_exhaustive ? LibraryIdentity() : "";
  manifest_.dependencies = reading.dependencies;
  manifest_.Write(entry_.folder());
  if (compiled_now_) entry_.Tidy(manifest_);
}

Unit ImageBuild::MakeUnit(const Sources& sources, size_t index, const std::filesystem::path& work) const {
  const std::string stem = work / std::to_string(index);
  Unit unit{stem + ".cpp", sources.files[index], sources.include_dirs, kSteadyMacros, flags_ + checks_, stem + ".ii"};
  unit.generated = true;
  for (const std::filesystem::path& folder : OwnIncludeDirs()) unit.include_dirs.push_back(folder);
  if (request_.launches_kernels) unit.include_dirs.push_back(work);
  Flags& flags = unit.preprocessor_flags;
  // By its whole path, because -include looks in the working directory first.
  if (request_.device_code) {
    flags = flags + DeviceMacros(request_.soc) + Flags{"-include", IncludeDir() / "ascsim/kernel/program.h"};
  }
  for (const std::string& define : sources.defines) flags.push_back("-D" + define);
  return unit;
}

std::vector<Preprocessed> ImageBuild::PreprocessAll(const Compiler& compiler, const Sources& sources,
                                                    const std::filesystem::path& work) const {
  std::vector<Preprocessed> units(sources.files.size());
  InParallel(units.size(), [&](size_t i) {
    const Unit unit = MakeUnit(sources, i, work);
    WriteFile(unit.source, fmt::format("#line 1 \"<generated>\"\n{}\n{}\n{}\n", sources.prelude,
                                       IncludeLine(sources.files[i]), i == 0 ? sources.epilogue : ""));
    units[i] = (request_.launches_kernels ? PreprocessWithLaunchHeaders : Preprocess)(compiler, unit);
    if (request_.launches_kernels) units[i].text += Registration(units[i].entries, nullptr);
  });
  return units;
}

// Returns the image's hash.
std::string ImageBuild::CompileAndLink(const std::vector<Preprocessed>& units,
                                       const std::filesystem::path& work) const {
  const auto object = [&](size_t index) { return work / fmt::format("{}.o", index); };
  InParallel(units.size(),
             [&](size_t i) { CompileObject(compiler_, MakeUnit(sources_, i, work), units[i].text, object(i)); });
  const std::filesystem::path image = work / "image.so";
  // Real tiling code names functions for other chips, which nothing defines and nothing calls.
  Flags link = {"-shared", "-Wl,-Bsymbolic", request_.device_code ? "-Wl,--no-undefined" : "-Wl,-z,lazy", "-o", image};
  for (size_t i = 0; i < units.size(); ++i) link.push_back(object(i));
  compiler_.Run(link + Flags{"-Wl,--wrap=__cxa_thread_atexit", kRandomLinkFlag, LibraryFile()} + flags_,
                sources_.files[0].string() + " does not link");
  const Manifest built{Hash(ReadFile(image))};
  std::filesystem::rename(image, built.ImageIn(entry_.folder()));
  return built.image_hash;
}

// Empty if the sources are a tree that needs nothing more.
Snapshot ImageBuild::TakeSnapshot(const std::vector<Preprocessed>& units, const Reading& reading,
                                  const std::filesystem::path& work) const {
  const Compiler bare =
      compiler_.hidden_variables.empty() ? Compiler::Select(options_, request_.flags, false) : compiler_;
  TreeLayout layout = LayOutTree(sources_, reading, {compiler_.search_dirs, bare.search_dirs}, tree_folder_);
  if (!tree_folder_.empty() && layout.outside.empty()) return {};
  if (layout.is_plain) return std::move(layout.snapshot);

  // The compiler tells whether the tree stands for the files.
  Sources& stored = layout.snapshot.sources;
  Sources trial = sources_;
  const std::filesystem::path root = work / "tree";
  try {
    WriteTree(stored, root);
    const Sources rooted = RootedInTree(stored, root);
    trial.files = rooted.files;
    trial.include_dirs = rooted.include_dirs;
    const std::vector<Preprocessed> again = PreprocessAll(bare, trial, work / "trial");
    const TreeLayout check = LayOutTree(trial, ReadingOfAll(again), {bare.search_dirs, bare.search_dirs}, root);
    if (!check.outside.empty()) Fail("a copy of them would still need {}", check.outside.front());
    for (size_t i = 0; i < units.size(); ++i) {
      if (again[i].token_hash == units[i].token_hash) continue;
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
