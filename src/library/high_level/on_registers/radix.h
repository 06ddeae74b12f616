// Sorting and selecting by the bits of elements. -0 is less than +0, and a NaN lies beyond the infinity of its sign.
#pragma once

#include "high_level/a950/sorting.h"
#include "library/high_level/call.h"

namespace ascsim::library::on_registers {

void RadixSort(Call& call, const SortArguments& given, bool is_descending);
void RadixSelect(Call& call, const TopKArguments& given, const AscendC::TopKConfig& config);

}  // namespace ascsim::library::on_registers
