// Pointers into SSBuf. On the device it starts at address 0, so a kernel may cast an offset to a pointer.
#pragma once

#include <cstdint>
#include <type_traits>

namespace ascsim {

uintptr_t SharedBufferAddress(uintptr_t offset_or_address);

// The compiler puts this between a cast to such a pointer and its operand.
class InSharedBuffer {
 public:
  template <typename T>
  InSharedBuffer(T value) : address_((uintptr_t)value) {
    if constexpr (!std::is_pointer_v<T>) address_ = SharedBufferAddress(address_);
  }

  template <typename T>
  operator T*() const {
    return reinterpret_cast<T*>(address_);
  }

 private:
  uintptr_t address_;
};

template <typename Pointer>
Pointer SharedBufferCast(InSharedBuffer address) {
  return address;
}

}  // namespace ascsim
