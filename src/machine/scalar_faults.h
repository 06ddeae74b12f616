// What goes wrong in a kernel's own C++: crashes, exits, division by zero, and loops that never end.
#pragma once

#include <csignal>

#include "base/crash_scope.h"

namespace ascsim {

class Core;

// The handlers of the core's CrashScope. The first returns only if the kernel can go on.
void OnKernelSignal(Core& core, const siginfo_t& signal, ucontext_t& context);
[[noreturn]] void OnKernelExit(Core& core, const AttemptedExit& exit);

// An exception of the kernel's own ends the core. One from the runtime, which is the host's failure, passes through.
void CallKernel(Core& core, CrashScope& crashes, const std::function<void()>& kernel);

// Chooses the quotient and the remainder of the core's integer divisions by zero, on a host where they trap.
void SetResultOfDivisionByZero(Core& core, int64_t result);

// Each byte of a value that no memory holds and that the device leaves undefined. It starts as the poison.
uint8_t& UnspecifiedByte(Core& core);

// The compiler's check has seen a zero divisor. On x86 the division traps next, and is then stepped over.
void AnnounceDivisionByZero(Core& core, Site site);

// Says why the watchdog has stopped the launch, unless the user cancelled it. `site` is where the core is, if that is
// known.
void ReportStop(Core& core, Site site = Site());

}  // namespace ascsim
