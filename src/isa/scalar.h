// The scalar unit's own accesses to memory. The core moves their bytes, as one end is the kernel's C++.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

template <AccessKind kKind>
struct Accessing {
  using Operands = ScalarInstruction;
  static constexpr Shape kShape = {Section::kScalar, Form::kScalarAccess};

  static void Decode(Plan& plan);
};

struct GetValue : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kScalarLoad, "GetValue", "Reads one element"};
};

struct SetValue : Accessing<AccessKind::kWrite> {
  static constexpr Heading kHeading = {Opcode::kScalarStore, "SetValue", "Writes one element"};
};

struct ElementReference : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kScalarReference, "operator()",
                                       "Refers to one element, to read or to write it"};
};

struct LoadUncached : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kLoadUncached, "ReadGmByPassDCache", "Reads GM past the scalar cache"};
};

struct StoreUncached : Accessing<AccessKind::kWrite> {
  static constexpr Heading kHeading = {Opcode::kStoreUncached, "WriteGmByPassDCache",
                                       "Writes GM past the scalar cache"};
};

struct GetTilingData : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kLoadTiling, "GET_TILING_DATA", "Reads the tiling data"};
};

// The model has no stale lines to drop. The checks read the operand: `bytes` is 0 for the whole cache.
struct FlushCache {
  using Operands = ScalarInstruction;
  static constexpr Heading kHeading = {Opcode::kFlushCache, "DataCacheCleanAndInvalid",
                                       "Writes back and drops scalar cache lines"};
  static constexpr Shape kShape = {Section::kScalar, Form::kControl};

  static void Decode(Plan&) {}
};

}  // namespace ascsim::isa
