#include "observers/check/checks.h"

#include <cstring>
#include <utility>

#include "observers/check/definedness.h"
#include "observers/check/gm_traffic.h"
#include "observers/check/operands.h"
#include "observers/check/overlap.h"

namespace ascsim::check {
namespace {

// One observer for all the checks of a core, since a virtual call for each would cost more than a small instruction.
class CoreChecks final : public CoreObserver {
 public:
  CoreChecks(Core& core, LaunchState& launch)
      : core_(core),
        order_(core),
        pipe_races_(core, order_, launch.overwrites),
        traffic_(core, launch, order_, pipe_races_),
        definedness_(core) {}

  void Before(const isa::Plan& plan) override {
    if (reference_) [[unlikely]] {
      SettleReference();
    }
    const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
    if (plan.accesses.empty()) return OnControl(plan, stamp.time);
    for (const isa::Access& access : plan.accesses) {
      CheckOperand(core_, plan, access);
      if (access.space == Space::kGm) traffic_.OnAccess(plan, access, stamp);
    }
    CheckOverlap(core_, plan);
    pipe_races_.Check(plan, stamp);
    definedness_.Follow(plan);
    if (stamp.opcode == Opcode::kScalarReference) WatchReference(plan, stamp);
    if (StoresToGm(plan)) overwritten_bits_ = BitsAt(plan.accesses[0].extent);
  }

  void After(const isa::Plan& plan) override {
    if (StoresToGm(plan)) traffic_.OnStored(plan.accesses[0], overwritten_bits_);
  }

  ByteRange UninterestingLoads(const isa::Access& load) override {
    const ByteRange sound = isa::Intersection(definedness_.KnownDefined(load), pipe_races_.SettledForScalar(load));
    const uint64_t owner = load.operand->owner;
    const Buffer* buffer = core_.buffers().Find(owner);
    if (buffer == nullptr) return sound;
    return Buffers::IsStale(owner, *buffer) ? ByteRange{} : isa::Intersection(sound, buffer->range);
  }

  void OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token) override {
    traffic_.OnSignal(plan, signal, token);
  }
  void OnWaited(const isa::Plan&, SyncToken token) override { traffic_.OnWaited(token); }

  void OnReturn() override {
    if (reference_) SettleReference();
    order_.OnReturn();
    traffic_.OnReturn();
    ReportLeftoverModes();
  }

 private:
  // What operator() has handed out. Only the next instruction shows whether the kernel wrote through it.
  struct Reference {
    Operand operand;
    isa::Access access;
    Stamp stamp;
    uint64_t bits;
  };

  static bool StoresToGm(const isa::Plan& plan) {
    const Opcode opcode = plan.instruction->opcode;
    return (opcode == Opcode::kScalarStore || opcode == Opcode::kStoreUncached) && !plan.stray &&
           plan.accesses[0].space == Space::kGm;
  }

  static uint64_t BitsAt(ByteRange bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const void*>(bytes.begin), std::min<uint64_t>(bytes.size(), sizeof(bits)));
    return bits;
  }

  void WatchReference(const isa::Plan& plan, const Stamp& stamp) {
    const isa::Access& access = plan.accesses[0];
    if (!plan.stray) reference_ = {*access.operand, access, stamp, BitsAt(access.extent)};
  }

  void SettleReference() {
    Reference reference = *std::exchange(reference_, std::nullopt);
    isa::Access& access = reference.access;
    access.operand = &reference.operand;
    if (BitsAt(access.extent) != reference.bits) {
      access.kind = isa::AccessKind::kWrite;
      if (access.space == Space::kGm) traffic_.OnAccess(core_.plan(), access, reference.stamp);
      traffic_.OnStored(access, reference.bits);
      pipe_races_.CheckOne(core_.plan(), access, reference.stamp);
    }
    definedness_.OnReference(core_.plan(), access, reference.stamp);
  }

  void OnControl(const isa::Plan& plan, Time now) {
    switch (plan.instruction->opcode) {
      case Opcode::kSetFlag: return order_.OnSetFlag(plan.As<ControlInstruction>(), now);
      case Opcode::kWaitFlag: return order_.OnWaitFlag(plan.As<ControlInstruction>());
      case Opcode::kPipeBarrier: return order_.OnBarrier(plan.pipe, now);
      case Opcode::kFlushCache: return traffic_.OnFlush(plan.As<ScalarInstruction>());
      case Opcode::kSetAtomicOp: atomic_mode_set_at_ = plan.instruction->site; break;
      case Opcode::kSetMaskMode: mask_mode_set_at_ = plan.instruction->site; break;
      default: ReportEmptyCall(plan);
    }
  }

  void ReportEmptyCall(const isa::Plan& plan) {
    const isa::Form form = plan.definition->shape.form;
    if (form == isa::Form::kControl || form == isa::Form::kScalarAccess || plan.definition->traits.synthetic) return;
    if (!core_.machine().config().run.severities.contains(Code::kEmptyCall)) return;
    core_.Report({Code::kEmptyCall, Severity::kWarning, plan.instruction->site}, [&](Diagnostic& found) {
      found.text = fmt::format("{} does nothing, because a count, a length or its mask is 0", plan.name());
      found.help = "skip empty work items";
    });
  }

  void ReportLeftoverModes() {
    const auto report = [&](Site site, std::string_view mode, std::string_view reset) {
      core_.Report({Code::kLeftoverState, Severity::kWarning, site}, [&](Diagnostic& found) {
        found.text = fmt::format("the kernel ends with {} on, and the next kernel may inherit it", mode);
        found.help = fmt::format("call {} on every path before the kernel returns", reset);
      });
    };
    constexpr std::array<std::string_view, 4> kAtomicModes = {"", "atomic add", "atomic max", "atomic min"};
    const isa::Registers& registers = core_.plan().registers;
    if (registers.atomic_op != AtomicOp::kNone) {
      report(atomic_mode_set_at_, kAtomicModes.at(static_cast<size_t>(registers.atomic_op)), "SetAtomicNone");
    }
    if (registers.counter_mode) report(mask_mode_set_at_, "the counter mask", "SetMaskNorm");
  }

  Core& core_;
  std::optional<Reference> reference_;
  uint64_t overwritten_bits_ = 0;
  PipeOrder order_;
  PipeRaces pipe_races_;
  GmTraffic traffic_;
  Definedness definedness_;
  Site atomic_mode_set_at_;
  Site mask_mode_set_at_;
};

class Checks final : public Observer {
 public:
  void OnStart(Machine& machine) override { launch_ = std::make_unique<LaunchState>(machine); }
  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<CoreChecks>(core, *launch_); }
  void OnFinish(Machine&) override { launch_->races.Report(); }

 private:
  std::unique_ptr<LaunchState> launch_;
};

}  // namespace

std::shared_ptr<Observer> MakeChecks() { return std::make_shared<Checks>(); }

}  // namespace ascsim::check
