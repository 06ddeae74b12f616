// Between the vendor's element types and ours.
#pragma once

#include <optional>
#include <string>

#include "ascsim/dtype.h"
#include "graph/types.h"

namespace ascsim::op {

// Empty for the types that are not modelled, such as complex numbers.
std::optional<DType> ToDType(ge::DataType type);
ge::DataType ToGeType(DType type);

// Our name for a modelled type, and the vendor's for any other.
std::string TypeName(ge::DataType type);

ge::Format ParseFormat(const std::string& name);

// A #define for each DT_ and FORMAT_ constant, because kernels test them in the preprocessor.
std::string ConstantMacros();

}  // namespace ascsim::op
