// The sizes of the Ascend950, with the vendor's types.
#pragma once

#include "basic/utility.h"

constexpr uint32_t ASC_UB_SIZE = AscendC::TOTAL_UB_SIZE, ASC_L1_SIZE = 512 * 1024;
constexpr uint32_t ASC_L0A_SIZE = 64 * 1024, ASC_L0B_SIZE = 64 * 1024, ASC_L0C_SIZE = 256 * 1024,
                   ASC_BT_SIZE = 4 * 1024;

namespace AscendC {

constexpr uint32_t TOTAL_L1_SIZE = ASC_L1_SIZE, TOTAL_L0C_SIZE = ASC_L0C_SIZE;
constexpr uint32_t TOTAL_L0A_SIZE = ASC_L0A_SIZE, TOTAL_L0B_SIZE = ASC_L0B_SIZE;
constexpr uint32_t SINGLE_MSG_SIZE = 64, CACHE_LINE_SIZE = 64;
constexpr uint16_t AIV_CORE_NUM = 72;
constexpr uint32_t VECTOR_REG_WIDTH = 256, VECTOR_REG_WIDTH_2XVL = 512, ONE_BLOCK_SIZE = 32;
constexpr int32_t B64_DATA_NUM_PER_REPEAT = 32, B4_BYTE_SIZE_PER_REPEAT = 64;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

}  // namespace AscendC
