#pragma once

#include <span>

#include "isa/plan.h"

namespace ascsim::isa {

struct CastPair {
  DType from;
  DType to;
  uint8_t modes;  // One bit for each legal Rounding.
};

// The conversions that the vector unit has.
std::span<const CastPair> CastPairs();

inline num::Conversion ConversionOf(const VectorInstruction& cast) {
  return {cast.src0.type, cast.dst.type, static_cast<Rounding>(cast.mode)};
}

}  // namespace ascsim::isa
