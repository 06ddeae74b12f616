// What each cause means for the run.
#pragma once

#include "ascsim/operator_tests.h"

namespace ascsim::harness {

struct CauseInfo {
  std::string_view name;
  ExitStatus status;
  std::string_view meaning;
};

// In the order of TestCause.
std::span<const CauseInfo> AllCauses();
std::span<const std::string_view> AllKindNames();

inline const CauseInfo& InfoOf(TestCause cause) { return AllCauses()[static_cast<size_t>(cause)]; }

// It ends the work on a file, and is that file's only result.
class CannotRun : public Error {
 public:
  CannotRun(TestCause cause, const std::string& reason) : Error(reason), cause_(cause) {}
  TestCause cause() const { return cause_; }

 private:
  TestCause cause_;
};

}  // namespace ascsim::harness
