// The calls that end a process. Users' code is linked with --wrap for each, so that it comes here first.
#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "base/crash_scope.h"
#include "base/line_table.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker and the C library chose them.
extern "C" [[noreturn]] void __stack_chk_fail();
extern "C" [[noreturn]] void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;

namespace ascsim {
namespace {

std::atomic<int> overriding_status = 0;
std::atomic<int> kept_status = 0;

// These two return only outside a scope.
void InterceptExit(const char* deed) {
  if (const CrashScope* scope = CrashScope::Current()) scope->OnExit({deed, scope->CurrentLine()});
}

int InterceptExit(const char* call, int status) {
  char deed[64];
  std::snprintf(deed, sizeof(deed), "called %s(%d)", call, status);
  InterceptExit(deed);
  if (overriding_status != 0) return overriding_status;
  return kept_status != 0 ? kept_status.load() : status;
}

// A library is finalised after the program that uses it, so the program's own destructors and exit handlers have run.
// The priority puts it after this library's other destructors, which may still report a finding.
__attribute__((destructor(101))) void ApplyOverridingStatus() {
  if (overriding_status == 0) return;
  std::fflush(nullptr);
  _exit(overriding_status);
}

}  // namespace

void OverrideExitStatus(int status) { overriding_status = status; }

void KeepExitStatusFromDestructors() {
  on_exit([](int status, void* /*argument*/) { kept_status = status; }, nullptr);
}

extern "C" {

void __wrap_exit(int status) { std::exit(InterceptExit("exit", status)); }
void __wrap__exit(int status) { _exit(InterceptExit("_exit", status)); }
void __wrap__Exit(int status) { std::_Exit(InterceptExit("_Exit", status)); }
void __wrap_quick_exit(int status) { std::quick_exit(InterceptExit("quick_exit", status)); }

void __wrap_abort() {
  InterceptExit("crashed on abort()");
  std::abort();
}

void __wrap__ZSt9terminatev() {
  InterceptExit("called std::terminate()");
  std::terminate();
}

void __wrap_pthread_exit(void* result) {
  InterceptExit("called pthread_exit()");
  pthread_exit(result);
}

void __wrap___stack_chk_fail() {
  if (const CrashScope* scope = CrashScope::Current()) {
    // The stack cannot be walked, and clang gives this call no line, so the code just before it has to tell.
    std::array<uintptr_t, 32> addresses{};
    const auto call = reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - 1;
    for (size_t i = 0; i < addresses.size(); ++i) addresses[i] = call - 8 * i;
    scope->OnExit(
        {"wrote past the end of a local array, which showed when its function returned", FirstUserLine(addresses)});
  }
  __stack_chk_fail();
}

void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  if (const CrashScope* scope = CrashScope::Current()) {
    char deed[512];
    std::snprintf(deed, sizeof(deed), "failed the assertion `%s'", condition);
    scope->OnExit({deed, Site(file, line), true});
  }
  __assert_fail(condition, file, line, function);
}

// By the time that the exception is caught, the frames that tell its line are gone.
void __wrap___cxa_throw(void* exception, std::type_info* type, void (*destroy)(void*)) {
  if (CrashScope* scope = CrashScope::Current()) scope->OnThrow(type);
  abi::__cxa_throw(exception, type, destroy);
}

}  // extern "C"
}  // namespace ascsim
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
