// The vendor's words for the parts of a core, as messages use them.
#pragma once

#include <array>
#include <string_view>

#include "ascsim/kernel/types.h"

namespace ascsim {

constexpr std::string_view Name(Space space) {
  constexpr std::array<std::string_view, kSpaceCount> kNames = {"GM",
                                                                "UB",
                                                                "L1",
                                                                "L0A",
                                                                "L0B",
                                                                "L0C",
                                                                "the bias table",
                                                                "the Fixpipe buffer",
                                                                "a result register",
                                                                "scratch",
                                                                "the registers",
                                                                "L0A_MX",
                                                                "L0B_MX"};
  return kNames[static_cast<size_t>(space)];
}

// As in PIPE_V and MTE2_V.
constexpr std::string_view Name(Pipe pipe) {
  constexpr std::array<std::string_view, kPipeCount + 1> kNames = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
  return kNames[static_cast<size_t>(pipe)];
}

constexpr std::string_view Name(Rounding rounding) {
  constexpr std::array<std::string_view, 8> kNames = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
  const auto index = static_cast<size_t>(rounding);
  return index < kNames.size() ? kNames[index] : "an unknown mode";
}

}  // namespace ascsim
