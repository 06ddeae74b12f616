// Surviving users' code that crashes, or that tries to end the process.
#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <memory>
#include <typeinfo>

#include "ascsim/kernel/types.h"

namespace ascsim {

// Sent to a thread to have it look up from a loop. Debuggers pass it on silently.
inline constexpr int kNudgeSignal = SIGURG;

// A call that would have ended the process or the thread.
struct AttemptedExit {
  const char* deed;  // Such as "called exit(0)".
  Site site;         // Its line is 0 if it is not known.
  bool is_assertion = false;
};

// While it lives, this thread's crash signals, nudges and attempts to exit go to its handlers. Those of other threads
// go wherever they went before.
class CrashScope {
 public:
  // It may return, or leave by siglongjmp.
  using SignalHandler = std::function<void(const siginfo_t& signal, ucontext_t& context)>;
  // It must leave by siglongjmp.
  using ExitHandler = std::function<void(const AttemptedExit& exit)>;

  CrashScope(SignalHandler on_signal, ExitHandler on_exit);
  ~CrashScope();
  CrashScope(const CrashScope&) = delete;
  CrashScope& operator=(const CrashScope&) = delete;

  // The innermost of this thread, or null.
  static CrashScope* Current();

  // Calls the user's code below guard pages, so that no overrun of its arrays can reach the frames of the caller.
  void Call(const std::function<void()>& function);

  // Saves two system calls in each Call, for a thread that makes them all at one depth and never nests them.
  static void KeepGuardOfThisThread();

  // The line at which that code is now. Here and below, it is 0 if it is not known.
  Site CurrentLine() const;

  // In a catch block: the line that threw.
  Site LineOfThrow() const;

  // These three are for the code that notices such events.
  void OnSignal(const siginfo_t& signal, ucontext_t& context) const { on_signal_(signal, context); }
  void OnExit(const AttemptedExit& exit) const { on_exit_(exit); }
  void OnThrow(const std::type_info* type);

 private:
  using CallStack = std::array<uintptr_t, 32>;  // Innermost first, and 0 past its end.

  void CaptureStack(CallStack& stack) const;
  void ReleaseGuard();

  const SignalHandler on_signal_;
  const ExitHandler on_exit_;
  CrashScope* const outer_;
  std::unique_ptr<char[]> stack_;  // The signal handler's own, as the crash may be an overflow.
  stack_t outer_stack_ = {};
  void* guard_ = nullptr;
  const std::type_info* thrown_type_ = nullptr;
  CallStack thrown_from_{};
};

// From here on, a bad address outside any scope goes to `resolve` first. If that returns true, the access is repeated.
void OfferFaultsTo(bool (*resolve)(const void* address));

// Such as "a bad pointer".
const char* CauseOfCrash(int signal);

// From here on, the process ends with this status, whichever one it asks for.
void OverrideExitStatus(int status);

// When the process ends with a failure, the static destructors that are registered by now cannot exit with another
// status.
void KeepExitStatusFromDestructors();

}  // namespace ascsim
