#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ascsim/kernel/types.h"

namespace ascsim {

// Every type that a tensor can have, so not kOpaque.
std::vector<DType> ElementTypes();

// NumPy's name, such as "float16".
std::string_view Name(DType type);

// The name in Ascend C, such as "half".
std::string_view KernelName(DType type);

// Accepts the usual spellings in any case: fp16, half, float16, DT_FLOAT16, torch.float16. Throws Error otherwise.
DType ParseDType(std::string_view name);

// The type that has exactly this name in one column of the table, such as &TypeNames::npy.
std::optional<DType> FindDType(const char* TypeNames::*column, std::string_view name);

}  // namespace ascsim
