#include "observers/check/mutexes.h"

#include "ascsim/kernel/mutex.h"
#include "base/names.h"
#include "machine/core.h"

namespace ascsim::check {

void Mutexes::OnCall(Core& core, const ControlInstruction& call) {
  const auto user = static_cast<MutexUser>(call.mode);
  if (user == MutexUser::kQueue) return;
  std::optional<ControlInstruction>& held = locks_.at(call.value);
  const auto report = [&](Severity severity, std::string_view fault, std::string_view help) {
    core.Report({Code::kEventMisuse, severity, call.site}, [&](Diagnostic& found) {
      found.text = fmt::format("{}<PIPE_{}>({}) {}", core.plan().name(), Name(call.from), call.value, fault);
      if (held) found.notes.push_back({LineOf(held->site), fmt::format("locked here, on PIPE_{}", Name(held->from))});
      found.help = help;
    });
  };
  if (call.opcode == Opcode::kUnlock) {
    if (!held || held->from != call.from)
      report(Severity::kError, "frees an id that this pipe has not locked",
             "give each Unlock a Lock with its pipe and its id");
    held.reset();
    return;
  }
  if (held) {
    report(Severity::kError, "takes an id that is still locked, and may wait for ever",
           "call Unlock before the next Lock of the id");
  } else if (user == MutexUser::kMutexCall && call.value > kLastFreeMutex) {
    report(Severity::kWarning, "takes an id that the vendor's library keeps for itself",
           "use the ids from 0 to 27, or call AllocMutexID");
  }
  held = call;
}

void Mutexes::OnReturn(Core& core) const {
  for (const std::optional<ControlInstruction>& held : locks_) {
    if (!held) continue;
    core.Report({Code::kLeftoverState, Severity::kWarning, held->site}, [&](Diagnostic& found) {
      found.text = fmt::format("the kernel ends with mutex {} locked, and the next kernel may inherit it", held->value);
      found.help = "call Mutex::Unlock on every path before the kernel returns";
    });
  }
}

}  // namespace ascsim::check
