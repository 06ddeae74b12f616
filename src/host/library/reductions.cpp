#include <bit>

#include "host/library/shapes.h"
#include "tiling/library/rows.h"

namespace AscendC {
namespace {

using namespace ascsim::op::sizing;

enum class Reduction : uint8_t { kSum, kMean, kProd, kMax, kMin, kAny, kAll };

// What is left of an axis after its first fold.
uint32_t Folded(uint32_t length) { return length <= 1 ? 1 : std::bit_floor(length - 1); }

uint32_t RowReductionBytes(Reduction reduction, uint32_t rows, uint32_t columns, uint32_t type_bytes,
                           bool reuses_source) {
  const uint32_t folded = rows > 1 ? Folded(columns) : std::bit_floor(columns);
  if (type_bytes == 1 && reduction >= Reduction::kAny) return 2 * Padded(columns, kBlock) + rows * kBlock;
  if (reduction == Reduction::kProd) {
    return kRepeat + (reuses_source ? 0 : std::max(folded * kFloat, kBlock) + rows * kBlock);
  }
  if (reuses_source) return 0;
  if (reduction <= Reduction::kMean) return columns <= kRepeatFloats ? 0 : rows * folded * kFloat;
  const uint32_t row_bytes = columns * type_bytes;
  return row_bytes <= kBlock ? 0 : rows * (row_bytes < kRepeat ? kBlock : kRepeat);
}

uint32_t ReductionBytes(Reduction reduction, const TensorShape& shape, TensorDataType type, ReducePattern pattern,
                        bool reuses_source) {
  const auto [rows, columns] = Axes<2>(shape);
  // The vendor takes every sum to be of floats, and any type that it does not list for a byte.
  const bool is_word = reduction <= Reduction::kMean || type == ge::DT_FLOAT || type == ge::DT_INT32;
  const uint32_t type_bytes = is_word ? kFloat : type == ge::DT_FLOAT16 ? 2 : 1;
  if (pattern == ReducePattern::AR) return RowReductionBytes(reduction, rows, columns, type_bytes, reuses_source);
  return reuses_source ? 0 : Folded(rows) * Padded(columns * type_bytes, kBlock);
}

uint32_t RepeatsOf(uint32_t bytes) { return Padded(bytes, kRepeat) / kRepeat; }

}  // namespace

#define ASCSIM_REDUCTION_SIZES(Name)                                                                              \
  void GetReduce##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool, \
                                      bool reuses_source, uint32_t& most, uint32_t& least) {                      \
    most = least = ReductionBytes(Reduction::k##Name, shape, type, pattern, reuses_source);                       \
  }
ASCSIM_AXIS_REDUCTIONS(ASCSIM_REDUCTION_SIZES)
#undef ASCSIM_REDUCTION_SIZES

void GetSumMaxMinTmpSize(uint32_t columns, uint32_t type_bytes, bool, uint32_t& most, uint32_t& least) {
  most = least = Padded(RepeatsOf(columns * type_bytes) * type_bytes, kBlock);
}

void GetMeanMaxMinTmpSize(uint32_t columns, uint32_t type_bytes, uint32_t sum_bytes, bool, uint32_t& most,
                          uint32_t& least) {
  const uint32_t widened = sum_bytes > type_bytes ? Padded(columns, BlockElements(type_bytes)) * sum_bytes : 0;
  most = least = Padded(RepeatsOf(columns * std::max(type_bytes, sum_bytes)), kBlock) + widened;
}

void GetMeanTmpBufferFactorSize(uint32_t, uint32_t& tensors, uint32_t& extra) {
  tensors = 1;
  extra = 0;
}

// Sums along rows go through a transpose, 16 rows at a time.
void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_last_axis, bool, uint32_t& most,
                            uint32_t& least) {
  const auto [rows, columns] = Axes<2>(shape);
  if (is_last_axis) {
    const uint32_t row_bytes = columns * (type_bytes == kFloat ? 8 : 6);
    least = 16 * row_bytes;
    most = Padded(rows, 16) * row_bytes;
  } else {
    most = least = type_bytes == kFloat ? 0 : rows * columns * kFloat;
  }
}

}  // namespace AscendC
