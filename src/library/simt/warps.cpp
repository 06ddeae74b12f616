// Votes, shuffles and reductions among the lanes of a warp.
#include <cmath>

#include "library/simt/estimates.h"
#include "machine/scalar_faults.h"
#include "machine/simt/block.h"
#include "numerics/sum_spread.h"

namespace ascsim::simt {
namespace {

uint64_t ValueOfIdleLane(Core& core, uint32_t lane, Site site) {
  core.Report({Code::kUninitialized, Severity::kWarning, site}, [&](Diagnostic& found) {
    found.text =
        fmt::format("a shuffle reads from lane {}, which does not take part, so its result is undefined", lane);
    found.help = "let the whole warp reach the shuffle, or do not use the result in this lane";
  });
  return UnspecifiedByte(core) * 0x0101010101010101U;
}

// A tree of neighbours, in which an idle lane is left out.
uint64_t Reduce(const Meeting& meeting, num::BinaryOp op, DType type, const num::Rules& rules) {
  std::array<std::optional<uint64_t>, kWarpSize> nodes;
  ForEachLane(meeting.lanes, [&](uint32_t lane) { nodes[lane] = meeting.values[lane]; });
  for (uint32_t step = 1; step < kWarpSize; step *= 2) {
    for (uint32_t lane = 0; lane < kWarpSize; lane += 2 * step) {
      std::optional<uint64_t>& left = nodes[lane];
      if (const std::optional<uint64_t> right = nodes[lane + step])
        left = left ? num::Apply(op, type, *left, *right, rules) : *right;
    }
  }
  return nodes[0].value_or(0);
}

// Another tree may round otherwise.
uint64_t SumInAnyOrder(Block& block, const Meeting& meeting, DType type, uint64_t sum) {
  num::SumSpread terms(type);
  ForEachLane(meeting.lanes, [&](uint32_t lane) { terms.Add(num::ToDouble(type, meeting.values[lane])); });
  const double spread = terms.OfTrees(std::countr_zero(kWarpSize));
  return spread == 0 ? sum : Spread(block, Behaviours().warp_sum, type, sum, spread);
}

}  // namespace

Votes Vote(bool predicate, Site site) {
  Meeting& meeting =
      Block::Current("a warp's vote", site).schedule().Meet(Rendezvous::kExchange, predicate ? 1 : 0, site);
  if (!meeting.result) {
    uint64_t yes = 0;
    ForEachLane(meeting.lanes, [&](uint32_t lane) { yes |= meeting.values[lane] << lane; });
    meeting.result = yes;
  }
  return {meeting.lanes, static_cast<uint32_t>(*meeting.result)};
}

uint64_t ShuffleInWarp(Shuffle shuffle, uint64_t bits, int64_t lane, int32_t width, Site site) {
  Block& block = Block::Current("a shuffle", site);
  if (width < 1 || width > static_cast<int32_t>(kWarpSize) || !std::has_single_bit(static_cast<uint32_t>(width)))
    FailBadArgument("the width of a shuffle is a power of two, up to 32", site);
  const Meeting& meeting = block.schedule().Meet(Rendezvous::kExchange, bits, site);
  const int64_t own = block.schedule().thread() % kWarpSize;
  const int64_t first = own / width * width;
  const int64_t source = shuffle == Shuffle::kFrom   ? first + (lane & (width - 1))
                         : shuffle == Shuffle::kUp   ? own - lane
                         : shuffle == Shuffle::kDown ? own + lane
                                                     : own ^ (lane & (kWarpSize - 1));
  // Only kXor may reach into an earlier group.
  if (source >= first + width || (source < first && shuffle != Shuffle::kXor)) return bits;
  return (meeting.lanes >> source & 1) != 0 ? meeting.values[source] : ValueOfIdleLane(block.core(), source, site);
}

uint64_t ReduceInWarp(Reduction reduction, DType type, uint64_t bits, Site site) {
  Block& block = Block::Current("a warp's reduction", site);
  if (type != DType::kInt32 && type != DType::kUint32 && type != DType::kFloat32 && type != DType::kFloat16)
    FailBadArgument("a warp's reduction takes int32_t, uint32_t, float or half", site);
  Meeting& meeting = block.schedule().Meet(Rendezvous::kExchange, bits, site);
  if (meeting.result) return *meeting.result;
  constexpr num::BinaryOp kOps[] = {num::BinaryOp::kAdd, num::BinaryOp::kMax, num::BinaryOp::kMin};
  const uint64_t result =
      Reduce(meeting, kOps[static_cast<size_t>(reduction)], type, {&block.core().plan().soc->numerics});
  return meeting.result.emplace(
      reduction == Reduction::kSum && IsFloat(type) ? SumInAnyOrder(block, meeting, type, result) : result);
}

}  // namespace ascsim::simt
