// Chips, as data. Their rows are in src/chips.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/kernel/types.h"
#include "ascsim/numeric_model.h"

namespace ascsim {

namespace isa {
class InstructionSet;
}
namespace chips {
struct Library;
}

extern const std::string_view kDefaultSoc;
inline constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;

// What the vendor's compiler accepts in a kernel's own arithmetic.
struct ScalarUnit {
  bool has_double = true;
  bool casts_unsigned = true;     // To and from floating-point types.
  bool converts_bfloat16 = true;  // By a cast, and not only by ToFloat and ToBfloat16.
  bool computes_half = true;
  bool has_standard_extremes = false;  // std::abs, std::min and std::max.
};

// The macros that the vendor's compiler defines, as NAME or NAME=VALUE.
struct DeviceMacros {
  std::vector<std::string> common;
  std::array<std::vector<std::string>, 2> of_core;  // By CoreKind.
};

// A kind of AI Core, which several chips may share.
struct Architecture {
  // Whether the vendor builds this file of an operator for it. The path starts in the operator's folder.
  bool Builds(std::string_view path) const;

  std::string title;    // For documents.
  uint32_t number = 0;  // The value of __NPU_ARCH__.
  std::string target;   // The vendor's compiler takes it as --npu-arch.
  DeviceMacros macros;
  ScalarUnit scalar_unit;
  std::vector<std::string> foreign_marks;  // Parts of a path that mark a source as another architecture's.
  uint32_t message_bytes = 0;              // The vendor's library keeps these last bytes of UB and L1 from the tiling.
  const isa::InstructionSet* instructions = nullptr;
  const chips::Library* library = nullptr;
};

struct Soc {
  std::string name;
  std::string family;                         // The platform's short name for it.
  std::vector<std::string> earlier_families;  // What older toolkits and tests call that.
  std::string config_name;                    // What an operator passes to AddConfig.
  const Architecture* architecture = nullptr;
  uint32_t cube_cores = 0;
  uint32_t vector_cores = 0;
  std::array<uint32_t, kSpaceCount> memory_bytes{};  // Per core, by Space. GM has no entry.
  uint64_t l2_bytes = 0;                             // These two are only reported to the tiling.
  uint64_t gm_bytes = 0;
  std::string assumptions;  // Which of these figures no source of the vendor's gives.
  NumericModel numerics;

  uint32_t Capacity(Space space) const { return memory_bytes[static_cast<size_t>(space)]; }
};

// The default chip comes first.
const std::vector<Soc>& KnownSocs();

// Accepts any case, and the name of a family or a target for its first chip. Throws Error for other names.
const Soc& FindSoc(std::string_view name = kDefaultSoc);

}  // namespace ascsim
