// From a request to an image on disk: the cached one if that is still right, and otherwise a new one.
#pragma once

#include "ascsim/compile.h"
#include "base/hash.h"
#include "compile/cache.h"
#include "compile/translate.h"

namespace ascsim::compile {

// Everything in the request that the compiler sees, apart from the files' contents.
Hasher HashRequest(const BuildRequest& request, const Sources& sources);

// Holds the lock of its cache entry, so that the image stays there.
class ImageBuild {
 public:
  // The sources' relative paths start in `folder`, or in the working directory if that is empty.
  ImageBuild(const BuildRequest& request, const std::filesystem::path& folder, const CompileOptions& options,
             bool heeds_include_variables);

  const Manifest& manifest() const { return manifest_; }
  std::filesystem::path file() const { return manifest_.ImageIn(entry_.folder()); }
  bool compiled_now() const { return compiled_now_; }

 private:
  std::string Key() const;
  void Update();
  Unit MakeUnit(const Sources& sources, size_t index, const std::filesystem::path& work) const;
  std::vector<Preprocessed> PreprocessAll(const Compiler& compiler, const Sources& sources,
                                          const std::filesystem::path& work) const;
  std::string CompileAndLink(const std::vector<Preprocessed>& units, const std::filesystem::path& work) const;
  Snapshot TakeSnapshot(const std::vector<Preprocessed>& units, const Reading& reading,
                        const std::filesystem::path& work) const;

  const BuildRequest& request_;
  const CompileOptions& options_;
  std::filesystem::path tree_folder_;  // Empty unless the sources are a tree.
  Sources sources_;                    // With absolute paths.
  Compiler compiler_;
  Flags flags_;
  Flags checks_;
  CacheEntry entry_;
  Manifest manifest_;
  bool compiled_now_ = false;
};

}  // namespace ascsim::compile
