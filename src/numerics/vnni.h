// The inner loops of an integer matrix product on AVX-512 VNNI, which Highway 1.0 does not offer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::num {

inline constexpr size_t kVnniRows = 8;

bool HasVnni();

// A word is four bytes. The factors are aligned to 64 bytes.

// The sum of a row of int8, which has zeros up to a multiple of 64 bytes.
int32_t SumVnniRow(const uint8_t* row, size_t words);

// The two vectors of each row of a tile.
template <class Byte>
struct TileRows {
  Byte* data;
  size_t row_bytes;
  size_t right;
};

// c = initial + a * b, where each row also gets its start. `a` holds rows of int8, PackingRoom::kPitch apart. `b` holds
// a word of uint8 for each of 32 columns, word after word.
void AddVnniProducts(const uint8_t* a, const uint8_t* b, size_t words, const int32_t* starts,
                     const TileRows<const uint8_t>& initial, const TileRows<uint8_t>& c);

}  // namespace ascsim::num
