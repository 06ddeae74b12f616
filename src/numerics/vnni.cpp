#include "numerics/vnni.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <cstring>

namespace ascsim::num {

bool HasVnni() { return __builtin_cpu_supports("avx512vnni"); }

// The instruction multiplies unsigned bytes by signed ones. A seventh row, of nothing but the 128 that was added to A,
// gives what to take away again.
[[gnu::target("avx512f,avx512vnni")]] void SumVnniProducts(const int8_t* a, size_t row_bytes, const int8_t* b,
                                                           size_t depth, void* sums) {
  // With the 64-bit lanes of __m512i, g++ would keep each sum in two registers.
  using Sum [[gnu::vector_size(64)]] = int32_t;
  Sum left[kVnniRows + 1] = {};
  Sum right[kVnniRows + 1] = {};
  const int8_t* const end = a + depth;
  do {
    const __m512i b_left = _mm512_load_si512(b);
    const __m512i b_right = _mm512_load_si512(b + sizeof(__m512i));
#pragma GCC unroll 7
    for (size_t row = 0; row <= kVnniRows; ++row) {
      auto four = static_cast<int32_t>(0x80808080);
      if (row < kVnniRows) std::memcpy(&four, a + row * row_bytes, sizeof(four));
      const __m512i factors = _mm512_set1_epi32(four);
      left[row] = reinterpret_cast<Sum>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(left[row]), factors, b_left));
      right[row] = reinterpret_cast<Sum>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(right[row]), factors, b_right));
    }
    a += 4;
    b += 4 * kVnniColumns;
  } while (a < end);
#pragma GCC unroll 6
  for (size_t row = 0; row < kVnniRows; ++row) {
    static_cast<Sum*>(sums)[2 * row] = left[row] - left[kVnniRows];
    static_cast<Sum*>(sums)[2 * row + 1] = right[row] - right[kVnniRows];
  }
}

}  // namespace ascsim::num

#endif
