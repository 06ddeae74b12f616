// The wording that explanations, profiles and traces share.
#pragma once

#include <string>

#include "ascsim/explain.h"

namespace ascsim::trace {

// Such as "quant.h:88".
std::string ShortLine(const SourceLine& where);

// Such as "1.5 (half 0x3E00)". A width that is not the type's gives bare bits.
std::string Describe(TypedBits value, uint32_t width);
inline std::string Describe(TypedBits value) { return Describe(value, BitWidth(value.type)); }

// Such as "Add(1.5, 2) = 3.5 (half 0x4300)".
std::string Describe(const InnerOperation& operation);

// A local memory as one word, such as "UB" or "results".
std::string_view MemoryWord(Space space);

// A GM allocation's name as one word. A program's "the allocation at main.asc:42" is "main.asc:42".
inline std::string_view AllocationWord(std::string_view name) {
  constexpr std::string_view kPrefix = "the allocation at ";
  return name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0);
}

// Such as "3 steps".
std::string Counted(uint64_t count, std::string_view noun);

}  // namespace ascsim::trace
