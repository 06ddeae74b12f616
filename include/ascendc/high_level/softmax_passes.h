// How the SoftMax family cuts rows into passes. Kernels and tiling code both compute this.
#pragma once

#include "kernel_tiling/library_tiling.h"

namespace ascsim::library {

// Cuts `rows` into passes of `pass` rows. `statistic` is the length of a row of statistics.
template <typename Tiling = AscendC::tiling::SoftMaxTiling>
constexpr Tiling SoftMaxPasses(uint32_t rows, uint32_t columns, uint32_t statistic, uint32_t pass) {
  const uint32_t tail = pass == 0 ? 0 : rows % pass;
  return {rows,
          columns,
          rows * columns,
          rows,
          statistic,
          rows * statistic,
          pass,
          columns,
          pass * columns,
          pass,
          statistic,
          pass * statistic,
          pass == 0 ? 0 : rows / pass,
          tail,
          tail * columns,
          tail * statistic};
}

// A pass of basic blocks has fewer elements than this.
inline constexpr uint32_t kBasicBlockLimit = 64 * 256;

// The most rows, up to `pass`, that make whole basic blocks.
constexpr uint32_t BasicBlockPass(uint32_t rows, uint32_t columns, uint32_t pass) {
  if (pass <= 8 || rows % 8 != 0 || columns % 64 != 0) return pass;
  for (pass -= pass % 8; rows % pass != 0;) pass -= 8;
  while (pass * columns >= kBasicBlockLimit) pass /= 2;
  return pass;
}

// A pass that is not all rows is whole groups of `unit`, if it can be.
constexpr uint32_t AlignedPass(uint32_t rows, uint32_t pass, uint32_t unit = 8) {
  return pass >= rows ? rows : pass > unit ? pass - pass % unit : pass;
}

}  // namespace ascsim::library
