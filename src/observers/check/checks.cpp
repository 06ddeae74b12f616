#include "observers/check/checks.h"

#include "observers/check/operands.h"
#include "observers/check/pipe_races.h"

namespace ascsim::check {
namespace {

// One observer for all the checks of a core, since a virtual call for each would cost more than a small instruction.
class CoreChecks final : public CoreObserver {
 public:
  explicit CoreChecks(Core& core) : core_(core), order_(core), pipe_races_(core, order_) {}

  void Before(const isa::Plan& plan) override {
    const Time now = core_.instructions();
    if (plan.accesses.empty()) return OnControl(plan, now);
    for (const isa::Access& access : plan.accesses) CheckOperand(core_, plan, access);
    pipe_races_.Check(plan, now);
  }

  void OnReturn() override { order_.OnReturn(); }

 private:
  void OnControl(const isa::Plan& plan, Time now) {
    switch (plan.instruction->opcode) {
      case Opcode::kSetFlag: return order_.OnSetFlag(plan.As<ControlInstruction>(), now);
      case Opcode::kWaitFlag: return order_.OnWaitFlag(plan.As<ControlInstruction>());
      case Opcode::kPipeBarrier: return order_.OnBarrier(plan.pipe, now);
      default: break;
    }
  }

  Core& core_;
  PipeOrder order_;
  PipeRaces pipe_races_;
};

class Checks final : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<CoreChecks>(core); }
};

}  // namespace

std::shared_ptr<Observer> MakeChecks() { return std::make_shared<Checks>(); }

}  // namespace ascsim::check
