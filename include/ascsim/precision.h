// Where a kernel loses precision.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/launch.h"

namespace ascsim {

// What can happen to one result. Several may happen at once.
enum class Loss : uint8_t {
  kNan,         // It is NaN, and no operand was.
  kInfinite,    // It is infinite, and every operand was finite.
  kOverflowed,  // The exact value is beyond the type: a float became infinite, or an integer wrapped.
  kSaturated,   // It was clamped to the type's range, or a NaN was replaced by a number.
  kFlushed,     // A float that is not zero became zero.
  kAbsorbed,    // A sum equals one term, although the other is not zero.
  kCancelled,   // A sum cancelled more than half of its terms' leading bits, but not all.
  kRounded,     // It is not the exact value, and is in range.
};
inline constexpr size_t kLossCount = 8;

// Such as "nan" or "absorbed".
std::string_view Name(Loss loss);

class LossSet {
 public:
  // A list such as "nan,inf,saturate". Throws Error for an unknown word.
  static LossSet Parse(std::string_view list);

  void Add(Loss loss) { bits_.set(static_cast<size_t>(loss)); }
  void Add(LossSet other) { bits_ |= other.bits_; }
  bool Has(Loss loss) const { return bits_[static_cast<size_t>(loss)]; }
  bool Meets(LossSet other) const { return (bits_ & other.bits_).any(); }
  bool empty() const { return bits_.none(); }
  std::vector<std::string_view> Names() const;

 private:
  std::bitset<kLossCount> bits_;
};

// All the arithmetic of one instruction and result type on one source line. Each addition of a reduction counts as a
// result, and so does each rounding of Mmad's accumulator.
struct LinePrecision {
  SourceLine where;
  std::string instruction;
  DType type = DType::kOpaque;
  uint64_t results = 0;
  std::array<uint64_t, kLossCount> counts{};
  double worst_ulps = 0;            // The largest error of a finite result.
  double total_relative_error = 0;  // Of the rounded results.
  int most_cancelled_bits = 0;
  // By how many ULP an output changes on average when this line's errors are doubled. Nothing if that was not tried, or
  // if the kernel then faults.
  std::optional<double> effect;

  bool is_lossy() const { return counts != decltype(counts){}; }
  uint64_t count(Loss loss) const { return counts[static_cast<size_t>(loss)]; }
};

struct PrecisionProfile {
  std::vector<LinePrecision> lines;  // The worst first.
  bool has_effects = false;          // Only a case can be run again to find them.
};

// A table of the lines that lost anything, cut off after `most_lines`.
std::string Format(const PrecisionProfile& profile, size_t most_lines = 20);
std::string FormatJson(const PrecisionProfile& profile);

// Adds up the launches that have its observer among their RunOptions::observers.
class PrecisionProfiler {
 public:
  PrecisionProfiler();

  const std::shared_ptr<Observer>& observer() const { return observer_; }
  PrecisionProfile Profile() const;

 private:
  std::shared_ptr<Observer> observer_;
};

// An observer that ends each core, with a fatal `trap` finding, at its first result that suffers one of these.
std::shared_ptr<Observer> MakeTrap(LossSet losses);

}  // namespace ascsim
