// How the C API's loads and stores of registers name their place in UB.
#pragma once

#include "pointers/a950/types.h"

namespace ascsim::pointers {

// What a pointer to a register's elements points to. A call never deduces T from it.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, int4x2_t>, Int4, T>;

// A number of elements, or an address register.
template <int64_t kElementBytes>
class Offset {
 public:
  Offset(int32_t elements = 0) : bytes_(elements * kElementBytes) {}
  Offset(addr_reg address) : bytes_(static_cast<int32_t>(address.bytes)) {}

  template <typename Element>
  uintptr_t From(Element* base) const {
    return facade::AddressOf(base) + bytes_;
  }

 private:
  int64_t bytes_;
};

// The address before the step.
template <typename Element>
uintptr_t Step(Element*& pointer, int64_t bytes) {
  return facade::Stepped<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(pointer, bytes);
}

// For some types, the vendor's code steps only a copy of the caller's pointer.
template <typename Element>
uintptr_t StepUnless(bool steps_a_copy, Element*& pointer, int64_t bytes) {
  return Step(pointer, steps_a_copy ? 0 : bytes);
}

// `kSizes` is the sum of the elements' sizes that a call takes.
template <typename T, size_t kSizes>
constexpr uint8_t SizeAmong() {
  static_assert((sizeof(T) & kSizes) != 0, "this load or store does not take elements of that width");
  return sizeof(T);
}

}  // namespace ascsim::pointers

#define ASCSIM_ELEMENT __ubuf__ ::ascsim::pointers::Stored<T>
#define ASCSIM_OFFSET(Unit) ::ascsim::pointers::Offset<sizeof(Unit)>

// The device multiplies each stride by the index of a loop around the call, and a call cannot see those.
#define ASCSIM_ADDRESS_FROM_LOOPS(name)                                                                       \
  inline addr_reg name(uint32_t, uint32_t = 0, uint32_t = 0, uint32_t = 0, ASCSIM_SITE) {                     \
    ascsim::FailUnsupported(#name ", which unlike Reg::CreateAddrReg is not told its loops' indices,", site); \
  }
ASCSIM_ADDRESS_FROM_LOOPS(asc_update_addr_reg_b8)
ASCSIM_ADDRESS_FROM_LOOPS(asc_update_addr_reg_b16)
ASCSIM_ADDRESS_FROM_LOOPS(asc_update_addr_reg_b32)
ASCSIM_ADDRESS_FROM_LOOPS(asc_create_iter_reg_b8)
ASCSIM_ADDRESS_FROM_LOOPS(asc_create_iter_reg_b16)
ASCSIM_ADDRESS_FROM_LOOPS(asc_create_iter_reg_b32)
#undef ASCSIM_ADDRESS_FROM_LOOPS
