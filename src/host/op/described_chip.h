#pragma once

#include <string_view>

namespace ascsim::op {

// With ASCSIM_NAME_CHIPS, this begins a line for each chip that a program describes. The chip's name follows.
inline constexpr std::string_view kDescribesChip = "ascsim: the program describes the chip ";

}  // namespace ascsim::op
