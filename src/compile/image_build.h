// From a request to an image on disk: the cached one if that is still right, and otherwise a new one.
#pragma once

#include "ascsim/compile.h"
#include "base/hash.h"
#include "compile/cache.h"
#include "compile/cached_unit.h"

namespace ascsim::compile {

// Everything in the request that the compiler sees, apart from the files' contents.
Hasher HashRequest(const BuildRequest& request, const Sources& sources);

// What a build leaves in its entry of the cache.
enum class Product : uint8_t {
  kImage,
  kOutline,
  kWholeObject,  // What an image would hold, for a program to link.
  kObject,       // The same, without the sources that define what is missing.
};

// Holds the lock of its cache entry, so that the image stays there.
class ImageBuild {
 public:
  // The sources' relative paths start in `folder`, or in the working directory if that is empty.
  ImageBuild(const BuildRequest& request, const std::filesystem::path& folder, const CompileOptions& options,
             bool heeds_include_variables, Product product = Product::kImage);

  const Manifest& manifest() const { return manifest_; }
  std::filesystem::path file() const { return manifest_.ImageIn(entry_.folder()); }
  bool compiled_now() const { return compiled_now_; }

 private:
  // A build needs one of them, or both if its host code launches kernels.
  struct Compilers {
    std::optional<Compiler> host;
    std::optional<Compiler> clang;

    const Compiler& linker() const { return host ? *host : clang.value(); }
    std::vector<std::filesystem::path> SearchDirs() const;
  };
  using Units = std::vector<std::unique_ptr<CachedUnit>>;
  using Need = CachedUnit::Need;

  bool MakesObject() const { return product_ == Product::kWholeObject || product_ == Product::kObject; }
  Compilers ProbeCompilers(bool heeds_include_variables) const;
  Flags OwnFlags(const Compiler& compiler) const;
  Target TargetFor(const Compilers& compilers) const;
  std::string Key() const;
  void Update();
  void PreprocessRest(const Target& target, const Sources& sources, const std::filesystem::path& work, Need need,
                      Units& units) const;
  std::unique_ptr<CachedUnit> Preprocess(const Target& target, const Sources& sources,
                                         const std::filesystem::path& file, const std::filesystem::path& stem,
                                         Need need) const;
  bool AddSourcesOfHeaders(Reading& reading, Reasons& found);
  void AddSourcesOfSymbols(const Target& target, const std::filesystem::path& work, Units& units, Reading& reading,
                           Reasons& found);
  std::string CompileAndLink(const Units& units, const std::filesystem::path& work) const;
  std::string Store(const std::filesystem::path& product) const;
  Snapshot TakeSnapshot(const Units& units, const Reading& reading, const std::filesystem::path& work) const;

  const BuildRequest& request_;
  const CompileOptions& options_;
  std::filesystem::path tree_folder_;  // Empty unless the sources are a tree.
  Sources sources_;                    // With absolute paths.
  const Product product_;
  const ProgramRequest program_;  // That of which an object is a part.
  Compilers compilers_;
  CacheEntry entry_;
  Manifest manifest_;
  mutable FileMemo files_;
  bool compiled_now_ = false;
};

}  // namespace ascsim::compile
