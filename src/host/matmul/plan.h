// The stages of the search for a tiling: a grid of cores, a base block for L0, and panels of such blocks for L1.
// Their thresholds and tie-breaks are those of the vendor's library. Many comparisons are not transitive, so the order
// in which candidates are tried is a part of each rule.
#pragma once

#include "host/matmul/problem.h"

namespace ascsim::matmul_planner {

struct Grid {
  Extents cores = {1, 1, 1};
  Extents share = {};  // The fractals for which one core's blocks are planned. They may be padded.
};

struct Block {
  Extents fractals;
  PerFactor<int64_t> buffers = {2, 2};  // In L0A and L0B.
  int64_t sum_buffers = 1;              // In L0C.
};

// What one load brings of a factor into L1.
struct Panel {
  int64_t depth;   // Fractals along k.
  int64_t blocks;  // Base blocks along m or n.
  int64_t buffers;
};
using Panels = PerFactor<Panel>;

struct Plan {
  Grid grid;
  Block block;
  Panels panels;
};

// plan.cpp
std::optional<AscendC::tiling::TCubeTiling> FindTiling(const op::MatmulRequest& request);
bool FitsHalvesOfL1(const Problem& p, const AscendC::tiling::TCubeTiling& tiling);

// grid.cpp
std::optional<Grid> ChooseGrid(const Problem& p);
int64_t BytesKeptForB(const Problem& p, const Extents& share);

// shares.cpp
struct Cut {
  int64_t lines;
  bool misaligned;  // It was to be a whole number of bursts, but that would have left a core without work.
};
int64_t BurstElements(const Problem& p);
Cut CutSide(const Problem& p, int64_t lines, int64_t parts, bool in_bursts);
Extents ShareInElements(const Problem& p, const Extents& cores);

// block.cpp
std::optional<Block> ChooseBlock(const Problem& p, const Extents& share);
Block WithSparseDepth(const Problem& p, Block block);
int64_t LoadCalls(const Extents& block);

// panels.cpp
std::optional<Panels> ChoosePanels(const Problem& p, const Grid& grid, const Extents& block);

// open_plan.cpp: for several cores, when the caller leaves both m and n to SetOrgShape.
bool IsOpen(const Problem& p);
std::optional<Plan> ChooseOpenPlan(const Problem& p);

// scaled.cpp: an MX product keeps scales in L1 too, and takes k in steps of 64. These leave other products alone.
Block ShrunkBesideL1(const Problem& p, Block block);
Block WithScaledSides(const Problem& p, Block block);
int64_t ScaledRows(const Problem& p, int64_t rows);
void MakeRoomForScales(const Problem& p, const Extents& share, const Extents& base, int64_t block_depth,
                       Panels& panels);
int32_t ScaleMultiples(const Problem& p, const AscendC::tiling::TCubeTiling& tiling, const Panels& panels,
                       int64_t block_depth);

// three_by_three.cpp: ScheduleType::N_BUFFER_33 keeps a core's A in L1, as at most 3 by 3 base blocks.
constexpr int64_t kResidentBlocks = 3;
std::optional<Block> FitThreeByThree(const Problem& p, const Block& block);
std::optional<Panels> ThreeByThreePanels(const Problem& p, const Extents& share, const Extents& base, int64_t blocks_n);

}  // namespace ascsim::matmul_planner
