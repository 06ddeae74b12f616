// Reading files, and writing them so that a failed or killed run leaves nothing half-written.
// Every function throws Error, naming the path and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace ascsim {

struct SharedBytes {
  std::shared_ptr<uint8_t> data;
  uint64_t size = 0;

  static SharedBytes Zeros(uint64_t size);
  std::string_view view() const { return {reinterpret_cast<const char*>(data.get()), size}; }
  SharedBytes From(uint64_t offset) const { return {{data, data.get() + offset}, size - offset}; }
};

// Maps a regular file. The bytes may be changed, which leaves the file as it is. A Git LFS pointer is refused.
SharedBytes MapFile(const std::filesystem::path& file);

// Such as ".bin", also for y.BIN.
std::string LowerExtension(const std::filesystem::path& file);

std::string ReadFile(const std::filesystem::path& file);

// Replaces the file in one step, and makes the folders that lead to it.
void WriteFile(const std::filesystem::path& file, std::string_view bytes);
void WriteFileParts(const std::filesystem::path& file, std::initializer_list<std::string_view> parts);

// Throws if writing `file` would lose something: unless it is absent, empty, a pipe or a device, `is_own` must know its
// content. `own` says what may be there, such as "an earlier bundle".
void CheckReplaceableFile(const std::filesystem::path& file, std::string_view own,
                          const std::function<bool(std::string_view content)>& is_own);

// The same for every file below `folder`, by its relative path. A link is never ascsim's own.
void CheckReplaceableFolder(const std::filesystem::path& folder,
                            const std::function<bool(const std::filesystem::path& file)>& is_own);

// A folder that is filled under a hidden name, and appears at `target` complete or not at all.
class AtomicDirectory {
 public:
  // Throws if what is at the target may not be replaced.
  using Guard = std::function<void(const std::filesystem::path& target)>;

  // `guard` runs in Commit, at the last moment. Call it first too, to refuse before the work is done.
  AtomicDirectory(const std::filesystem::path& target, Guard guard);
  ~AtomicDirectory();
  AtomicDirectory(const AtomicDirectory&) = delete;
  AtomicDirectory& operator=(const AtomicDirectory&) = delete;

  // Where to write until Commit.
  const std::filesystem::path& path() const { return staging_; }

  void Commit();

  // Whether this is such a hidden folder. A search for cases skips them, as a killed run leaves one behind until the
  // next run with the same target.
  static bool IsStaging(const std::filesystem::path& folder);

 private:
  std::filesystem::path target_;
  Guard guard_;
  std::filesystem::path staging_;
  int lock_ = -1;
};

}  // namespace ascsim
