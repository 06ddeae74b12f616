// Whether this installation works on this host.
#pragma once

#include <string>
#include <vector>

namespace ascsim {

struct HealthCheck {
  std::string subject;  // Such as "compiler".
  bool passed = true;
  std::string detail;  // What was found, or what is wrong.
};

// With the environment's settings. It compiles and runs a small kernel, in a folder of the cache that it removes.
std::vector<HealthCheck> CheckInstallation();

}  // namespace ascsim
