#pragma once

#include "register/op_impl_registry.h"

// Defined in the project's common sources.
uint32_t CoresForRows(gert::TilingContext* context, int64_t rows);
