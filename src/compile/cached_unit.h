// One source of an image. What the cache still knows of it is not worked out again.
#pragma once

#include "base/hash.h"
#include "compile/cache.h"
#include "compile/translation.h"

namespace ascsim::compile {

class CachedUnit {
 public:
  enum class Need : uint8_t { kReading, kProduct };  // With the first, Objects and Survey may not be called.

  // Preprocesses, unless the source is host code, and nothing has changed that it read last time. Throws CompileError.
  CachedUnit(const Target& target, Unit unit, Need need, FileMemo& files);

  const Reading& reading() const { return record_.reading; }

  // Of the preprocessed text, and of the runtime, which decides what becomes of that.
  const std::string& code_hash() const { return record_.code_hash; }

  // See HashTokens.
  std::string TokensHash() const;

  // Throws CompileError.
  std::vector<std::filesystem::path> Objects();

  // For device code.
  Outline Survey() { return translation_.value().Survey(); }

 private:
  bool IsHostCode() const { return !target_.clang; }
  Hasher HashOfTask(std::string_view product) const;
  CacheSlot RecordSlot() const;
  CacheSlot ObjectSlot() const;
  std::string ListingFor(const Reading& reading) const;
  bool Recall(Need need, FileMemo& files);

  const Target& target_;
  const Unit unit_;
  const std::filesystem::path object_;  // Of host code.
  UnitRecord record_;
  std::optional<Translation> translation_;
};

}  // namespace ascsim::compile
