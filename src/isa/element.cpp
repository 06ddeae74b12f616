#include "isa/element.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"

namespace ascsim::isa {
namespace {

bool Reachable(const Plan& plan, Space space, uintptr_t address, uint64_t bytes) {
  if (!plan.stray || space != Space::kGm) return true;
  return std::ranges::any_of(plan.accesses, [&](const Access& access) {
    return access.space == Space::kGm && Contains(access.reachable, {address, address + bytes});
  });
}

}  // namespace

uint64_t LoadElement(const Plan& plan, const Elements& elements, uint32_t index) {
  const uint64_t position = elements.position + index * static_cast<uint64_t>(elements.stride);
  const uint64_t bytes = DivideUp(elements.width, 8);
  uint64_t bits = kPoisonByte * 0x0101010101010101U;
  if (Reachable(plan, elements.space, position / 8, bytes)) {
    std::memcpy(&bits, reinterpret_cast<const void*>(position / 8), bytes);
  }
  return (bits >> (position % 8)) & LowBits(elements.width);
}

void LoadSources(const Plan& plan, const Lane& lane, std::vector<uint64_t>& values) {
  values.clear();
  for (const Elements& source : lane.sources) {
    for (uint32_t i = 0; i < source.count; ++i) values.push_back(LoadElement(plan, source, i));
  }
}

void StoreElement(const Plan& plan, const Elements& element, uint64_t bits) {
  const uintptr_t address = element.position / 8;
  if (!Reachable(plan, element.space, address, DivideUp(element.width, 8))) return;
  if (element.space == Space::kGm && plan.registers.atomic_op != AtomicOp::kNone) {
    bits = num::Apply(AtomicArithmetic(plan), element.type, LoadElement(plan, element), bits, plan.rules());
  }
  auto* memory = reinterpret_cast<uint8_t*>(address);
  if (element.width >= 8) {
    std::memcpy(memory, &bits, element.width / 8);
  } else {
    const uint64_t field = LowBits(element.width) << (element.position % 8);
    *memory = static_cast<uint8_t>((*memory & ~field) | ((bits << (element.position % 8)) & field));
  }
}

num::BinaryOp AtomicArithmetic(const Plan& plan) {
  const AtomicOp op = plan.registers.atomic_op;
  return op == AtomicOp::kAdd ? num::BinaryOp::kAdd : op == AtomicOp::kMax ? num::BinaryOp::kMax : num::BinaryOp::kMin;
}

}  // namespace ascsim::isa
