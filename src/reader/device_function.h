// What the body of one device function does.
#pragma once

#include "reader/syntax.h"

namespace ascsim::reader {

struct DeviceFunction {
  struct Call {
    Node definition;
    compile::Place place;
  };

  compile::DeviceCode code;
  std::vector<Call> calls;  // Of the user's functions.
  std::vector<std::string> imports;
  bool starts_threads = false;
  bool makes_warp_call = false;
  bool follows_pointer_to_number = false;
  bool follows_pointer_to_struct = false;
  bool has_qualified_struct_pointer = false;
};

bool IsEntry(const Node& function);
bool IsForDevice(const Node& function);

DeviceFunction ReadDeviceFunction(const Node& definition);

}  // namespace ascsim::reader
