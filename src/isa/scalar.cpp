#include "isa/scalar.h"

namespace ascsim::isa {

template <AccessKind kKind>
void Accessing<kKind>::Decode(Plan& plan) {
  const auto& scalar = plan.As<ScalarInstruction>();
  const Space space = scalar.memory.space;
  if (space != Space::kUb && space != Space::kGm && space != Space::kResults)
    plan.RequireSpace(scalar.memory, Space::kUb);
  plan.Add(kKind, scalar.memory, 0, scalar.bytes);
  if (scalar.bytes > 0) plan.accesses.back().alignment = ByteSize(scalar.memory.type, 1);
}

template struct Accessing<AccessKind::kRead>;
template struct Accessing<AccessKind::kWrite>;

}  // namespace ascsim::isa
