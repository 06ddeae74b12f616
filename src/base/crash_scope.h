// Surviving crashes in users' code.
#pragma once

#include <csignal>
#include <functional>
#include <memory>

namespace ascsim {

// Sent to a thread to have it look up from a loop. Debuggers pass it on silently.
inline constexpr int kNudgeSignal = SIGURG;

// While it lives, this thread's crash signals and nudges go to the handler, which may return or leave by siglongjmp.
// Those of other threads go wherever they went before.
class CrashScope {
 public:
  using Handler = std::function<void(const siginfo_t& signal, ucontext_t& context)>;

  explicit CrashScope(Handler handler);
  ~CrashScope();
  CrashScope(const CrashScope&) = delete;
  CrashScope& operator=(const CrashScope&) = delete;

 private:
  const Handler handler_;
  const Handler* outer_handler_;
  std::unique_ptr<char[]> stack_;  // The handler's own, as the crash may be an overflow.
  stack_t outer_stack_ = {};
};

// Such as "a bad pointer".
const char* CauseOfCrash(int signal);

}  // namespace ascsim
