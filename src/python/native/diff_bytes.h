// A comparison's whole result as bytes, for pickle. Unlike the JSON report, it can be read back.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ascsim/diff.h"

namespace ascsim::python {

std::vector<uint8_t> ToBytes(const CaseDiff& diff);
CaseDiff FromBytes(std::string_view bytes);

}  // namespace ascsim::python
