// Finding the elements whose bits differ, at the speed of memory.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/tensor.h"

namespace ascsim::diff {

struct PositionRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};

// What is left of a tensor without its padding and its undefined bytes.
struct Coverage {
  Coverage(const Tensor& tensor, const std::vector<ByteRange>& padding, const std::vector<ByteRange>& undefined);

  std::vector<PositionRange> ranges;  // Sorted and disjoint.
  uint64_t count = 0;
  uint64_t padding_bytes = 0;
  uint64_t undefined_bytes = 0;  // Outside the padding.
  uint64_t first_undefined = 0;
};

// The median of the finite magnitudes that are not zero, rounded down to a power of two; 0 if there are none.
// It looks at one element in `stride`.
double TypicalMagnitude(const Tensor& tensor, const Coverage& coverage, uint64_t stride = 1);

// As that, from some thousands of the elements.
inline double SampledTypicalMagnitude(const Tensor& tensor, const Coverage& coverage) {
  return TypicalMagnitude(tensor, coverage, coverage.count / 8192 | 1);
}

class DifferenceScan {
 public:
  // The tensors have one type and size, and outlive the scan.
  DifferenceScan(const Tensor& expected, const Tensor& actual);

  // False if the tensors' bytes are equal.
  bool found_any() const;

  // Visits in order the covered elements whose bits differ.
  void ForEach(const Coverage& coverage,
               const std::function<void(uint64_t position, uint64_t expected, uint64_t actual)>& visit) const;

 private:
  const Tensor& expected_;
  const Tensor& actual_;
  std::vector<uint8_t> chunk_differs_;
};

}  // namespace ascsim::diff
