#include "observers/check/pipe_races.h"

#include "base/names.h"
#include "machine/core.h"
#include "machine/pointer_owner.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

using isa::AccessKind;

std::string RaceFix(Pipe from, Pipe to) {
  if (from == to) return fmt::format("put PipeBarrier<PIPE_{}>() between them", Name(to));
  return fmt::format("set and wait for HardEvent::{}_{} between them", Name(from), Name(to));
}

std::string FlagCall(std::string_view call, const ControlInstruction& flag) {
  return fmt::format("{}<{}_{}>({})", call, Name(flag.from), Name(flag.to), flag.value);
}

}  // namespace

void ReportPipeRace(Core& core, const PipeOrder::Hazard& hazard, Overwrites& overwrites) {
  const isa::Access& access = *hazard.access;
  const Stamp& other = hazard.earlier;
  // The documents do not say how far apart vector instructions are safe, nor that a write can overtake a read there.
  const bool within_vector_pipe = hazard.pipe == Pipe::kVector && hazard.earlier_pipe == Pipe::kVector;
  // Nor do they say that two writes of the same values can do harm.
  const bool same_values = access.allocation != nullptr && access.kind == AccessKind::kWrite &&
                           hazard.earlier_kind == access.kind && hazard.pipe != Pipe::kScalar &&
                           !overwrites.HasChanged(*access.allocation, access.extent);
  const bool certain =
      !within_vector_pipe || (hazard.follows_last_vector_work && hazard.earlier_kind != AccessKind::kRead);
  const Severity severity = certain && !same_values ? Severity::kError : Severity::kWarning;
  core.Report({Code::kPipeRace, severity, hazard.stamp.site, other.site}, [&](Diagnostic& found) {
    const std::string_view doing = hazard.earlier_kind == AccessKind::kRead ? "reading" : "writing";
    found.text = fmt::format("{} on {} {} {}, which {} on {} may still be {}", NameOf(hazard.stamp.opcode),
                             Name(hazard.pipe), Verb(access.kind), Describe(core.plan(), access, hazard.bytes),
                             NameOf(other.opcode), Name(hazard.earlier_pipe), doing);
    if (same_values) found.text += " with the same values";
    found.notes.push_back(
        {LineOf(other.site), fmt::format("{} {} them here", NameOf(other.opcode), Verb(hazard.earlier_kind))});
    NoteBuffer(core, *access.operand, found);
    found.help = RaceFix(hazard.earlier_pipe, hazard.pipe);
    if (!within_vector_pipe && !PipeOrder::CompilerOrders(hazard.earlier_pipe, hazard.pipe)) return;
    if (!core.machine().config().auto_sync) {
      found.help += "; with auto-sync off, the compiler does not";
    } else if (access.operand->owner == kBehindPointer) {
      found.help += "; for calls that take pointers, the compiler does not";
    }
  });
}

void ReportUnpairedFlag(Core& core, const ControlInstruction& flag, Site last_set) {
  if (flag.opcode == Opcode::kSetFlag) {
    return core.Report({Code::kEventMisuse, Severity::kError, flag.site, last_set}, [&](Diagnostic& found) {
      found.text = fmt::format("{} raises a flag that is still up, which can hang the core", FlagCall("SetFlag", flag));
      found.notes.push_back({LineOf(last_set), "raised here, and not waited for since"});
      found.help = "call WaitFlag between the two, or take another id from AllocEventID";
    });
  }
  core.Report({Code::kEventMisuse, Severity::kError, flag.site}, [&](Diagnostic& found) {
    found.text =
        fmt::format("{} waits for a flag that nothing has raised, and would time out", FlagCall("WaitFlag", flag));
    if (last_set.line() != 0) found.notes.push_back({LineOf(last_set), "an earlier wait has used up this set"});
    found.help = fmt::format("call {} first", FlagCall("SetFlag", flag));
  });
}

void ReportRaisedFlags(Core& core, const PipeClocks& clocks) {
  for (const ControlInstruction& set : clocks.RaisedFlags()) {
    core.Report({Code::kLeftoverState, Severity::kWarning, set.site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("{} is never waited for, so the next kernel starts with the flag up", FlagCall("SetFlag", set));
      found.help = "give each SetFlag a WaitFlag, and each EnQue a DeQue, before the kernel returns";
    });
  }
}

}  // namespace ascsim::check
