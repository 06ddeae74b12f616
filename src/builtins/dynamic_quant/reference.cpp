// DynamicQuant in float64, with y not yet rounded to an integer.
#include <algorithm>
#include <cmath>

#include "register/op_reference.h"

namespace {

void Reference(ascsim::op::ReferenceContext& context) {
  std::vector<double> x = context.Values(0);
  const std::vector<double> smooth = context.Values(1);
  const gert::Shape& shape = *context.GetInputShape(0);
  const size_t length = shape[shape.GetDimNum() - 1];
  const double largest = context.Output(0)->GetDataType() == ge::DT_INT4 ? 7 : 127;
  double* y = context.Float64Result(0);
  double* scales = context.Float64Result(1);
  double* offsets = context.Float64Result(2);

  if (!smooth.empty()) ascsim::op::ScaleColumns(x, smooth);
  const std::vector<ascsim::op::ValueRange> ranges = ascsim::op::RowRanges(x, length);
  for (size_t row = 0; row < ranges.size(); ++row, y += length) {
    const double* values = &x[row * length];
    const auto [low, high] = ranges[row];
    double offset = 0;
    if (offsets == nullptr) {
      scales[row] = std::max(std::fabs(low), std::fabs(high)) / largest;
    } else {
      scales[row] = std::max((high - low) / (2 * largest + 1), 1e-12);
      offset = offsets[row] = largest - high / scales[row];
    }
    for (size_t i = 0; i < length; ++i) {
      const double value = values[i] / scales[row] + offset;
      y[i] = std::isnan(value) ? 0 : value;
    }
  }
}

}  // namespace

ASCSIM_OP_REFERENCE(DynamicQuant, Reference);
