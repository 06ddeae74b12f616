#include "numerics/vnni.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <cstring>

#include "numerics/matrix_room.h"

namespace ascsim::num {
namespace {

// With the 64-bit lanes of __m512i, g++ would keep each sum in two registers.
using VnniSum [[gnu::vector_size(64)]] = int32_t;

[[gnu::target("avx512f,avx512vnni"), gnu::always_inline]] inline VnniSum AddProducts(VnniSum sum, __m512i of_unsigned,
                                                                                     __m512i of_signed) {
  return reinterpret_cast<VnniSum>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sum), of_unsigned, of_signed));
}

}  // namespace

bool HasVnni() { return __builtin_cpu_supports("avx512vnni"); }

[[gnu::target("avx512f,avx512vnni")]] int32_t SumVnniRow(const uint8_t* row, size_t words) {
  VnniSum sum = {};
  for (size_t at = 0; at < words * 4; at += sizeof(sum))
    sum += AddProducts(VnniSum{}, _mm512_set1_epi8(1), _mm512_load_si512(row + at));
  sum += __builtin_shufflevector(sum, sum, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7);
  sum += __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11);
  return sum[0] + sum[1] + sum[2] + sum[3];
}

[[gnu::target("avx512f,avx512vnni")]] void AddVnniProducts(const uint8_t* a, const uint8_t* b, size_t words,
                                                           const int32_t* starts,
                                                           const TileRows<const uint8_t>& initial,
                                                           const TileRows<uint8_t>& c) {
  VnniSum left[kVnniRows];
  VnniSum right[kVnniRows];
#pragma GCC unroll 8
  for (size_t row = 0; row < kVnniRows; ++row) left[row] = right[row] = VnniSum{} + starts[row];
  const uint8_t* const end = a + words * 4;
  do {
    const __m512i b_left = _mm512_load_si512(b);
    const __m512i b_right = _mm512_load_si512(b + sizeof(__m512i));
#pragma GCC unroll 8
    for (size_t row = 0; row < kVnniRows; ++row) {
      int32_t four = 0;
      std::memcpy(&four, a + row * PackingRoom::kPitch, sizeof(four));
      const __m512i factors = _mm512_set1_epi32(four);
      left[row] = AddProducts(left[row], b_left, factors);
      right[row] = AddProducts(right[row], b_right, factors);
    }
    a += 4;
    b += 2 * sizeof(__m512i);
  } while (a < end);
  const TileRows<const uint8_t> from = initial;
  const TileRows<uint8_t> to = c;
#pragma GCC unroll 8
  for (size_t row = 0; row < kVnniRows; ++row) {
    const uint8_t* before = from.data + row * from.row_bytes;
    const VnniSum sums[] = {left[row] + reinterpret_cast<VnniSum>(_mm512_loadu_si512(before)),
                            right[row] + reinterpret_cast<VnniSum>(_mm512_loadu_si512(before + from.right))};
    _mm512_storeu_si512(to.data + row * to.row_bytes, reinterpret_cast<__m512i>(sums[0]));
    _mm512_storeu_si512(to.data + row * to.row_bytes + to.right, reinterpret_cast<__m512i>(sums[1]));
  }
}

}  // namespace ascsim::num

#endif
