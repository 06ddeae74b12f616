// Sorting by descending score. Equal scores keep their order.
#pragma once

#include <vector>

#include "ascsim/kernel/vector.h"
#include "isa/definition.h"

namespace ascsim::isa {

// Where a record of a sort's result comes from.
struct SortedRecord {
  Operand score;
  Operand index;
};

struct SortOrder {
  std::vector<SortedRecord> records;  // With those that a merge leaves behind when it stops at an empty list.
  size_t group;                       // So many in a row are sorted together.
};

// Of a decoded Sort32 or MergeSort that has not run yet.
SortOrder OrderOf(const Plan& plan);

template <class Sort>
struct Sorting {
  using Operands = Sort;
  static constexpr Shape kShape = {Section::kRearrange};
  static constexpr Traits kTraits = {.decision = Decision::kSorts};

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
