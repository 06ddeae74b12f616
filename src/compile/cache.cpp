#include "compile/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "base/files.h"
#include "base/hash.h"
#include "compile/translate.h"

namespace ascsim::compile {
namespace {

constexpr char kManifestName[] = "manifest";
constexpr char kLockName[] = "lock";
constexpr char kCopyName[] = "ascsim-copy";
constexpr size_t kHashLength = 32;

// A manifest is its own hash, and then fields. Each is its length, a space and its bytes. A list starts with its size.
struct FieldWriter {
  std::string text;

  void operator()(const std::string& field) { text.append(std::to_string(field.size())).append(" ").append(field); }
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
  void operator()(const Lookup& lookup) {
    for (const std::string* field : {&lookup.name, &lookup.from, &lookup.entered, &lookup.elsewhere}) (*this)(*field);
    for (const uint32_t number : std::array<uint32_t, 4>{lookup.line, lookup.is_quoted, lookup.is_next, lookup.is_test})
      (*this)(std::to_string(number));
  }
};

struct FieldReader {
  std::string_view text;

  static size_t NumberAt(std::string_view digits) {
    size_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    return number;
  }
  std::string_view Next() {
    const size_t start = text.find(' ') + 1;
    const std::string_view field = text.substr(start, NumberAt(text));
    text.remove_prefix(start + field.size());
    return field;
  }
  size_t NextNumber() { return NumberAt(Next()); }

  void operator()(std::string& field) { field = Next(); }
  void operator()(std::filesystem::path& field) { field = Next(); }
  void operator()(std::vector<std::filesystem::path>& list) {
    list.resize(NextNumber());
    for (std::filesystem::path& item : list) item = Next();
  }
  void operator()(std::map<std::string, std::string>& map) {
    for (size_t count = NextNumber(); count > 0; --count) {
      const std::string_view key = Next();
      map.emplace_hint(map.end(), key, Next());
    }
  }
  void operator()(Lookup& lookup) {
    for (std::string* field : {&lookup.name, &lookup.from, &lookup.entered, &lookup.elsewhere}) *field = Next();
    lookup.line = NextNumber();
    for (bool* flag : {&lookup.is_quoted, &lookup.is_next, &lookup.is_test}) *flag = NextNumber() != 0;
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

std::string UnitRecord::Encode() const {
  FieldWriter writer;
  for (const std::string* field : {&code_hash, &tokens_hash, &listing}) writer(*field);
  writer(reading.dependencies);
  std::map<std::string, std::string> entered;
  for (const auto& [path, text] : reading.texts) entered[path];
  writer(entered);
  for (const Lookup& lookup : reading.lookups) writer(lookup);
  return std::move(writer.text);
}

UnitRecord UnitRecord::Decode(std::string_view bytes) {
  FieldReader reader{bytes};
  UnitRecord record;
  for (std::string* field : {&record.code_hash, &record.tokens_hash, &record.listing}) reader(*field);
  reader(record.reading.dependencies);
  reader(record.reading.texts);
  while (!reader.text.empty()) reader(record.reading.lookups.emplace_back());
  return record;
}

CacheSlot::CacheSlot(const CompileOptions& options, const std::string& key, std::string origin)
    : file_(CacheRoot(options) / "objects" / key), origin_(std::move(origin)) {}

std::string CacheSlot::Seal(std::string_view bytes) const { return Hasher().AddField(origin_).Add(bytes).Hex(); }

std::optional<std::string> CacheSlot::Read() const {
  if (!std::filesystem::is_regular_file(file_)) return std::nullopt;
  const std::string text = ReadFile(file_);
  std::string bytes = text.substr(std::min(kHashLength, text.size()));
  return text.starts_with(Seal(bytes)) ? std::optional(std::move(bytes)) : std::nullopt;
}

void CacheSlot::Write(std::string_view bytes) const { WriteFileParts(file_, {Seal(bytes), bytes}); }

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

std::filesystem::path CacheEntry::CopyFolder() const { return folder_ / kCopyName; }

void CacheEntry::Tidy(const Manifest& manifest) const {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789abcdef") == kHashLength && name.substr(kHashLength) == ".so") {
      if (entry.path() != manifest.ImageIn(folder_)) std::filesystem::remove(entry.path(), ignored);
    } else if (name == kCopyName || WorkDir::IsOne(entry.path())) {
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
