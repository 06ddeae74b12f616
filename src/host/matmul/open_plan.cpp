// The plan when SetShape gives neither m nor n. It starts from a standard base block, and rates grids by the Cube's
// cycles for each byte read. The ratings are floats, summed in a fixed order, since near ties depend on their rounding.
#include <algorithm>
#include <cmath>

#include "host/matmul/divisors.h"
#include "host/matmul/plan.h"
#include "host/matmul/ranking.h"

namespace ascsim::matmul_planner {
namespace {

// A product is large if each core gets 80% of a block of 128 x 256.
constexpr int64_t kLargeShare = 26214;

// How much longer a read takes with rows of these lengths, if they are no whole bursts. Others take 4 times as long.
constexpr std::pair<int64_t, float> kSlowdowns[] = {{128, 2},    {192, 2.7F}, {256, 1}, {320, 2},
                                                    {384, 1.5F}, {448, 1.7F}, {512, 1}};

struct Rating {
  Extents cores;
  Extents base;  // In elements.
  float cycles = 0;
  float bytes = 0;
  float intensity = 0;
  float sharing = 0;  // The part of the reads that other cores make too.
};

PerFactor<int64_t> OriginalSides(const Problem& p) { return {p.request.given.M, p.request.given.N}; }

int64_t AreaAboveLarge(const Problem& p) { return OriginalSides(p)[kM] * OriginalSides(p)[kN] - kLargeShare * p.cores; }

Extents StandardBase(const Problem& p) {
  Extents base = {p.l0c_bytes == 256 << 10 ? 256 : 128, 256, 4 * p.FractalDepth()};
  if (p.factors[kM].across && !p.factors[kN].across) base = {256, 128, base[kK]};
  for (const Axis side : kFactors) {
    if (p.factors[side].fixed_lines > 0) base[side] = p.factors[side].fixed_lines;
  }
  return base;
}

// A small product's block follows its share, whatever SetFixSplit says.
Extents SmallBase(const Problem& p, int64_t m, int64_t n) {
  const int64_t k = std::min(4 * p.FractalDepth(), Raised(p.request.given.Ka, 32));
  return {std::min<int64_t>(Raised(m, kSide), 128), std::min<int64_t>(Raised(n, kSide), k <= 32 && m <= 64 ? 384 : 256),
          k};
}

// For one step along k over a share: its whole blocks, and those at its edges.
Rating RateShare(const Problem& p, const Extents& cores, const Extents& base, const PerFactor<Cut>& cuts,
                 const PerFactor<float>& slowdowns, float congestion) {
  const auto real = [](int64_t value) { return static_cast<float>(value); };
  const auto pieces = [&](Axis side) {
    const int64_t tail = cuts[side].lines % base[side];
    return std::array{std::pair(base[side], cuts[side].lines / base[side]),
                      std::pair<int64_t, int64_t>(tail, tail > 0)};
  };
  const auto read = [&](Axis side, int64_t lines) {
    return slowdowns[side] * real(lines) * real(base[kK]) * real(p.bits) / 8;
  };
  Rating rating{cores, base};
  for (const auto& [m, down] : pieces(kM)) {
    for (const auto& [n, along] : pieces(kN)) {
      rating.cycles += real(m * n * base[kK]) / real(kSide * kSide * p.FractalDepth()) * real(down * along);
      rating.bytes += congestion * (read(kM, m) + read(kN, n)) * real(down * along);
    }
  }
  rating.intensity = rating.cycles / rating.bytes;
  rating.sharing =
      real((p.cores - cores[kM]) * base[kM] + (p.cores - cores[kN]) * base[kN]) / real((base[kM] + base[kN]) * p.cores);
  return rating;
}

template <typename IsRound>
PerFactor<Cut> CutBoth(const Problem& p, const Extents& cores, const IsRound& is_round) {
  const auto cut = [&](Axis side) {
    const int64_t lines = OriginalSides(p)[side];
    return CutSide(p, lines, cores[side], p.factors[side].across && is_round(lines));
  };
  return {cut(kM), cut(kN)};
}

Rating RateLarge(const Problem& p, const Extents& cores) {
  const auto cuts = CutBoth(p, cores, [&](int64_t lines) { return lines % BurstElements(p) == 0; });
  return RateShare(p, cores, StandardBase(p), cuts, {1, 1}, cuts[kM].misaligned || cuts[kN].misaligned ? 2 : 1);
}

// More than 20 cores with very small shares wait for each other.
Rating RateSmall(const Problem& p, const Extents& cores) {
  const auto cuts = CutBoth(p, cores, [](int64_t lines) {
    return std::ranges::any_of(kSlowdowns, [&](const auto& row) { return lines % row.first == 0; });
  });
  const auto slowdown = [](const Cut& cut) {
    const auto* row = std::ranges::find(kSlowdowns, cut.lines, &std::pair<int64_t, float>::first);
    return !cut.misaligned ? 1 : row != std::end(kSlowdowns) ? row->second : 4;
  };
  const bool crowded = cuts[kM].lines < 32 && cuts[kN].lines < 32 && cores[kM] * cores[kN] > 20;
  return RateShare(p, cores, SmallBase(p, cuts[kM].lines, cuts[kN].lines), cuts,
                   {slowdown(cuts[kM]), slowdown(cuts[kN])},
                   crowded ? static_cast<float>(cores[kM] * cores[kN]) / 20 : 1);
}

bool TakeEquallyLong(const Rating& x, const Rating& y) { return std::abs(x.cycles - y.cycles) < 0.01F * y.cycles; }

bool IsMoreIntense(const Rating& x, const Rating& y) {
  if (std::abs(x.intensity - y.intensity) > 1e-4F) return x.intensity > y.intensity;
  return TakeEquallyLong(x, y) ? x.sharing > y.sharing : x.cycles < y.cycles;
}

bool ReadsLess(const Rating& x, const Rating& y) {
  if (std::abs(x.bytes - y.bytes) > 0.05F * x.bytes) return x.bytes < y.bytes;
  return TakeEquallyLong(x, y) ? x.sharing > y.sharing : x.intensity > y.intensity;
}

// A large product uses every core.
Rating BestLarge(const Problem& p) {
  std::vector<Rating> ratings;
  for (const int64_t m : DivisorsIn(p.cores, 1, p.cores)) ratings.push_back(RateLarge(p, {m, p.cores / m, 1}));
  return FirstInRank(ratings, IsMoreIntense);
}

// A small one may leave cores idle. If it is long and thin, it is cut along its length.
Rating BestSmall(const Problem& p) {
  const auto [m, n] = OriginalSides(p);
  Rating best;
  if (m <= 128 && n >= 128 * p.cores) {
    best = {{1, p.cores, 1}, SmallBase(p, m, n / p.cores)};
  } else if (n <= 256 && m >= 128 * p.cores) {
    best = {{p.cores, 1, 1}, SmallBase(p, m / p.cores, n)};
  } else {
    std::vector<Rating> ratings;
    for (int64_t down = 1; down <= p.cores; ++down) {
      for (int64_t along = 1; down * along <= p.cores; ++along) ratings.push_back(RateSmall(p, {down, along, 1}));
    }
    std::ranges::sort(ratings, {}, [](const Rating& x) { return std::pair(-x.cores[kM] * x.cores[kN], x.cores[kM]); });
    best = FirstInRank(ratings, ReadsLess);
  }
  // The vendor takes the fractals of small floats to be 16 deep here, so their block may end inside one.
  using matmul_tiling::DataType;
  const bool is_small_float =
      p.bits <= 8 && p.request.a.type != DataType::DT_INT8 && p.request.a.type != DataType::DT_INT4;
  const int64_t unit = is_small_float ? kSide : p.FractalDepth();
  const int64_t deepest = (32 << 10) * 8 / p.bits / std::max(best.base[kM], best.base[kN]);
  best.base[kK] = std::min(Lowered(deepest, unit), Raised(p.request.given.Ka, unit));
  return best;
}

// The schedule dictates the cuts of m and k. The cut of n may take one core more than is left.
std::optional<Rating> BestThreeByThree(const Problem& p) {
  const Extents base = StandardBase(p);
  const int64_t m = PartsOf(p.shape[kM], kResidentBlocks * base[kM]),
                k = PartsOf(p.shape[kK], kResidentBlocks * base[kK]);
  if (k > 1 && !p.request.split_k) return std::nullopt;
  std::vector<Rating> ratings;
  for (int64_t n = 1; n <= 1 + std::min(p.shape[kN] / base[kN], p.cores / (m * k)); ++n) {
    ratings.push_back(RateLarge(p, {m, n, k}));
  }
  return FirstInRank(ratings, IsMoreIntense);
}

// Unless a panel has all of k, its rows are trimmed to a multiple of 512 bytes, or else of 256.
int64_t TrimmedSteps(const Problem& p, int64_t steps, int64_t base_k) {
  const int64_t step_bytes = p.Bytes(base_k);
  const int64_t unit = steps * step_bytes > 512 ? 512 : 256;
  if (steps * base_k >= p.shape[kK] || steps * step_bytes <= unit || unit % step_bytes != 0) return steps;
  return Lowered(steps, unit / step_bytes);
}

// Each factor has half of L1, in two buffers one block across. If both do not fit, the narrower gets a quarter.
Panels HalvesOfL1(const Problem& p, const Extents& base) {
  PerFactor<int64_t> blocks, lines;
  int64_t bytes = base[kN] * p.bias_bytes;
  for (const Axis side : kFactors) {
    blocks[side] = (p.l1_bytes + (side == kN ? 256 : 0)) / 2 / base[side] / base[kK] * 8 / p.bits;
    lines[side] = Raised(base[side], p.factors[side].across ? p.FractalDepth() : 1);
    bytes += blocks[side] * p.PaddedBytes(side, {base[kM], base[kN], Raised(base[kK], p.FractalDepth())});
  }
  if (bytes > p.l1_bytes) blocks[lines[kM] <= lines[kN] ? kM : kN] /= 2;
  const PerFactor<int64_t> steps = {TrimmedSteps(p, blocks[kM] / 2, base[kK]),
                                    TrimmedSteps(p, blocks[kN] / 2, base[kK])};
  const int64_t unit = std::max<int64_t>(1, std::ranges::min(steps));
  const auto panel = [&](Axis side) { return Panel{Lowered(steps[side], unit) * (base[kK] / p.FractalDepth()), 1, 2}; };
  return {panel(kM), panel(kN)};
}

}  // namespace

bool IsOpen(const Problem& p) {
  if (!p.habits.has_open_plan || p.request.given.Ka == 0) return false;
  if (p.cores == 1 || p.request.split_k || p.request.shape.m != -1 || p.request.shape.n != -1) return false;
  return AreaAboveLarge(p) < 0 || (AreaAboveLarge(p) > 0 && p.request.given.M >= 128);
}

std::optional<Plan> ChooseOpenPlan(const Problem& p) {
  const std::optional<Rating> best = p.Schedules(matmul_tiling::ScheduleType::N_BUFFER_33) ? BestThreeByThree(p)
                                     : AreaAboveLarge(p) > 0                               ? BestLarge(p)
                                                                                           : BestSmall(p);
  if (!best || best->base[kK] < p.FractalDepth()) return std::nullopt;
  Block block = {p.InFractals(best->base)};
  block.fractals[kK] = best->base[kK] / p.FractalDepth();
  return Plan{{best->cores}, WithScaledSides(p, WithSparseDepth(p, block)), HalvesOfL1(p, best->base)};
}

}  // namespace ascsim::matmul_planner
