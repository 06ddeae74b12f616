// Tiling that a graph runs on the device's CPU. An operator registers the same function for the host, and that one
// runs.
#pragma once

#include "register/op_impl_registry.h"

namespace optiling {

using SinkTilingFunc = std::function<ge::graphStatus(gert::TilingContext*)>;

class DeviceOpImplRegister {
 public:
  explicit DeviceOpImplRegister(const char* /*operator_type*/) {}

  template <typename Function>
  DeviceOpImplRegister& Tiling(const Function&) {
    return *this;
  }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(type)                                             \
  [[maybe_unused]] static ::optiling::DeviceOpImplRegister ascsim_device_##type = \
      ::optiling::DeviceOpImplRegister(#type)
