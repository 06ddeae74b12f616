#include <dlfcn.h>

#include <future>
#include <mutex>

#include "ascsim/compile.h"
#include "base/files.h"
#include "base/hash.h"
#include "compile/cache.h"
#include "compile/launches.h"
#include "compile/snapshot.h"
#include "host/op/guard.h"

namespace ascsim {
namespace compile {
namespace {

// Everything in the request that the compiler sees, apart from the files' contents.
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

std::filesystem::path PrecompiledFile(const BuildRequest& request) {
  return LibraryFile().parent_path() / "ascsim" / request.sources.builtin /
         (HashRequest(request, request.sources).Hex() + ".so");
}

std::string IncludeLine(const std::string& path) {
  if (path.find_first_of("\"\n") == std::string::npos) return fmt::format("#include \"{}\"", path);
  if (path.find_first_of(">\n") == std::string::npos) return fmt::format("#include <{}>", path);
  Fail("C++ cannot include {}: its path has a newline, or both '\"' and '>'", path);
}

std::pair<std::filesystem::path, Dependencies> CompileImage(const Compiler& compiler, const BuildRequest& request,
                                                            const Sources& sources, const Flags& flags,
                                                            const Flags& checks, const std::filesystem::path& work) {
  const auto compile_file = [&](size_t index) {
    const std::string stem = work / std::to_string(index);
    Unit unit{stem + ".cpp", sources.files[index], sources.include_dirs, {}, flags + checks, stem + ".ii"};
    for (const std::filesystem::path& folder : OwnIncludeDirs()) unit.include_dirs.push_back(folder);
    if (request.device_code)
      unit.preprocessor_flags = DeviceMacros(request.soc) + Flags{"-include", "ascsim/kernel/program.h"};
    for (const std::string& define : sources.defines) unit.preprocessor_flags.push_back("-D" + define);
    WriteFile(unit.source, fmt::format("#line 1 \"<generated>\"\n{}\n{}\n{}\n", sources.prelude,
                                       IncludeLine(sources.files[index]), index == 0 ? sources.epilogue : ""));
    unit.generated = true;
    if (request.launches_kernels) unit.include_dirs.push_back(work);
    Preprocessed preprocessed = (request.launches_kernels ? PreprocessWithLaunchHeaders : Preprocess)(compiler, unit);
    if (request.launches_kernels) preprocessed.text += Registration(preprocessed.entries, nullptr);
    CompileObject(compiler, unit, preprocessed.text, stem + ".o");
    return std::move(preprocessed.dependencies);
  };

  std::vector<std::future<Dependencies>> jobs;
  jobs.reserve(sources.files.size());
  for (size_t i = 0; i < sources.files.size(); ++i) {
    jobs.push_back(std::async(i == 0 ? std::launch::deferred : std::launch::async, compile_file, i));
  }
  Dependencies dependencies;
  const std::filesystem::path image = work / "image.so";
  // Real tiling code names functions for other chips, which nothing defines and nothing calls.
  Flags link = {"-shared", "-Wl,-Bsymbolic", request.device_code ? "-Wl,--no-undefined" : "-Wl,-z,lazy", "-o", image};
  for (size_t i = 0; i < jobs.size(); ++i) {
    dependencies.merge(jobs[i].get());
    link.push_back(work / fmt::format("{}.o", i));
  }
  compiler.Run(link + Flags{LibraryFile()} + flags, sources.files[0].string() + " does not link");
  return {image, std::move(dependencies)};
}

void* LoadLibrary(const std::filesystem::path& file, const BuildRequest& request) {
  void* handle = dlopen(file.c_str(), RTLD_LOCAL | (request.device_code ? RTLD_NOW : RTLD_LAZY));
  if (handle == nullptr) Fail("cannot load the compiled {}: {}", request.sources.files[0].string(), dlerror());
  op::RunInitializers(handle, request.sources.files[0].string());
  return handle;
}

}  // namespace
}  // namespace compile

struct LoadedImages {
  std::mutex mutex;
  std::map<std::string, Image> by_request;
};

std::shared_ptr<LoadedImages> MakeLoadedImages() { return std::make_shared<LoadedImages>(); }

Image Image::Build(const BuildRequest& request, const CompileOptions& options) {
  if (!options.loaded) return FindOrCompile(request, options);
  Hasher hasher = compile::HashRequest(request, request.sources);
  for (const auto& [name, content] : request.sources.tree) hasher.AddField(name).AddField(content);
  const std::string key = hasher.Hex();
  LoadedImages& loaded = *options.loaded;
  std::unique_lock lock(loaded.mutex);
  if (const auto found = loaded.by_request.find(key); found != loaded.by_request.end()) return found->second;
  lock.unlock();
  Image image = FindOrCompile(request, options);
  lock.lock();
  return loaded.by_request.emplace(key, std::move(image)).first->second;
}

Image Image::FindOrCompile(const BuildRequest& request, const CompileOptions& options) {
  const Sources& given = request.sources;
  if (given.files.empty()) Fail("there is no source file to compile");
  Image image;
  image.snapshot_.sources = given;
  if (!given.builtin.empty()) {
    image.source_dir_ = BuiltinOperatorsDir() / given.builtin;
    image.file_ = compile::PrecompiledFile(request);
    if (!options.debug && !options.sanitize && options.use_precompiled && std::filesystem::exists(image.file_)) {
      image.handle_ = compile::LoadLibrary(image.file_, request);
      return image;
    }
    if (!std::filesystem::is_directory(image.source_dir_)) Fail("there is no built-in operator '{}'", given.builtin);
  } else if (!given.tree.empty()) {
    image.source_dir_ = compile::WriteTree(given, options);
  }
  const Sources sources = Rooted(given, image.source_dir_);
  for (const std::filesystem::path& file : sources.files) {
    if (!std::filesystem::is_regular_file(file)) Fail("there is no source file {}", file.string());
  }

  const auto compiler = compile::Compiler::Select(options);
  using compile::operator+;
  compile::Flags flags = LanguageFlags(compiler, options) + ImageFlags(compiler);
  if (!request.device_code) flags.emplace_back("-O0");  // It runs once.
  flags = flags + request.flags;
  const compile::Flags checks = request.device_code ? CheckFlags(compiler, options) : compile::Flags{};
  Hasher key = compile::HashRequest(request, sources);
  key.AddField(compiler.identity)
      .AddField(IncludeDir().string())
      .AddField(fmt::to_string(fmt::join(flags + checks, " ")));

  const compile::CacheEntry entry(compile::CacheRoot(options) / "images" / key.Hex());
  std::optional<compile::CachedImage> cached = entry.Find();
  if (!cached) {
    entry.Clear();
    const compile::WorkDir work(entry.folder());
    auto [built, dependencies] = compile::CompileImage(compiler, request, sources, flags, checks, work.path());
    cached = entry.Store(built, std::move(dependencies));
    image.compiled_now_ = true;
  }
  image.file_ = cached->file;
  image.handle_ = compile::LoadLibrary(image.file_, request);
  if (image.source_dir_.empty()) {
    image.snapshot_ = compile::TakeSnapshot(sources, cached->dependencies);
    image.source_dir_ = image.snapshot_.root;
  }
  return image;
}

std::filesystem::path Image::Precompile(const BuildRequest& request, const CompileOptions& options) {
  if (request.sources.builtin.empty()) Fail("only a built-in operator can be precompiled");
  CompileOptions afresh = options;
  afresh.use_precompiled = false;
  std::filesystem::path file = compile::PrecompiledFile(request);
  // The image will move with the installation, so it names its sources from there.
  BuildRequest movable = request;
  movable.flags.push_back(fmt::format("-ffile-prefix-map={}=share/ascsim/operators", BuiltinOperatorsDir().string()));
  WriteFile(file, ReadFile(Build(movable, afresh).file()));
  return file;
}

void* Image::Symbol(const char* name) const { return dlsym(handle_, name); }

}  // namespace ascsim
