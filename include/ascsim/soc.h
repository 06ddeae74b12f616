// Chips, as data.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/kernel/types.h"
#include "ascsim/numeric_model.h"

namespace ascsim {

inline constexpr std::string_view kDefaultSoc = "Ascend910B1";
inline constexpr uint32_t kArchitectureA2 = 2201;
inline constexpr uint32_t kArchitecture950 = 3510;
inline constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;

struct Soc {
  std::string name;
  uint32_t architecture = 0;  // The value of __NPU_ARCH__.
  uint32_t cube_cores = 0;
  uint32_t vector_cores = 0;
  std::array<uint32_t, kSpaceCount> memory_bytes{};  // Per core, by Space. GM has no entry.
  NumericModel numerics;

  uint32_t Capacity(Space space) const { return memory_bytes[static_cast<size_t>(space)]; }
};

const std::vector<Soc>& KnownSocs();

// Accepts any case, and family names such as "ascend910b" or "dav-2201". Throws Error for other names.
const Soc& FindSoc(std::string_view name = kDefaultSoc);

}  // namespace ascsim
