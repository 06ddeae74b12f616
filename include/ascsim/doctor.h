// Whether this installation works on this host.
#pragma once

#include <string>
#include <vector>

#include "ascsim/settings.h"

namespace ascsim {

struct HealthCheck {
  std::string subject;  // Such as "compiler".
  bool passed = true;
  std::string detail;  // What was found, or what is wrong.
};

// It compiles and runs a small kernel, in a folder of the cache that it removes.
std::vector<HealthCheck> CheckInstallation(const Settings& settings);

}  // namespace ascsim
