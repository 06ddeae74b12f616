// XXH3 with 128 bits, as the 32 hex digits that `xxh128sum` prints. It detects change, not tampering.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace ascsim {

std::string Hash(const void* bytes, size_t size);
inline std::string Hash(std::string_view bytes) { return Hash(bytes.data(), bytes.size()); }

class Hasher {
 public:
  Hasher();

  Hasher& Add(const void* bytes, size_t size);
  Hasher& Add(std::string_view bytes) { return Add(bytes.data(), bytes.size()); }

  // Adds the length too, so that the fields "ab", "c" differ from "a", "bc".
  Hasher& AddField(std::string_view bytes);

  std::string Hex() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace ascsim
