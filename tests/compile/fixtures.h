#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <optional>

#include "ascsim/compile.h"

namespace ascsim::test {

// Sets a variable of the environment for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> before_;
};

// Calls `extern "C" int Value()` in an Image or an Instance.
int ValueIn(const auto& code) { return reinterpret_cast<int (*)()>(code.Symbol("Value"))(); }

// For tests whose parameter is the name of a compiler.
class WithEachCompiler : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      FindCompiler({.cxx = GetParam()});
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

inline const auto kCompilers = testing::Values("g++", "clang++");

}  // namespace ascsim::test
