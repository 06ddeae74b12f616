#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ascsim/error.h"

namespace ascsim {

// Refuses bad usage or input.
template <typename... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> text, Args&&... args) {
  throw Error(fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace ascsim
