#pragma once

#include <string>

#include "ascsim/error.h"

namespace ascsim::test {

// The text of the Error that `action` throws.
template <class Action>
std::string ErrorOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace ascsim::test
