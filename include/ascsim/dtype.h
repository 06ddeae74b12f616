#pragma once

#include <string_view>

#include "ascsim/kernel/types.h"

namespace ascsim {

// NumPy's name, such as "float16".
std::string_view Name(DType type);

// The name in Ascend C, such as "half".
std::string_view KernelName(DType type);

// Accepts the usual spellings in any case: fp16, half, float16, DT_FLOAT16, torch.float16. Throws Error otherwise.
DType ParseDType(std::string_view name);

}  // namespace ascsim
