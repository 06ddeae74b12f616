#include "observers/check/checks.h"

#include <algorithm>

#include "ascsim/kernel/multi_copy.h"
#include "observers/check/definedness.h"
#include "observers/check/flag_counters.h"
#include "observers/check/gm_traffic.h"
#include "observers/check/mutexes.h"
#include "observers/check/operands.h"
#include "observers/check/overlap.h"
#include "observers/check/parcel_races.h"
#include "observers/check/pipe_races.h"
#include "observers/check/polls.h"
#include "observers/check/unspecified_values.h"

namespace ascsim::check {
namespace {

// A bit of CTRL that changes what later instructions do, and that a new TPipe does not put back. The saturation of
// floats is not among them: the vendor's own kernels leave it either way.
struct ControlMode {
  uint64_t bit;
  std::string_view name;
  std::string_view reset;
};

constexpr std::array<ControlMode, 3> kControlModes = {{
    {isa::kCtrlHf32, "HF32", "SetHF32Mode(false)"},
    {isa::kCtrlSaturateIntegers, "the saturation of integers", "SetCtrlSpr<53, 53>(0)"},
    {isa::kCtrlWrapCasts, "the wrapping of casts", "SetSaturationFlag<SaturationMode::CAST>(true)"},
}};

// One observer for all the checks of a core, since a virtual call for each would cost more than a small instruction.
class CoreChecks final : public CoreObserver {
 public:
  CoreChecks(Core& core, const PipeOrder& order, LaunchState& launch, FlagCounters& counters, WritesInFlight& in_flight)
      : core_(core),
        order_(order),
        counters_(counters),
        traffic_(core, launch, order),
        definedness_(core),
        races_(core, order.clocks(), launch.overwrites),
        parcels_(core, order, in_flight) {}

  void Before(const isa::Plan& plan) override {
    const PipeOrder::Outcome* outcome = order_.outcome();
    if (outcome != nullptr) [[unlikely]] {
      SettleReference(*outcome);
    }
    if (!plan.idle_operands.empty()) [[unlikely]] {
      CheckIdleOperands(core_, plan);
    }
    if (plan.accesses.empty()) {
      OnControl(plan);
    } else {
      for (const isa::Access& access : plan.accesses) {
        if (!access.may_be_unused) CheckOperand(core_, plan, access);
        if (access.space != Space::kGm) continue;
        const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
        CheckRole(core_, access, stamp.opcode, stamp.site);
        traffic_.OnAccess(plan, access, stamp);
      }
      if (races_.has_mixed_bytes()) [[unlikely]] {
        races_.OnAccesses(plan, outcome != nullptr && !outcome->hazards.empty());
      }
      if (parcels_.has_unfinished()) [[unlikely]] {
        parcels_.OnAccesses(plan);
      }
      const isa::Access* overlapped = OverlappedRead(plan);
      definedness_.Follow(plan);
      if (overlapped != nullptr) [[unlikely]] {
        definedness_.Spoil(plan, ExamineOverlap(core_, plan, *overlapped));
      }
    }
    if (outcome != nullptr) [[unlikely]] {
      ReportDisorder(*outcome);
    }
  }

  void After(const isa::Plan& plan) override { traffic_.After(plan); }

  bool SkipsRoutine() const override { return true; }

  // The cache keeps only overlaps that gave no finding.
  bool IsRoutine(const isa::CachedCall& call, const VectorInstruction& vector) override {
    return !WatchesAllBytes() && call.AllOperands(
                                     vector, [&](size_t, const isa::OperandFootprint& footprint,
                                                 const isa::Access& hull) __attribute__((always_inline)) {
                                       return IsSound(core_, core_.plan(), hull) &&
                                              definedness_.IsDefined(*hull.operand, hull.extent, footprint.parts);
                                     });
  }

  ByteRange RoutineBytes(const isa::Access& scalar) override {
    if (WatchesAllBytes()) return {};
    const bool loads = scalar.kind == isa::AccessKind::kRead;
    if (GmAllocation* allocation = scalar.allocation) {
      if (!loads) return allocation->role() != BufferRole::kInput ? allocation->range() : ByteRange{};
      return isa::Intersection(allocation->range(), definedness_.DefinedInGm(scalar));
    }
    const ByteRange bound = LocalBoundOf(core_, core_.plan(), scalar);
    if (!loads) return bound;
    definedness_.IsDefined(*scalar.operand, scalar.extent);
    return isa::Intersection(bound, definedness_.KnownDefined(scalar));
  }

  void OnRoutine(const isa::Access& scalar, const Stamp& stamp, const void* store) override {
    if (scalar.space == Space::kGm) traffic_.OnScalar(scalar, stamp, store);
    if (store != nullptr) definedness_.OnStore(scalar, stamp.site);
  }

  ByteRange UninterestingLoads(const isa::Access& load) override {
    if (WatchesAllBytes()) return {};
    const ByteRange sound = isa::Intersection(definedness_.KnownDefined(load), order_.SettledForScalar(load));
    return isa::Intersection(sound, LocalBoundOf(core_, core_.plan(), load));
  }

  DefinedBytes* SkipsDefinedRegisters() override { return &definedness_; }

  void OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken) override {
    traffic_.OnSignal(plan, signal);
    if (plan.instruction->opcode == Opcode::kCrossCoreSet) counters_.OnSet(core_, signal, order_.signalled());
  }
  void OnWaited(const isa::Plan& plan, SyncToken) override {
    traffic_.HandIn();
    if (plan.instruction->opcode == Opcode::kCrossCoreWait) counters_.OnWaited(core_);
  }

  void OnSend(const isa::Plan& plan, Parcel& parcel) override {
    parcels_.OnSend(plan, parcel);
    definedness_.OnSend(parcel);
  }
  void OnArrival(const Parcel& parcel, bool changes_bytes) override {
    parcels_.OnArrival(parcel, changes_bytes);
    definedness_.OnArrival(parcel);
  }

  void OnReturn() override {
    if (const PipeOrder::Outcome* outcome = order_.outcome()) {
      SettleReference(*outcome);
      ReportDisorder(*outcome);
    }
    races_.OnReturn();
    parcels_.OnReturn();
    traffic_.OnReturn();
    mutexes_.OnReturn(core_);
    ReportLeftoverModes();
  }

 private:
  bool WatchesAllBytes() const { return races_.has_mixed_bytes() || parcels_.has_unfinished(); }

  void SettleReference(const PipeOrder::Outcome& outcome) {
    if (!outcome.reference) return;
    const PipeOrder::Reference& reference = *outcome.reference;
    CheckRole(core_, reference.access, reference.stamp.opcode, reference.stamp.site);
    if (reference.access.kind == isa::AccessKind::kWrite) traffic_.OnWriteThroughReference(reference);
    definedness_.OnReference(core_.plan(), reference.access, reference.stamp);
  }

  void ReportDisorder(const PipeOrder::Outcome& outcome) {
    for (const PipeOrder::Hazard& hazard : outcome.hazards) races_.OnHazard(hazard);
    if (outcome.unpaired_flag) races_.OnUnpairedFlag(core_.plan().As<ControlInstruction>(), *outcome.unpaired_flag);
  }

  void OnControl(const isa::Plan& plan) {
    switch (plan.instruction->opcode) {
      case Opcode::kFlushCache: return traffic_.cache().OnFlush(plan.As<ScalarInstruction>(), core_.instructions());
      case Opcode::kThreadFence: return traffic_.OnThreadFence();
      case Opcode::kSetAtomicOp: atomic_mode_set_at_ = plan.instruction->site; break;
      case Opcode::kSetMaskMode: mask_mode_set_at_ = plan.instruction->site; break;
      case Opcode::kSetLoopMode:
        loop_mode_set_at_.at(plan.As<LoopModeInstruction>().to_gm ? 1 : 0) = plan.instruction->site;
        break;
      case Opcode::kLock:
      case Opcode::kUnlock: return mutexes_.OnCall(core_, plan.As<ControlInstruction>());
      case Opcode::kSetControl: return OnSetControl(plan);
      default: ReportEmptyCall(plan);
    }
  }

  void OnSetControl(const isa::Plan& plan) {
    mask_mode_set_at_ = plan.instruction->site;  // One bit of the register is that mode.
    const uint64_t changed = std::exchange(ctrl_, plan.registers.ctrl) ^ plan.registers.ctrl;
    for (size_t i = 0; i < kControlModes.size(); ++i) {
      if ((changed & kControlModes[i].bit) != 0) control_mode_set_at_[i] = plan.instruction->site;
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
    for (size_t i = 0; i < kControlModes.size(); ++i) {
      const ControlMode& mode = kControlModes[i];
      if ((registers.ctrl & mode.bit) != 0) report(control_mode_set_at_[i], mode.name, mode.reset);
    }
    for (size_t way = 0; way < registers.copy_loops.size(); ++way) {
      if (std::ranges::any_of(registers.copy_loops[way], [](const isa::CopyLoop& loop) { return loop.count != 1; })) {
        report(loop_mode_set_at_[way], "the loop mode of copies", "ResetLoopModePara");
      }
    }
  }

  Core& core_;
  const PipeOrder& order_;
  FlagCounters& counters_;
  GmTraffic traffic_;
  Definedness definedness_;
  PipeRaces races_;
  ParcelRaces parcels_;
  Mutexes mutexes_;
  Site atomic_mode_set_at_;
  Site mask_mode_set_at_;
  std::array<Site, 2> loop_mode_set_at_ = {Site(), Site()};
  uint64_t ctrl_ = 0;
  std::vector<Site> control_mode_set_at_ = std::vector<Site>(kControlModes.size(), Site());
};

class LaunchChecks final : public Checks {
 public:
  void OnStart(Machine& machine) override {
    launch_ = std::make_unique<LaunchState>(machine);
    in_flight_ = std::make_unique<WritesInFlight>();
  }
  std::unique_ptr<CoreObserver> Watch(Core& core) override { return WatchWith(core, core.TrackPipeOrder()); }
  std::unique_ptr<CoreObserver> WatchWith(Core& core, const PipeOrder& order) override {
    return std::make_unique<CoreChecks>(core, order, *launch_, counters_, *in_flight_);
  }

  void OnFinish(Machine& machine) override {
    launch_->races.Finish();
    const bool has_returned =
        std::ranges::all_of(machine.ends(), [](const CoreEnd& end) { return end.kind == CoreEnd::Kind::kReturned; });
    if (!has_returned || !ReportRacesAroundPolls(machine, *launch_)) launch_->races.Report();
    if (!has_returned) return;
    in_flight_->ReportRaces(machine);
    counters_.ReportLeftovers(machine);
    JudgeUnspecifiedValues(machine, launch_->overwrites);
  }

 private:
  std::unique_ptr<LaunchState> launch_;
  FlagCounters counters_;
  std::unique_ptr<WritesInFlight> in_flight_;
};

}  // namespace

std::shared_ptr<Checks> MakeChecks() { return std::make_shared<LaunchChecks>(); }

}  // namespace ascsim::check
