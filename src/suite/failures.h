// Gathering the calls that fail by their cause, and saving the smallest of each.
#pragma once

#include "suite/bench.h"

namespace ascsim::sweeps {

struct FailedCall {
  const Bench* bench;
  std::filesystem::path folder;  // Where its sweep keeps failures.
  CallText call;
  std::optional<Point> point;  // Nothing if the text is no call.
  Outcome outcome;
  bool is_listed = false;
  bool may_be_bad_usage = false;  // Whether no call of its sweep reached the kernel.
};

std::vector<SweepFailure> GroupAndShrink(const std::vector<FailedCall>& calls, const SweepOptions& options);

}  // namespace ascsim::sweeps
