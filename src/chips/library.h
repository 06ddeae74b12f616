// Which calls of the vendor's library a chip has.
#pragma once

#include <optional>
#include <span>

#include "high_level/call.h"
#include "isa/instruction_set.h"

namespace ascsim::chips {

struct SimtEvidence;

// A call of the high-level library, on any chip.
struct CallInfo {
  library::CallId id;
  std::string_view name;
  std::string_view summary;
};

// In the order of CallId.
std::span<const CallInfo> Catalogue();

struct CallSupport {
  isa::TypeSet types;  // Of the main source.
  // Its name is the call's. The label covers the sequence of instructions; each of them has a label of its own.
  Behaviour evidence;
};

// What is left empty is not modelled.
struct Library {
  void Add(std::initializer_list<library::CallId> ids, isa::TypeSet types, Evidence label, std::string_view basis);

  const CallSupport* Find(library::CallId id) const {
    const std::optional<CallSupport>& call = calls[static_cast<size_t>(id)];
    return call ? &*call : nullptr;
  }

  std::array<std::optional<CallSupport>, static_cast<size_t>(library::CallId::kCount)> calls;
  std::vector<isa::Signature> scalar_casts;
  const Behaviour* reordered_matmul = nullptr;  // With enableKdimReorderLoad.
  const SimtEvidence* simt_arithmetic = nullptr;
  uint32_t least_simt_cache_bytes = 0;  // Threads take their cache from UB.
  bool works_in_reserved_ub = false;    // Some basic calls use the top of UB as scratch.
  bool loops_over_registers = false;    // The basic calls are loops of register calls, with sequences of their own.
  uint32_t ub_message_bytes = 0;        // The end of UB holds a message to the cube core, and is never spare.
  uint32_t reserved_ub_bytes = 0;       // Past that end, for the compiler. Only a tensor with an address reaches them.
};

// What tilings are told of a memory, and what a TPipe hands out.
inline uint32_t OfferedBytes(const Soc& soc, Space space) {
  return soc.Capacity(space) - (space == Space::kUb ? soc.architecture->library->reserved_ub_bytes : 0);
}

}  // namespace ascsim::chips
