// Compiled images on disk. One folder holds the latest image for one request.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ascsim/compile.h"
#include "compile/dependencies.h"

namespace ascsim::compile {

std::filesystem::path CacheRoot(const CompileOptions& options);

struct CachedImage {
  std::filesystem::path file;  // Named by its content, so that loading it never gives an older one.
  Dependencies dependencies;
};

// Holds the folder's lock, which the system releases if the process dies.
class CacheEntry {
 public:
  explicit CacheEntry(std::filesystem::path folder);
  ~CacheEntry();
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  const std::filesystem::path& folder() const { return folder_; }

  // Nothing if the entry is missing, damaged or out of date.
  std::optional<CachedImage> Find() const;

  // Removes the image, and what killed compiles left.
  void Clear() const;

  // Moves `built` into the entry.
  CachedImage Store(const std::filesystem::path& built, Dependencies dependencies) const;

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
};

}  // namespace ascsim::compile
