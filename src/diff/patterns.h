// Naming what a set of mismatches has in common.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "ascsim/diff.h"
#include "diff/deviation.h"

namespace ascsim::diff {

// Takes mismatches in order of position, and keeps a fixed amount about them. A pattern is named only where scattered
// errors would hardly produce it.
class PatternFinder {
 public:
  // `initial` may be null. All three outlive the finder.
  PatternFinder(const Tensor& expected, const Tensor& actual, const Tensor* initial);

  void Add(const Mismatch& mismatch, const Deviation& deviation);

  std::vector<Pattern> Find() const;

 private:
  static constexpr size_t kLongestPeriod = 256;  // The lanes of one repeat of the narrowest type.

  void AddPlace(uint64_t position);
  void AddValues(const Mismatch& mismatch, const Deviation& deviation);

  // Each gives its text, or nothing.
  std::string Tail() const;
  std::string RowTails() const;
  std::string OneRange() const;
  std::string EveryNth() const;
  std::string SameLanes() const;
  std::string Bias() const;
  std::string Saturation() const;
  std::string Flushed() const;
  std::string NeverWritten() const;
  std::string Shifted() const;

  bool ExplainsSample(int64_t shift) const;

  const Tensor& expected_;
  const Tensor& actual_;
  const Tensor* initial_;
  uint64_t size_;
  uint64_t row_length_;
  uint64_t count_ = 0;

  // Where they are.
  uint64_t first_ = 0;
  uint64_t last_ = 0;
  uint64_t step_ = 0;  // The greatest common divisor of the gaps.
  uint64_t least_column_ = UINT64_MAX;
  std::bitset<kLongestPeriod> lanes_;
  std::vector<uint64_t> sample_;  // Evenly spread over the mismatches.
  uint64_t sample_step_ = 1;

  // How many are of each kind.
  uint64_t up_ = 0;  // These four count errors of one ULP.
  uint64_t down_ = 0;
  uint64_t inward_ = 0;
  uint64_t outward_ = 0;
  uint64_t saturated_ = 0;
  uint64_t overflowed_ = 0;
  uint64_t flushed_ = 0;
  uint64_t unflushed_ = 0;
  uint64_t poisoned_ = 0;
  uint64_t zero_ = 0;
  uint64_t all_ones_ = 0;
  uint64_t unchanged_ = 0;
};

// Counts mismatches by the core and line that wrote them.
class WriterTally {
 public:
  WriterTally(std::vector<WrittenRange> ranges, DType type);

  // In order of position.
  void Add(uint64_t position);

  std::vector<WriterCount> Counts() const;
  std::optional<Pattern> OneCore() const;

 private:
  std::vector<WrittenRange> ranges_;
  std::vector<uint64_t> hits_;
  DType type_;
  size_t next_ = 0;
  uint64_t count_ = 0;
};

}  // namespace ascsim::diff
