// The calls of the high-level library, for messages, evidence records and the reference page.
#pragma once

#include <span>

#include "high_level/call.h"
#include "isa/definition.h"

namespace ascsim::library {

struct CallInfo {
  CallId id;
  std::string_view summary;
  isa::TypeSet types;  // Of the main source.
  // Its name is the call's. The label covers the sequence of instructions; each of them has a label of its own.
  Behaviour behaviour;

  std::string_view name() const { return behaviour.name; }
};

// In the order of CallId.
std::span<const CallInfo> Catalogue();

}  // namespace ascsim::library
