// One runner for each form of test. Each returns at least one result, or throws Error.
#pragma once

#include "harness/operator_under_test.h"

namespace ascsim::harness {

std::vector<TestResult> RunUnitTests(OperatorUnderTest& op, const TestFile& test);
std::vector<TestResult> RunExample(OperatorUnderTest& op, const TestFile& test);
std::vector<TestResult> RunCaseFile(OperatorUnderTest& op, const TestFile& test);

}  // namespace ascsim::harness
