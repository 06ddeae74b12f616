#include "host/op/guard.h"

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/fail.h"
#include "host/op/host_call.h"

namespace ascsim::op {
namespace {

struct CrashSignal {
  int number;
  const char* meaning;
  struct sigaction previous;
};

CrashSignal crash_signals[] = {{SIGSEGV, "a bad pointer, such as the null of an absent input or attribute", {}},
                               {SIGBUS, "a bad pointer", {}},
                               {SIGFPE, "an integer division by zero", {}},
                               {SIGILL, "an illegal instruction, such as the end of a function with no return", {}},
                               {SIGTRAP, "a trap, such as the end of a function with no return", {}},
                               {SIGABRT, "abort(), or a failed assert", {}}};

[[gnu::tls_model("initial-exec")]] thread_local sigjmp_buf* crash_exit = nullptr;

void OnHostCrash(int number, siginfo_t* info, void* context) {
  int index = 0;
  while (crash_signals[index].number != number) ++index;
  if (crash_exit != nullptr) siglongjmp(*crash_exit, index + 1);

  const struct sigaction& previous = crash_signals[index].previous;
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, info, context);
  } else if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
    previous.sa_handler(number);
  } else {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

void InstallCrashHandlers() {
  struct sigaction action = {};
  action.sa_sigaction = OnHostCrash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (CrashSignal& crash : crash_signals) sigaction(crash.number, &action, &crash.previous);
}

// Directs crashes on this thread to `exit`. The handler gets a stack of its own, as the crash may be an overflow.
class CrashScope {
 public:
  explicit CrashScope(sigjmp_buf* exit) : outer_exit_(std::exchange(crash_exit, exit)) {
    static std::once_flag installed;
    std::call_once(installed, InstallCrashHandlers);
    const stack_t stack = {stack_.data(), 0, stack_.size()};
    sigaltstack(&stack, &outer_stack_);
  }
  ~CrashScope() {
    sigaltstack(&outer_stack_, nullptr);
    crash_exit = outer_exit_;
  }
  CrashScope(const CrashScope&) = delete;
  CrashScope& operator=(const CrashScope&) = delete;

 private:
  sigjmp_buf* outer_exit_;
  std::vector<char> stack_ = std::vector<char>(1 << 17);
  stack_t outer_stack_ = {};
};

// What went wrong, or nothing.
std::string Attempt(const std::function<ge::graphStatus()>& function) {
  sigjmp_buf exit;
  const CrashScope scope(&exit);
  if (const int index = sigsetjmp(exit, 1); index != 0)
    return fmt::format("crashed on {}", crash_signals[index - 1].meaning);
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
