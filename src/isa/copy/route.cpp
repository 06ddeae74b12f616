#include "isa/copy/route.h"

#include "base/names.h"

namespace ascsim::isa {
namespace {

struct Route {
  Space from;
  Space to;
  Pipe pipe;
};

constexpr Route kRoutes[] = {
    {Space::kGm, Space::kUb, Pipe::kMte2},   {Space::kUb, Space::kGm, Pipe::kMte3},
    {Space::kUb, Space::kUb, Pipe::kVector}, {Space::kGm, Space::kL1, Pipe::kMte2},
    {Space::kL1, Space::kGm, Pipe::kMte3},   {Space::kUb, Space::kL1, Pipe::kMte3},
};

constexpr Behaviour kAtomicFloatSum = {
    "floating-point atomic add", Evidence::kAssumed,
    "The device does not fix the order of arrival. Here each addition rounds to nearest even, in the order of the "
    "reference schedule."};
constexpr Behaviour kAtomicExact = {"exact atomics", Evidence::kDocumented,
                                    "Maxima, minima and integer sums that fit do not depend on their order."};

}  // namespace

Pipe RouteOf(const Plan& plan, const Operand& dst, const Operand& src) {
  const auto is_checked = [](Space space) { return space == Space::kGm || space == Space::kUb; };
  if (plan.soc->architecture != kArchitectureA2 && !(is_checked(src.space) && is_checked(dst.space))) {
    Refuse(Code::kUnsupported, "{} from {} to {} is not modelled on {}", plan.name(), Name(src.space), Name(dst.space),
           plan.soc->name);
  }
  for (const Route& route : kRoutes) {
    if (route.from == src.space && route.to == dst.space) return route.pipe;
  }
  Refuse(Code::kBadArgument, "{} has no path from {} to {}", plan.name(), Name(src.space), Name(dst.space));
}

const Behaviour* AtomicBehaviour(const Plan& plan) {
  const Registers& registers = plan.registers;
  if (registers.atomic_op == AtomicOp::kNone) return nullptr;
  if (plan.soc->architecture != kArchitectureA2) {
    Refuse(Code::kUnsupported, "{} in the atomic mode is not modelled on {}", plan.name(), plan.soc->name);
  }
  return registers.atomic_op == AtomicOp::kAdd && IsFloat(registers.atomic_type) ? &kAtomicFloatSum : &kAtomicExact;
}

}  // namespace ascsim::isa
