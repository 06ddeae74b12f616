// The lowest and the highest value that a device may give for each element. docs/reference/ranges.md has the method.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/tensor.h"

namespace ascsim {

// A line of the kernel that bears on some ranges.
struct RangeCause {
  enum class Kind : uint8_t {
    kAssumed,   // Its instruction relies on an assumed behaviour.
    kEstimate,  // From here on the ranges are estimates, as where the kernel's own C++ reads a value that has one.
    kTooWide,   // Here they become too wide to test anything.
  };

  auto operator<=>(const RangeCause&) const = default;

  Kind kind = Kind::kAssumed;
  std::string site;  // Such as "softmax.cpp:31". It and the instruction are empty for what the whole case assumes.
  std::string instruction;
  std::string behaviour;  // For kAssumed.
};

// Such as "Exp at softmax.cpp:31".
std::string Describe(const RangeCause& cause);

struct ReachedBytes {
  bool operator==(const ReachedBytes&) const = default;

  ByteRange bytes;
  std::vector<uint32_t> causes;  // Indices. They include all that reach these bytes, and perhaps some that do not.
};

struct OutputRanges {
  bool operator==(const OutputRanges& other) const;

  Tensor packed;  // Bytes, as docs/reference/case-format.md describes them. Empty if each element has one value.
  std::vector<RangeCause> causes;
  std::vector<ReachedBytes> reached;  // Sorted and disjoint.
};

// The lowest and the highest values of an output. Both are NaN where any value may come, or only NaN.
std::pair<Tensor, Tensor> UnpackRanges(const Tensor& output, const OutputRanges& ranges);

}  // namespace ascsim
