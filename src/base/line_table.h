// From addresses of code to the user's source line.
#pragma once

#include <cstdint>
#include <span>

#include "ascsim/kernel/types.h"

namespace ascsim {

// The first of these addresses that a line table places in a file of the user's, and not in one of the system's or of
// ours. Its line is 0 if there is none, or if the host lacks addr2line.
Site FirstUserLine(std::span<const uintptr_t> addresses);

// The same for the calls that led here. It also works in a signal handler.
Site LineOfCaller();

// The line of the call that returns to this address.
Site LineOfCall(uintptr_t return_address);

// Makes that quick for many calls.
void PrepareLinesOfCalls(std::span<const uintptr_t> return_addresses);

}  // namespace ascsim
