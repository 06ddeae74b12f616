#pragma once

#include <stdexcept>

namespace ascsim {

enum class ExitStatus : int { kSuccess = 0, kDiffers = 1, kBadInput = 2, kKernelFault = 3 };

// Bad usage or bad input. The text names the cause, and is shown to the user as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An operator does not take a call, by its definition or because its host code says so.
class CallRefused : public Error {
 public:
  using Error::Error;
};

}  // namespace ascsim
