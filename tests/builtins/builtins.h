#pragma once

#include <gmock/gmock.h>

#include "ascsim/generate.h"
#include "ascsim/operator.h"
#include "numerics/elements.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {

inline Operator Builtin(const char* name) { return Operator::Load({name}, TestCaseOptions().compile); }

inline TensorSpec Given(const char* name, const Tensor& tensor) { return {.name = name, .tensor = tensor}; }

// With every check on, and with no events or barriers but the kernel's own.
inline GoldenCase RunInSilence(const Operator& op, const OperatorCall& call) {
  GoldenCase golden = op.Run(call, TestCaseOptions());
  EXPECT_FALSE(golden.setup.auto_sync);
  EXPECT_EQ(Format(golden.findings), "");
  return golden;
}

inline double ValueAt(const Tensor& tensor, uint64_t position) {
  return num::ToDouble(tensor.dtype(), tensor.Bits(position));
}

inline testing::AssertionResult SameBits(const Tensor& actual, const Tensor& expected) {
  if (actual.dtype() != expected.dtype() || actual.size() != expected.size()) {
    return testing::AssertionFailure() << "the types or sizes differ";
  }
  for (uint64_t i = 0, count = actual.size(); i < count; ++i) {
    if (actual.Bits(i) == expected.Bits(i)) continue;
    return testing::AssertionFailure() << "element " << i << " is " << ValueAt(actual, i) << " (bits " << actual.Bits(i)
                                       << "), and not " << ValueAt(expected, i) << " (" << expected.Bits(i) << ")";
  }
  return testing::AssertionSuccess();
}

}  // namespace ascsim::test
