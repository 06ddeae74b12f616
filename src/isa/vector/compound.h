// Instructions of several arithmetic steps. Multiply-adds compute src0 * src1 + src2, or src0 * scalar + src1; one of
// those operands is the destination again.
#pragma once

#include "ascsim/kernel/vector.h"
#include "isa/vector/grid.h"

namespace ascsim::isa {

// The steps of AddRelu and its kin: `op` in the source type, then Relu and a cast, where they apply.
struct Compound {
  enum class Relu : uint8_t { kNone, kBeforeCast, kAfterCast };

  num::BinaryOp op;
  Relu relu;
  num::Conversion cast;
  num::Rules rules;

  bool Casts() const { return cast.from != cast.to; }
  bool ZeroesNan() const { return cast.from == DType::kFloat32 && cast.to == DType::kFloat16; }
};

Compound CompoundOf(const Plan& plan);

// CastDequant's 16 results of a source block fill one half of a destination block.
inline constexpr uint32_t kDequantLanes = 16;

inline uint64_t DequantResultByte(const VectorInstruction& cast, const Grid& grid, uint64_t repeat, uint32_t lane) {
  const uint64_t block = grid.Offset(cast.dst.As(DType::kInt16), repeat, lane - lane % kDequantLanes) / 8;
  return block + ((cast.mode & kIntoUpperHalves) != 0 ? kDequantLanes : 0) + lane % kDequantLanes;
}

}  // namespace ascsim::isa
