// Runs the stages of the search, and writes their plan as a TCubeTiling.
#include "host/matmul/plan.h"

#include <algorithm>

namespace ascsim::matmul_planner {
namespace {

using AscendC::tiling::TCubeTiling;
using matmul_tiling::ScheduleType;

constexpr int32_t kMdlTemplate = 1;
constexpr int64_t kMostBiasColumns = 256;

// A side that is not fixed takes at least one fractal.
bool FixedBlockFits(const Problem& p) {
  const auto& [a, b] = p.factors;
  const int64_t row_bytes = std::max(kRowBytes, p.Bytes(p.request.base.k));
  if (std::ranges::any_of(p.factors, [&](const Factor& f) { return f.fixed_lines > f.l0_bytes / row_bytes; })) {
    return false;
  }
  if (p.habits.counts_bias_table && p.bias_bytes > 0 && b.fixed_lines > kMostBiasColumns) return false;
  return std::max(a.fixed_lines, kSide) * std::max(b.fixed_lines, kSide) <= p.l0c_bytes / kSumBytes;
}

// The side along which Iterate moves first. It is n if that keeps a panel of A in L1, and no panel of B saves as much.
Axis FirstSide(const Problem& p, const Panels& panels, const Extents& share, const Extents& base) {
  using enum matmul_tiling::MatrixTraverse;
  if (p.request.config.traverse != NOSET) return p.request.config.traverse == FIRSTN ? kN : kM;
  const auto has_all_k = [&](Axis side) { return panels[side].depth * p.FractalDepth() >= share[kK]; };
  const auto traffic = [&](Axis held) {
    return share[held] + share[Other(held)] * PartsOf(share[held], panels[held].blocks * base[held]);
  };
  return has_all_k(kM) && (!has_all_k(kN) || traffic(kM) < traffic(kN)) ? kN : kM;
}

// OUTER_PRODUCT computes two tiles at a time. In the MDL template and in batches, it needs all of k in one block.
bool MakeRoomForTwoTiles(const Problem& p, Axis side, const Extents& share, Extents& base, Panels& panels) {
  const int32_t kind = p.request.config.mmConfigType;
  if (base[kK] < share[kK] && (kind == kMdlTemplate || (kind == 0 && p.request.given.BatchNum != 0))) return false;
  if (2 * base[kM] * base[kN] * kSumBytes > p.l0c_bytes) {
    base[side] = Raised(base[side] / 2, kSide);
    panels[side].blocks *= 2;
  }
  return true;
}

// Where a block of floats in B is padded to 16 along k, fewer of them may fit.
int64_t BlocksOfBThatFit(const Problem& p, const Extents& base, const PerFactor<int64_t>& blocks) {
  if (!p.IsFloat() || !p.habits.pads_floats_of_b) return blocks[kN];
  const int64_t padded_k = Raised(base[kK], kSide);
  const int64_t bytes = blocks[kM] * p.PaddedBytes(kM, base) + blocks[kN] * p.Bytes(base[kN] * padded_k);
  return bytes <= p.l1_bytes ? blocks[kN] : std::max<int64_t>(1, blocks[kN] * base[kK] / padded_k);
}

std::optional<TCubeTiling> TilingOf(const Problem& p, const Plan& plan) {
  const Extents& grid = plan.grid.cores;
  int64_t cores = p.fixed_share ? p.request.cores : grid[kM] * grid[kN] * grid[kK];
  Extents share = ShareInElements(p, grid);
  Extents base = p.InElements(plan.block.fractals);
  base[kM] = ScaledRows(p, base[kM]);
  Panels panels = plan.panels;
  const Axis first = FirstSide(p, panels, share, base);
  if (p.Schedules(ScheduleType::OUTER_PRODUCT) && !MakeRoomForTwoTiles(p, Other(first), share, base, panels)) {
    return std::nullopt;
  }
  MakeRoomForScales(p, share, base, plan.block.fractals[kK], panels);
  if (p.Schedules(ScheduleType::N_BUFFER_33)) {
    if (cores > p.request.cores) {
      cores = p.request.cores;
      for (const Axis axis : {kM, kK}) share[axis] = std::min(kResidentBlocks * base[axis], p.shape[axis]);
    }
    const std::optional<Panels> resident = ThreeByThreePanels(p, share, base, panels[kN].blocks);
    if (!resident) return std::nullopt;
    panels = *resident;
  }

  PerFactor<int64_t> steps, blocks;
  for (const Axis side : kFactors) {
    steps[side] = PartsOf(panels[side].depth, plan.block.fractals[kK]);
    blocks[side] = steps[side] * panels[side].blocks * panels[side].buffers;
    if (blocks[side] == 0 || blocks[side] > INT32_MAX) return std::nullopt;
  }
  blocks[kN] = BlocksOfBThatFit(p, base, blocks);
  panels[kN].blocks = std::min(panels[kN].blocks, blocks[kN]);
  if (p.IsFloat() && base[kK] == p.FractalDepth()) {
    steps[kN] = 1;
    blocks[kN] = panels[kN].blocks * panels[kN].buffers;
  }
  int64_t l1_bytes = p.habits.counts_bias_table && !p.bias_in_l1 ? base[kN] * p.bias_bytes : 0;
  for (const Axis side : kFactors) {
    if (!p.factors[side].in_l1) l1_bytes += blocks[side] * p.Bytes(base[side] * base[kK]);
  }

  TCubeTiling t = p.request.given;
  const std::pair<int32_t*, int64_t> fields[] = {{&t.usedCoreNum, cores},
                                                 {&t.singleCoreM, share[kM]},
                                                 {&t.singleCoreN, share[kN]},
                                                 {&t.singleCoreK, share[kK]},
                                                 {&t.baseM, base[kM]},
                                                 {&t.baseN, base[kN]},
                                                 {&t.baseK, base[kK]},
                                                 {&t.depthA1, blocks[kM]},
                                                 {&t.depthB1, blocks[kN]},
                                                 {&t.stepM, panels[kM].blocks},
                                                 {&t.stepN, panels[kN].blocks},
                                                 {&t.stepKa, steps[kM]},
                                                 {&t.stepKb, steps[kN]},
                                                 {&t.dbL0A, plan.block.buffers[kM]},
                                                 {&t.dbL0B, plan.block.buffers[kN]},
                                                 {&t.dbL0C, plan.block.sum_buffers},
                                                 {&t.iterateOrder, first == kN ? 1 : 0},
                                                 {&t.shareL1Size, l1_bytes},
                                                 {&t.shareL0CSize, base[kM] * base[kN] * kSumBytes}};
  for (const auto& [field, value] : fields) {
    if (value > INT32_MAX) return std::nullopt;
    *field = static_cast<int32_t>(value);
  }
  t.mxTypePara = ScaleMultiples(p, t, panels, plan.block.fractals[kK]);
  return t;
}

// Except in the NORMAL layout, L1 must hold all batches at once. Their bias is counted in the factors' type.
bool HoldsBatches(const Problem& p, const TCubeTiling& t) {
  if (p.request.normal_batches || t.BatchNum <= 0) return true;
  const int64_t elements = (int64_t{t.singleCoreM} + t.singleCoreN) * t.singleCoreK + int64_t{t.isBias} * t.singleCoreN;
  return elements <= p.l1_bytes * 8 / p.bits / t.BatchNum;
}

std::optional<TCubeTiling> SearchStageByStage(Problem p) {
  const std::optional<Grid> grid = ChooseGrid(p);
  if (!grid) return std::nullopt;
  p.l1_bytes -= BytesKeptForB(p, grid->share);
  if (p.l1_bytes < 0) return std::nullopt;
  std::optional<Block> block = ChooseBlock(p, grid->share);
  if (block) block = WithScaledSides(p, ShrunkBesideL1(p, *block));
  if (block && std::ranges::min(block->fractals) == 0) return std::nullopt;
  if (block && p.Schedules(ScheduleType::N_BUFFER_33)) block = FitThreeByThree(p, *block);
  if (!block) return std::nullopt;
  const std::optional<Panels> panels = ChoosePanels(p, *grid, block->fractals);
  if (!panels) return std::nullopt;
  const std::optional<TCubeTiling> t = TilingOf(p, {*grid, *block, *panels});
  return t && t->shareL1Size <= p.l1_bytes && t->shareL0CSize <= p.l0c_bytes && HoldsBatches(p, *t) ? t : std::nullopt;
}

}  // namespace

// The vendor does not check an open plan against the buffers. The Matmul object does, when a kernel runs.
std::optional<TCubeTiling> FindTiling(const op::MatmulRequest& request) {
  const std::optional<Problem> p = ProblemOf(request);
  if (!p || !FixedBlockFits(*p)) return std::nullopt;
  if (IsOpen(*p) || (p->cores > 1 && p->Schedules(ScheduleType::N_BUFFER_33))) {
    const std::optional<Plan> plan = ChooseOpenPlan(*p);
    const std::optional<TCubeTiling> tiling = plan ? TilingOf(*p, *plan) : std::nullopt;
    if (tiling || !p->Schedules(ScheduleType::OUTER_PRODUCT)) return tiling;
  }
  return SearchStageByStage(*p);
}

// The first half has each factor's first buffer and the bias. The second has the second buffers and the scales.
bool FitsHalvesOfL1(const Problem& p, const TCubeTiling& t) {
  const auto in_gm = [](const op::MatmulRequest::Matrix& x) { return x.position == matmul_tiling::TPosition::GM; };
  const op::MatmulRequest& r = p.request;
  if (r.config.mmConfigType != kMdlTemplate || !in_gm(r.a) || !in_gm(r.b) || (t.isBias != 0 && !in_gm(r.bias)))
    return false;
  const PerFactor<int64_t> panel = {int64_t{t.stepKa} * t.stepM, int64_t{t.stepKb} * t.stepN},
                           blocks = {t.depthA1, t.depthB1};
  int64_t first = t.isBias * t.baseN * kSumBytes, second = t.baseN * p.scale_bytes;
  for (const Axis side : kFactors) {
    const int64_t bytes = panel[side] * p.PaddedBytes(side, {t.baseM, t.baseN, t.baseK});
    first += bytes;
    if (blocks[side] / panel[side] % 2 == 0) second += bytes;
  }
  return std::max(first, second) <= static_cast<int64_t>(r.chip.l1Size / 2);
}

}  // namespace ascsim::matmul_planner
