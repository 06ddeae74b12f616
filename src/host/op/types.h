// Between the vendor's element types and ours.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "ascsim/dtype.h"
#include "graph/types.h"

namespace ascsim::op {

// Empty for the types that are not modelled, such as strings.
std::optional<DType> ToDType(ge::DataType type);
// The same, but throws Error for those.
DType ModelledType(ge::DataType type);
// Throws Error for a type that the vendor's list lacks.
ge::DataType ToGeType(DType type);

// Our name for a modelled type, and the vendor's for any other.
std::string TypeName(ge::DataType type);

ge::Format ParseFormat(const std::string& name);

// Each DT_ and FORMAT_ constant, with its number.
std::map<std::string, int> NamedConstants();

}  // namespace ascsim::op
