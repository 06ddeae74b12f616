// The operations of ops.h over contiguous elements, on the best vector target, with the same bits.
//
// No pointer needs any alignment, and nothing outside the `count` elements is touched. The destination is disjoint
// from each source, or starts where the source does and is no wider.
#pragma once

#include <cstddef>

#include "numerics/ops.h"

namespace ascsim::num {

void ApplySpan(UnaryOp op, DType type, void* dst, const void* x, size_t count, const Rules& rules);
void ApplySpan(BinaryOp op, DType type, void* dst, const void* x, const void* y, size_t count, const Rules& rules);
void ApplyScalarSpan(BinaryOp op, DType type, void* dst, const void* x, uint64_t y, size_t count, const Rules& rules);
void ConvertSpan(Conversion conversion, void* dst, const void* x, size_t count, const Rules& rules);
void FillSpan(DType type, void* dst, uint64_t value, size_t count);

// Copies bytes that will not be read again soon, past the host's caches. The two ranges are disjoint. Another thread
// may see later stores before them, until this one calls FinishStreams.
void StreamSpan(void* dst, const void* x, size_t bytes);
void FinishStreams();

// dst[i] = MultiplyAdd(x[i], y[i], z[i]).
void MultiplyAddSpan(DType source, DType result, void* dst, const void* x, const void* y, const void* z, size_t count,
                     const Rules& rules);
void MultiplyAddScalarSpan(DType source, DType result, void* dst, const void* x, uint64_t y, const void* z,
                           size_t count, const Rules& rules);

// Element i is bit i % 8 of byte i / 8, and `count` is a multiple of 8.
void CompareSpan(Comparison comparison, DType type, void* bits, const void* x, const void* y, size_t count);
void CompareScalarSpan(Comparison comparison, DType type, void* bits, const void* x, uint64_t y, size_t count);

// dst[i] is x[i] where bit i is set, and y otherwise.
void SelectSpan(DType type, void* dst, const void* bits, const void* x, const void* y, size_t count);
void SelectScalarSpan(DType type, void* dst, const void* bits, const void* x, uint64_t y, size_t count);

// dst[g] is the tree of neighbouring pairs over x[g * width] to x[g * width + width - 1], with Apply(op) at each node.
// `op` is kAdd, kMax or kMin; `type` is half or float; `width` is a power of two from 2 to 128.
void ReduceTreeSpan(BinaryOp op, DType type, void* dst, const void* x, size_t width, size_t groups, const Rules& rules);

// total + x[0] + x[1] + ..., in that order and rounded at each step.
uint64_t AccumulateSpan(DType type, uint64_t total, const void* x, size_t count, const Rules& rules);

}  // namespace ascsim::num
