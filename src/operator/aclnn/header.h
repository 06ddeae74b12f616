// Writes aclnn_NAME.h by the vendor's rules for names, versions and parameters.
#pragma once

#include "operator/signature.h"

namespace ascsim::aclnn {

struct CallParameter {
  std::string name;
  std::string_view type;  // In C++. Empty if only later versions of the call have it.
};

// Those of the first call, before the places for its two results.
std::vector<CallParameter> ParametersOf(const operators::Signature& signature, uint32_t version, bool values_as_arrays);

// Such as "aclnnAddCustomV2".
std::string CallName(const std::string& type, uint32_t version);

// Returns their folder. The source's paths have to be absolute, since the program keeps them.
std::filesystem::path WriteHeaders(const OperatorSource& source, const CompileOptions& options);

}  // namespace ascsim::aclnn
