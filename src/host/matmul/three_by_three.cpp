// The changes to a plan for ScheduleType::N_BUFFER_33.
#include <algorithm>

#include "host/matmul/plan.h"

namespace ascsim::matmul_planner {

// The block grows until three of it cover the share along m and k. Then it shrinks for L0A, L0B and L0C in turn.
std::optional<Block> FitThreeByThree(const Problem& p, const Block& block) {
  const Extents share = p.fractals;
  const auto is_free = [&](Axis axis) { return axis == kK || p.factors[axis].fixed_lines == 0; };
  Extents size = block.fractals;
  for (const Axis axis : {kM, kK}) {
    if (kResidentBlocks * size[axis] >= share[axis]) continue;
    if (!is_free(axis)) return std::nullopt;
    size[axis] = PartsOf(share[axis], kResidentBlocks);
  }

  struct Buffer {
    Axis first;
    Axis second;
    int64_t fractals;
  };
  const Buffer buffers[] = {{kM, kK, p.factors[kM].l0_bytes / kFractalBytes},
                            {kK, kN, p.factors[kN].l0_bytes / kFractalBytes},
                            {kM, kN, p.l0c_bytes / (kSide * kSide * kSumBytes)}};
  const auto copies = [&](const Buffer& buffer) {
    return buffer.fractals / (size[buffer.first] * size[buffer.second]);
  };
  for (const Buffer& buffer : buffers) {
    for (const Axis axis : {buffer.first, buffer.second}) {
      if (!is_free(axis) || copies(buffer) > 0) continue;
      if (axis == kN) {
        size[kN] = std::max<int64_t>(1, buffer.fractals / size[buffer.first]);
        continue;
      }
      for (int64_t parts = PartsOf(share[axis], size[axis]) + 1; parts <= kResidentBlocks && copies(buffer) == 0;
           ++parts) {
        size[axis] = PartsOf(share[axis], parts);
      }
    }
    if (copies(buffer) == 0) return std::nullopt;
  }
  const auto count = [&](const Buffer& buffer) { return std::min<int64_t>(2, copies(buffer)); };
  return Block{size, {count(buffers[0]), count(buffers[1])}, count(buffers[2])};
}

// All of A stays. B keeps as many of its blocks across as fit, in two buffers if there are several.
std::optional<Panels> ThreeByThreePanels(const Problem& p, const Extents& share, const Extents& base,
                                         int64_t blocks_n) {
  const int64_t depth = Raised(share[kK], base[kK]);
  const int64_t blocks_m = PartsOf(share[kM], base[kM]);
  const int64_t room = p.l1_bytes - p.Bytes(blocks_m * base[kM] * depth) - base[kN] * p.bias_bytes;
  const int64_t blocks = std::min(blocks_n, room / (base[kN] * (p.Bytes(depth) + p.scale_bytes)));
  if (blocks < 1) return std::nullopt;
  const int64_t buffers = std::min<int64_t>(blocks, 2);
  return Panels{Panel{depth / p.FractalDepth(), blocks_m, 1},
                Panel{depth / p.FractalDepth(), blocks / buffers, buffers}};
}

}  // namespace ascsim::matmul_planner
