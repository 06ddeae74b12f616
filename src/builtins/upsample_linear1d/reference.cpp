#include "../resize/resize_reference.h"

namespace {

ascsim::op::BandRow LinearTaps(int64_t output, int64_t in, double ratio, bool aligns_corners) {
  const double position = std::max(aligns_corners ? ratio * output : ratio * (output + 0.5) - 0.5, 0.0);
  const auto left = static_cast<int64_t>(position);
  if (left + 1 >= in) return {in - 1, {1}};
  return {left, {left + 1 - position, position - left}};
}

void Reference(ascsim::op::ReferenceContext& context) { resize::Reference(context, LinearTaps); }

}  // namespace

ASCSIM_OP_REFERENCE(UpsampleLinear1d, Reference);
