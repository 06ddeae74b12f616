#include "diff/scaled_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "numerics/elements.h"

namespace ascsim::diff {
namespace {

constexpr size_t kLongestStretch = 128;
constexpr uint64_t kShortestStretch = 8;  // Fewer elements have no steady mean or median.
constexpr uint64_t kFewestLosses = 4;
constexpr uint64_t kElementsPerLoss = 8;
constexpr double kLossFloor = 0x1p-16;  // Of the typical magnitude.
constexpr double kIntegerLossFloor = 0.5 + 0x1p-6;

}  // namespace

ScaledJudge::Limits ScaledJudge::LimitsFor(DType type) {
  if (!IsFloat(type) || num::IsTinyFloat(type)) return {0x1p-5, 0x1p-3, 0.5};
  const double mean = type == DType::kFloat16 ? 0x1p-8 : std::max(0x1p-10, 2 * UlpAt(type, 1));
  return {mean, 2 * mean, 8 * mean};
}

ScaledJudge::ScaledJudge(DType type, const Shape& shape, double typical)
    : type_(type),
      is_float_(IsFloat(type)),
      counts_steps_(!is_float_ || num::IsTinyFloat(type)),
      limits_(LimitsFor(type)),
      typical_(typical),
      least_step_(UlpAt(type, 0)),
      loss_floor_(is_float_ ? std::max(kLossFloor * typical, least_step_) : kIntegerLossFloor),
      row_length_(1) {
  // A row is the last axis. Short ones are joined, so that a stretch is long enough.
  for (auto size = shape.rbegin(); size != shape.rend() && row_length_ < kShortestStretch; ++size) row_length_ *= *size;
  stretch_.reserve(kLongestStretch);
}

void ScaledJudge::Add(uint64_t position, const Deviation& deviation) {
  if (position >= row_end_) {
    EndRow();
    row_end_ = (position / row_length_ + 1) * row_length_;
  }
  non_finite_ += deviation.non_finite;
  const double size = std::abs(deviation.expected);
  if (!std::isfinite(size) || deviation.non_finite) return;
  // Zeros that are right would thin out the errors of a sparse tensor.
  if (deviation.actual == 0 && size <= (is_float_ ? 0 : 0.5)) return;
  if (size > loss_floor_) {
    ++row_.count;
    row_.lost += deviation.actual == 0;
  }
  if (stretch_.empty()) stretch_start_ = position;
  stretch_.push_back(deviation);
  if (stretch_.size() == kLongestStretch) EndStretch();
}

double ScaledJudge::ErrorOf(const Deviation& deviation, double scale) const {
  const double size = std::abs(deviation.expected);
  if (type_ == DType::kFloat8E8m0) scale = 0;  // It holds scales, which are no sums that cancel.
  if (counts_steps_) return std::max(deviation.error / UlpAt(type_, std::max(size, scale)) - 0.5, 0.0);
  const bool is_subnormal = size * UlpAt(type_, 1) < least_step_;
  const double error = deviation.error - (is_subnormal ? least_step_ : 0);
  return error > 0 ? error / std::max(size, scale) : 0;
}

double ScaledJudge::ValueOf(const Mean& mean) const {
  const double value = mean.sum / static_cast<double>(std::max<uint64_t>(mean.count, 1));
  return counts_steps_ ? value : std::sqrt(value);
}

void ScaledJudge::EndStretch() {
  std::array<double, kLongestStretch> sizes{};
  size_t count = 0;
  for (const Deviation& deviation : stretch_) {
    if (deviation.expected != 0) sizes[count++] = std::abs(deviation.expected);
  }
  const size_t middle = count > 0 ? (count - 1) / 2 : 0;
  std::nth_element(sizes.begin(), sizes.begin() + middle, sizes.begin() + count);
  const double scale = std::max(typical_, sizes[middle]);

  Mean mean{0, stretch_.size()};
  for (const Deviation& deviation : stretch_) {
    const double error = ErrorOf(deviation, scale);
    worst_element_ = std::max(worst_element_, error);
    mean.sum += counts_steps_ ? error : error * error;
  }
  if (mean.count >= kShortestStretch && ValueOf(mean) > worst_stretch_) {
    worst_stretch_ = ValueOf(mean);
    worst_stretch_start_ = stretch_start_;
  }
  mean_.sum += mean.sum;
  mean_.count += mean.count;
  stretch_.clear();
}

void ScaledJudge::EndRow() {
  EndStretch();
  lost_rows_ += row_.lost >= kFewestLosses && row_.lost == row_.count;
  losses_.lost += row_.lost;
  losses_.count += row_.count;
  row_ = {};
}

Verdict ScaledJudge::Decide() {
  EndRow();
  const auto verdict = [](bool passed, std::string detail) {
    return Verdict{FormatRule({Rule::Kind::kScaled}), passed, std::move(detail)};
  };
  if (non_finite_ > 0) {
    return verdict(false, fmt::format("{} differ by a NaN or an infinity, which no rule allows", non_finite_));
  }
  if (losses_.lost >= kFewestLosses && losses_.lost * kElementsPerLoss > losses_.count) {
    return verdict(false,
                   fmt::format("{} of {} values are zero where the reference is not", losses_.lost, losses_.count));
  }
  if (lost_rows_ > 0) {
    return verdict(false, fmt::format("{} {} zero where the reference is not", lost_rows_,
                                      lost_rows_ == 1 ? "row is" : "rows are"));
  }
  // Among a few integers, one that lies near a tie is a large share.
  const double mean_limit = counts_steps_ && mean_.count < kLongestStretch ? limits_.stretch : limits_.tensor;
  std::string detail = fmt::format("{}: mean {:.3g} (limit {:.3g}), largest {:.3g} (limit {:.3g})",
                                   counts_steps_ ? "error beyond half a step" : "relative error", ValueOf(mean_),
                                   mean_limit, worst_element_, limits_.element);
  const bool has_bad_stretch = worst_stretch_ > limits_.stretch;
  if (has_bad_stretch) {
    detail += fmt::format(", mean from element {} on {:.3g} (limit {:.3g})", worst_stretch_start_, worst_stretch_,
                          limits_.stretch);
  }
  return verdict(ValueOf(mean_) <= mean_limit && worst_element_ <= limits_.element && !has_bad_stretch, detail);
}

}  // namespace ascsim::diff
