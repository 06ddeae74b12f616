// The chips, by torch_npu's numbers. Bindings compare with those that ascsim lacks too.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace c10_npu {

enum class SocVersion {
  UnsupportedSocVersion = -1,
  Ascend910PremiumA = 100,
  Ascend910ProA,
  Ascend910A,
  Ascend910ProB,
  Ascend910B,
  Ascend310P1 = 200,
  Ascend310P2,
  Ascend310P3,
  Ascend310P4,
  Ascend310P5,
  Ascend310P7,
  Ascend910B1 = 220,
  Ascend910B2,
  Ascend910B2C,
  Ascend910B3,
  Ascend910B4,
  Ascend910B4_1,
  Ascend310B1 = 240,
  Ascend310B2,
  Ascend310B3,
  Ascend310B4,
  Ascend910_9391 = 250,
  Ascend910_9392,
  Ascend910_9381,
  Ascend910_9382,
  Ascend910_9372,
  Ascend910_9362,
  Ascend910_9363,
  Ascend950 = 260,
};

inline SocVersion GetSocVersion() {
  // Each family in the order of its numbers.
  const std::pair<SocVersion, std::vector<std::string_view>> families[] = {
      {SocVersion::Ascend910B1, {"B1", "B2", "B2C", "B3", "B4", "B4-1"}},
      {SocVersion::Ascend910_9391, {"_9391", "_9392", "_9381", "_9382", "_9372", "_9362", "_9363"}}};
  const std::string name = aclrtGetSocName();
  for (const auto& [first, members] : families) {
    const auto found = std::find(members.begin(), members.end(), name.substr(sizeof("Ascend910") - 1));
    if (found != members.end()) return static_cast<SocVersion>(static_cast<int>(first) + (found - members.begin()));
  }
  return name.rfind("Ascend950", 0) == 0 ? SocVersion::Ascend950 : SocVersion::UnsupportedSocVersion;
}

inline bool IsSupportInfNan() { return true; }
inline bool IsBF16Supported() { return true; }

}  // namespace c10_npu
