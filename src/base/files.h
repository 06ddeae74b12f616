// Reading files, and writing them so that a failed or killed run leaves nothing half-written.
// Every function throws Error, naming the path and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

struct SharedBytes {
  std::shared_ptr<uint8_t> data;
  uint64_t size = 0;

  static SharedBytes Zeros(uint64_t size);
  std::string_view view() const { return {reinterpret_cast<const char*>(data.get()), size}; }
  SharedBytes From(uint64_t offset) const { return {{data, data.get() + offset}, size - offset}; }
};

// Maps a regular file. The bytes may be changed, which leaves the file as it is.
SharedBytes MapFile(const std::filesystem::path& file);

std::string ReadFile(const std::filesystem::path& file);

// Replaces the file in one step, and makes the folders that lead to it.
void WriteFile(const std::filesystem::path& file, std::string_view bytes);
void WriteFileParts(const std::filesystem::path& file, std::initializer_list<std::string_view> parts);

// A folder that is filled under a hidden name, and appears at `target` complete or not at all.
class AtomicDirectory {
 public:
  // An existing target is replaced only if it holds nothing but `own_entries`, so that no stranger's file is lost.
  AtomicDirectory(const std::filesystem::path& target, std::vector<std::string> own_entries);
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
  void CheckReplaceable() const;

  std::filesystem::path target_;
  std::vector<std::string> own_entries_;
  std::filesystem::path staging_;
  int lock_ = -1;
};

}  // namespace ascsim
