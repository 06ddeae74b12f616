// What the references of both resizes share. They work in float64, coordinates included.
#pragma once

#include <algorithm>

#include "register/op_reference.h"

namespace resize {

// The weights of the inputs that one output reads.
using TapsFunction = ascsim::op::BandRow (*)(int64_t output, int64_t in, double ratio, bool aligns_corners);

inline void Reference(ascsim::op::ReferenceContext& context, TapsFunction taps_of) {
  gert::Shape shape = *context.GetInputShape(0);
  const bool aligns_corners = *context.GetAttrs()->GetBool(1);
  std::vector<double> values = context.Values(0);
  int64_t inner = 1;
  for (size_t axis = shape.GetDimNum() - 1; axis >= 2; inner *= shape[axis--]) {
    const int64_t in = shape[axis];
    const int64_t out = context.Output(0)->GetStorageShape()[axis];
    if (in == out) continue;
    const double scale = *context.GetAttrs()->GetFloat(axis);
    const double ratio = aligns_corners ? (out > 1 ? (in - 1.0) / (out - 1) : 0)
                         : scale > 0    ? 1 / scale
                                        : 1.0 * in / out;
    std::vector<ascsim::op::BandRow> band;
    for (int64_t output = 0; output < out; ++output) band.push_back(taps_of(output, in, ratio, aligns_corners));
    values = ascsim::op::MultiplyAlongAxis(band, values, in, inner);
    shape.SetDim(axis, out);
  }
  std::copy(values.begin(), values.end(), context.Float64Result(0));
}

}  // namespace resize
