#include "machine/cross_core.h"

#include "isa/instruction_set.h"
#include "machine/core.h"
#include "machine/pipe_order.h"

namespace ascsim {
namespace {

constexpr uint64_t kFlagIds = 16;  // The device keeps the low four bits of an id.
constexpr uint64_t kBarrierMailbox = kFlagIds;
constexpr uint64_t kFirstPairMailbox = 2 * kFlagIds;  // Mode 4 has counters of its own.

bool IsBetweenPair(const Core& core, const ControlInstruction& flag) {
  return static_cast<CrossCoreMode>(flag.mode) == CrossCoreMode::kCubeAndOneVector &&
         isa::InstructionsOf(*core.plan().soc).signals_one_vector_core;
}

// The cube core has 16 ids for each of its vector cores.
uint64_t PairId(const CoreIdentity& core, uint64_t id) {
  return id % (core.kind == CoreKind::kCube ? 2 * kFlagIds : kFlagIds);
}

// Channels and mailboxes of software signals are GM addresses, which never have the top bit set.
uint64_t HardwareChannel(uint64_t mode, uint64_t id, CoreKind sender, uint64_t group) {
  return uint64_t{1} << 63 | group << 16 | static_cast<uint64_t>(sender) << 12 | mode << 8 | id;
}

template <typename Sends, typename Receives>
Signal SignalAmong(const Machine& machine, uint64_t channel, uint64_t mailbox, Sends&& sends, Receives&& receives) {
  Signal signal = {channel, 0, {}};
  for (uint32_t core = 0; core < machine.cores().size(); ++core) {
    if (sends(machine.cores()[core])) ++signal.senders;
    if (receives(machine.cores()[core])) signal.receivers.push_back({core, mailbox});
  }
  return signal;
}

Signal PairSignal(const Core& core, const ControlInstruction& flag) {
  const CoreIdentity& self = core.identity();
  const bool from_cube = self.kind == CoreKind::kCube;
  const uint64_t id = PairId(self, flag.value) + (from_cube ? 0 : self.sub_block * kFlagIds);
  return SignalAmong(
      core.machine(), HardwareChannel(flag.mode, id, self.kind, self.block),
      kFirstPairMailbox + (from_cube ? id % kFlagIds : id),
      [&](const CoreIdentity& other) {
        return other.block == self.block && other.kind == self.kind && other.sub_block == self.sub_block;
      },
      [&](const CoreIdentity& other) {
        return other.block == self.block && other.kind != self.kind && (!from_cube || other.sub_block == id / kFlagIds);
      });
}

Signal FlagSignal(const Core& core, const ControlInstruction& flag) {
  if (IsBetweenPair(core, flag)) return PairSignal(core, flag);
  const CoreIdentity& self = core.identity();
  const auto mode = static_cast<CrossCoreMode>(flag.mode);
  const bool whole_chip = mode == CrossCoreMode::kSameKind;
  const auto in_group = [&](const CoreIdentity& other) { return whole_chip || other.block == self.block; };
  const uint64_t id = flag.value % kFlagIds;
  return SignalAmong(
      core.machine(), HardwareChannel(flag.mode, id, self.kind, whole_chip ? 0 : self.block), id,
      [&](const CoreIdentity& other) { return in_group(other) && other.kind == self.kind; },
      [&](const CoreIdentity& other) {
        return in_group(other) && (other.kind == self.kind) != (mode == CrossCoreMode::kCubeAndVectors);
      });
}

Signal BarrierSignal(const Core& core, const ControlInstruction& barrier) {
  const CoreIdentity& self = core.identity();
  const bool all_kinds = barrier.mode != 0;
  const auto takes_part = [&](const CoreIdentity& other) {
    return (all_kinds || other.kind == self.kind) &&
           (barrier.value == 0 || other.block * other.sub_blocks + other.sub_block < barrier.value);
  };
  const uint64_t channel = HardwareChannel(3, barrier.mode, all_kinds ? CoreKind::kCube : self.kind, barrier.value);
  Signal signal = SignalAmong(core.machine(), channel, kBarrierMailbox, takes_part, takes_part);
  // The device waits for cores that the launch does not have, for ever.
  if ((all_kinds && self.kernel_type == KernelType::kVector) || barrier.value > self.blocks * self.sub_blocks) {
    ++signal.senders;
  }
  return signal;
}

// By the table of modes and kernel types in the vendor's page on CrossCoreSetFlag.
void CheckKernelType(Core& core, const ControlInstruction& control) {
  const KernelType type = core.identity().kernel_type;
  const SyncUnit unit = core.machine().config().sync_unit;
  const bool is_flag = control.opcode == Opcode::kCrossCoreSet;
  const bool has_one_kind = type == KernelType::kVector || type == KernelType::kCube;
  const auto report = [&](Severity severity, std::string_view problem, std::string_view types) {
    core.Report({Code::kBadArgument, severity, control.site}, [&](Diagnostic& found) {
      found.text = fmt::format("{} {}", core.plan().name(), problem);
      found.help = fmt::format("declare the kernel {}", types);
    });
  };
  const bool is_barrier = control.opcode == Opcode::kSyncAll && control.value == 0;
  if (is_flag && has_one_kind && static_cast<CrossCoreMode>(control.mode) != CrossCoreMode::kSameKind) {
    report(Severity::kError,
           IsBetweenPair(core, control) ? "takes mode 4 only in a kernel with both kinds of core"
                                        : "takes modes 1 and 2 only in a kernel with both kinds of core",
           "__mix__(1, 2) or KERNEL_TYPE_MIX_AIC_1_2");
  } else if ((is_flag && unit != SyncUnit::kOn) || (is_barrier && unit == SyncUnit::kOff)) {
    report(is_flag ? Severity::kError : Severity::kWarning,
           "needs the unit that carries signals between cores, which this kernel's type leaves off",
           type == KernelType::kCube ? "__mix__(1, 0) or KERNEL_TYPE_MIX_AIC_1_0"
                                     : "__mix__(0, 1) or KERNEL_TYPE_MIX_AIV_1_0");
  }
}

}  // namespace

bool MeetOtherCores(Core& core, PipeOrder* order, std::span<const std::unique_ptr<CoreObserver>> observers) {
  const isa::Plan& plan = core.plan();
  const auto& control = plan.As<ControlInstruction>();
  CheckKernelType(core, control);
  Scheduler& scheduler = core.machine().scheduler();
  const auto post = [&](const Signal& signal) {
    const SyncToken token = scheduler.NextToken(core.index(), signal);
    if (order != nullptr) order->OnSignal(plan.pipe, signal, token);
    for (const auto& observer : observers) observer->OnSignal(plan, signal, token);
    core.machine().parcels().OnSignal(core, signal, token);
    scheduler.Post(core.index(), signal, token);
    return true;
  };
  const auto await = [&](Mailbox mailbox) {
    const std::optional<SyncToken> token = scheduler.Await(core.index(), mailbox);
    if (!token) return false;
    if (order != nullptr) order->OnWaited(*token);
    for (const auto& observer : observers) observer->OnWaited(plan, *token);
    core.machine().parcels().OnWaited(core, *token);
    return true;
  };
  switch (control.opcode) {
    case Opcode::kCrossCoreSet: return post(FlagSignal(core, control));
    case Opcode::kCrossCoreWait: return await({core.index(), MailboxOfWait(core)});
    case Opcode::kSoftwareSet: return post({control.value, 1, {{Mailbox::kAnyCore, control.value}}});
    case Opcode::kSoftwareWait: return await({Mailbox::kAnyCore, control.value});
    default: return post(BarrierSignal(core, control)) && await({core.index(), kBarrierMailbox});
  }
}

uint64_t MailboxOfWait(const Core& core) {
  const auto& wait = core.plan().As<ControlInstruction>();
  return IsBetweenPair(core, wait) ? kFirstPairMailbox + PairId(core.identity(), wait.value) : wait.value % kFlagIds;
}

std::string DescribeWait(const isa::Plan& plan) {
  const auto& wait = plan.As<ControlInstruction>();
  if (wait.opcode == Opcode::kCrossCoreWait) return fmt::format("{}({})", plan.name(), wait.value);
  return std::string(wait.opcode == Opcode::kSyncAll && wait.mode != 0 ? "SyncAll<false>" : plan.name());
}

}  // namespace ascsim
