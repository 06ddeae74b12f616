// What goes wrong in a kernel's own C++: crashes, division by zero, and loops that never end.
#pragma once

#include <csignal>

#include "ascsim/kernel/types.h"

namespace ascsim {

class Core;

// The handler of the core's CrashScope. It returns only if the kernel can go on.
void OnKernelSignal(Core& core, const siginfo_t& signal, ucontext_t& context);

// The compiler's check has seen a zero divisor. On x86 the division traps next, and is then stepped over.
void AnnounceDivisionByZero(Core& core, Site site);

// Says why the watchdog has stopped the launch, unless the user cancelled it.
void ReportStop(Core& core);

}  // namespace ascsim
