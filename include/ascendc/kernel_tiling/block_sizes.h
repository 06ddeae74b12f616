// The sizes that kernels and their tiling code both name. As in the vendor's headers, their types differ between the
// two.
#pragma once

#include <cstdint>

namespace AscendC {

#if defined(ASCSIM_KERNEL_LANGUAGE) || defined(__NPU_ARCH__)
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t BLOCK_CUBE = 16;
#else
constexpr uint32_t ONE_BLK_SIZE = 32;
constexpr uint32_t BLOCK_CUBE = 16;
#endif
constexpr int32_t CUBE_MAX_SIZE = 256;

}  // namespace AscendC
