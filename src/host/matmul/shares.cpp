// The elements that each core of a grid gets: singleCoreM, singleCoreN and singleCoreK.
#include "host/matmul/plan.h"

namespace ascsim::matmul_planner {
namespace {

// The vendor counts the bits of each matrix in 32 bits, which wrap for a factor of 256 MiB.
bool WritesMoreThanItReads(const Problem& p, const Extents& share) {
  const auto wrapped = [](int64_t x, int64_t y, int64_t bits) -> int64_t {
    return static_cast<int32_t>(static_cast<uint64_t>(x * y) * bits);
  };
  return 2 * wrapped(share[kM], share[kN], 1) * BitsOf(p.request.c.type) >
         wrapped(share[kM], share[kK], p.bits) + wrapped(share[kN], share[kK], p.bits);
}

}  // namespace

// Global memory is read fastest in runs of 256 bytes.
int64_t BurstElements(const Problem& p) { return 256 * 8 / p.bits; }

Cut CutSide(const Problem& p, int64_t lines, int64_t parts, bool in_bursts) {
  const int64_t even = PartsOf(lines, parts);
  if (!in_bursts || parts == 1) return {even, false};
  const int64_t whole = Raised(even, BurstElements(p));
  return whole < PartsOf(lines, parts - 1) ? Cut{whole, false} : Cut{even, true};
}

// With several cores it is the padded side that is cut, so a share can be ragged, and larger than the matrix.
Extents ShareInElements(const Problem& p, const Extents& cores) {
  if (p.cores == 1) return p.work;
  Extents share;
  for (const Axis axis : {kM, kN, kK}) share[axis] = PartsOf(p.shape[axis], cores[axis]);
  const bool minds_bursts = IsOpen(p) || p.factors[kM].nz || p.factors[kN].nz;
  const PerFactor<bool> contiguous = {p.factors[kM].across, p.factors[kN].across || WritesMoreThanItReads(p, share)};
  for (const Axis side : kFactors) {
    const bool in_bursts = (minds_bursts && contiguous[side]) || p.request.c.format == matmul_tiling::CubeFormat::NZ;
    share[side] = CutSide(p, p.fractals[side] * kSide, cores[side], in_bursts).lines;
  }
  if (p.request.split_k) share[kK] = PartsOf(p.fractals[kK], cores[kK]) * p.FractalDepth();
  return share;
}

}  // namespace ascsim::matmul_planner
