#include "host/op/guard.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cerrno>
#include <csetjmp>
#include <map>
#include <mutex>
#include <utility>

#include "base/crash_scope.h"
#include "base/fail.h"
#include "base/limits.h"
#include "host/op/host_call.h"

namespace ascsim::op {
namespace {

std::string AtLine(Site site) { return site.line() == 0 ? "" : fmt::format(", at {}:{}", site.file(), site.line()); }

// Leaves `outcome` empty, or says in it what went wrong.
void Attempt(const std::function<ge::graphStatus()>& function, std::string& outcome) {
  sigjmp_buf exit;
  CrashScope crashes(
      [&](const siginfo_t& signal, ucontext_t&) {
        if (signal.si_signo == kNudgeSignal) return;
        outcome = fmt::format("crashed on {}{}{}", CauseOfCrash(signal.si_signo),
                              signal.si_signo == SIGSEGV ? ", such as the null of an absent input or attribute" : "",
                              AtLine(CrashScope::Current()->CurrentLine()));
        siglongjmp(exit, 1);
      },
      [&](const AttemptedExit& attempt) {
        outcome = attempt.deed + AtLine(attempt.site);
        siglongjmp(exit, 1);
      });
  if (sigsetjmp(exit, 1) != 0) return;
  try {
    crashes.Call([&] { outcome = function() == ge::GRAPH_SUCCESS ? "" : "failed"; });
  } catch (const Error& error) {
    outcome = fmt::format("failed: {}", error.what());
  } catch (const std::bad_alloc&) {
    outcome = "ran out of memory: " + DescribeFailure(ENOMEM, Resource::kMemory);
  } catch (const std::exception& error) {
    outcome = fmt::format("threw an exception: {}{}", error.what(), AtLine(crashes.LineOfThrow()));
  } catch (...) {
    outcome = "threw an exception" + AtLine(crashes.LineOfThrow());
  }
}

}  // namespace

void CallGuarded(std::string_view what, const Soc& soc, const std::function<ge::graphStatus()>& function) {
  const HostCall call(soc);
  std::string outcome;
  Attempt(function, outcome);
  if (outcome.empty()) return;
  if (call.errors.empty()) Fail("{} {}{}", what, outcome, outcome == "failed" ? ", and logged no error" : "");
  Fail("{} {}\n{}", what, outcome, fmt::join(call.errors, "\n"));
}

std::string TroubleIn(const std::function<void()>& function) {
  std::string outcome;
  Attempt(
      [&] {
        function();
        return ge::GRAPH_SUCCESS;
      },
      outcome);
  return outcome;
}

std::span<Initializer> InitializersOf(void* image) {
  return {static_cast<Initializer*>(dlsym(image, "ascsim_initializers_begin")),
          static_cast<Initializer*>(dlsym(image, "ascsim_initializers_end"))};
}

void RunInitializers(void* image, std::string_view source) {
  const std::span<Initializer> initializers = InitializersOf(image);
  Initializer* const begin = initializers.data();
  static std::recursive_mutex mutex;
  static auto* failures = new std::map<const Initializer*, std::string>;
  const std::lock_guard lock(mutex);
  // The image's own table records how far it has come: an entry is cleared when it starts, and the first is set to
  // `failed` if any does not end. So a fresh image at the same address starts afresh.
  const Initializer failed = [](int, char**, char**) {};
  if (initializers.empty() || *begin == nullptr) return;
  if (*begin != failed) {
    link_map* binary = nullptr;
    if (dlinfo(image, RTLD_DI_LINKMAP, &binary) == 0) TrapUndefinedFunctions(binary->l_name);
    const std::string outcome = TroubleIn([&] {
      for (Initializer& next : initializers) std::exchange(next, nullptr)(0, nullptr, environ);
    });
    KeepExitStatusFromDestructors();
    if (outcome.empty()) return;
    *begin = failed;
    (*failures)[begin] = outcome;
  }
  Fail("a static initialiser of {} {}", source, failures->at(begin));
}

}  // namespace ascsim::op
