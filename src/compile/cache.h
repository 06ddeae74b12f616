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

// What the preprocessor made of one source of host code.
struct UnitRecord {
  Reading reading;  // Its texts are stored empty.
  std::string code_hash;
  std::string tokens_hash;
  std::string listing;  // What the finder had to choose from. Empty if it supplied no header.

  std::string Encode() const;
  static UnitRecord Decode(std::string_view bytes);
};

// The latest of something that is made from one source, such as its object. It outlasts a failed build, and serves
// every image with that source.
class CacheSlot {
 public:
  // `key` names the slot, and `origin` stands for what its content is made from.
  CacheSlot(const CompileOptions& options, const std::string& key, std::string origin);

  // Nothing if it is missing or damaged, or has another origin.
  std::optional<std::string> Read() const;
  void Write(std::string_view bytes) const;

 private:
  std::string Seal(std::string_view bytes) const;

  std::filesystem::path file_;
  std::string origin_;
};

// Holds the folder's lock, which the system releases if the process dies.
class CacheEntry {
 public:
  explicit CacheEntry(std::filesystem::path folder);
  ~CacheEntry();
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  const std::filesystem::path& folder() const { return folder_; }

  // For a copy of the sources. It keeps its name, so that the records of the copy's units serve the next build.
  std::filesystem::path CopyFolder() const;

  // Removes what killed compiles left, and every image but that of `manifest`.
  void Tidy(const Manifest& manifest) const;

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
};

}  // namespace ascsim::compile
