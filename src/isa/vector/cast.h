#pragma once

#include "isa/instruction_set.h"
#include "isa/vector/lanewise.h"

namespace ascsim::isa {

struct Cast {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Heading kHeading = {Opcode::kCast, "Cast", "Converts to another type, with a rounding mode"};
  static constexpr Shape kShape = {Section::kElementwise, Form::kLanewise, 1};

  static void Decode(Plan& plan);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
  static num::WholeLoop CachedLoop(const Plan& plan);
  static std::string Detail(const Plan& plan);
  static constexpr auto VisitLanes = VisitLanewise<1>;
};

// Two elements of 4 bits share a byte, and the device cannot write half of one.
void RequireWholeBytes(num::Conversion conversion, const Grid& grid);

Variant VariantOf(num::Conversion conversion, const num::Rules& rules);

}  // namespace ascsim::isa
