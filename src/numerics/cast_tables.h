// A cast from at most 16 bits has so few operands that the definition can fill a table, once for each process.
#pragma once

#include <cstddef>

#include "numerics/ops.h"

namespace ascsim::num {

inline bool HasCastTable(Conversion conversion) {
  return BitWidth(conversion.from) <= 16 && BitWidth(conversion.to) <= 32;
}

// As ConvertSpan. The count covers whole bytes.
void ConvertByTable(Conversion conversion, void* dst, const void* x, size_t count, const Rules& rules);

// dst[i] = table[x[i]], where the table has at least a byte for each entry. The count covers whole bytes.
void LookUpSpan(DType from, DType to, const void* table, void* dst, const void* x, size_t count);

}  // namespace ascsim::num
