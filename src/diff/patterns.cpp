#include "diff/patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "numerics/elements.h"

namespace ascsim::diff {
namespace {

constexpr size_t kSampleSize = 128;
constexpr uint64_t kFewestForARun = 8;

// Wrong values equal the right ones here and there, so a region counts as wrong when half of it is.
bool FillsHalf(uint64_t count, uint64_t room) { return 2 * count >= room; }

bool NearlyAll(uint64_t part, uint64_t whole) { return 10 * part >= 9 * whole; }

// The probability that `count` scattered errors all land in this part of the whole.
double ChanceOfLanding(uint64_t count, uint64_t part, uint64_t whole) {
  return std::pow(static_cast<double>(part) / static_cast<double>(whole), static_cast<double>(count));
}

// An element of memory that is filled with this byte.
uint64_t FilledWith(uint8_t byte, DType type, uint64_t position) {
  if (BitWidth(type) < 8) return (byte >> (position % 2 * 4)) & 0xF;
  return (byte * 0x0101010101010101U) >> (64 - BitWidth(type));
}

}  // namespace

PatternFinder::PatternFinder(const Tensor& expected, const Tensor& actual, const Tensor* initial)
    : expected_(expected),
      actual_(actual),
      initial_(initial),
      size_(expected.size()),
      row_length_(expected.shape().empty() ? 1 : expected.shape().back()) {}

void PatternFinder::Add(const Mismatch& mismatch, const Deviation& deviation) {
  AddPlace(mismatch.position);
  AddValues(mismatch, deviation);
  ++count_;
}

void PatternFinder::AddPlace(uint64_t position) {
  if (count_ == 0) first_ = position;
  if (count_ != 0 && step_ != 1) step_ = std::gcd(step_, position - last_);
  last_ = position;
  if (least_column_ != 0) least_column_ = std::min(least_column_, position % row_length_);
  lanes_.set(position % kLongestPeriod);
  if ((count_ & (sample_step_ - 1)) != 0) return;
  if (sample_.size() == kSampleSize) {
    for (size_t i = 0; i < kSampleSize / 2; ++i) sample_[i] = sample_[2 * i];
    sample_.resize(kSampleSize / 2);
    sample_step_ *= 2;
  }
  sample_.push_back(position);
}

void PatternFinder::AddValues(const Mismatch& mismatch, const Deviation& deviation) {
  const DType type = expected_.dtype();
  if (mismatch.ulps == 1) {
    ++(deviation.actual > deviation.expected ? up_ : down_);
    ++(std::abs(deviation.actual) > std::abs(deviation.expected) ? outward_ : inward_);
  }
  poisoned_ += mismatch.actual == FilledWith(kPoisonByte, type, mismatch.position);
  all_ones_ += mismatch.actual == FilledWith(0xFF, type, mismatch.position);
  zero_ += mismatch.actual == 0;
  unchanged_ += initial_ != nullptr && mismatch.actual == initial_->Bits(mismatch.position);
  if (!IsFloat(type)) return;

  const num::FloatFormat format = FloatFormatOf(type);
  if (format.IsNan(mismatch.expected) || format.IsNan(mismatch.actual)) return;
  const uint64_t first_normal = format.is_tapered() ? 8 : format.smallest_normal();  // In the order of the bits.
  const uint64_t expected = format.Magnitude(mismatch.expected);
  const uint64_t actual = format.Magnitude(mismatch.actual);
  if (((mismatch.expected ^ mismatch.actual) & format.sign()) == 0) {
    saturated_ += format.has_infinity() && expected == format.infinity() && actual == format.largest();
    overflowed_ += format.has_infinity() && expected == format.largest() && actual == format.infinity();
  }
  flushed_ += actual == 0 && expected != 0 && expected < first_normal;
  // The smallest subnormal in place of a zero is ordinary rounding.
  unflushed_ += expected == 0 && actual > 1 && actual < first_normal;
}

std::vector<Pattern> PatternFinder::Find() const {
  std::vector<Pattern> patterns;
  const auto name = [&](const char* pattern, std::string text) {
    if (text.empty()) return false;
    patterns.push_back({pattern, std::move(text)});
    return true;
  };
  if (count_ == 0) return patterns;
  // One account of the places is enough, the most specific first.
  const bool placed = name("every-nth", EveryNth()) || name("tail", Tail()) || name("tail", RowTails()) ||
                      name("every-nth", SameLanes());
  if (!placed) name("one-range", OneRange());
  name("saturation", Saturation());
  if (!name("flushed", Flushed())) name("never-written", NeverWritten());
  name("bias", Bias());
  name("shifted", Shifted());
  return patterns;
}

std::string PatternFinder::Tail() const {
  const uint64_t length = size_ - first_;
  const bool reaches_end = size_ - 1 - last_ <= length / 8;
  if (2 * length > size_ || !reaches_end || !FillsHalf(count_, length)) return {};
  if (ChanceOfLanding(count_, length, size_) > 0.01) return {};
  return fmt::format("only the tail: the last {} of {} elements, from {}", length, size_,
                     FormatIndex(expected_.shape(), first_));
}

std::string PatternFinder::RowTails() const {
  const uint64_t rows = size_ / row_length_;
  const uint64_t length = row_length_ - least_column_;
  if (rows < 2 || 2 * length > row_length_ || !FillsHalf(count_, rows * length)) return {};
  if (ChanceOfLanding(count_, length, row_length_) > 1e-3) return {};
  return fmt::format("only the tail of each row: the last {} of {} columns", length, row_length_);
}

std::string PatternFinder::OneRange() const {
  const uint64_t length = last_ - first_ + 1;
  if (count_ < kFewestForARun || 2 * length > size_ || !FillsHalf(count_, length)) return {};
  if (ChanceOfLanding(count_ - 2, length, size_) > 1e-3) return {};
  const std::string part =
      size_ % length == 0 && first_ % length == 0
          ? fmt::format(", which is part {} of {} equal parts, counted from 0", first_ / length, size_ / length)
          : "";
  return fmt::format("one range, as one core's share or one tile would be: {} to {}{}",
                     FormatIndex(expected_.shape(), first_), FormatIndex(expected_.shape(), last_), part);
}

std::string PatternFinder::EveryNth() const {
  if (count_ < 4 || step_ < 2 || !FillsHalf(count_, (last_ - first_) / step_ + 1)) return {};
  if (ChanceOfLanding(count_ - 2, 1, step_) > 1e-3) return {};
  if (step_ == row_length_ && first_ % step_ == step_ - 1) return {};  // The tail of each row.
  return fmt::format("every nth element, with n = {}, from {}{}", step_, FormatIndex(expected_.shape(), first_),
                     step_ == row_length_ ? ": one column" : "");
}

std::string PatternFinder::SameLanes() const {
  for (size_t period = 4; period <= kLongestPeriod && 4 * period <= last_ - first_; period *= 2) {
    std::set<size_t> lanes;
    for (size_t lane = 0; lane < kLongestPeriod; ++lane) {
      if (lanes_[lane]) lanes.insert(lane % period);
    }
    const size_t low = *lanes.begin();
    const size_t high = *lanes.rbegin();
    if (high - low + 1 != lanes.size() || 4 * lanes.size() > 3 * period) continue;
    if (!NearlyAll(count_, ((last_ - first_) / period + 1) * lanes.size())) continue;
    if (ChanceOfLanding(count_, lanes.size(), period) > 1e-4) continue;
    return fmt::format("the same lanes of every {} elements, as a wrong mask or stride would give: {} to {}", period,
                       low, high);
  }
  return {};
}

std::string PatternFinder::Bias() const {
  // Twenty tosses of a fair coin come out 19 to 1 once in 25,000 times.
  const std::array<std::pair<uint64_t, std::string_view>, 4> directions = {
      {{inward_, "towards zero"}, {outward_, "away from zero"}, {up_, "up"}, {down_, "down"}}};
  const auto& [most, direction] = *std::ranges::max_element(directions, {}, [](const auto& d) { return d.first; });
  if (count_ < 16 || 20 * most < 19 * count_ || expected_.dtype() == DType::kBool) return {};
  return fmt::format("a one-sided rounding bias: {} of {} are one ULP {}, as another rounding mode would give", most,
                     count_, direction);
}

std::string PatternFinder::Saturation() const {
  if (!FillsHalf(saturated_ + overflowed_, count_)) return {};
  return saturated_ >= overflowed_
             ? fmt::format("saturation against infinity: {} are the largest finite value where infinity is expected",
                           saturated_)
             : fmt::format("saturation against infinity: {} are infinite where the largest finite value is expected",
                           overflowed_);
}

std::string PatternFinder::Flushed() const {
  if (count_ < 4 && up_ + down_ == count_) return {};  // A few errors of one ULP are ordinary rounding.
  if (FillsHalf(flushed_, count_))
    return fmt::format("flushed subnormals: {} are zero where a subnormal is expected", flushed_);
  if (FillsHalf(unflushed_, count_))
    return fmt::format("flushed subnormals: {} are subnormal where zero is expected", unflushed_);
  return {};
}

std::string PatternFinder::NeverWritten() const {
  const uint32_t width = BitWidth(expected_.dtype());
  if (expected_.dtype() == DType::kBool && poisoned_ == 0) return {};
  // A wrong value is often zero, but has the poison's bits only by accident.
  if (NearlyAll(poisoned_, count_) && poisoned_ * width >= 16) {
    return fmt::format("never written: {} still hold the poison, bytes of 0x{:02X}", poisoned_, kPoisonByte);
  }
  if (count_ < 4 || NearlyAll(up_ + down_, count_)) return {};
  if (NearlyAll(unchanged_, count_))
    return fmt::format("never written: {} still hold what they held before the run", unchanged_);
  if (NearlyAll(zero_, count_)) return fmt::format("never written, or cleared: {} are zero", zero_);
  if (NearlyAll(all_ones_, count_)) return fmt::format("never written, perhaps: {} are bytes of 0xFF", all_ones_);
  return {};
}

bool PatternFinder::ExplainsSample(int64_t shift) const {
  uint64_t inside = 0;
  uint64_t misses = 0;
  std::set<uint64_t> values;
  for (const uint64_t position : sample_) {
    const uint64_t source = position - shift;  // Wraps past the size if it would be negative.
    if (source >= size_) continue;
    ++inside;
    if (actual_.Bits(position) == expected_.Bits(source)) {
      values.insert(actual_.Bits(position));
    } else if (++misses > sample_.size() / 4) {
      return false;
    }
  }
  // A few repeated values would match at many distances.
  return inside >= kFewestForARun && FillsHalf(inside, sample_.size()) && 4 * misses <= inside && values.size() >= 6 &&
         FillsHalf(inside - misses, kFewestForARun * 2);
}

std::string PatternFinder::Shifted() const {
  constexpr int64_t kFarthest = 4096;
  constexpr int64_t kMostRows = 64;
  if (count_ < kFewestForARun) return {};
  const auto row = static_cast<int64_t>(row_length_);
  for (int64_t i = 1; i <= kFarthest + kMostRows; ++i) {
    const int64_t distance = i <= kFarthest ? i : (i - kFarthest) * row;
    for (const int64_t shift : {distance, -distance}) {
      if (!ExplainsSample(shift)) continue;
      return fmt::format("shifted: the expected values stand {} element{} {}", distance, distance == 1 ? "" : "s",
                         shift > 0 ? "later" : "earlier");
    }
  }
  return {};
}

WriterTally::WriterTally(std::vector<WrittenRange> ranges, DType type)
    : ranges_(std::move(ranges)), hits_(ranges_.size()), type_(type) {
  std::ranges::sort(ranges_, {}, [](const WrittenRange& range) { return range.bytes.begin; });
}

void WriterTally::Add(uint64_t position) {
  const uint64_t byte = position * BitWidth(type_) / 8;
  while (next_ < ranges_.size() && ranges_[next_].bytes.end <= byte) ++next_;
  if (next_ < ranges_.size() && ranges_[next_].bytes.begin <= byte) ++hits_[next_];
  ++count_;
}

std::vector<WriterCount> WriterTally::Counts() const {
  std::vector<WriterCount> counts;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (size_t i = 0; i < ranges_.size(); ++i) {
    if (hits_[i] == 0) continue;
    const auto [place, added] = places.try_emplace({ranges_[i].core, ranges_[i].site}, counts.size());
    if (added) counts.push_back({ranges_[i].core, ranges_[i].site});
    counts[place->second].count += hits_[i];
  }
  std::ranges::stable_sort(counts, std::greater(), &WriterCount::count);
  return counts;
}

std::optional<Pattern> WriterTally::OneCore() const {
  const auto hit = std::ranges::find_if(hits_, [](uint64_t hits) { return hits != 0; });
  if (hit == hits_.end()) return std::nullopt;
  const std::string& core = ranges_[hit - hits_.begin()].core;
  uint64_t own_hits = 0;
  uint64_t own_bytes = 0;
  uint64_t all_bytes = 0;
  for (size_t i = 0; i < ranges_.size(); ++i) {
    all_bytes += ranges_[i].bytes.size();
    if (ranges_[i].core != core) continue;
    own_hits += hits_[i];
    own_bytes += ranges_[i].bytes.size();
  }
  if (own_hits != count_ || ChanceOfLanding(count_ - 1, own_bytes, all_bytes) > 1e-3) return std::nullopt;
  return Pattern{"one-core", fmt::format("one core's share: all {} are among the {} elements that {} writes", count_,
                                         own_bytes * 8 / BitWidth(type_), core)};
}

}  // namespace ascsim::diff
