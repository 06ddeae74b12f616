// What the references of both resizes share. They work in float64, coordinates included.
#pragma once

#include <algorithm>

#include "register/op_reference.h"

namespace resize {

// The weights of the inputs from `first` on, for one output.
struct Taps {
  int64_t first;
  std::vector<double> weights;
};

using TapsFunction = Taps (*)(int64_t output, int64_t in, double ratio, bool aligns_corners);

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
    std::vector<Taps> all_taps;
    for (int64_t output = 0; output < out; ++output) all_taps.push_back(taps_of(output, in, ratio, aligns_corners));

    shape.SetDim(axis, out);
    std::vector<double> resized(shape.GetShapeSize());
    for (int64_t line = 0; line < shape.GetShapeSize() / inner; ++line) {
      const Taps& taps = all_taps[line % out];
      const double* from = values.data() + (line / out * in + taps.first) * inner;
      double* to = resized.data() + line * inner;
      for (const double weight : taps.weights) {
        for (int64_t i = 0; i < inner; ++i) to[i] += weight * *from++;
      }
    }
    values = std::move(resized);
  }
  std::copy(values.begin(), values.end(), context.Float64Result(0));
}

}  // namespace resize
