// What the folder of each architecture provides. A new one joins the list in chips.cpp.
#pragma once

#include "chips/costs.h"
#include "chips/library.h"
#include "isa/instruction_set.h"

namespace ascsim::chips {

inline constexpr uint32_t kKiB = 1024;

// Ten float copies of a UB full of halves. Only the pages that a call needs are ever touched.
inline constexpr uint32_t kLibraryScratchBytes = 4096 * kKiB;

// The pointers between these are set once they are in their place.
struct CoreDesign {
  Architecture architecture;
  isa::InstructionSet instructions;
  Library library;
  Costs costs;
  std::vector<Soc> socs;
  std::vector<std::pair<std::string_view, std::string_view>> nicknames;  // Each with the chip that it means.
};

namespace a2 {
CoreDesign Design();
}
namespace a950 {
CoreDesign Design();
}

DeviceMacros MacrosOf(uint32_t architecture, uint32_t core);

}  // namespace ascsim::chips
