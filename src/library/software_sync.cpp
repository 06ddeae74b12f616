// The scheduler does the waiting, so that a deadlock is known at once. The calls still touch their own slots in GM and
// UB as the device does, which shows the checks an area that is too small or was never zeroed.
#include "basic/software_sync.h"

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

}  // namespace

void MeetThroughGm(const Operand& gm, const Operand& ub, int32_t cores, Site site) {
  const CoreIdentity& core = ThisCore();
  if (core.kind == CoreKind::kCube) return;
  if (cores < 0) FailBadArgument("SyncAll: usedCores is negative", site);
  const int64_t offset = (int64_t{core.block} * core.sub_blocks + core.sub_block) * kBlockBytes;
  const auto meetings = static_cast<uint32_t>(ReadSlot(gm + offset, ub + offset, site));
  StoreScalar(ub + offset, 0, meetings + 1, site);
  DrainPipes(site);
  Issue(CopyInstruction{{Opcode::kDataCopy, site}, gm + offset, ub + offset, 1, kBlockBytes});
  DrainPipes(site);
  IssueControl(Opcode::kSyncAll, site, cores);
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
  DrainPipes(site);
  IssueControl(Opcode::kSoftwareWait, site, flag.address);
  ReadSlot(flag, ub, site);
}

}  // namespace ascsim::facade
