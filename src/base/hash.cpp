#include "base/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdint>
#include <new>

namespace ascsim {
namespace {

std::string HexOf(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string Hash(const void* bytes, size_t size) { return HexOf(XXH3_128bits(bytes, size)); }

Hasher::Hasher() : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

Hasher& Hasher::Add(const void* bytes, size_t size) {
  XXH3_128bits_update(state_.get(), bytes, size);
  return *this;
}

Hasher& Hasher::AddField(std::string_view bytes) {
  const uint64_t size = bytes.size();
  return Add(&size, sizeof size).Add(bytes);
}

std::string Hasher::Hex() const { return HexOf(XXH3_128bits_digest(state_.get())); }

}  // namespace ascsim
