// Attributes, as the bytes that host code reads.
#pragma once

#include <memory>
#include <vector>

#include "register/op_def.h"

namespace ascsim::op {

// Returns what RuntimeAttrs gives for the attribute's value. `owned` keeps the bytes alive.
const void* StoreAttribute(const AttributeDef& attribute, std::vector<std::shared_ptr<void>>& owned);

}  // namespace ascsim::op
