#include "compile/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/files.h"
#include "base/hash.h"
#include "compile/translate.h"

namespace ascsim::compile {
namespace {

constexpr char kManifestName[] = "manifest";
constexpr char kLockName[] = "lock";
constexpr size_t kHashLength = 32;

// A manifest is its own hash, and then fields. Each is its length, a space and its bytes. A list starts with its size.
struct FieldWriter {
  std::string text;

  void operator()(const std::string& field) { text += fmt::format("{} {}", field.size(), field); }
  void operator()(const std::vector<std::filesystem::path>& list) {
    (*this)(std::to_string(list.size()));
    for (const std::filesystem::path& item : list) (*this)(item);
  }
  void operator()(const std::map<std::string, std::string>& map) {
    (*this)(std::to_string(map.size()));
    for (const auto& [key, value] : map) {
      (*this)(key);
      (*this)(value);
    }
  }
};

struct FieldReader {
  std::string_view text;

  std::string Next() {
    const size_t start = text.find(' ') + 1;
    std::string field(text.substr(start, std::stoull(std::string(text.substr(0, start)))));
    text.remove_prefix(start + field.size());
    return field;
  }
  void operator()(std::string& field) { field = Next(); }
  void operator()(std::filesystem::path& field) { field = Next(); }
  void operator()(std::vector<std::filesystem::path>& list) {
    list.resize(std::stoull(Next()));
    for (std::filesystem::path& item : list) item = Next();
  }
  void operator()(std::map<std::string, std::string>& map) {
    for (size_t count = std::stoull(Next()); count > 0; --count) {
      std::string key = Next();
      map.emplace_hint(map.end(), std::move(key), Next());
    }
  }
};

void VisitFields(auto& manifest, auto& visit) {
  visit(manifest.image_hash);
  visit(manifest.code_hash);
  visit(manifest.library);
  visit(manifest.dependencies);
  visit(manifest.snapshot.root);
  visit(manifest.snapshot.sources.files);
  visit(manifest.snapshot.sources.include_dirs);
  visit(manifest.snapshot.sources.tree);
  visit(manifest.snapshot.sources.flaw);
  visit(manifest.found);
  visit(manifest.listing);
}

// The hash includes the version of the layout, so a manifest with another counts as damaged.
std::string HashOfFields(std::string_view fields) { return Hasher().AddField("manifest 4").Add(fields).Hex(); }

}  // namespace

std::filesystem::path CacheRoot(const CompileOptions& options) {
  if (options.cache_dir.empty()) Fail("there is no home folder to cache kernels in; set ASCSIM_CACHE_DIR");
  return std::filesystem::absolute(options.cache_dir).lexically_normal();
}

CachedObject::CachedObject(const CompileOptions& options, const std::string& key, std::string code_hash)
    : file_(CacheRoot(options) / "objects" / key), code_hash_(std::move(code_hash)) {}

std::string CachedObject::Seal(std::string_view bytes) const { return Hasher().AddField(code_hash_).Add(bytes).Hex(); }

std::optional<std::string> CachedObject::Read() const {
  if (!std::filesystem::is_regular_file(file_)) return std::nullopt;
  const std::string text = ReadFile(file_);
  std::string bytes = text.substr(std::min(kHashLength, text.size()));
  return text.starts_with(Seal(bytes)) ? std::optional(std::move(bytes)) : std::nullopt;
}

void CachedObject::Write(std::string_view bytes) const { WriteFileParts(file_, {Seal(bytes), bytes}); }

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

void CacheEntry::Tidy(const Manifest& manifest) const {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789abcdef") == kHashLength && name.substr(kHashLength) == ".so") {
      if (entry.path() != manifest.ImageIn(folder_)) std::filesystem::remove(entry.path(), ignored);
    } else if (WorkDir::IsOne(entry.path())) {
      std::filesystem::remove_all(entry.path(), ignored);
    }
  }
}

std::optional<Manifest> Manifest::Read(const std::filesystem::path& folder) {
  if (!std::filesystem::is_regular_file(folder / kManifestName)) return std::nullopt;
  const std::string text = ReadFile(folder / kManifestName);
  FieldReader reader{std::string_view(text).substr(std::min(kHashLength, text.size()))};
  if (!text.starts_with(HashOfFields(reader.text))) return std::nullopt;
  Manifest manifest;
  VisitFields(manifest, reader);
  if (!AreCurrent({{manifest.ImageIn(folder), manifest.image_hash}})) return std::nullopt;
  return manifest;
}

void Manifest::Write(const std::filesystem::path& folder) const {
  FieldWriter writer;
  VisitFields(*this, writer);
  WriteFileParts(folder / kManifestName, {HashOfFields(writer.text), writer.text});
}

}  // namespace ascsim::compile
