#include "base/crash_scope.h"

#include <alloca.h>
#include <cxxabi.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <mutex>
#include <optional>
#include <utility>

#include "base/align.h"
#include "base/line_table.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): AddressSanitizer chose it.
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, size_t bytes);

namespace ascsim {
namespace {

constexpr size_t kHandlerStackBytes = 96 << 10;
constexpr size_t kStackGuardBytes = 64 << 10;  // A multiple of every page size.
constexpr size_t kRoomAboveGuard = 256 << 10;  // For the calls that are made while it stays in place.

struct CaughtSignal {
  int number;
  const char* cause;
  struct sigaction previous;
};

CaughtSignal caught_signals[] = {
    {SIGSEGV, "a bad pointer", {}},
    {SIGBUS, "a bad pointer", {}},
    {SIGFPE, "an integer division by zero", {}},
    {SIGILL, "an illegal instruction, such as the end of a function with no return or an overrun of a local array", {}},
    {SIGTRAP, "a trap, such as the end of a function with no return", {}},
    {SIGABRT, "abort(), or a failed assert", {}},
    {kNudgeSignal, "", {}}};

[[gnu::tls_model("initial-exec")]] thread_local CrashScope* innermost_scope = nullptr;

// Set while the stack is being walked, which crashes where it was overwritten.
[[gnu::tls_model("initial-exec")]] thread_local sigjmp_buf* end_of_walk = nullptr;

std::atomic<bool (*)(const void*)> fault_resolver = nullptr;

const CaughtSignal& Caught(int number) { return *std::ranges::find(caught_signals, number, &CaughtSignal::number); }

void ReceiveSignal(int number, siginfo_t* info, void* context) {
  if (end_of_walk != nullptr) {
    if (number == kNudgeSignal) return;
    siglongjmp(*end_of_walk, 1);
  }
  if (innermost_scope != nullptr) return innermost_scope->OnSignal(*info, *static_cast<ucontext_t*>(context));
  const auto resolve = fault_resolver.load();
  if (number == SIGSEGV && info->si_code == SEGV_ACCERR && resolve != nullptr && resolve(info->si_addr)) return;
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
  action.sa_sigaction = ReceiveSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (CaughtSignal& caught : caught_signals) sigaction(caught.number, &action, &caught.previous);
  pthread_atfork(nullptr, nullptr, [] { innermost_scope = nullptr; });  // A child may exit as it likes.
}

void EnsureSignalHandlers() {
  static std::once_flag installed;
  std::call_once(installed, InstallSignalHandlers);
}

// On a thread that keeps its guard: where that is, or null before the first call.
[[gnu::tls_model("initial-exec")]] thread_local std::optional<void*> kept_guard;

void SetStackAccess(void* guard, int access) {
  if (guard != nullptr) mprotect(guard, kStackGuardBytes, access);
}

// `ulimit -s`, or the creator of the thread, may have left too little.
bool HasRoomForGuard() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
  size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes >= 4 * kRoomAboveGuard;
}

// A sanitizer would move the area off the stack, and a probe of its pages would hit a kept guard.
#if !defined(__clang__)
[[gnu::optimize("no-stack-clash-protection")]]
#endif
[[gnu::noinline, gnu::no_sanitize_address]] void
CallBelowGuard(const std::function<void()>& function, void*& guard) {
  auto* area = static_cast<volatile char*>(alloca(2 * kStackGuardBytes + kRoomAboveGuard));
  guard = reinterpret_cast<void*>(RoundUp(reinterpret_cast<uintptr_t>(area) + 1, kStackGuardBytes));
  if (kept_guard != guard) {
    if (kept_guard) SetStackAccess(std::exchange(*kept_guard, guard), PROT_READ | PROT_WRITE);
    *area = 0;  // The main thread's stack can grow only from a page that is below the guard.
    SetStackAccess(guard, PROT_NONE);
  }
  // The guard is then always as far from the function, so an overrun shows in one way wherever the stack lies.
  const size_t distance = reinterpret_cast<uintptr_t>(guard) - reinterpret_cast<uintptr_t>(area);
  auto* padding = static_cast<volatile char*>(alloca(kStackGuardBytes - distance + 1));
  function();
  *padding = 0;  // Keeps the frame until the call has returned.
}

}  // namespace

CrashScope::CrashScope(SignalHandler on_signal, ExitHandler on_exit)
    : on_signal_(std::move(on_signal)),
      on_exit_(std::move(on_exit)),
      outer_(innermost_scope),
      stack_(new char[kHandlerStackBytes]) {
  EnsureSignalHandlers();
  const stack_t stack = {stack_.get(), 0, kHandlerStackBytes};
  sigaltstack(&stack, &outer_stack_);
  innermost_scope = this;
}

CrashScope::~CrashScope() {
  // The call was left by a jump, and AddressSanitizer may still hold the marks of its frames.
  if (guard_ != nullptr && __asan_unpoison_memory_region != nullptr)
    __asan_unpoison_memory_region(static_cast<char*>(guard_) - kRoomAboveGuard, kRoomAboveGuard);
  ReleaseGuard();
  sigaltstack(&outer_stack_, nullptr);
  innermost_scope = outer_;
}

CrashScope* CrashScope::Current() { return innermost_scope; }

void CrashScope::Call(const std::function<void()>& function) {
  thread_local const bool has_room = HasRoomForGuard();
  if (!has_room) return function();
  try {
    CallBelowGuard(function, guard_);
  } catch (...) {
    ReleaseGuard();
    throw;
  }
  ReleaseGuard();
}

void CrashScope::KeepGuardOfThisThread() { kept_guard = nullptr; }

void CrashScope::ReleaseGuard() {
  if (!kept_guard) SetStackAccess(guard_, PROT_READ | PROT_WRITE);
  guard_ = nullptr;
}

void CrashScope::CaptureStack(CallStack& stack) const {
  stack = {};
  const auto add_frame = [](_Unwind_Context* frame, void* argument) {
    CallStack& frames = *static_cast<CallStack*>(argument);
    auto* const next = std::ranges::find(frames, uintptr_t{0});
    const bool is_last = _Unwind_GetRegionStart(frame) == reinterpret_cast<uintptr_t>(&CallBelowGuard);
    if (next == frames.end() || is_last) return _URC_END_OF_STACK;
    // A return address lies after its call, and perhaps on another line.
    int is_exact = 0;
    *next = _Unwind_GetIPInfo(frame, &is_exact);
    *next -= is_exact == 0 ? 1 : 0;
    return _URC_NO_REASON;
  };
  sigjmp_buf end;
  if (guard_ == nullptr) return;
  if (sigsetjmp(end, 0) == 0) {
    end_of_walk = &end;
    _Unwind_Backtrace(add_frame, &stack);
  }
  end_of_walk = nullptr;
}

Site CrashScope::CurrentLine() const {
  CallStack stack;
  CaptureStack(stack);
  return FirstUserLine(stack);
}

void CrashScope::OnThrow(const std::type_info* type) {
  thrown_type_ = type;
  CaptureStack(thrown_from_);
}

// A throw from inside a library goes unnoticed.
Site CrashScope::LineOfThrow() const {
  return abi::__cxa_current_exception_type() == thrown_type_ ? FirstUserLine(thrown_from_) : Site();
}

void OfferFaultsTo(bool (*resolve)(const void* address)) {
  fault_resolver = resolve;
  EnsureSignalHandlers();
}

const char* CauseOfCrash(int signal) { return Caught(signal).cause; }

}  // namespace ascsim
