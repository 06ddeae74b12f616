#include "diff/mean_change.h"

#include <algorithm>
#include <cmath>

#include "diff/deviation.h"
#include "numerics/elements.h"
#include "numerics/measure.h"

namespace ascsim::diff {

ChangeMeter::ChangeMeter(const Tensor& before, Coverage coverage)
    : before_(before), coverage_(std::move(coverage)), typical_(SampledTypicalMagnitude(before, coverage_)) {}

double ChangeMeter::MeanUlps(const Tensor& after) const {
  const DType type = before_.dtype();
  double total = 0;
  DifferenceScan(before_, after).ForEach(coverage_, [&](uint64_t, uint64_t old_bits, uint64_t new_bits) {
    const Deviation deviation = Deviate(type, old_bits, new_bits);
    if (deviation.same) return;
    const double size = deviation.non_finite ? 1 : std::max({std::abs(deviation.expected), typical_, UlpAt(type, 0)});
    const double most = IsFloat(type) ? std::ldexp(1.0, FloatFormatOf(type).fraction_bits + 1) : size;
    total += deviation.non_finite ? most : std::min(deviation.error / UlpAt(type, size), most);
  });
  return total / static_cast<double>(std::max<uint64_t>(coverage_.count, 1));
}

bool ChangeMeter::HasNonFinite() const {
  if (!IsFloat(before_.dtype())) return false;
  const num::FloatFormat format = FloatFormatOf(before_.dtype());
  for (const PositionRange& range : coverage_.ranges) {
    for (uint64_t i = range.begin; i < range.end; ++i) {
      if (!format.IsFinite(before_.Bits(i))) return true;
    }
  }
  return false;
}

}  // namespace ascsim::diff
