// How many cores share each side of the product.
#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "host/matmul/divisors.h"
#include "host/matmul/plan.h"

namespace ascsim::matmul_planner {
namespace {

// The fractals of a usual base block: along n, in L0C, and in one buffer of L0A or L0B.
constexpr int64_t kUsualWidth = 16;
constexpr int64_t kUsualArea = 128;
constexpr int64_t kUsualFactor = 64;

constexpr double kEndless = std::numeric_limits<double>::infinity();

int64_t Volume(const Extents& extents) { return extents[kM] * extents[kN] * extents[kK]; }

Extents PartsAlong(const Extents& whole, const Extents& part) {
  return {PartsOf(whole[kM], part[kM]), PartsOf(whole[kN], part[kN]), PartsOf(whole[kK], part[kK])};
}

// The sizes toward which shares are padded. With k split only k is rounded, and downward.
Extents GoalsOf(const Problem& p) {
  const auto [m, n, k] = p.fractals;
  if (!p.request.split_k) return {RoundCount(m), RoundCount(n), k};
  return {m, n, SplitsBadly(k) ? RoundCount(k) / 2 : k};
}

// A product that fits L0 and has no more fractals of C than there are cores is cut only into pieces of 32 fractals.
std::optional<Grid> TinyGrid(const Problem& p) {
  constexpr int64_t kPiece = 32;
  const Extents& size = p.fractals;
  if (size[kM] * size[kN] > std::min(p.cores, p.l0c_bytes / (kSide * kSide * kSumBytes))) return std::nullopt;
  const Extents goals = GoalsOf(p);
  Extents share = size;
  for (const Axis side : kFactors) {
    if (size[side] * size[kK] > p.factors[kM].l0_bytes / kFractalBytes) return std::nullopt;
    if (size[side] <= kPiece) continue;
    if (goals[side] % kPiece != 0) return std::nullopt;
    share[side] = kPiece;
  }
  if (p.request.split_k && size[kK] > kPiece) {
    const std::vector<int64_t> parts = DivisorsIn(size[kK], 2, p.cores);
    if (!parts.empty()) share[kK] = PartsOf(goals[kK], parts.front());
  }
  return Grid{PartsAlong(size, share), share};
}

// Counts that divide the side, its goal or the cores; and those nearest to the grid whose shares are square.
std::array<std::set<int64_t>, 3> CoreCounts(const Problem& p, const Extents& goals) {
  std::array<std::set<int64_t>, 3> counts;
  for (const Axis axis : {kM, kN, kK}) {
    const int64_t most = axis != kK ? std::min(p.cores, p.fractals[axis]) : p.request.split_k ? p.cores : 1;
    for (const int64_t whole : {p.fractals[axis], goals[axis], p.cores}) {
      for (const int64_t count : DivisorsIn(whole, 1, most)) counts[axis].insert(count);
    }
  }
  const auto cores = static_cast<float>(p.cores);
  const float ideal_m = std::sqrt(static_cast<float>(p.fractals[kM]) / static_cast<float>(p.fractals[kN]) * cores);
  for (const Axis side : kFactors) {
    const auto count = static_cast<int64_t>(std::ceil(side == kM ? ideal_m : cores / ideal_m));
    if (count > p.cores) continue;
    counts[side].insert(count);
    counts[Other(side)].insert(p.cores / count);
  }
  return counts;
}

// One grid, with rough costs. They are doubles because the products of three sides outgrow 64 bits.
class GridTrial {
 public:
  GridTrial(const Problem& p, const Extents& cores, int64_t goal_k)
      : p_(p),
        cores_(cores),
        share_(PartsAlong(p.fractals, cores)),
        strip_bytes_(std::min(p.fractals[kK] / cores[kK] * kFractalBytes, p.l1_bytes + 1)) {
    share_[kK] = goal_k == p.fractals[kK] ? goal_k / cores[kK] : goal_k / cores[kK] * 2;
    const int64_t n = std::min(kUsualWidth, share_[kN]);
    block_ = BlockOf(std::min({kUsualWidth, share_[kM], kUsualArea / n}), n);
  }

  // The base blocks that a core computes. It is 0 with more cores than fractals along k, so such a grid is favoured.
  double Rounds() const {
    if (share_[kK] == 0) return 0;
    const auto beside = [&](Axis side, int64_t other) {
      return std::min({share_[side], kUsualArea / other, kUsualFactor});
    };
    const int64_t n = beside(kN, beside(kM, block_[kN]));
    const Extents rounds = PartsAlong(share_, BlockOf(beside(kM, n), n));
    return static_cast<double>(rounds[kM] * rounds[kN]) * static_cast<double>(rounds[kK]);
  }

  double Traffic() const { return StripsLoaded() * static_cast<double>(p_.request.split_k ? share_[kK] : 1); }

  // Whether each factor that is stored across is read in rows of 256 elements, or as long as `enough` says.
  bool HasLongRows(const Extents& enough) const {
    return std::ranges::all_of(kFactors, [&](Axis side) {
      return !p_.factors[side].across || share_[side] >= kUsualWidth || enough[side] < kUsualWidth;
    });
  }

  // A B in L1 takes two buffers there.
  bool HoldsB() const {
    if (!p_.factors[kN].in_l1) return true;
    const int64_t unit = PartsOf(p_.request.single_n_unit, kSide);
    const int64_t b_bytes = Raised(share_[kN], unit) * (2 * strip_bytes_ + kSide * p_.bias_bytes);
    return share_[kN] >= unit && b_bytes + block_[kM] * block_[kK] * kFractalBytes <= p_.l1_bytes;
  }

 private:
  Extents BlockOf(int64_t m, int64_t n) const { return {m, n, std::min(kUsualFactor / std::max(m, n), share_[kK])}; }

  bool Fit(int64_t strips, int64_t fractals = 0) const {
    return strips * strip_bytes_ + fractals * kFractalBytes <= p_.l1_bytes;
  }

  // A strip is 16 lines over a core's whole k. The more of them L1 holds, the fewer are loaded again.
  double StripsLoaded() const {
    const Extents& size = p_.fractals;
    const auto once = [&](Axis side) { return static_cast<double>(size[side] * cores_[Other(side)]); };
    const auto passing = [&](Axis held, int64_t strips) {
      return static_cast<double>(size[Other(held)] * PartsOf(size[held], strips));
    };
    const auto stays = [&](Axis side) {
      return Fit(share_[side] + std::min(share_[Other(side)], 2 * block_[Other(side)]));
    };
    const auto fits_beside_blocks = [&](Axis side, int64_t strips) {
      return Fit(strips, 2 * block_[Other(side)] * block_[kK]);
    };
    if (stays(kM) || stays(kN)) return once(kM) + once(kN);
    if (!fits_beside_blocks(kM, 2 * block_[kM]) && !fits_beside_blocks(kN, 2 * block_[kN])) {
      return passing(kM, block_[kM]) + passing(kN, block_[kN]);
    }
    double least = kEndless;
    for (const Axis held : kFactors) {
      int64_t strips = block_[held];
      if (Fit(2 * (block_[kM] + block_[kN]))) {
        strips *= PartsOf(p_.l1_bytes - 2 * block_[Other(held)] * strip_bytes_, 2 * strips * strip_bytes_);
      } else if (!fits_beside_blocks(held, least == kEndless ? std::min(share_[held], 2 * strips) : 2 * strips)) {
        continue;  // A narrow share of B is tried whole only if A could not be held.
      }
      least = std::min(least, once(held) + passing(held, strips));
    }
    return least;
  }

  const Problem& p_;
  Extents cores_;
  Extents share_;
  int64_t strip_bytes_;  // Capped just above the size of L1, so that its multiples cannot overflow.
  Extents block_;
};

struct RatedGrid {
  Extents cores;
  double rounds;
  double traffic;
  bool long_rows;
};

// Fewer rounds win, then more cores. On equally many cores less traffic wins even with more rounds, then a shorter
// split of k.
bool IsCheaper(const RatedGrid& x, const RatedGrid& y) {
  if (std::pair(x.rounds, -Volume(x.cores)) < std::pair(y.rounds, -Volume(y.cores))) return true;
  return Volume(x.cores) == Volume(y.cores) && std::pair(x.traffic, x.cores[kK]) < std::pair(y.traffic, y.cores[kK]);
}

// Long rows count before costs. Until a grid of several cores has them, each grid that shortens no row replaces the
// last.
std::optional<Extents> SearchCores(const Problem& p, const Extents& goals) {
  const bool minds_rows = p.factors[kM].across || p.factors[kN].across;
  const auto counts = CoreCounts(p, goals);
  std::optional<RatedGrid> best;
  for (const int64_t n : counts[kN]) {
    for (const int64_t m : counts[kM]) {
      for (const int64_t k : counts[kK]) {
        if (m * n * k > p.cores) break;
        const GridTrial trial(p, {m, n, k}, goals[kK]);
        if (!trial.HoldsB()) continue;
        const RatedGrid rated{
            {m, n, k}, trial.Rounds(), trial.Traffic(), m * n * k > 1 && trial.HasLongRows({kUsualWidth, kUsualWidth})};
        const bool keeps_rows = trial.HasLongRows(p.fractals);
        if (!best || (minds_rows && keeps_rows != best->long_rows ? keeps_rows : IsCheaper(rated, *best))) best = rated;
      }
    }
  }
  return best ? std::optional(best->cores) : std::nullopt;
}

}  // namespace

std::optional<Grid> ChooseGrid(const Problem& p) {
  const Extents& size = p.fractals;
  if (p.cores == 1) {
    Grid grid;
    for (const Axis axis : {kM, kN, kK}) grid.share[axis] = DivisibleCount(size[axis], RoundCount(size[axis]));
    return grid;
  }
  if (const std::optional<Grid> tiny = TinyGrid(p)) return tiny;
  const Extents goals = GoalsOf(p);
  const std::optional<Extents> cores = SearchCores(p, goals);
  if (!cores) return std::nullopt;

  // Padded shares may need fewer cores than the search chose. If they need too many, even shares remain.
  const Extents even = PartsAlong(size, *cores);
  Extents share = PartsAlong(goals, *cores);
  for (const Axis side : kFactors) share[side] = DivisibleCount(even[side], share[side]);
  if (size[kK] % (*cores)[kK] == 0) share[kK] = even[kK];
  if (Volume(PartsAlong(size, share)) > p.cores) share = even;
  return Grid{PartsAlong(size, share), share};
}

int64_t BytesKeptForB(const Problem& p, const Extents& share) {
  if (p.cores == 1 || !p.factors[kN].in_l1) return 0;
  return 2 * Raised(share[kN], PartsOf(p.request.single_n_unit, kSide)) * share[kK] * kFractalBytes;
}

}  // namespace ascsim::matmul_planner
