// Calls that compile, so that code which never runs them builds, and end the launch by name.
#pragma once

#include "basic/language.h"
#include "high_level/call.h"

namespace ascsim::facade {

// Stands for any result.
struct NoResult {
  template <typename T>
  operator T() const {
    __builtin_unreachable();
  }
};

}  // namespace ascsim::facade

// That of SuperKernel. With it, the compiler names a missing member, and not the common word "sk".
namespace sk {}

// The ellipsis makes this the worst match beside a kernel's own function of that name.
#define ASCSIM_REFUSAL(Result, Name, what)                                          \
  __attribute__((noinline)) Result Name(...) {                                      \
    ascsim::FailUnsupported(what, ascsim::SiteOfCall(__builtin_return_address(0))); \
  }
