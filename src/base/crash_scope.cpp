#include "base/crash_scope.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace ascsim {
namespace {

constexpr size_t kHandlerStackBytes = 96 << 10;

struct CaughtSignal {
  int number;
  const char* cause;
  struct sigaction previous;
};

CaughtSignal caught_signals[] = {{SIGSEGV, "a bad pointer", {}},
                                 {SIGBUS, "a bad pointer", {}},
                                 {SIGFPE, "an integer division by zero", {}},
                                 {SIGILL, "an illegal instruction, such as the end of a function with no return", {}},
                                 {SIGTRAP, "a trap, such as the end of a function with no return", {}},
                                 {SIGABRT, "abort(), or a failed assert", {}},
                                 {kNudgeSignal, "", {}}};

[[gnu::tls_model("initial-exec")]] thread_local const CrashScope::Handler* crash_handler = nullptr;

const CaughtSignal& Caught(int number) { return *std::ranges::find(caught_signals, number, &CaughtSignal::number); }

void OnSignal(int number, siginfo_t* info, void* context) {
  if (crash_handler != nullptr) return (*crash_handler)(*info, *static_cast<ucontext_t*>(context));
  const struct sigaction& previous = Caught(number).previous;
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    if (number == kNudgeSignal) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, info, context);
  } else {
    previous.sa_handler(number);
  }
}

void InstallSignalHandlers() {
  struct sigaction action = {};
  action.sa_sigaction = OnSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (CaughtSignal& caught : caught_signals) sigaction(caught.number, &action, &caught.previous);
}

}  // namespace

CrashScope::CrashScope(Handler handler)
    : handler_(std::move(handler)),
      outer_handler_(std::exchange(crash_handler, &handler_)),
      stack_(new char[kHandlerStackBytes]) {
  static std::once_flag installed;
  std::call_once(installed, InstallSignalHandlers);
  const stack_t stack = {stack_.get(), 0, kHandlerStackBytes};
  sigaltstack(&stack, &outer_stack_);
}

CrashScope::~CrashScope() {
  sigaltstack(&outer_stack_, nullptr);
  crash_handler = outer_handler_;
}

const char* CauseOfCrash(int signal) { return Caught(signal).cause; }

}  // namespace ascsim
