// Compiled images on disk. One folder holds the latest image for one request.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ascsim/compile.h"
#include "compile/dependencies.h"
#include "compile/source_finder.h"

namespace ascsim::compile {

std::filesystem::path CacheRoot(const CompileOptions& options);

// An image, and what it was made from.
struct Manifest {
  std::string image_hash;
  std::string code_hash;  // Of the preprocessed text, and the runtime.
  std::string library;    // The identity of the runtime that rewrote it. Empty if the dependencies do not tell all.
  Dependencies dependencies;
  Snapshot snapshot;  // Only what differs from the request: files, include folders, tree, flaw and root.
  Reasons found;
  std::string listing;  // What the finder had to choose from. Empty if it led to nothing.

  // Nothing if the manifest or its image is missing or damaged.
  static std::optional<Manifest> Read(const std::filesystem::path& folder);
  void Write(const std::filesystem::path& folder) const;

  // Named by its content, so that loading it never gives an older one.
  std::filesystem::path ImageIn(const std::filesystem::path& folder) const { return folder / (image_hash + ".so"); }
};

// The latest object of one source of host code. It outlasts a failed build, and serves every image with that source.
class CachedObject {
 public:
  // `key` stands for the source's path, the compiler and the flags, and `code_hash` for the preprocessed text.
  CachedObject(const CompileOptions& options, const std::string& key, std::string code_hash);

  // Nothing if it is missing or damaged, or was made from other code.
  std::optional<std::string> Read() const;
  void Write(std::string_view bytes) const;

 private:
  std::string Seal(std::string_view bytes) const;

  std::filesystem::path file_;
  std::string code_hash_;
};

// Holds the folder's lock, which the system releases if the process dies.
class CacheEntry {
 public:
  explicit CacheEntry(std::filesystem::path folder);
  ~CacheEntry();
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  const std::filesystem::path& folder() const { return folder_; }

  // Removes what killed compiles left, and every image but that of `manifest`.
  void Tidy(const Manifest& manifest) const;

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
};

}  // namespace ascsim::compile
