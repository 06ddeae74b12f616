#include "observers/check/pipe_races.h"

#include <algorithm>
#include <utility>

#include "base/names.h"
#include "machine/core.h"
#include "machine/pointer_owner.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

using isa::AccessKind;

// Each access is compared with all of them. A further race is an error at once.
constexpr size_t kMostMixedRanges = 64;

bool IsWithinVectorPipe(const PipeOrder::Hazard& hazard) {
  return hazard.pipe == Pipe::kVector && hazard.earlier_pipe == Pipe::kVector;
}

bool HasNoGaps(const isa::Access& access) {
  const std::span axes(access.region.axes.data(), access.region.rank);
  return std::ranges::all_of(axes, [&](const isa::Axis& outer) {
    uint64_t covered = access.region.bytes;
    for (const isa::Axis& inner : axes) {
      if (std::abs(inner.stride) < std::abs(outer.stride)) covered += (inner.count - 1) * std::abs(inner.stride);
    }
    return outer.count == 1 || std::cmp_less_equal(std::abs(outer.stride), covered);
  });
}

bool IsSameFlag(const ControlInstruction& one, const ControlInstruction& other) {
  return one.from == other.from && one.to == other.to && one.value == other.value;
}

std::string RaceFix(Pipe from, Pipe to) {
  if (from == to) return fmt::format("put PipeBarrier<PIPE_{}>() between them", Name(to));
  return fmt::format("set and wait for HardEvent::{}_{} between them", Name(from), Name(to));
}

std::string FlagCall(std::string_view call, const ControlInstruction& flag) {
  return fmt::format("{}<{}_{}>({})", call, Name(flag.from), Name(flag.to), flag.value);
}

}  // namespace

void PipeRaces::DescribeRace(const PipeOrder::Hazard& hazard, bool same_values, Diagnostic& found) const {
  const isa::Access& access = *hazard.access;
  const Stamp& other = hazard.earlier;
  const std::string_view doing = hazard.earlier_kind == AccessKind::kRead ? "reading" : "writing";
  found.text = fmt::format("{} on {} {} {}, which {} on {} may still be {}", NameOf(hazard.stamp.opcode),
                           Name(hazard.pipe), Verb(access.kind), Describe(core_.plan(), access, hazard.bytes),
                           NameOf(other.opcode), Name(hazard.earlier_pipe), doing);
  if (same_values) found.text += " with the same values";
  found.notes.push_back(
      {LineOf(other.site), fmt::format("{} {} them here", NameOf(other.opcode), Verb(hazard.earlier_kind))});
  NoteBuffer(core_, *access.operand, found);
  found.help = RaceFix(hazard.earlier_pipe, hazard.pipe);
  if (!IsWithinVectorPipe(hazard) && !PipeOrder::CompilerOrders(hazard.earlier_pipe, hazard.pipe)) return;
  if (!core_.machine().config().auto_sync) {
    found.help += "; with auto-sync off, the compiler does not";
  } else if (access.operand->owner == kBehindPointer) {
    found.help += "; for calls that take pointers, the compiler does not";
  }
}

bool PipeRaces::Defers(const PipeOrder::Hazard& hazard) {
  const isa::Access& access = *hazard.access;
  const bool are_loads = hazard.pipe == Pipe::kMte2 && hazard.earlier_pipe == Pipe::kMte2 &&
                         access.space != Space::kGm && access.kind == AccessKind::kWrite &&
                         hazard.earlier_kind == AccessKind::kWrite;
  if (!are_loads) return false;
  const auto is_same = [&](const MixedBytes& mixed) {
    return mixed.site.line() == hazard.stamp.site.line() && isa::Contains(mixed.bytes, access.extent);
  };
  if (std::ranges::any_of(mixed_, is_same)) return true;
  if (mixed_.size() == kMostMixedRanges) return false;
  mixed_.push_back({access.extent, hazard.stamp.site, hazard.earlier.site});
  DescribeRace(hazard, false, mixed_.back().race);
  return true;
}

void PipeRaces::Report(const MixedBytes& mixed, const isa::Access* read) {
  const Severity severity = read != nullptr ? Severity::kError : Severity::kWarning;
  core_.Report({Code::kPipeRace, severity, mixed.site, mixed.earlier}, [&](Diagnostic& found) {
    found.text = mixed.race.text + (read != nullptr ? "" : "; nothing reads them");
    found.notes = mixed.race.notes;
    found.help = mixed.race.help;
    if (read != nullptr) found.notes.push_back({LineOf(core_.plan().instruction->site), "they are read here"});
  });
}

// A write with no hazard follows both copies, as they share a pipe, and so makes its bytes sound again.
void PipeRaces::OnAccesses(const isa::Plan& plan, bool has_hazards) {
  for (const isa::Access& access : plan.accesses) {
    if (access.kind != AccessKind::kWrite) OnAccess(access);
  }
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == AccessKind::kWrite && !has_hazards && access.space != Space::kGm && HasNoGaps(access))
      OnAccess(access);
  }
}

void PipeRaces::OnAccess(const isa::Access& access) {
  const auto is_touched = [&](const MixedBytes& mixed) {
    return mixed.bytes.begin < access.extent.end && access.extent.begin < mixed.bytes.end;
  };
  if (std::ranges::none_of(mixed_, is_touched)) return;
  std::vector<MixedBytes> kept;
  for (MixedBytes& mixed : mixed_) {
    const ByteRange shared = isa::Intersection(mixed.bytes, access.extent);
    if (!is_touched(mixed)) {
      kept.push_back(std::move(mixed));
    } else if (access.kind != AccessKind::kWrite) {
      Report(mixed, &access);
    } else {
      if (shared.size() == mixed.bytes.size()) Report(mixed, nullptr);
      for (const ByteRange rest :
           {ByteRange{mixed.bytes.begin, shared.begin}, ByteRange{shared.end, mixed.bytes.end}}) {
        if (rest.size() > 0) kept.push_back({rest, mixed.site, mixed.earlier, mixed.race});
      }
    }
  }
  mixed_ = std::move(kept);
}

void PipeRaces::OnHazard(const PipeOrder::Hazard& hazard) {
  if (Defers(hazard)) return;
  const isa::Access& access = *hazard.access;
  const Stamp& other = hazard.earlier;
  // The documents do not say how far apart vector instructions are safe, nor that a write can overtake a read there.
  const bool within_vector_pipe = IsWithinVectorPipe(hazard);
  // Nor do they say that two writes of the same values can do harm.
  const bool same_values = access.allocation != nullptr && access.kind == AccessKind::kWrite &&
                           hazard.earlier_kind == access.kind && hazard.pipe != Pipe::kScalar &&
                           !overwrites_.HasChanged(*access.allocation, access.extent);
  const bool certain =
      !within_vector_pipe || (hazard.follows_last_vector_work && hazard.earlier_kind != AccessKind::kRead);
  const Severity severity = certain && !same_values ? Severity::kError : Severity::kWarning;
  core_.Report({Code::kPipeRace, severity, hazard.stamp.site, other.site},
               [&](Diagnostic& found) { DescribeRace(hazard, same_values, found); });
}

void PipeRaces::Report(const SecondSet& second, Severity severity) {
  core_.Report({Code::kEventMisuse, severity, second.set.site, second.first}, [&](Diagnostic& found) {
    found.text = fmt::format("{} raises a flag that is still up, which {}", FlagCall("SetFlag", second.set),
                             severity == Severity::kError ? "can hang the core" : "the vendor's manual forbids");
    found.notes.push_back({LineOf(second.first), "raised here, and not waited for since"});
    found.help = "call WaitFlag between the two, or take another id from AllocEventID";
  });
}

void PipeRaces::OnUnpairedFlag(const ControlInstruction& flag, Site last_set) {
  if (flag.opcode == Opcode::kSetFlag) {
    // The vendor's own attention kernel sets a flag twice and waits twice. Nothing shows that a device counts further.
    if (clocks_.LevelOf(flag) > 2) return Report({flag, last_set}, Severity::kError);
    const auto same =
        std::ranges::find_if(second_sets_, [&](const SecondSet& one) { return IsSameFlag(one.set, flag); });
    if (same == second_sets_.end()) return second_sets_.push_back({flag, last_set});
    return Report(std::exchange(*same, {flag, last_set}), Severity::kWarning);
  }
  core_.Report({Code::kEventMisuse, Severity::kError, flag.site}, [&](Diagnostic& found) {
    found.text =
        fmt::format("{} waits for a flag that nothing has raised, and would time out", FlagCall("WaitFlag", flag));
    if (last_set.line() != 0) found.notes.push_back({LineOf(last_set), "an earlier wait has used up this set"});
    found.help = fmt::format("call {} first", FlagCall("SetFlag", flag));
  });
}

void PipeRaces::OnReturn() {
  for (const MixedBytes& mixed : mixed_) Report(mixed, nullptr);
  for (const SecondSet& second : second_sets_)
    Report(second, clocks_.LevelOf(second.set) > 0 ? Severity::kError : Severity::kWarning);
  for (const ControlInstruction& set : clocks_.RaisedFlags()) {
    core_.Report({Code::kLeftoverState, Severity::kWarning, set.site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("{} is never waited for, so the next kernel starts with the flag up", FlagCall("SetFlag", set));
      found.help = "give each SetFlag a WaitFlag, and each EnQue a DeQue, before the kernel returns";
    });
  }
}

}  // namespace ascsim::check
