#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace ascsim {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStagingMark = ".ascsim-partial-";

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags) : fd_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

[[noreturn]] void FailOnFile(std::string_view verb, const fs::path& path, int error = errno) {
  Fail("cannot {} {}: {}", verb, path.string(),
       DescribeFailure(error, error == ENOMEM ? Resource::kMemory : Resource::kFile));
}

// Follows links, so that what they point to is replaced, and makes the parent folder.
fs::path PrepareDestination(const fs::path& path) {
  if (path.empty()) Fail("cannot write to an empty path");
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (!real.has_filename()) real = real.parent_path();
  if (!error) fs::create_directories(real.parent_path(), error);
  if (error) FailOnFile("write", path, error.value());
  return real;
}

std::string StagingPrefix(const fs::path& target) {
  constexpr size_t kLongestStem = 200;  // Keeps the whole name within NAME_MAX.
  return fmt::format(".{}{}", target.filename().string().substr(0, kLongestStem), kStagingMark);
}

fs::path StagingPath(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format("{}{:08x}{:08x}", StagingPrefix(target), random(), random());
}

// Returns 0, or the error.
int WriteAndClose(Descriptor& out, std::initializer_list<std::string_view> parts) {
  if (out.get() < 0) return errno;
  for (std::string_view rest : parts) {
    while (!rest.empty()) {
      const ssize_t written = write(out.get(), rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return errno;
      rest.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }
  return close(out.Release()) == 0 ? 0 : errno;
}

// A live run holds a lock on its folder.
void RemoveAbandonedStaging(const fs::path& target) {
  std::error_code ignored;
  const std::string prefix = StagingPrefix(target);
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    if (!entry.path().filename().string().starts_with(prefix)) continue;
    const Descriptor folder(entry.path(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (flock(folder.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

SharedBytes SharedBytes::Zeros(uint64_t size) {
  // Far beyond any host. A sanitizer would abort on such a request, where the C library returns null.
  constexpr uint64_t kHopeless = uint64_t{1} << 39;
  void* bytes = size < kHopeless ? std::calloc(std::max<uint64_t>(size, 1), 1) : nullptr;
  if (bytes == nullptr) Fail("not enough memory for {} bytes: {}", size, DescribeFailure(ENOMEM, Resource::kMemory));
  return {{static_cast<uint8_t*>(bytes), std::free}, size};
}

SharedBytes MapFile(const fs::path& file) {
  const Descriptor in(file, O_RDONLY | O_NONBLOCK);  // Without O_NONBLOCK, opening a pipe would wait.
  struct stat status = {};
  if (in.get() < 0 || fstat(in.get(), &status) != 0) FailOnFile("read", file);
  if (S_ISDIR(status.st_mode)) FailOnFile("read", file, EISDIR);
  if (!S_ISREG(status.st_mode)) Fail("cannot read {}: it is not a regular file", file.string());
  const auto size = static_cast<uint64_t>(status.st_size);
  if (size == 0) return SharedBytes::Zeros(0);
  void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, in.get(), 0);
  if (bytes == MAP_FAILED) FailOnFile("read", file);
  SharedBytes content = {{static_cast<uint8_t*>(bytes), [size](uint8_t* mapped) { munmap(mapped, size); }}, size};
  if (content.view().starts_with("version https://git-lfs.github.com/spec/")) {
    Fail("cannot read {}: it is a Git LFS pointer, and not the file itself; run `git lfs pull`", file.string());
  }
  return content;
}

std::string LowerExtension(const std::filesystem::path& file) {
  std::string extension = file.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

std::string ReadFile(const fs::path& file) { return std::string(MapFile(file).view()); }

void WriteFile(const fs::path& file, std::string_view bytes) { WriteFileParts(file, {bytes}); }

void WriteFileParts(const fs::path& file, std::initializer_list<std::string_view> parts) {
  struct stat old = {};
  const bool exists = stat(file.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {  // A pipe or a device is written to, never replaced.
    Descriptor out(file, O_WRONLY);
    if (const int error = WriteAndClose(out, parts)) FailOnFile("write", file, error);
    return;
  }
  const fs::path target = PrepareDestination(file);
  const fs::path staging = StagingPath(target);
  Descriptor out(staging, O_WRONLY | O_CREAT | O_EXCL);
  int error = WriteAndClose(out, parts);
  if (error == 0 && exists) chmod(staging.c_str(), old.st_mode & ACCESSPERMS);
  if (error == 0 && std::rename(staging.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return;
  unlink(staging.c_str());
  FailOnFile("write", file, error);
}

void CheckReplaceableFile(const fs::path& file, std::string_view own,
                          const std::function<bool(std::string_view)>& is_own) {
  std::error_code absent;
  if (fs::is_directory(file, absent)) FailOnFile("write", file, EISDIR);
  if (!fs::is_regular_file(file, absent) || fs::is_empty(file) || is_own(MapFile(file).view())) return;
  Fail("will not replace {}: it is not {}; remove it, or choose another name", file.string(), own);
}

void CheckReplaceableFolder(const fs::path& folder, const std::function<bool(const fs::path&)>& is_own) {
  std::error_code error;
  if (!fs::exists(folder, error)) return;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const fs::path file = entry->path().lexically_relative(folder);
    if (!entry->is_symlink() && (entry->is_directory() || (entry->is_regular_file() && is_own(file)))) continue;
    Fail(
        "will not replace {}: it holds '{}', which would be lost, as ascsim did not write it or it has changed since; "
        "move it away, or choose another folder",
        folder.string(), Printable(file.string()));
  }
  if (error) FailOnFile("write", folder, error.value());
}

AtomicDirectory::AtomicDirectory(const fs::path& target, Guard guard)
    : target_(PrepareDestination(target)), guard_(std::move(guard)), staging_(StagingPath(target_)) {
  RemoveAbandonedStaging(target_);
  // Until it is locked, another run may take the folder for abandoned.
  while (lock_ < 0) {
    if (mkdir(staging_.c_str(), 0777) != 0) FailOnFile("write", target);
    Descriptor folder(staging_, O_RDONLY | O_DIRECTORY);
    if (folder.get() < 0 && errno != ENOENT) FailOnFile("write", target);
    flock(folder.get(), LOCK_EX);
    if (fs::exists(staging_)) lock_ = folder.Release();
  }
}

AtomicDirectory::~AtomicDirectory() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);  // What was never committed, or what the commit replaced.
  close(lock_);
}

void AtomicDirectory::Commit() {
  guard_(target_);
  if (std::rename(staging_.c_str(), target_.c_str()) == 0) return;
  if (errno != ENOTEMPTY && errno != EEXIST && errno != EXDEV) FailOnFile("write", target_);
  if (renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
  if (errno == EXDEV) {  // Overlay file systems cannot move a folder of a lower layer, only remove it.
    std::error_code ignored;
    fs::remove_all(target_, ignored);
    if (std::rename(staging_.c_str(), target_.c_str()) != 0) FailOnFile("replace", target_);
    return;
  }
  // Network file systems cannot exchange. Between these two steps the old folder is whole, under the other name.
  const fs::path old = StagingPath(target_);
  if (std::rename(target_.c_str(), old.c_str()) != 0) FailOnFile("replace", target_);
  if (std::rename(staging_.c_str(), target_.c_str()) != 0) {
    const int error = errno;
    std::rename(old.c_str(), target_.c_str());
    FailOnFile("replace", target_, error);
  }
  std::rename(old.c_str(), staging_.c_str());
}

bool AtomicDirectory::IsStaging(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.starts_with('.') && name.find(kStagingMark) != std::string::npos;
}

}  // namespace ascsim
