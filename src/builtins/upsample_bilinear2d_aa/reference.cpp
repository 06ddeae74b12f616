#include <cmath>
#include <numeric>

#include "../resize/resize_reference.h"

namespace {

// As in PyTorch, aligning the corners changes only the ratio.
ascsim::op::BandRow TriangleTaps(int64_t output, int64_t in, double ratio, bool /*aligns_corners*/) {
  const double centre = ratio * (output + 0.5);
  const double radius = std::max(ratio, 1.0);
  ascsim::op::BandRow taps{std::clamp<int64_t>(std::floor(centre - radius + 0.5), 0, in - 1)};
  for (int64_t input = taps.first; input < in && input + 0.5 < centre + radius; ++input) {
    taps.weights.push_back(std::max(1 - std::fabs(input + 0.5 - centre) / radius, 0.0));
  }
  const double total = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
  for (double& weight : taps.weights) weight = total > 0 ? weight / total : 0;
  return taps;
}

void Reference(ascsim::op::ReferenceContext& context) { resize::Reference(context, TriangleTaps); }

}  // namespace

ASCSIM_OP_REFERENCE(UpsampleBilinear2dAA, Reference);
