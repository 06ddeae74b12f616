// OP_ADD, which makes a definition known.
#pragma once

#include "register/op_def.h"
#include "register/op_impl_registry.h"

#define OP_ADD(type, ...)                                       \
  [[maybe_unused]] static const bool ascsim_definition_##type = \
      ::ascsim::op::RegisterDefinition([]() -> ::ops::OpDef { return type(#type); })

#define REGISTER_OP_AICORE_CONFIG(type, chip, ...) \
  [[maybe_unused]] static const bool ascsim_chip_##type##_##chip = ::ascsim::op::RegisterChip(#type, #chip, __VA_ARGS__)
