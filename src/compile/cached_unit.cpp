#include "compile/cached_unit.h"

#include <algorithm>

#include "base/files.h"
#include "compile/missing_headers.h"

namespace ascsim::compile {
namespace {

// Without the unit's work folder, which is new each time.
std::string HashCode(const Translation& translation) {
  // Its part below the cache's folder, as the preprocessor escapes some characters that a user's path may have.
  const std::filesystem::path& folder = translation.unit().work;
  const std::string work = folder.lexically_relative(folder.parent_path().parent_path().parent_path());
  Hasher hasher;
  hasher.AddField(LibraryIdentity());
  for (const Preprocessed* pass : translation.texts()) {
    const std::string_view text = *pass->text;
    for (size_t at = 0; at < text.size();) {
      const size_t end = std::min(text.find(work, at), text.size());
      hasher.AddField(text.substr(at, end - at));
      at = end + work.size();
    }
  }
  return hasher.Hex();
}

std::string HashTokensOfPasses(const Translation& translation) {
  std::string hashes;
  for (const Preprocessed* pass : translation.texts()) hashes += HashTokens(pass->tokens);
  return hashes;
}

}  // namespace

CachedUnit::CachedUnit(const Target& target, Unit unit, Need need, FileMemo& files)
    : target_(target), unit_(std::move(unit)), object_(unit_.work / "host.o") {
  if (IsHostCode() && Recall(need, files)) return;
  const Translation& translation = translation_.emplace(target, unit_);
  record_ = {translation.reading(), HashCode(translation)};
  if (!IsHostCode() || !reading().is_exhaustive) return;
  record_.tokens_hash = HashTokensOfPasses(translation);
  record_.listing = ListingFor(reading());
  RecordSlot().Write(record_.Encode());
}

// What decides the product, apart from the preprocessor's work.
Hasher CachedUnit::HashOfTask(std::string_view product) const {
  const Compiler& compiler = *target_.host;
  Hasher hasher;
  hasher.AddField(product).AddField(unit_.name).AddField(compiler.identity);
  for (const std::string& flag : target_.own_flags(compiler) + unit_.flags) hasher.AddField(flag);
  return hasher;
}

CacheSlot CachedUnit::RecordSlot() const {
  Hasher key = HashOfTask("record");
  key.AddField(ReadFile(unit_.source)).AddField(unit_.finder ? unit_.finder->Identity() : "");
  for (const std::string& flag : unit_.preprocessor_flags) key.AddField(flag);
  for (const std::filesystem::path& folder : unit_.include_dirs) key.AddField("-I").AddField(folder.native());
  return {target_.options, key.Hex(), LibraryIdentity()};
}

CacheSlot CachedUnit::ObjectSlot() const { return {target_.options, HashOfTask("object").Hex(), code_hash()}; }

std::string CachedUnit::ListingFor(const Reading& reading) const {
  const auto was_found = [](const Lookup& lookup) { return !lookup.elsewhere.empty(); };
  return std::ranges::any_of(reading.lookups, was_found) ? unit_.finder->HashOfListing() : "";
}

bool CachedUnit::Recall(Need need, FileMemo& files) {
  const std::optional<std::string> bytes = RecordSlot().Read();
  if (!bytes) return false;
  record_ = UnitRecord::Decode(*bytes);
  if (!files.Restore(record_.reading) || record_.listing != ListingFor(reading())) return false;
  // The finder's choice also rests on the contents of files that the source did not read, such as a header's twin.
  if (unit_.finder && !FindsSameHeaders(reading(), *unit_.finder)) return false;
  if (need == Need::kReading) return true;
  // A later run of the preprocessor might read other files, so the object has to be at hand now.
  const std::optional<std::string> object = ObjectSlot().Read();
  if (object) WriteFile(object_, *object);
  return object.has_value();
}

std::string CachedUnit::TokensHash() const {
  return record_.tokens_hash.empty() ? HashTokensOfPasses(translation_.value()) : record_.tokens_hash;
}

std::vector<std::filesystem::path> CachedUnit::Objects() {
  if (!IsHostCode()) return translation_.value().Compile();
  if (exists(object_)) return {object_};
  const CacheSlot slot = ObjectSlot();
  if (const std::optional<std::string> bytes = slot.Read()) {
    WriteFile(object_, *bytes);
  } else {
    std::filesystem::rename(translation_.value().Compile().at(0), object_);
    slot.Write(ReadFile(object_));
  }
  return {object_};
}

}  // namespace ascsim::compile
