// An operator's reference: what its outputs would be without rounding. This is ascsim's addition to the vendor's
// layout. It lives in reference.cpp, beside op_host/ and op_kernel/, and its results are stored in each golden case.
#pragma once

#include <list>

#include "register/op_functions.h"

namespace ascsim::op {

// Inputs and outputs are counted as the definition declares them; `member` picks one of a list.
class ReferenceContext : public gert::InferShapeContext {
 public:
  using InferShapeContext::InferShapeContext;

  // An input's elements, converted to float64. Empty if the input is absent. GetInputTensor has the raw bytes.
  std::vector<double> Values(size_t input, size_t member = 0) const;

  // The type and shape of an output, or null if it is absent.
  const gert::Tensor* Output(size_t output, size_t member = 0) const { return node_->outputs.At(output, member); }

  // Zeroed room for an output's reference: in float64, or in the output's own type where the result is exact. Null if
  // the output is absent. An output for which neither is called has no reference.
  double* Float64Result(size_t output, size_t member = 0) {
    return static_cast<double*>(AddResult(output, member, ge::DT_DOUBLE));
  }
  void* ExactResult(size_t output, size_t member = 0) { return AddResult(output, member, ge::DT_UNDEFINED); }

  struct Result {
    size_t index;  // Among the output tensors.
    ge::DataType type;
    std::vector<uint8_t> bytes;
  };
  std::list<Result> results;

 private:
  void* AddResult(size_t output, size_t member, ge::DataType type);
};

// Linear algebra for references, on row-major values. Eigen does it inside ascsim, so a reference needs none of its
// headers, and gets the same numbers on every host. Each throws Error for sizes that do not fit.

// Multiplies each column by its factor.
void ScaleColumns(std::vector<double>& matrix, const std::vector<double>& factors);

struct ValueRange {
  double low;
  double high;
};

// The smallest and the largest value of each row. Both are NaN for a row that has one.
std::vector<ValueRange> RowRanges(const std::vector<double>& matrix, int64_t columns);

// A row of a banded matrix: its weights from column `first` on.
struct BandRow {
  int64_t first;
  std::vector<double> weights;
};

// Takes a tensor of [any, length, inner] to [any, band.size(), inner]. Each sum runs in the order of its weights, and
// leaves out the zeros around the band.
std::vector<double> MultiplyAlongAxis(const std::vector<BandRow>& band, const std::vector<double>& tensor,
                                      int64_t length, int64_t inner);

}  // namespace ascsim::op

// `function` is a void(ascsim::op::ReferenceContext&).
#define ASCSIM_OP_REFERENCE(type, function) \
  [[maybe_unused]] static const auto ascsim_reference_##type = ::ascsim::op::FunctionsOf(#type).reference = function
