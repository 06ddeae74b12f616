// The scheduler does the waiting, so that a deadlock is known at once. SyncAll, IBSet and IBWait still touch their own
// slots in GM and UB as the device does, which shows the checks an area that is too small or was never zeroed.
#include "basic/software_sync.h"

#include <utility>

#include "machine/core.h"

namespace ascsim::facade {
namespace {

void DrainPipes(Site site) { IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kAll); }

int32_t ReadSlot(const Operand& gm, const Operand& ub, Site site) {
  DrainPipes(site);
  Issue(CopyInstruction{{Opcode::kDataCopy, site}, ub, gm, 1, kBlockBytes});
  DrainPipes(site);
  return LoadScalar<int32_t>(ub, 0, site);
}

struct Turns {
  bool begun = false;
  bool first_round = true;
};

int64_t VectorIndex(const CoreIdentity& core) { return int64_t{core.block} * core.sub_blocks + core.sub_block; }

}  // namespace

void RaiseSignal(uintptr_t name, Site site) {
  if (ThisCore().kind == CoreKind::kCube) return;
  DrainPipes(site);
  IssueControl(Opcode::kSoftwareSet, site, name);
}

void AwaitSignal(uintptr_t name, Site site) {
  if (ThisCore().kind == CoreKind::kCube) return;
  DrainPipes(site);
  IssueControl(Opcode::kSoftwareWait, site, name);
}

void BeginTurns() { Core::Current().State<Turns>() = {true}; }

void AwaitTurn(const Operand& gm, Site site) {
  auto& turns = Core::Current().State<Turns>();
  if (!turns.begun) FailBadArgument("WaitPreBlock needs InitDetermineComputeWorkspace first", site);
  const int64_t index = VectorIndex(ThisCore());
  if (std::exchange(turns.first_round, false) && index == 0) return DrainPipes(site);
  AwaitSignal((gm + index * kBlockBytes).address, site);
}

void PassTurn(const Operand& gm, Site site) {
  RaiseSignal((gm + (VectorIndex(ThisCore()) + 1) % ThisCore().blocks * kBlockBytes).address, site);
}

void MeetThroughGm(const Operand& gm, const Operand& ub, int32_t cores, Site site) {
  const CoreIdentity& core = ThisCore();
  if (core.kind == CoreKind::kCube) return;
  if (cores < 0) FailBadArgument("SyncAll: usedCores is negative", site);
  const int64_t offset = VectorIndex(core) * kBlockBytes;
  const auto meetings = static_cast<uint32_t>(ReadSlot(gm + offset, ub + offset, site));
  StoreScalar(ub + offset, 0, meetings + 1, site);
  DrainPipes(site);
  Issue(CopyInstruction{{Opcode::kDataCopy, site}, gm + offset, ub + offset, 1, kBlockBytes});
  DrainPipes(site);
  IssueControl(Opcode::kSyncAll, site, cores != 0 ? cores : core.blocks * core.sub_blocks);
}

void SignalThroughGm(const Operand& gm, const Operand& ub, int64_t slot, Site site) {
  if (ThisCore().kind == CoreKind::kCube) return;
  const Operand flag = gm + slot * kBlockBytes;
  if (const int32_t value = ReadSlot(flag, ub, site); value != 0) {
    Core::Current().Fault(Code::kDeadlock, site, [&](Diagnostic& found) {
      found.text = fmt::format("IBSet waits for ever for its flag in GM to be 0, but it is {}", value);
      found.help = "fill the area with zeros before the first IBSet";
    });
  }
  IssueControl(Opcode::kSoftwareSet, site, flag.address);
}

void AwaitThroughGm(const Operand& gm, const Operand& ub, int64_t slot, Site site) {
  if (ThisCore().kind == CoreKind::kCube) return;
  const Operand flag = gm + slot * kBlockBytes;
  AwaitSignal(flag.address, site);
  ReadSlot(flag, ub, site);
}

}  // namespace ascsim::facade
