// The scalar unit's own accesses to memory. The core moves their bytes, as one end is the kernel's C++.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

// Those that go through the scalar cache when they are in GM. A reference counts as a load until it is assigned to.
constexpr bool IsCachedLoad(Opcode opcode) {
  return opcode == Opcode::kScalarLoad || opcode == Opcode::kScalarReference || opcode == Opcode::kPointerLoad;
}
constexpr bool IsCachedStore(Opcode opcode) {
  return opcode == Opcode::kScalarStore || opcode == Opcode::kPointerStore;
}

constexpr bool IsThreadAccess(Opcode opcode) {
  return opcode == Opcode::kThreadLoad || opcode == Opcode::kThreadPoll || opcode == Opcode::kThreadStore ||
         opcode == Opcode::kThreadAtomic || opcode == Opcode::kThreadSwap;
}

// Whether the instruction is a PointerInstruction, so that memory may already hold what it, or a later one, writes.
constexpr bool IsIssuedLate(Opcode opcode) {
  return opcode == Opcode::kPointerLoad || opcode == Opcode::kPointerStore || IsThreadAccess(opcode);
}

// Accesses through raw pointers, which are issued when they have happened: runs of `bytes` at even distances.
struct PointerInstruction : ScalarInstruction {
  Axis runs = {1, 0};
  const uint8_t* old_bytes = nullptr;  // For stores, at the same distances.
};

// Before an instruction runs: what it will replace at `address`.
inline const uint8_t* BytesReplacedAt(const Plan& plan, uintptr_t address) {
  const auto* store = IsIssuedLate(plan.instruction->opcode) ? &plan.As<PointerInstruction>() : nullptr;
  if (store == nullptr || store->old_bytes == nullptr) return reinterpret_cast<const uint8_t*>(address);
  return store->old_bytes + (address - store->memory.address);
}

template <AccessKind kKind>
struct Accessing {
  using Operands = ScalarInstruction;
  static constexpr Shape kShape = {Section::kScalar, Form::kScalarAccess};

  static void Decode(Plan& plan);
};

struct GetValue : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kScalarLoad, "GetValue", "Reads one element"};
};

struct SetValue : Accessing<AccessKind::kWrite> {
  static constexpr Heading kHeading = {Opcode::kScalarStore, "SetValue", "Writes one element"};
};

struct ElementReference : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kScalarReference, "operator()",
                                       "Refers to one element, to read or to write it"};
};

template <AccessKind kKind>
struct ThroughPointer : Accessing<kKind> {
  using Operands = PointerInstruction;

  static void Decode(Plan& plan) {
    const auto& access = plan.As<PointerInstruction>();
    plan.Add(kKind, access.memory, 0, access.bytes, {access.runs});
    if (access.bytes > 0) plan.accesses.back().alignment = 1;
  }
};

struct PointerLoad : ThroughPointer<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kPointerLoad, "PointerLoad", "Reads through a raw pointer, as in *p"};
};

struct PointerStore : ThroughPointer<AccessKind::kWrite> {
  static constexpr Heading kHeading = {Opcode::kPointerStore, "PointerStore", "Writes through a raw pointer"};
};

struct LoadUncached : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kLoadUncached, "ReadGmByPassDCache", "Reads GM past the scalar cache"};
};

struct StoreUncached : Accessing<AccessKind::kWrite> {
  static constexpr Heading kHeading = {Opcode::kStoreUncached, "WriteGmByPassDCache",
                                       "Writes GM past the scalar cache"};
};

struct GetTilingData : Accessing<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kLoadTiling, "GET_TILING_DATA", "Reads the tiling data"};
};

// The model has no stale lines to drop. The checks read the operand: `bytes` is 0 for the whole cache.
struct FlushCache {
  using Operands = ScalarInstruction;
  static constexpr Heading kHeading = {Opcode::kFlushCache, "DataCacheCleanAndInvalid",
                                       "Writes back and drops scalar cache lines"};
  static constexpr Shape kShape = {Section::kScalar, Form::kControl};

  static void Decode(Plan&) {}
};

}  // namespace ascsim::isa
