// What the host program hands to a kernel's launcher.
#pragma once

#include <cstdint>

namespace exported {

// Becomes a scalar, a struct or a typed pointer, as the parameter requires.
struct Value {
  template <class T>
  operator T() const {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), bytes, sizeof(T));
    return value;
  }

  const void* bytes;
};

struct Argument {
  Value AsPointer() const { return {&address}; }

  uint8_t* address;  // On the device.
  Value value;
};

void LaunchKernel(uint32_t blocks, void* stream, const Argument* arguments);

}  // namespace exported
