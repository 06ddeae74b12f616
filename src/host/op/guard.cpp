#include "host/op/guard.h"

#include <csetjmp>

#include "base/crash_scope.h"
#include "base/fail.h"
#include "host/op/host_call.h"

namespace ascsim::op {
namespace {

// What went wrong, or nothing.
std::string Attempt(const std::function<ge::graphStatus()>& function) {
  sigjmp_buf exit;
  const CrashScope crashes([&](const siginfo_t& signal, ucontext_t&) {
    if (signal.si_signo != kNudgeSignal) siglongjmp(exit, signal.si_signo);
  });
  if (const int signal = sigsetjmp(exit, 1); signal != 0) {
    return fmt::format("crashed on {}{}", CauseOfCrash(signal),
                       signal == SIGSEGV ? ", such as the null of an absent input or attribute" : "");
  }
  try {
    return function() == ge::GRAPH_SUCCESS ? "" : "failed";
  } catch (const Error& error) {
    return fmt::format("failed: {}", error.what());
  } catch (const std::exception& error) {
    return fmt::format("threw an exception: {}", error.what());
  } catch (...) {
    return "threw an exception";
  }
}

}  // namespace

void CallGuarded(std::string_view what, const Soc& soc, const std::function<ge::graphStatus()>& function) {
  const HostCall call(soc);
  const std::string outcome = Attempt(function);
  if (outcome.empty()) return;
  if (call.errors.empty()) Fail("{} {}{}", what, outcome, outcome == "failed" ? ", and logged no error" : "");
  Fail("{} {}\n{}", what, outcome, fmt::join(call.errors, "\n"));
}

}  // namespace ascsim::op
