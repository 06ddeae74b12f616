// What each rule asks of one element, and of the whole tensor.
#pragma once

#include <cstdint>

#include "ascsim/diff.h"
#include "diff/deviation.h"

namespace ascsim::diff {

// The rule that stands for `rule` on this type: a standard that is not made for the type gives way to "exact".
Rule RuleFor(const Rule& rule, DType type);

// Whether the rule weighs two tensors against a reference, so that only JudgeByReference can decide it.
inline bool NeedsReference(const Rule& rule) { return rule.kind >= Rule::Kind::kRatioL0; }

Verdict JudgeByReference(const Rule& rule, const Accuracy& expected, const Accuracy& actual);

// The vendor's relative error, behind MERE and MARE.
double VendorRelativeError(const Deviation& deviation);

bool IsSmallValueError(DType type, const Deviation& deviation);

class Judge {
 public:
  Judge(const Rule& rule, DType type) : rule_(rule), type_(type) {}

  // Takes an element, and says whether it is beyond the tolerance. Those with equal bits may be left out, and under the
  // rule "model" so must those that lie in their ranges.
  bool Add(const Deviation& deviation);

  // The cosine needs every element, equal or not.
  bool NeedsNorms() const { return rule_.kind == Rule::Kind::kCosine; }
  void AddToNorms(const Deviation& deviation);

  Verdict Decide(uint64_t total) const;

 private:
  bool IsBeyond(const Deviation& deviation);
  Verdict DecideFinite(uint64_t total) const;

  Rule rule_;
  DType type_;
  uint64_t beyond_ = 0;
  uint64_t non_finite_ = 0;
  uint64_t gross_ = 0;  // Elements that fail a standard by themselves.
  double sum_ = 0;      // Of the standard's own measure of error.
  double max_ = 0;
  long double dot_ = 0;  // Squares of doubles need the wider range.
  long double expected_norm_ = 0;
  long double actual_norm_ = 0;
};

}  // namespace ascsim::diff
