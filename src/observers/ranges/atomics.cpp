#include "observers/ranges/atomics.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "isa/element.h"
#include "numerics/spans.h"

namespace ascsim::ranges {
namespace {

constexpr int16_t kNoGrid = INT16_MIN;

std::vector<float> FloatsOf(DType type, const uint8_t* data, size_t count, const num::Rules& rules) {
  std::vector<float> values(count);
  if (type == DType::kFloat32) std::memcpy(values.data(), data, 4 * count);
  if (type != DType::kFloat32)
    num::ConvertSpan({type, DType::kFloat32, Rounding::kNone}, values.data(), data, count, rules);
  return values;
}

int16_t ExponentOfLowestBit(float x) {
  const auto bits = std::bit_cast<uint32_t>(x);
  return static_cast<int16_t>(std::max<int>(bits >> 23 & 0xFF, 1) - 150 + std::countr_zero(bits | 1U << 23));
}

}  // namespace

AtomicFollower::Sum* AtomicFollower::SumAt(uintptr_t address) const {
  return reinterpret_cast<Sum*>(sums_->data()) + (address - memory_.range().begin) / ByteSize(type_, 1);
}

void AtomicFollower::Forget(ByteRange bytes) {
  const std::lock_guard lock(mutex_);
  if (!isa::Overlap(bytes, summed_)) return;
  bytes = isa::Intersection(bytes, summed_);
  std::fill(SumAt(bytes.begin), SumAt(bytes.end - 1) + 1, Sum{});
}

// In any order, each addition but the last is off by at most half a step of the largest partial sum, and by at most its
// own term. The last one rounds the result, which keeps the order of the ends.
void AtomicFollower::AddFloats(DType type, ByteRange run, const uint8_t* old_low, const uint8_t* old_high,
                               const num::Rules& rules) {
  const std::lock_guard lock(mutex_);
  if (type != type_) {
    sums_.emplace((memory_.range().size() / ByteSize(type, 1) + 1) * sizeof(Sum), 4096, 0);
    type_ = type;
    has_sums_.store(true, std::memory_order_release);
  }
  summed_ = {std::min(summed_.begin, run.begin), std::max(summed_.end, run.end)};
  const size_t count = run.size() / ByteSize(type, 1);
  const std::vector<float> first_lows = FloatsOf(type, old_low, count, rules);
  const std::vector<float> first_highs = FloatsOf(type, old_high, count, rules);
  std::vector<float> lows = FloatsOf(type, memory_.At(End::kLow, run.begin), count, rules);
  std::vector<float> highs = FloatsOf(type, memory_.At(End::kHigh, run.begin), count, rules);
  const auto add = [](Sum& sum, float low, float high) {
    sum.low += low;
    sum.high += high;
    if (low == 0 && high == 0) return;
    sum.magnitudes = (sum.magnitudes + std::max(std::abs(low), std::abs(high))) * (1 + 0x1p-22F);
    sum.terms += sum.terms < UINT16_MAX ? 1 : 0;
    sum.grid = low == high ? std::min(sum.grid, ExponentOfLowestBit(low)) : kNoGrid;
  };
  const int precision = FloatFormatOf(type).fraction_bits + 1;
  const double unit = std::ldexp(1.0, -precision);
  const double largest = num::ToDouble(type, FloatFormatOf(type).largest());
  Sum* sum = SumAt(run.begin);
  for (size_t i = 0; i < count; ++i, ++sum) {
    if (sum->terms == 0) {
      *sum = {-0.0, -0.0, 0, 1, INT16_MAX};
      add(*sum, first_lows[i], first_highs[i]);
    }
    add(*sum, lows[i], highs[i]);
    double error = 0;
    bool may_overflow = false;
    if (sum->terms > 3 && std::isfinite(sum->magnitudes)) {
      const double peak = (sum->magnitudes + std::max(std::abs(sum->low), std::abs(sum->high))) / 2;
      const double share = sum->terms < UINT16_MAX ? (sum->terms - 3) * unit : 1;
      const bool is_exact =
          sum->grid != kNoGrid && static_cast<int>(std::bit_cast<uint64_t>(peak) >> 52) - 1023 < sum->grid + precision;
      error = is_exact      ? 0
              : share < 0.5 ? std::min<double>(share * peak / (1 - share), sum->magnitudes)
                            : sum->magnitudes;
      may_overflow = peak + error > largest;
    }
    // One end that is NaN makes the interval whole.
    lows[i] = may_overflow ? NAN : static_cast<float>(error == 0 ? sum->low : sum->low - error);
    highs[i] = static_cast<float>(error == 0 ? sum->high : sum->high + error);
  }
  for (const auto& [end, values] : {std::pair(End::kLow, &lows), std::pair(End::kHigh, &highs)}) {
    uint8_t* to = memory_.At(end, run.begin);
    if (type == DType::kFloat32) std::memcpy(to, values->data(), 4 * count);
    if (type != DType::kFloat32)
      num::ConvertSpan({DType::kFloat32, type, Rounding::kNearestEven}, to, values->data(), count, rules);
  }
}

void AtomicFollower::Follow(Step& step, const std::function<void()>& write_ends) {
  const isa::Plan& plan = step.plan();
  const DType type = plan.registers.atomic_type;
  const bool adds_floats = plan.registers.AddsFloatsAtomically();
  std::vector<ByteRange> runs;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == isa::AccessKind::kAtomic) step.ForEachRun(access, [&](ByteRange run) { runs.push_back(run); });
  }
  std::vector<uint8_t> old_low;
  std::vector<uint8_t> old_high;
  for (const ByteRange run : runs) {
    memory_.Open(run);
    old_low.insert(old_low.end(), memory_.At(End::kLow, run.begin), memory_.At(End::kLow, run.end));
    old_high.insert(old_high.end(), memory_.At(End::kHigh, run.begin), memory_.At(End::kHigh, run.end));
  }
  write_ends();
  step.views_of_parts.clear();

  size_t done = 0;
  bool has_whole = false;
  for (const ByteRange run : runs) {
    const size_t count = run.size() / ByteSize(type, 1);
    uint8_t* low = memory_.At(End::kLow, run.begin);
    uint8_t* high = memory_.At(End::kHigh, run.begin);
    if (adds_floats) {
      AddFloats(type, run, &old_low[done], &old_high[done], plan.rules());
    } else {
      if (has_sums()) Forget(run);
      num::ApplySpan(isa::AtomicArithmetic(plan), type, low, low, &old_low[done], count, plan.rules());
      num::ApplySpan(isa::AtomicArithmetic(plan), type, high, high, &old_high[done], count, plan.rules());
    }
    has_whole |= num::SettleSpan(type, low, high, count);
    done += run.size();
  }
  step.result = (step.result & ~kViews) | ViewOf(type) | (has_whole ? kMayBeWhole : 0);
}

}  // namespace ascsim::ranges
