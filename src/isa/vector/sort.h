// Sorting by descending score. Equal scores keep their order.
#pragma once

#include "ascsim/kernel/vector.h"
#include "isa/definition.h"

namespace ascsim::isa {

template <class Sort>
struct Sorting {
  using Operands = Sort;
  static constexpr Shape kShape = {Section::kRearrange};

  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
  static constexpr auto Evaluate = EvaluateMove;
};

struct Sort32 : Sorting<VectorInstruction> {
  static constexpr Heading kHeading = {Opcode::kSort32, "Sort32",
                                       "Sorts each 32 scores, with their indices, into records"};

  static void Decode(Plan& plan);
};

struct MergeSort : Sorting<MergeInstruction> {
  static constexpr Heading kHeading = {Opcode::kMergeSort, "MrgSort", "Merges up to four sorted lists of records"};

  static void Decode(Plan& plan);
};

}  // namespace ascsim::isa
