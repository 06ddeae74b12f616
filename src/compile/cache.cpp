#include "compile/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <sstream>

#include "base/files.h"
#include "base/hash.h"

namespace ascsim::compile {
namespace {

// The manifest is its own hash, then fields that each end in a NUL: the image's hash, and for each dependency its path,
// its hash and its owner.
constexpr char kManifestName[] = "manifest";
constexpr char kLockName[] = "lock";
constexpr size_t kHashLength = 32;

}  // namespace

std::filesystem::path CacheRoot(const CompileOptions& options) {
  if (options.cache_dir.empty()) Fail("there is no home folder to cache kernels in; set ASCSIM_CACHE_DIR");
  return std::filesystem::absolute(options.cache_dir).lexically_normal();
}

CacheEntry::CacheEntry(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (!error) {
    lock_ = open((folder_ / kLockName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ >= 0 && TEMP_FAILURE_RETRY(flock(lock_, LOCK_EX)) == 0) return;
    error = {errno, std::generic_category()};
    if (lock_ >= 0) close(lock_);
  }
  Fail("cannot use the cache at {}: {}; choose another with --cache-dir or ASCSIM_CACHE_DIR", folder_.string(),
       error.message());
}

CacheEntry::~CacheEntry() {
  // A child that the user's program forked meanwhile would otherwise keep the lock.
  flock(lock_, LOCK_UN);
  close(lock_);
}

std::optional<CachedImage> CacheEntry::Find() const {
  if (!std::filesystem::is_regular_file(folder_ / kManifestName)) return std::nullopt;
  const std::string manifest = ReadFile(folder_ / kManifestName);
  if (manifest.size() < kHashLength || !manifest.starts_with(Hash(manifest.substr(kHashLength)))) return std::nullopt;

  std::istringstream fields(manifest.substr(kHashLength));
  std::string image_hash;
  std::getline(fields, image_hash, '\0');
  CachedImage image{folder_ / (image_hash + ".so")};
  std::string hash;
  std::string owner;
  for (std::string path; std::getline(fields, path, '\0');) {
    std::getline(std::getline(fields, hash, '\0'), owner, '\0');
    image.dependencies[path] = {hash, owner == "user"};
  }
  if (!AreCurrent({{image.file, {image_hash}}}) || !AreCurrent(image.dependencies)) return std::nullopt;
  return image;
}

void CacheEntry::Clear() const {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().filename() != kLockName) std::filesystem::remove_all(entry.path(), ignored);
  }
}

CachedImage CacheEntry::Store(const std::filesystem::path& built, Dependencies dependencies) const {
  const std::string image_hash = Hash(ReadFile(built));
  std::string fields = image_hash + '\0';
  for (const auto& [path, dependency] : dependencies) {
    fields += fmt::format("{1}{0}{2}{0}{3}{0}", '\0', path, dependency.hash, dependency.is_users ? "user" : "other");
  }
  CachedImage image{folder_ / (image_hash + ".so"), std::move(dependencies)};
  std::filesystem::rename(built, image.file);
  WriteFileParts(folder_ / kManifestName, {Hash(fields), fields});
  return image;
}

}  // namespace ascsim::compile
