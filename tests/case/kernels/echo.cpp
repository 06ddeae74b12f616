// Writes what it was given to `seen`, for the tests of arguments.
#include "basic/tiling_macros.h"

struct Axis {
  int8_t kind;
  int64_t size;
};

struct Shapes {
  uint16_t rank = 9;
  Axis axes[2];
  int32_t table[2][2];
};

namespace probes {

__global__ __aicore__ void echo(__gm__ int64_t* seen, __gm__ uint8_t* list, __gm__ uint8_t* absent,
                                __gm__ uint8_t* workspace, int8_t small, ascsim::Half gain, Shapes shapes) {
  const auto* words = reinterpret_cast<const __gm__ int64_t*>(list);
  const int64_t values[] = {seen[0] + 1,
                            words[2],
                            *reinterpret_cast<const int8_t*>(words[words[0] / 8 + 1]),
                            absent == nullptr,
                            workspace - ascsim::SystemWorkspace(),
                            small,
                            gain.bits(),
                            shapes.rank,
                            shapes.axes[1].size,
                            shapes.table[1][0],
                            static_cast<int64_t>(TILING_KEY_VAR)};
  for (const int64_t value : values) *seen++ = value;
}

}  // namespace probes
