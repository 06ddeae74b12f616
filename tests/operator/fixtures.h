#pragma once

#include <gmock/gmock.h>

#include "ascsim/sweep.h"
#include "support/paths.h"

namespace ascsim::test {

inline std::string OperatorPath(const char* name) { return SourceDir() / "tests/operator/data" / name; }
inline OperatorSource AffineSource() { return {OperatorPath("project/math/affine")}; }

template <typename T>
std::vector<T> ElementsOf(const Tensor& tensor) {
  const auto* first = reinterpret_cast<const T*>(tensor.data());
  return {first, first + tensor.size()};
}

// The text of the Error that `step` throws.
template <typename Step>
std::string RefusalOf(Step step) {
  try {
    step();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace ascsim::test
