// The base block of one core's share.
#include <algorithm>
#include <bit>
#include <functional>
#include <set>

#include "host/matmul/divisors.h"
#include "host/matmul/plan.h"

namespace ascsim::matmul_planner {
namespace {

constexpr int64_t kLongestSide = 64;
constexpr int64_t kSquareSide = 11;  // Of a square block that fills 128 KiB of L0C.

using Lengths = std::set<int64_t, std::greater<>>;

// For the count, and for the power of two below it: the next divisor above the pivot, if there is one within `reach`,
// and then the next ones downward, two in all.
Lengths LengthsNear(int64_t count, int64_t pivot, int64_t reach, int64_t power_reach) {
  const auto power = static_cast<int64_t>(std::bit_floor(std::min<uint64_t>(count, 4096)));
  Lengths lengths;
  for (const auto& [whole, most] : {std::pair(count, reach), std::pair(power, power_reach)}) {
    const std::vector<int64_t> above = DivisorsIn(whole, pivot + 1, most);
    const int64_t below = whole == 1 ? 1 : DivisorUpTo(whole, pivot);
    lengths.insert({below, above.empty() ? DivisorUpTo(whole, below - 1) : above.front()});
  }
  lengths.erase(0);
  return lengths;
}

struct RatedBlock {
  Extents size;
  int64_t traffic;     // Strips of the factors that go from L1 to L0.
  int64_t cycles;      // Of the Cube.
  int64_t load_calls;  // For one block.
  bool hides_loads;    // The Cube takes longer than the loads for the next block.
};

bool Beats(const RatedBlock& x, const RatedBlock& y) {
  if (x.hides_loads != y.hides_loads) return x.hides_loads;
  if (x.traffic != y.traffic) return x.traffic < y.traffic;
  if (x.cycles == y.cycles) return x.load_calls < y.load_calls;
  const auto weight = [](const RatedBlock& block) { return block.cycles * block.size[kM] * block.size[kN]; };
  return x.cycles > y.cycles && weight(x) >= weight(y);
}

class BlockSearch {
 public:
  BlockSearch(const Problem& p, const Extents& share) : p_(p), share_(share) {
    for (const Axis side : kFactors) {
      const Factor& factor = p.factors[side];
      buffers_[side] = 2 * factor.fixed_lines * kRowBytes > factor.l0_bytes ? 1 : 2;
      capacity_[side] = factor.in_l1 ? 64 : std::min(p.l1_bytes, factor.l0_bytes / buffers_[side]) / kFractalBytes;
    }
    area_ = p.Schedules(matmul_tiling::ScheduleType::N_BUFFER_33) ? 128 : p.l0c_bytes / (kSide * kSide * kSumBytes);
  }

  // The leading side is chosen first, near the square. The other side then fills L0C, and k fills L0A and L0B.
  std::optional<Block> Run(Axis lead) const {
    const Axis rest = Other(lead);
    std::optional<RatedBlock> best;
    Extents size;
    for (const int64_t first : SideLengths(lead, kSquareSide, kLongestSide)) {
      if (first > std::min(area_, capacity_[lead])) continue;
      size[lead] = first;
      const int64_t room = std::min(area_ / first, capacity_[rest]);
      for (const int64_t second : SideLengths(rest, room, room)) {
        if (second > std::min(room, capacity_[lead])) continue;
        size[rest] = second;
        const int64_t deepest = std::min(capacity_[kM] / size[kM], capacity_[kN] / size[kN]);
        for (const int64_t depth : LengthsNear(share_[kK], deepest, deepest, kLongestSide)) {
          size[kK] = NeedsEvenDepth() ? std::max<int64_t>(depth, 2) : depth;
          if (depth > deepest || !IsAllowed(size)) continue;
          const RatedBlock rated = Rate(size);
          if (!best || Beats(rated, *best)) best = rated;
        }
      }
    }
    return best ? std::optional(Block{best->size, buffers_}) : std::nullopt;
  }

 private:
  Lengths SideLengths(Axis side, int64_t pivot, int64_t reach) const {
    const int64_t unit = side == kN && p_.IsNarrow() ? 2 : 1;
    const int64_t count = Raised(share_[side], unit);
    if (side == kN && p_.bias_bytes > 0) {
      const auto table = static_cast<int64_t>(p_.request.bias_table_bytes);
      reach = std::min(reach, p_.habits.counts_bias_table ? table / (kSide * kSumBytes) : kLongestSide);
    }
    Lengths lengths;
    if (const int64_t fixed = p_.factors[side].fixed_lines; fixed > 0) {
      lengths.insert(fixed / kSide);
    } else {
      for (const int64_t length : LengthsNear(count, std::min(pivot, reach), reach, reach)) {
        lengths.insert(Raised(length, unit));
      }
    }
    std::erase_if(lengths, [&](int64_t length) { return length > count; });
    return lengths;
  }

  bool NeedsEvenDepth() const {
    return p_.IsFloat() && std::ranges::any_of(p_.factors, [](const Factor& f) { return f.nz && f.across; });
  }

  bool IsAllowed(const Extents& size) const {
    // A share that is wide enough must not get a narrow block, even if L0C has room for no other.
    const int64_t wide = p_.IsFloat() ? 8 : 16;
    if (p_.factors[kN].fixed_lines == 0 && share_[kN] >= wide && size[kN] < wide) return false;
    if ((NeedsEvenDepth() && size[kK] % 2 != 0) || (p_.bias_bytes > 0 && size[kN] > kLongestSide)) return false;
    int64_t l1_bytes =
        size[kN] * kSide * (p_.scale_bytes + (p_.habits.counts_bias_table && !p_.bias_in_l1 ? p_.bias_bytes : 0));
    for (const Axis side : kFactors) {
      const Factor& factor = p_.factors[side];
      const int64_t padded =
          Raised(size[side], p_.IsNarrow() && factor.across ? 2 : 1) * Raised(size[kK], p_.DepthUnit(side));
      if (p_.bits != 16 && 2 * padded * kFractalBytes > factor.l0_bytes) return false;
      if (!factor.in_l1) l1_bytes += size[side] * size[kK] * kFractalBytes;
    }
    return l1_bytes <= p_.l1_bytes;
  }

  int64_t Traffic(const Extents& size) const {
    const auto stays = [&](Axis side) {
      return share_[side] * share_[kK] <= p_.factors[side].l0_bytes / kFractalBytes;
    };
    const auto again = [&](Axis side) { return share_[side] * PartsOf(share_[Other(side)], size[Other(side)]); };
    if (stays(kM) || stays(kN)) return share_[kM] + share_[kN];
    if (size[kK] < share_[kK]) return again(kM) + again(kN);
    return std::min(share_[kM] + again(kN), share_[kN] + again(kM));
  }

  // A fractal takes 2 cycles into L0A and 4 into L0B, and a load at least 6.
  RatedBlock Rate(const Extents& size) const {
    const auto [m, n, k] = size;
    const int64_t load_cycles = std::max<int64_t>(6, 2 * m * k) + std::max<int64_t>(6, 4 * n * k);
    return {size, Traffic(size), m * n * k, LoadCalls(size), load_cycles < m * n * k};
  }

  const Problem& p_;
  Extents share_;
  PerFactor<int64_t> buffers_;
  PerFactor<int64_t> capacity_;  // The fractals of one buffer.
  int64_t area_;                 // The fractals of L0C.
};

}  // namespace

int64_t LoadCalls(const Extents& block) { return (block[kN] == 1 ? 1 : block[kK]) + (block[kK] == 1 ? 1 : block[kM]); }

std::optional<Block> ChooseBlock(const Problem& p, const Extents& share) {
  const BlockSearch search(p, share);
  std::optional<Block> block = search.Run(kN);
  if (!block) block = search.Run(kM);
  return block ? std::optional(WithSparseDepth(p, *block)) : std::nullopt;
}

// A sparse B comes in groups of 64 along k.
Block WithSparseDepth(const Problem& p, Block block) {
  if (!p.request.sparse) return block;
  const int64_t group = 64 / p.FractalDepth();
  int64_t& depth = block.fractals[kK];
  depth = std::max(group, Lowered(depth, group));
  for (const Axis side : kFactors) {
    if (2 * block.fractals[side] * depth * kFractalBytes > p.factors[side].l0_bytes) block.buffers[side] = 1;
  }
  return block;
}

}  // namespace ascsim::matmul_planner
