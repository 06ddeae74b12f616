// Calling a user's host code, which may fail in any way, without ending the process.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/soc.h"
#include "graph/types.h"

namespace ascsim::op {

// Throws Error if `function` returns a failure, throws, crashes or tries to exit. The message begins with `what`, and
// holds the error lines that the function logged. After a crash, what it had allocated is lost.
void CallGuarded(std::string_view what, const Soc& soc, const std::function<ge::graphStatus()>& function);

// How `function` failed in one of those ways, such as "called exit(0), at k.cpp:3". Empty if it returned.
std::string TroubleIn(const std::function<void()>& function);

// The static initialisers of an image from dlopen, which initializers.ld has kept from the loader.
using Initializer = void (*)(int, char**, char**);
std::span<Initializer> InitializersOf(void* image);

// Runs them, unless they have run. Throws Error, also at each later call, if one fails. `source` names the image.
void RunInitializers(void* image, std::string_view source);

// Host code often names functions for other chips, which nothing defines and it never calls. The loader would end the
// process at such a call; after this, the call throws Error instead. `library` is loaded, with lazy binding.
void TrapUndefinedFunctions(const std::filesystem::path& library);

// The symbol of the latest such call on this thread, once. Empty if there was none.
std::string TakeTrappedSymbol();

}  // namespace ascsim::op
