// What the fast paths share that only move elements.
#pragma once

#include <algorithm>
#include <cstring>

#include "isa/plan.h"

namespace ascsim::isa {

template <typename T>
T LoadAt(uintptr_t address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof(T));
  return value;
}

template <typename T>
void StoreAt(uintptr_t address, const T& value) {
  std::memcpy(reinterpret_cast<void*>(address), &value, sizeof(T));
}

// Whether the instruction writes within the extent of what it reads, apart from one operand.
inline bool WritesOverSources(const Plan& plan, const Operand* apart_from = nullptr) {
  return std::ranges::any_of(plan.accesses, [&](const Access& write) {
    return write.kind != AccessKind::kRead && std::ranges::any_of(plan.accesses, [&](const Access& read) {
             return read.kind == AccessKind::kRead && read.operand != apart_from && Overlap(read.extent, write.extent);
           });
  });
}

// Calls run(T{}) with the unsigned type that is as wide as the elements.
template <typename Run>
bool WithBitsOf(DType type, Run&& run) {
  switch (BitWidth(type)) {
    case 8: run(uint8_t{}); break;
    case 16: run(uint16_t{}); break;
    case 32: run(uint32_t{}); break;
    default: run(uint64_t{});
  }
  return true;
}

}  // namespace ascsim::isa
