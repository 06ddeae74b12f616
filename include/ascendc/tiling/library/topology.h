// The groups of devices that communicate. Asking for them throws ascsim::Error.
#pragma once

#include "tiling/library/communication.h"

namespace ge {

class HcomTopoInfo {
 public:
  static HcomTopoInfo& Instance() { ascsim::op::FailCommunication("HcomTopoInfo"); }

  Status GetGroupRankSize(const char* group, int64_t& devices);
  bool TopoInfoHasBeenSet(const char* group);
};

}  // namespace ge
