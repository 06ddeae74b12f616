// Reducing and reshaping matrices. A reduction of rows gives a column; each name says in which order it adds.
#pragma once

#include "library/high_level/value.h"

namespace ascsim::library {

Value Transposed(const Value& x);

// For arithmetic with a matrix: element i of a column, for row i.
Value BroadcastColumn(const Value& column);
// The same from a vector, each of whose elements serves `each` rows. It starts again until it has served `rows`.
Value BroadcastVector(const Value& vector, uint32_t rows, uint32_t each = 1);

// Stores a column as a vector.
void StoreColumn(const TensorArgument& dst, const Value& column);

// Stores into the first columns, and zeros into the rest, where the device leaves whatever it has computed.
void StorePadded(const Value& dst, const Value& x);

// The first `width` columns, combined with each later strip in turn.
Value FoldStrips(Opcode opcode, const Value& x, uint32_t width);

// Combines the rows above the largest power of two with the first ones, and then the two halves, until one row is left.
Value FoldRowsByHalves(Opcode opcode, const Value& x);
Value SumRowsInOrder(const Value& x);

// Each row becomes the sum of the rows up to it.
void AccumulateRows(const Value& x);

// Sums by trees of neighbours: of each block, of each strip of at most a repeat, and of whole rows.
Value BlockSums(const Value& x);
Value StripSums(const Value& x, uint32_t width);
Value TreeSum(const Value& x);

// Adds the repeats lane by lane, and then the lanes by a tree.
inline Value FoldedSum(const Value& x) { return TreeSum(FoldStrips(Opcode::kAdd, x, PerRepeat(x.type()))); }

Value RowMax(const Value& x);
Value RowMin(const Value& x);

// NZ keeps strips of 16 columns apart, each with all the rows. `offset` counts elements.
inline constexpr uint32_t kNzWidth = 16;
Value FromNz(const Value& nz, uint32_t rows, uint32_t columns, int64_t offset = 0);
void StoreAsNz(const Value& nz, const Value& x, uint32_t rows, int64_t offset = 0);

}  // namespace ascsim::library
