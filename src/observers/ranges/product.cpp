#include "observers/ranges/product.h"

#include <algorithm>
#include <cmath>

#include "isa/cube/panels.h"

namespace ascsim::ranges {
namespace {

using num::kStripColumns;

constexpr float kUnit = 0x1p-24F;       // A term that is cut to 25 bits loses less than this times the block's peak.
constexpr float kSlack = 1 + 0x1p-10F;  // For the roundings of the distances themselves.

// The 950 keeps 10 fraction bits of an HF32 factor, and the vendor's tests for A2 keep 11.
constexpr uint32_t kHf32Widths[] = {10, 11};

// Of a finite float that is not zero: the value of its lowest set bit.
float LowestBit(float x) {
  const auto bits = std::bit_cast<uint32_t>(std::abs(x));
  return (bits & 0x7FFFFF) == 0 ? std::abs(x) : std::abs(x) - std::bit_cast<float>(bits & (bits - 1));
}

// The lowest or the highest that a factor may become, with either width and either rule for ties.
float Hf32End(float x, End end) {
  if (!std::isfinite(x)) return x;
  const bool outward = (end == End::kHigh) != std::signbit(x);
  float found = end == End::kHigh ? -INFINITY : INFINITY;
  for (const uint32_t width : kHf32Widths) {
    const uint32_t step = 1U << (23 - width);
    const auto rounded = std::bit_cast<float>((std::bit_cast<uint32_t>(x) + step / 2 - (outward ? 0 : 1)) & -step);
    found = end == End::kHigh ? std::max(found, rounded) : std::min(found, rounded);
  }
  return found;
}

// Turns the ends into the shift and the radius.
void Centre(double value, double low, double high, float& shift, float& radius) {
  const bool has_one_value = std::isnan(low) || (low == high && low == value);
  shift = has_one_value ? 0 : static_cast<float>((low + high) / 2 - value);
  radius = has_one_value ? 0 : static_cast<float>((high - low) / 2);
}

// Scales are positive, so the sign of a value says which end of its scale takes it further.
void ScaleEnds(Step& step, bool is_a, End end, std::vector<float>& ends) {
  std::array<std::vector<float>, 2> scales;
  isa::LoadScalePanel(step.At(End::kLow), is_a, scales[0]);
  isa::LoadScalePanel(step.At(End::kHigh), is_a, scales[1]);
  for (size_t i = 0; i < ends.size(); ++i) ends[i] *= scales[(ends[i] > 0) == (end == End::kHigh) ? 1 : 0][i];
}

}  // namespace

void ProductFollower::LoadFactor(Step& step, bool is_a, Factor& factor) const {
  const isa::Plan& plan = step.plan();
  const Operand& memory = is_a ? product_->a.memory : product_->b.memory;
  const bool rounds_openly =
      memory.type == DType::kFloat32 && product_->hf32 != num::Hf32::kOff && step.bound != nullptr;
  const Operand& scales = is_a ? product_->a_scales.memory : product_->b_scales.memory;
  factor.is_ranged = step.PlaceOf(memory).is_ranged() || step.PlaceOf(scales).is_ranged() || rounds_openly;
  isa::LoadFactorPanel(plan, is_a, factor.values);
  isa::RoundPanelToHf32(plan, factor.values);
  if (factor.is_ranged) {
    for (const auto& [end, ends] : {std::pair(End::kLow, &factor.shifts), std::pair(End::kHigh, &factor.radii)}) {
      isa::LoadUnscaledPanel(step.At(end), is_a, *ends);
      if (product_->has_scales) ScaleEnds(step, is_a, end, *ends);
      if (!rounds_openly) isa::RoundPanelToHf32(plan, *ends);
      for (size_t i = 0; i < ends->size() && rounds_openly; ++i) (*ends)[i] = Hf32End((*ends)[i], end);
    }
    for (size_t i = 0; i < factor.values.size(); ++i)
      Centre(factor.values[i], factor.shifts[i], factor.radii[i], factor.shifts[i], factor.radii[i]);
  }
  factor.grids.assign(is_a ? shape_.rows : shape_.strips * kStripColumns, INFINITY);
  for (uint32_t line = 0; line < factor.grids.size(); ++line) {
    const float* values = &factor.values[is_a ? shape_.InA(line, 0) : shape_.InB(0, line)];
    float grid = INFINITY;
    float largest = 0;
    // The search ends once the line alone needs more bits than a sum has.
    for (size_t i = 0; i < shape_.k && grid != 0; ++i) {
      const float x = values[i * (is_a ? 1 : kStripColumns)];
      if (x == 0) continue;
      largest = std::max(largest, std::abs(x));
      grid = largest < 0x1p14F * LowestBit(x) ? std::min(grid, LowestBit(x)) : 0;
    }
    factor.grids[line] = grid;
  }
}

void ProductFollower::LoadInitial(Step& step) {
  for (std::vector<float>* values : {&shifts_, &radii_, &errors_, &highest_}) values->assign(shape_.CSize(), 0);
  auto& [values, lows, highs] = wide_initial_;
  isa::LoadInitialPanel(step.plan(), values);
  initial_.assign(values.begin(), values.end());
  if (!step.PlaceOf(product_->c).is_ranged() && !step.PlaceOf(product_->bias).is_ranged()) return;
  isa::LoadInitialPanel(step.At(End::kLow), lows);
  isa::LoadInitialPanel(step.At(End::kHigh), highs);
  for (size_t i = 0; i < values.size(); ++i) Centre(values[i], lows[i], highs[i], shifts_[i], radii_[i]);
}

// With a and b at their middles, the product moves by the shifts, and lies within the radii of that.
void ProductFollower::AddRangedFactors() {
  const auto to_middles = [](Factor& factor) {
    for (size_t i = 0; i < factor.values.size() && factor.is_ranged; ++i) factor.values[i] += factor.shifts[i];
  };
  if (b_.is_ranged) num::AddPanelProduct(shape_, a_.values.data(), b_.shifts.data(), shifts_.data());
  to_middles(b_);
  if (a_.is_ranged) num::AddPanelProduct(shape_, a_.shifts.data(), b_.values.data(), shifts_.data());
  to_middles(a_);
  if (b_.is_ranged) {
    for (float& x : a_.values) x = std::abs(x);
    num::AddPanelProduct(shape_, a_.values.data(), b_.radii.data(), radii_.data());
  }
  if (a_.is_ranged) {
    for (size_t i = 0; i < b_.values.size(); ++i)
      b_.values[i] = std::abs(b_.values[i]) + (b_.is_ranged ? b_.radii[i] : 0);
    num::AddPanelProduct(shape_, a_.radii.data(), b_.values.data(), radii_.data());
  }
}

// `errors_` comes with the sums of the blocks' peaks.
void ProductFollower::AddRoundings(Step& step) {
  const Accumulation& how = num::AccumulationOf(product_->a.memory.type, product_->hf32, step.plan().soc->numerics);
  const auto blocks = static_cast<float>(DivideUp(shape_.k, how.block));
  // The device's cut of each product and of the accumulator, its rounding, and the model's own error.
  const auto of_device = static_cast<float>(std::min(how.block, shape_.k) + 3);
  const float per_peak = kUnit * (of_device + (num::OnlyRounds(how) ? 1 : of_device));
  // The peaks were measured on the model's operands, and by sums that round too.
  const float feedback = 2 * per_peak * blocks;
  const bool is_open = step.bound != nullptr || product_->reordering != nullptr;
  for (size_t strip = 0, i = 0; strip < shape_.strips; ++strip) {
    for (size_t row = 0; row < shape_.rows; ++row) {
      for (size_t column = strip * kStripColumns; column < (strip + 1) * kStripColumns; ++column, ++i) {
        const float moved = std::abs(shifts_[i]) + radii_[i];
        const float grid =
            std::min(a_.grids[row] * b_.grids[column], initial_[i] == 0 ? INFINITY : LowestBit(initial_[i]));
        // From another start, a partial sum is made of up to three of the model's.
        const float highest = product_->reordering != nullptr ? 3 * highest_[i] : highest_[i];
        const float peaks = product_->reordering != nullptr ? highest * blocks : errors_[i];
        const bool is_exact =
            moved == 0 && (!is_open || highest == 0 || highest * kUnit < grid || !std::isfinite(highest));
        errors_[i] = is_exact          ? 0
                     : feedback < 0.5F ? (per_peak * peaks + feedback * moved) / (1 - feedback) + blocks * 0x1p-149F
                                       : INFINITY;
      }
    }
  }
}

void ProductFollower::Before(Step& step) {
  product_ = &step.plan().As<isa::ProductInstruction>();
  step.ViewSourcesAsTheyAreRead();
  step.Open();
  shape_ = isa::PanelShapeOf(*product_);
  LoadInitial(step);
  if (product_->sparse) {
    std::ranges::fill(radii_, INFINITY);
    return;
  }
  LoadFactor(step, true, a_);
  LoadFactor(step, false, b_);
  // A scaled factor may be too large for a panel, although its products fit.
  const auto is_infinite = [](float x) { return std::isinf(x); };
  if (product_->has_scales &&
      (std::ranges::any_of(a_.values, is_infinite) || std::ranges::any_of(b_.values, is_infinite))) {
    std::ranges::fill(radii_, INFINITY);
    return;
  }
  const DType factor = product_->a.memory.type;
  if (IsFloat(factor)) {
    const uint32_t block = num::AccumulationOf(factor, product_->hf32, step.plan().soc->numerics).block;
    num::MeasurePanelSums(shape_, block, a_.values.data(), b_.values.data(), initial_.data(), errors_.data(),
                          highest_.data());
  }
  AddRangedFactors();
  if (IsFloat(factor)) AddRoundings(step);
}

void ProductFollower::After(Step& step) {
  const DType type = product_->c.type;
  const RangeMemory& memory = *step.PlaceOf(product_->c).memory;
  for (const isa::Access& access : step.plan().accesses) {
    if (access.kind == isa::AccessKind::kRead) continue;
    step.ForEachRun(access, [&](ByteRange run) {
      for (const End end : {End::kLow, End::kHigh})
        std::memcpy(memory.At(end, run.begin), memory.At(End::kModel, run.begin), run.size());
    });
  }
  const float slack = kSlack + 4 * kUnit * static_cast<float>(shape_.k);
  const bool nan_is_sure = (step.sources() & kMayBeWhole) == 0;
  for (uint32_t strip = 0; strip < shape_.strips; ++strip) {
    const uint32_t columns = std::min(kStripColumns, product_->n - strip * kStripColumns);
    const uintptr_t top = product_->c.address + 4 * product_->c_layout().Offset(0, strip * kStripColumns);
    uint8_t* lows = memory.At(End::kLow, top);
    uint8_t* highs = memory.At(End::kHigh, top);
    for (size_t row = 0; row < product_->m; ++row) {
      for (size_t at = row * kStripColumns; at < row * kStripColumns + columns; ++at) {
        const size_t i = size_t{strip} * shape_.rows * kStripColumns + at;
        const float radius = slack * radii_[i] + kSlack * errors_[i];
        if (radius == 0 && shifts_[i] == 0) continue;
        const auto bits = static_cast<uint32_t>(num::LoadElement(DType::kUint32, lows, at));
        num::Interval ends = num::WholeInterval(type);
        if (IsFloat(type)) {
          const auto value = std::bit_cast<float>(bits);
          if (std::isnan(value) && nan_is_sure) continue;
          const float low = value + (shifts_[i] - radius);
          const float high = value + (shifts_[i] + radius);
          if (std::isfinite(high - low)) ends = {std::bit_cast<uint32_t>(low), std::bit_cast<uint32_t>(high)};
          if (!std::isfinite(high - low)) step.result |= kMayBeWhole;
        } else if (std::isfinite(radius)) {
          const double middle = static_cast<int32_t>(bits) + static_cast<double>(shifts_[i]);
          ends = {num::FromDouble(type, std::ceil(middle - radius)),
                  num::FromDouble(type, std::floor(middle + radius))};
        }
        num::StoreElement(DType::kUint32, lows, at, ends.low);
        num::StoreElement(DType::kUint32, highs, at, ends.high);
      }
    }
  }
  step.result |= ViewOf(type);
}

}  // namespace ascsim::ranges
