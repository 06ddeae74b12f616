// References are stored and hashed, so their bits must not depend on the host. Without vectors, Eigen reduces in the
// order of the elements. Its blocked product follows the size of the cache, so only the lazy one is used.
#define EIGEN_DONT_VECTORIZE

#include <Eigen/Core>

#include "base/fail.h"
#include "register/op_reference.h"

namespace ascsim::op {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Eigen::RowVectorXd> AsRow(const std::vector<double>& values) { return {values.data(), ssize(values)}; }

int64_t RowCount(const std::vector<double>& values, int64_t columns) {
  if (values.empty()) return 0;
  if (columns <= 0 || ssize(values) % columns != 0) {
    Fail("a reference has {} values, which are not whole rows of {}", values.size(), columns);
  }
  return ssize(values) / columns;
}

}  // namespace

void ScaleColumns(std::vector<double>& matrix, const std::vector<double>& factors) {
  Eigen::Map<Matrix>(matrix.data(), RowCount(matrix, ssize(factors)), ssize(factors)).array().rowwise() *=
      AsRow(factors).array();
}

std::vector<ValueRange> RowRanges(const std::vector<double>& matrix, int64_t columns) {
  std::vector<ValueRange> ranges(RowCount(matrix, columns));
  for (int64_t i = 0; i < ssize(ranges); ++i) {
    // Reversed, so that a row with several NaNs gives its last.
    const Eigen::Map<const Eigen::RowVectorXd> row(&matrix[i * columns], columns);
    ranges[i] = {row.reverse().minCoeff<Eigen::PropagateNaN>(), row.reverse().maxCoeff<Eigen::PropagateNaN>()};
  }
  return ranges;
}

std::vector<double> MultiplyAlongAxis(const std::vector<BandRow>& band, const std::vector<double>& tensor,
                                      int64_t length, int64_t inner) {
  for (const BandRow& row : band) {
    if (row.first < 0 || row.first > length - ssize(row.weights)) {
      Fail("a reference has {} weights from element {} on, but the axis has {} elements", row.weights.size(), row.first,
           length);
    }
  }
  const int64_t planes = RowCount(tensor, length * inner);
  std::vector<double> product(planes * band.size() * inner);
  for (int64_t plane = 0; plane < planes; ++plane) {
    const Eigen::Map<const Matrix> from(tensor.data() + plane * length * inner, length, inner);
    Eigen::Map<Matrix> to(product.data() + plane * ssize(band) * inner, ssize(band), inner);
    for (int64_t i = 0; i < ssize(band); ++i) {
      to.row(i) += AsRow(band[i].weights).lazyProduct(from.middleRows(band[i].first, ssize(band[i].weights)));
    }
  }
  return product;
}

}  // namespace ascsim::op
