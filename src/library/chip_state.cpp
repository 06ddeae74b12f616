// Puts the control registers back as a launch finds them, on a chip whose TPipe does so.
#include "basic/registers.h"
#include "isa/instruction_set.h"
#include "library/register_loops.h"
#include "library/steps.h"
#include "machine/core.h"

namespace ascsim::facade {

void ResetChipState(Site site) {
  if (!LoopsOverRegisters()) return;
  const isa::Plan& plan = Core::Current().plan();
  const isa::Registers& start = isa::InstructionsOf(*plan.soc).registers_at_launch;
  if (plan.registers.atomic_op != AtomicOp::kNone) AscendC::SetAtomicNone(site);
  if (plan.registers.deq_scale != start.deq_scale) IssueControl(Opcode::kSetDeqScale, site, start.deq_scale);
  if (((plan.registers.WholeCtrl() ^ start.ctrl) & ~isa::kCtrlKeepInfNan) != 0)
    IssueControl(Opcode::kSetControl, site, start.ctrl, ~isa::kCtrlKeepInfNan);
}

}  // namespace ascsim::facade
