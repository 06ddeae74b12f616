// The inner loop of an integer matrix product on AVX-512 VNNI, which Highway 1.0 does not offer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::num {

inline constexpr size_t kVnniRows = 6;
inline constexpr size_t kVnniColumns = 32;

bool HasVnni();

// `a` holds rows of values plus 128. `b` holds four depths of one column after another, and zeros up to a multiple of
// four depths. It and `sums`, which are kVnniRows by kVnniColumns, are aligned to 64 bytes.
void SumVnniProducts(const int8_t* a, size_t row_bytes, const int8_t* b, size_t depth, void* sums);

}  // namespace ascsim::num
