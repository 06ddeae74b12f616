// The tiling of operators that exchange data with other devices. It compiles, and its first use throws ascsim::Error.
#pragma once

#include "register/tilingdata_base.h"

namespace ascsim::op {
[[noreturn]] void FailCommunication(const char* call);
}

namespace optiling {

BEGIN_TILING_DATA_DEF(Mc2InitTiling)
TILING_DATA_FIELD_DEF_ARR(uint8_t, 64, reserved)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Mc2CcTiling)
TILING_DATA_FIELD_DEF_ARR(uint8_t, 512, reserved)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Mc2ServerCfg)
TILING_DATA_FIELD_DEF(uint32_t, version)
TILING_DATA_FIELD_DEF(uint8_t, debugMode)
TILING_DATA_FIELD_DEF(uint8_t, sendArgIndex)
TILING_DATA_FIELD_DEF(uint8_t, recvArgIndex)
TILING_DATA_FIELD_DEF(uint8_t, commOutArgIndex)
TILING_DATA_FIELD_DEF_ARR(uint8_t, 8, reserved)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Mc2HcommCfg)
TILING_DATA_FIELD_DEF(uint8_t, skipLocalRankCopy)
TILING_DATA_FIELD_DEF(uint8_t, skipBufferWindowCopy)
TILING_DATA_FIELD_DEF(uint8_t, stepSize)
TILING_DATA_FIELD_DEF_ARR(char, 13, reserved)
TILING_DATA_FIELD_DEF_ARR(char, 128, groupName)
TILING_DATA_FIELD_DEF_ARR(char, 128, algConfig)
TILING_DATA_FIELD_DEF(uint32_t, opType)
TILING_DATA_FIELD_DEF(uint32_t, reduceType)
END_TILING_DATA_DEF

}  // namespace optiling

namespace AscendC {

// None can be made, so its other functions need no definition.
class Mc2CcTilingConfig {
 public:
  Mc2CcTilingConfig(const std::string& /*group*/, uint32_t /*call*/, const std::string& /*algorithm*/,
                    uint32_t /*reduction*/ = 0, uint8_t /*to*/ = 0, uint8_t /*from*/ = 0, uint8_t /*engine*/ = 0) {
    ascsim::op::FailCommunication("Mc2CcTilingConfig");
  }

  template <typename Tiling>
  uint32_t GetTiling(Tiling&) {
    ascsim::op::FailCommunication("Mc2CcTilingConfig");
  }
  uint32_t SetOpType(uint32_t call);
  uint32_t SetGroupName(const std::string& group);
  uint32_t SetAlgConfig(const std::string& algorithm);
  uint32_t SetReduceType(uint32_t reduction, uint8_t to = 0, uint8_t from = 0);
  uint32_t SetStepSize(uint8_t step);
  uint32_t SetSkipLocalRankCopy(uint8_t skips);
  uint32_t SetSkipBufferWindowCopy(uint8_t skips);
  uint32_t SetDebugMode(uint8_t mode);
  uint32_t SetQueueNum(uint16_t queues);
  uint32_t SetCommBlockNum(uint16_t blocks);
  uint32_t SetCommEngine(uint8_t engine);
};

}  // namespace AscendC
