// The options that kernels and their tiling code both name.
#pragma once

#include "basic/shape_info.h"

namespace AscendC {

// A is an axis that stays, and R one that is reduced.
// clang-format off
enum class ReducePattern : uint32_t {
  AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR, RARARARA,
};
// clang-format on

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

}  // namespace AscendC
