// The copy of std::exception_ptr needs this function, which the host's runtime hides. libstdc++'s own would bring a
// second std::terminate with it, which knows nothing of the program's handler.
#include <cstdlib>

namespace __cxxabiv1 {

[[noreturn]] void __terminate(void (*handler)()) noexcept {
  handler();
  std::abort();
}

}  // namespace __cxxabiv1
