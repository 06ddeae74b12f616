// Comparisons that heed the mask, and write the bits of whole repeats. A lane outside the mask gives 0.
#pragma once

#include "isa/vector/compare.h"

namespace ascsim::isa {

template <int kSources>
struct ComparingUnderMask : Comparing<kSources> {
  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

struct MaskedCompare : ComparingUnderMask<2> {
  static constexpr Heading kHeading = {Opcode::kCompare, "Compare", "One bit for each pair of elements"};
};

struct MaskedCompareScalar : ComparingUnderMask<1> {
  static constexpr Heading kHeading = {Opcode::kCompareScalar, "CompareScalar",
                                       "One bit for each element and a scalar"};
};

}  // namespace ascsim::isa
