// One instruction of a trace.
#pragma once

#include <string>
#include <vector>

#include "ascsim/explain.h"

namespace ascsim::trace {

struct TracedOperand {
  std::string_view access;  // "read", "write" or "atomic".
  std::string memory;       // A GM allocation's name, or "UB" and the like.
  std::string buffer;       // The line that sized a local buffer, if one did.
  DType type;
  int64_t offset;                // Of its lowest byte.
  uint64_t bytes;                // That are touched,
  uint64_t span;                 // and from the lowest to the highest.
  std::vector<uint64_t> values;  // The first elements: a source's before the instruction, a destination's after it.
};

struct TraceEntry {
  uint64_t launch;  // From 1.
  std::string core;
  uint64_t number;
  SourceLine where;
  std::string_view name;
  Pipe pipe;
  std::string detail;  // Such as a rounding mode or an event.
  std::optional<TypedBits> scalar;
  std::vector<TracedOperand> operands;
};

// One line.
std::string FormatJson(const TraceEntry& entry);

}  // namespace ascsim::trace
