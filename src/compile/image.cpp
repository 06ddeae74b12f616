#include <dlfcn.h>

#include <mutex>

#include "ascsim/compile.h"
#include "base/files.h"
#include "compile/image_build.h"
#include "compile/loaded_image.h"
#include "compile/outline_json.h"
#include "compile/snapshot.h"
#include "compile/survey.h"
#include "host/op/guard.h"

namespace ascsim {
namespace compile {
namespace {

// It holds a manifest and an image, as an entry of the cache does.
std::filesystem::path PrecompiledFolder(const BuildRequest& request) {
  return LibraryFile().parent_path() / "ascsim" / request.sources.builtin / HashRequest(request, request.sources).Hex();
}

// The paths of its dependencies start here, so that the installation can move.
std::filesystem::path InstallationRoot() { return IncludeDir().parent_path(); }

// Nothing if it is missing or damaged, or if a header or source of the installation has changed.
std::optional<std::filesystem::path> FindPrecompiled(const BuildRequest& request) {
  const std::filesystem::path folder = PrecompiledFolder(request);
  const std::optional<Manifest> manifest = Manifest::Read(folder);
  if (!manifest) return std::nullopt;
  const std::string root = InstallationRoot() / "";
  Dependencies dependencies;
  for (const auto& [path, hash] : manifest->dependencies) dependencies[root + path] = hash;
  return AreCurrent(dependencies) ? std::optional(manifest->ImageIn(folder)) : std::nullopt;
}

std::unique_ptr<ImageBuild> BuildIn(const std::filesystem::path& folder, const BuildRequest& request,
                                    const CompileOptions& options) {
  if (request.sources.is_stored && request.sources.builtin.empty()) {
    try {
      return std::make_unique<ImageBuild>(request, folder, options, false);
    } catch (const CompileError&) {
      // Some compilers find their own headers through the variables, and so do the cases of ascsim 0.1.
      const std::filesystem::path program = request.device_code ? FindClang(options) : FindCompiler(options);
      if (Compiler::Probe(program).search_dirs == Compiler::Probe(program, {}, false).search_dirs) throw;
    }
  }
  return std::make_unique<ImageBuild>(request, folder, options, true);
}

void* LoadLibrary(const std::filesystem::path& file, const BuildRequest& request) {
  void* handle = dlopen(file.c_str(), RTLD_LOCAL | (request.device_code ? RTLD_NOW : RTLD_LAZY));
  if (handle == nullptr) Fail("cannot load the compiled {}: {}", request.sources.files[0].string(), LoaderError());
  op::RunInitializers(handle, request.sources.files[0].string());
  return handle;
}

}  // namespace

Survey SurveyOf(const BuildRequest& request, const CompileOptions& options) {
  const ImageBuild build(request, {}, options, true, Product::kOutline);
  return {DecodeOutline(ReadFile(build.file())), build.manifest().snapshot.sources.tree};
}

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
  if (!given.flaw.empty()) Fail("the sources could not be copied, because {}", given.flaw);
  Image image;
  image.snapshot_.sources = given;
  std::optional<std::filesystem::path> file;
  if (!given.builtin.empty()) {
    image.source_dir_ = BuiltinOperatorsDir() / given.builtin;
    if (!std::filesystem::is_directory(image.source_dir_)) Fail("there is no built-in operator '{}'", given.builtin);
    if (!options.debug && !options.sanitize && options.use_precompiled) file = compile::FindPrecompiled(request);
  } else if (!given.tree.empty()) {
    image.source_dir_ = compile::TreeFolder(given, options);
    compile::WriteTree(given, image.source_dir_);
  }

  const auto build = file ? nullptr : compile::BuildIn(image.source_dir_, request, options);
  image.file_ = file ? *file : build->file();
  image.loaded_ = compile::LoadedImage::Of(compile::LoadLibrary(image.file_, request), image.file_);
  image.compiled_now_ = !file && build->compiled_now();
  if (!given.builtin.empty()) return image;

  Sources& stored = image.snapshot_.sources;
  stored.is_stored = true;
  stored.finder = nullptr;
  image.found_ = build->manifest().found;
  if (const Snapshot& taken = build->manifest().snapshot; !taken.sources.tree.empty()) {
    stored.files = taken.sources.files;
    stored.include_dirs = taken.sources.include_dirs;
    stored.tree = taken.sources.tree;
    stored.flaw = taken.sources.flaw;
    image.snapshot_.root = taken.root;
  }
  if (image.source_dir_.empty()) image.source_dir_ = image.snapshot_.root;
  return image;
}

std::filesystem::path Image::Precompile(const BuildRequest& request, const CompileOptions& options) {
  if (request.sources.builtin.empty()) Fail("only a built-in operator can be precompiled");
  // The image will move with the installation, so it names its sources from there.
  BuildRequest movable = request;
  movable.flags.push_back(fmt::format("-ffile-prefix-map={}=share/ascsim/operators", BuiltinOperatorsDir().string()));
  movable.flags.emplace_back("-Wl,-rpath,$ORIGIN/../../..");  // Tools that check packages look for the library there.
  const compile::ImageBuild build(movable, BuiltinOperatorsDir() / request.sources.builtin, options, true);

  compile::Manifest manifest{build.manifest().image_hash};
  const size_t root_length = (compile::InstallationRoot() / "").string().size();
  for (const auto& [path, hash] : build.manifest().dependencies) {
    for (const std::filesystem::path& own :
         {IncludeDir() / "ascendc", IncludeDir() / "ascsim", BuiltinOperatorsDir()}) {
      if (path.starts_with((own / "").string())) manifest.dependencies[path.substr(root_length)] = hash;
    }
  }
  const std::filesystem::path folder = compile::PrecompiledFolder(request);
  WriteFile(manifest.ImageIn(folder), ReadFile(build.file()));
  manifest.Write(folder);
  return manifest.ImageIn(folder);
}

void* Image::Symbol(const char* name) const { return compile::FindSymbol(loaded_->handle(), name); }

}  // namespace ascsim
