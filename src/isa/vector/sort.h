#pragma once

#include <vector>

#include "ascsim/kernel/vector.h"
#include "isa/plan.h"

namespace ascsim::isa {

// Where a record of a sort's result comes from.
struct SortedRecord {
  Operand score;
  Operand index;
};

// The result of a decoded Sort32 or MrgSort, in order. The destination holds the records without gaps.
std::vector<SortedRecord> SortedRecords(const Plan& plan);

inline const Operand& SortDestination(const Plan& plan) {
  return plan.instruction->opcode == Opcode::kSort32 ? plan.As<VectorInstruction>().dst
                                                     : plan.As<MergeInstruction>().dst;
}

}  // namespace ascsim::isa
