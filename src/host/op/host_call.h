// The surroundings of one call into an operator's host code.
#pragma once

#include <string>
#include <vector>

#include "ascsim/soc.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascsim::op {

// While it lives, it is this thread's chip and it collects this thread's error log.
class HostCall {
 public:
  explicit HostCall(const Soc& soc);
  ~HostCall();
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;

  // Null outside a call.
  static HostCall* Current();

  fe::PlatFormInfos platform;
  platform_ascendc::PlatformAscendC platform_ascendc{&platform};
  std::vector<std::string> errors;  // Each as "file:line: text".
  bool asked_closed_library = false;

 private:
  HostCall* outer_;
};

}  // namespace ascsim::op
