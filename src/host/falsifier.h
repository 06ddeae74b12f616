// Wrong results on purpose, to find out whether a program's own comparison would notice them.
#pragma once

#include "ascsim/launch.h"
#include "host/launch_footprint.h"

namespace ascsim::program {

// It does nothing unless ASCSIM_FALSIFY is on.
class Falsifier {
 public:
  // Watches the launch that gets these options.
  explicit Falsifier(RunOptions& options);

  // Changes each byte of the program's device memory that the launch wrote.
  void Apply();

 private:
  std::shared_ptr<LaunchFootprint> footprint_;
};

}  // namespace ascsim::program
